"""The arrays that make up a waveform model, and their file format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hybsur.core.binary import fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.errors import InputError
from hybsur.core.pieces import Piece
from hybsur.core.regression import Regressions
from hybsur.core.storage import Artifact, grouped
from hybsur.core.types import Array, Mode

KIND = "waveform_model"


@dataclass(frozen=True)
class Surrogate:
    """Each piece is a sum of basis rows, each times the value of one regression.

    Piece k owns rows ``offsets[k]`` to ``offsets[k + 1]`` of ``basis`` (J, T) and of ``regressions``.
    Between ``times`` (M) the rows are not-a-knot cubic splines. Before ``smooth_before`` (M) no training
    waveform held simulation data, so nothing varies on the orbital time scale there. ``about`` is what
    ``hybsur info`` shows: the runs, the accuracy, and so on.
    """

    times: Array
    pieces: tuple[Piece, ...]
    offsets: Array
    basis: Array
    regressions: Regressions
    coverage: Coverage
    smooth_before: float
    about: dict[str, Any] = field(default_factory=dict)
    #: The mismatch that a unit variance in each regression is expected to cause, shape (J,).
    error_weights: Array | None = None

    @cached_property
    def modes(self) -> tuple[Mode, ...]:
        return tuple(dict.fromkeys(piece.mode for piece in self.pieces))

    def rows(self, piece: Piece) -> slice:
        index = self.pieces.index(piece)
        return slice(int(self.offsets[index]), int(self.offsets[index + 1]))

    def expand(self, values: Array) -> dict[Piece, Array]:
        """The pieces (..., T) for regression values (..., J)."""
        return {piece: values[..., self.rows(piece)] @ self.basis[self.rows(piece)] for piece in self.pieces}

    def expected_mismatch(self, binaries: Array) -> Array:
        """The error estimate at rows of (q >= 1, chi1z, chi2z). It needs :attr:`error_weights`."""
        fits, weights = self._weighted_fits
        return fits.variance(fit_inputs(binaries)) @ weights

    @cached_property
    def _weighted_fits(self) -> tuple[Regressions, Array]:
        if self.error_weights is None:
            raise InputError("this model file has no error estimate: only a build's own model.h5 does")
        rows = [row for j in np.flatnonzero(self.error_weights).tolist() for row in self.regressions.terms(j)]
        return self.regressions.select(rows), self.error_weights[rows]

    @classmethod
    def exact(
        cls, times: Array, pieces: Mapping[Piece, Array], binary: Any, smooth_before: float
    ) -> Surrogate:
        """A model that always returns these pieces, so that the evaluator can transform a single waveform."""
        constants, coverage = Regressions.constants(np.ones(len(pieces))), Coverage.of(np.array([binary]))
        basis = np.array(list(pieces.values()))
        return cls(
            times, tuple(pieces), np.arange(len(pieces) + 1), basis, constants, coverage, smooth_before
        )

    def to_artifact(self) -> Artifact:
        arrays = {"times": self.times, "offsets": self.offsets, "basis": self.basis}
        if self.error_weights is not None:
            arrays["error_weights"] = self.error_weights
        meta = {
            "pieces": [piece.key for piece in self.pieces],
            "coverage": [self.coverage.lower, self.coverage.upper],
            "smooth_before": self.smooth_before,
            "about": self.about,
        }
        return Artifact(KIND, arrays | grouped("regressions", self.regressions.to_arrays()), meta)

    @classmethod
    def from_artifact(cls, artifact: Artifact) -> Surrogate:
        arrays, meta = artifact.arrays, artifact.meta
        return cls(
            times=arrays["times"],
            pieces=tuple(map(Piece.from_key, meta["pieces"])),
            offsets=arrays["offsets"],
            basis=arrays["basis"],
            regressions=Regressions.from_arrays(artifact.group("regressions")),
            coverage=Coverage(*map(tuple, meta["coverage"])),
            smooth_before=meta["smooth_before"],
            about=meta["about"],
            error_weights=arrays.get("error_weights"),
        )
