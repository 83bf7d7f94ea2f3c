"""Fits with held-out errors and calibrated error bars (NRSur3dq8_RD, section IV.3)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from hybsur.core.binary import Binary, fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.folds import assign_folds
from hybsur.core.gaussian_process import fit_regressions
from hybsur.core.regression import Regressions
from hybsur.core.ringdown import CalibratedFit, size_of
from hybsur.core.types import Array
from hybsur.ringdown.ringdowns import is_symmetric
from hybsur.settings.regression import RegressionSettings

ONE_SIGMA = 0.6827
_BY_COLUMN = ("values", "predicted", "deviations", "excited")


@dataclass(frozen=True)
class HeldOut:
    """Each run's J values, and the prediction and standard deviation of a fit that never saw its fold."""

    binaries: Array  # (n, 3)
    folds: Array  # (n,)
    values: Array  # (n, J)
    predicted: Array  # (n, J)
    deviations: Array  # (n, J)
    #: (n, J): false where symmetry makes the value zero, so that predicting it proves nothing.
    excited: Array

    @property
    def errors(self) -> Array:
        return np.abs(self.values - self.predicted)

    @property
    def scores(self) -> Array:
        """Errors in units of the Gaussian process's own standard deviation, or 0 where it claims none."""
        return np.divide(
            self.errors, self.deviations, out=np.zeros_like(self.errors), where=self.deviations > 0
        )

    def error_scales(self, rows: Array | slice = slice(None)) -> Array:
        """The factors (J,) on the deviations that put 68% of these runs' errors within one sigma."""
        columns = (
            scores[excited] for scores, excited in zip(self.scores[rows].T, self.excited[rows].T, strict=True)
        )
        return np.array(
            [np.quantile(scores, ONE_SIGMA, method="weibull") if len(scores) else 1.0 for scores in columns]
        )

    def within_sigma(self) -> tuple[Array, Array]:
        """Whether each error (n, J) lies within the raw deviation, and within the calibrated one.

        Each fold is judged with the factors that the other folds give.
        """
        scales = {fold: self.error_scales(self.folds != fold) for fold in np.unique(self.folds)}
        calibrated = self.deviations * np.array([scales[fold] for fold in self.folds])
        return self.errors <= self.deviations, self.errors <= calibrated

    def columns(self, chosen: list[int]) -> HeldOut:
        return replace(self, **{name: getattr(self, name)[:, chosen] for name in _BY_COLUMN})

    @classmethod
    def side_by_side(cls, parts: Sequence[HeldOut]) -> HeldOut:
        """The columns of several studies of the same runs."""
        columns = (np.hstack([getattr(part, name) for part in parts]) for name in _BY_COLUMN)
        return cls(parts[0].binaries, parts[0].folds, *columns)

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> HeldOut:
        return cls(**arrays)


def cross_validate(
    binaries: Array, values: Array, parities: Array, settings: RegressionSettings, folds: int, seed: int
) -> HeldOut:
    """Refit from scratch, hyperparameters included, without each fold of ``values`` (n, J)."""
    assigned = assign_folds(binaries, folds, seed)
    predicted, deviations = np.zeros((2, *values.shape))
    for fold in np.unique(assigned):
        out = assigned == fold
        regressions = _fit(binaries[~out], values[~out], parities, settings, seed)
        fit = CalibratedFit(regressions, np.ones(len(parities)), Coverage.of(binaries))
        predicted[out], deviations[out] = fit.values(binaries[out]), fit.errors(binaries[out])
    forbidden = np.outer([is_symmetric(Binary(*binary)) for binary in binaries], parities < 0)
    return HeldOut(binaries, assigned, values, predicted, deviations, ~forbidden)


def calibrated_fit(
    held_out: HeldOut, parities: Array, settings: RegressionSettings, seed: int
) -> CalibratedFit:
    """The fit to all the runs of a cross-validation, with the error bars that it calls for."""
    regressions = _fit(held_out.binaries, held_out.values, parities, settings, seed)
    return CalibratedFit(regressions, held_out.error_scales(), Coverage.of(held_out.binaries))


def _fit(
    binaries: Array, values: Array, parities: Array, settings: RegressionSettings, seed: int
) -> Regressions:
    if not settings.exchange_symmetry:
        twins = [
            row
            for row, binary in enumerate(map(Binary._make, binaries))
            if binary.has_distinct_twin() and np.abs(binaries - binary.exchanged()).max(axis=1).min() > 1e-3
        ]
        values = np.vstack([values, values[twins] * parities])
        binaries = np.vstack([binaries, *(Binary(*binaries[row]).exchanged() for row in twins)])
    return fit_regressions(fit_inputs(binaries), values / size_of(binaries), parities, settings, seed)
