"""Hybrids on a common grid, as data pieces (sections VI.1 and VI.2)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hybsur.core.binary import exchanged_rows, rows_lacking_twins
from hybsur.core.errors import InputError
from hybsur.core.frames import Waveform, relative_error
from hybsur.core.grid import compact_grid
from hybsur.core.modes import MODES, mode_label
from hybsur.core.pieces import ALIGNMENT_TIME, Piece, decompose
from hybsur.core.storage import Artifact, grouped, read
from hybsur.core.types import Array, Mode
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import GridSettings


@dataclass(frozen=True)
class TrainingSet:
    """``binaries`` (n, 3) holds q, chi1z and chi2z, and each piece has shape (n, len(times))."""

    names: list[str]
    binaries: Array
    times: Array
    pieces: dict[Piece, Array]
    smooth_before: float

    def select(self, rows: Array) -> TrainingSet:
        """The runs at these indices."""
        pieces = {piece: values[rows] for piece, values in self.pieces.items()}
        return replace(
            self, names=[self.names[row] for row in rows], binaries=self.binaries[rows], pieces=pieces
        )

    def with_twins(self) -> TrainingSet:
        """Add the body-swapped copy of each equal-mass run with unequal spins, unless it is there already."""
        rows = rows_lacking_twins(self.binaries)
        return replace(
            self,
            names=[*self.names, *(f"{self.names[row]} (swapped)" for row in rows)],
            binaries=np.vstack([self.binaries, exchanged_rows(self.binaries[rows])]),
            pieces={
                piece: np.vstack([values, piece.parity * values[rows]])
                for piece, values in self.pieces.items()
            },
        )

    def to_artifact(self, extra: dict[str, Array]) -> Artifact:
        pieces = grouped("pieces", {piece.key: values for piece, values in self.pieces.items()})
        meta = {
            "names": self.names,
            "pieces": [piece.key for piece in self.pieces],
            "smooth_before": self.smooth_before,
        }
        return Artifact(
            "training_set", {"binaries": self.binaries, "times": self.times, **pieces, **extra}, meta
        )

    @classmethod
    def read(cls, path: Path) -> TrainingSet:
        artifact = read(path, "training_set")
        meta, arrays = artifact.meta, artifact.arrays
        pieces = {Piece.from_key(key): arrays[f"pieces/{key}"] for key in meta["pieces"]}
        return cls(meta["names"], arrays["binaries"], arrays["times"], pieces, meta["smooth_before"])


def downsample(
    hybrids: Callable[[], Iterable[Hybrid]], settings: GridSettings, modes: Sequence[Mode] | None
) -> tuple[TrainingSet, Array]:
    """The training set, and each run's :func:`interpolation_errors`.

    ``hybrids`` is called twice, so that only one need be in memory at a time.
    """
    start, end, smooth_before, shared = -np.inf, settings.end_time, 0.0, set(modes or MODES)
    for hybrid in hybrids():
        waveform = hybrid.waveform
        start, end = max(start, waveform.times[0]), min(end, waveform.times[-1])
        smooth_before = min(smooth_before, hybrid.window[0])
        if modes and (missing := shared - set(waveform.coorbital)):
            raise InputError(
                f"run {hybrid.spec.name} lacks {mode_label(*sorted(missing))}: shorten `modes` or exclude it"
            )
        shared &= set(waveform.coorbital)
    times = compact_grid(start, end, smooth_before, **settings.model_dump(exclude={"end_time"}))

    names, binaries, rows, errors = [], [], [], []
    for hybrid in hybrids():
        waveform = hybrid.waveform.only(mode for mode in MODES if mode in shared)
        names.append(hybrid.spec.name)
        binaries.append(hybrid.spec.binary)
        rows.append(aligned_pieces(waveform, times, hybrid.spec.binary.eta))
        errors.append(interpolation_errors(waveform, times, hybrid.window[0]))
    pieces = {piece: np.array([row[piece] for row in rows]) for piece in rows[0]}
    return TrainingSet(names, np.array(binaries), times, pieces, smooth_before), np.array(errors)


def aligned_pieces(waveform: Waveform, times: Array, eta: float) -> dict[Piece, Array]:
    """The pieces at ``times``, rotated to zero orbital phase at the alignment time (section VI.1.4)."""
    sparse = waveform.at(times)
    return decompose(times, sparse.phase - waveform.phase_at(ALIGNMENT_TIME), sparse.coorbital, eta)


def interpolation_errors(waveform: Waveform, times: Array, run_start: float) -> list[float]:
    """Equation 18 between a waveform and its downsampled form: over all times, and from ``run_start``."""
    exact = waveform.between(times[0], times[-1])
    restored = waveform.at(times).at(exact.times)
    stretches = [(exact.between(start), restored.between(start)) for start in (times[0], run_start)]
    return [relative_error(a.times, a.inertial(), b.inertial()) for a, b in stretches]
