"""Fits with held-out errors and calibrated error bars (NRSur3dq8_RD, section IV.3)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from hybsur.core.binary import Binary, exchanged_rows, fit_inputs, rows_lacking_twins
from hybsur.core.coverage import Coverage
from hybsur.core.folds import assign_folds
from hybsur.core.gaussian_process import fit_regressions
from hybsur.core.regression import Regressions
from hybsur.core.ringdown import CalibratedFit, size_of
from hybsur.core.types import Array
from hybsur.ringdown.ringdowns import is_symmetric
from hybsur.settings.regression import RegressionSettings

ONE_SIGMA = 0.6827
_BY_COLUMN = ("values", "predicted", "excited")


@dataclass(frozen=True)
class HeldOut:
    """Each run's J values, and the prediction of a fit that never saw its fold."""

    binaries: Array  # (n, 3)
    folds: Array  # (n,)
    values: Array  # (n, J)
    predicted: Array  # (n, J)
    #: (n, J): false where symmetry makes the value zero, so that predicting it proves nothing.
    excited: Array

    @property
    def errors(self) -> Array:
        return np.abs(self.values - self.predicted)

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


@dataclass(frozen=True)
class Calibration:
    """The fit to all runs, with error bars that hold 68% of the held-out errors.

    ``within_sigma`` (2, n, J) says which of those lie within the raw standard deviation, and which within
    the one that the other folds calibrate.
    """

    fit: CalibratedFit
    within_sigma: Array

    @classmethod
    def of(cls, held_out: HeldOut, parities: Array, settings: RegressionSettings, seed: int) -> Calibration:
        binaries, folds = held_out.binaries, held_out.folds
        regressions, sources = _fit(binaries, held_out.values, parities, settings, seed)
        # The deviations are this fit's own, without each fold in turn. A fold's fit may have settled on other
        # hyperparameters, so a factor that suited its deviations need not suit these.
        deviations = np.zeros_like(held_out.values)
        for fold in np.unique(folds):
            out, kept = folds == fold, folds[sources] != fold
            rest = replace(regressions, inputs=regressions.inputs[kept], weights=regressions.weights[:, kept])
            deviations[out] = np.sqrt(rest.variance(fit_inputs(binaries[out]))) * size_of(binaries[out])
        errors = held_out.errors
        scores = np.divide(errors, deviations, out=np.zeros_like(errors), where=deviations > 0)
        scales = {
            fold: _scales(scores[folds != fold], held_out.excited[folds != fold]) for fold in np.unique(folds)
        }
        within = [errors <= deviations, errors <= deviations * [scales[fold] for fold in folds]]
        fit = CalibratedFit(regressions, _scales(scores, held_out.excited), Coverage.of(binaries))
        return cls(fit, np.array(within))

    def to_arrays(self) -> dict[str, Array]:
        return self.fit.to_arrays() | {"within_sigma": self.within_sigma}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Calibration:
        own = dict(arrays)
        within_sigma = own.pop("within_sigma")
        return cls(CalibratedFit.from_arrays(own), within_sigma)


def cross_validate(
    binaries: Array, values: Array, parities: Array, settings: RegressionSettings, folds: int, seed: int
) -> HeldOut:
    """Refit from scratch, hyperparameters included, without each fold of ``values`` (n, J)."""
    assigned, predicted = assign_folds(binaries, folds, seed), np.zeros(values.shape)
    for fold in np.unique(assigned):
        out = assigned == fold
        regressions, _ = _fit(binaries[~out], values[~out], parities, settings, seed)
        predicted[out] = regressions.predict(fit_inputs(binaries[out])) * size_of(binaries[out])
    forbidden = np.outer([is_symmetric(Binary(*binary)) for binary in binaries], parities < 0)
    return HeldOut(binaries, assigned, values, predicted, ~forbidden)


def _scales(scores: Array, excited: Array) -> Array:
    """The factors (J,) on the deviations that put 68% of these errors within one sigma."""
    columns = (column[rows] for column, rows in zip(scores.T, excited.T, strict=True))
    return np.array(
        [np.quantile(column, ONE_SIGMA, method="weibull") if len(column) else 1.0 for column in columns]
    )


def _fit(
    binaries: Array, values: Array, parities: Array, settings: RegressionSettings, seed: int
) -> tuple[Regressions, Array]:
    """The fits, and the run from which each of their inputs comes."""
    rows = np.arange(len(binaries))
    if settings.exchange_symmetry:
        sources = np.tile(rows, 2)
    else:
        twins = rows_lacking_twins(binaries)
        sources, values = np.array([*rows, *twins]), np.vstack([values, values[twins] * parities])
        binaries = np.vstack([binaries, exchanged_rows(binaries[twins])])
    return fit_regressions(
        fit_inputs(binaries), values / size_of(binaries), parities, settings, seed
    ), sources
