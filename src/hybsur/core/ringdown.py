"""The arrays that make up a ringdown model, and their file format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hybsur.core.binary import fit_coordinates, fit_inputs, symmetric_mass_ratio
from hybsur.core.coverage import Coverage
from hybsur.core.errors import InputError
from hybsur.core.qnm import Label, QnmTable, as_labels
from hybsur.core.regression import Regressions
from hybsur.core.storage import Artifact, grouped
from hybsur.core.types import Array

KIND = "ringdown_model"
_ERROR_CHUNK = 500  # binaries at a time, since each is compared with every training run


def size_of(binaries: Array) -> Array:
    """4 eta, with shape (n, 1). Radiated energy and amplitudes grow with it, so the fits divide it out."""
    return np.reshape(4 * symmetric_mass_ratio(_columns(binaries)[0]), (-1, 1))


def remnant_baseline(binaries: Array) -> Array:
    """The remnant's mass and spin (n, 2) if nothing were radiated and the orbit added no spin."""
    q, chi1z, chi2z = _columns(binaries)
    baseline = np.ones((len(binaries), 2))
    baseline[:, 1] = (q**2 * chi1z + chi2z) / (1 + q) ** 2
    return baseline


def _columns(binaries: Array) -> Any:
    """q, chi1z and chi2z. For one binary they are floats, whose arithmetic is ten times quicker."""
    return binaries[0].tolist() if len(binaries) == 1 else binaries.T


def as_complex(columns: Array) -> Array:
    """Real and imaginary parts in turn (n, 2K), as complex numbers (n, K)."""
    return np.ascontiguousarray(columns).view(complex)


@dataclass(frozen=True)
class CalibratedFit:
    """Regressions of J quantities over 4 eta, with the factors that turn their deviations into error bars."""

    regressions: Regressions
    error_scales: Array  # (J,)
    coverage: Coverage

    def values(self, binaries: Array) -> Array:
        """The quantities (n, J) at rows of (q, chi1z, chi2z)."""
        inputs = np.array(fit_coordinates(*_columns(binaries))).reshape(3, -1).T
        return self.regressions.predict(inputs) * size_of(binaries)

    def errors(self, binaries: Array) -> Array:
        """Their one-sigma errors (n, J)."""
        parts = np.array_split(fit_inputs(binaries), 1 + len(binaries) // _ERROR_CHUNK)
        variances = np.vstack([self.regressions.variance(part) for part in parts])
        return np.sqrt(variances) * self.error_scales * size_of(binaries)

    def to_arrays(self) -> dict[str, Array]:
        coverage = np.array([self.coverage.lower, self.coverage.upper])
        return self.regressions.to_arrays() | {"error_scales": self.error_scales, "coverage": coverage}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> CalibratedFit:
        own = {name: array for name, array in arrays.items() if name not in ("error_scales", "coverage")}
        coverage = Coverage(*map(tuple, arrays["coverage"].tolist()))
        return cls(Regressions.from_arrays(own), arrays["error_scales"], coverage)


@dataclass(frozen=True)
class RingdownSurrogate:
    """``remnant`` fits mass and spin less :func:`remnant_baseline`.

    ``amplitude_fit`` fits the real and then the imaginary part of each of ``labels`` (all with m >= 0) at
    ``start_time``, in M after the peak. A model made from metadata alone has none. ``about`` holds the
    lines that ``hybsur info`` shows.
    """

    labels: Sequence[Label]
    start_time: float
    amplitude_fit: CalibratedFit | None
    remnant: CalibratedFit
    table: QnmTable
    about: dict[str, Any]

    @property
    def amplitudes(self) -> CalibratedFit:
        if self.amplitude_fit is None:
            raise InputError(
                "this model holds only the remnant and its spectrum: amplitudes are in ringdown.h5"
            )
        return self.amplitude_fit

    def to_artifact(self) -> Artifact:
        arrays = (
            grouped("amplitudes", self.amplitude_fit.to_arrays() if self.amplitude_fit else {})
            | grouped("remnant", self.remnant.to_arrays())
            | grouped("qnm", self.table.to_arrays())
        )
        return Artifact(
            KIND, arrays, {"labels": self.labels, "start_time": self.start_time, "about": self.about}
        )

    @classmethod
    def from_artifact(cls, artifact: Artifact) -> RingdownSurrogate:
        amplitudes = artifact.group("amplitudes")
        return cls(
            labels=as_labels(artifact.meta["labels"]),
            start_time=artifact.meta["start_time"],
            amplitude_fit=CalibratedFit.from_arrays(amplitudes) if amplitudes else None,
            remnant=CalibratedFit.from_arrays(artifact.group("remnant")),
            table=QnmTable.from_arrays(artifact.group("qnm")),
            about=artifact.meta["about"],
        )
