"""Fitted Gaussian processes as plain arrays, and their predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from hybsur.core.prediction import pack, predict_rows
from hybsur.core.types import Array


@dataclass(frozen=True)
class Regressions:
    """J fits that share N training inputs in the coordinates (ln q, chi_hat, chi_a).

    Fit j is ``intercepts[j] + slopes[j] . x + sum_i weights[j, i] exp(-|(x - inputs[i]) / lengths[j]|^2 / 2)``.
    Its kernel is ``signal[j]`` times that exponential, plus ``noise[j]`` on the diagonal; both are
    variances in the units of the fitted quantity.

    A row with signal but no noise is a second term of the kernel of the row before it. The quantity is
    the sum of both rows, and the first carries its errors and variances.
    """

    inputs: Array  # (N, 3)
    weights: Array  # (J, N)
    lengths: Array  # (J, 3)
    slopes: Array  # (J, 3)
    intercepts: Array  # (J,)
    signal: Array  # (J,)
    noise: Array  # (J,)

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def packed(self) -> tuple[Array, Array, Array]:
        """The leading arguments of :func:`hybsur.core.prediction.predict_into`."""
        return pack(self.inputs, self.weights, self.lengths, self.slopes, self.intercepts)

    def predict(self, inputs: Array) -> Array:
        """The fitted values at ``inputs`` (n, 3), with shape (n, J)."""
        values = np.empty((len(inputs), len(self)))
        predict_rows(*self.packed, np.array(inputs, dtype=float, order="C"), values)
        return values

    def variance(self, inputs: Array) -> Array:
        """The variance of a new observation at ``inputs`` (n, 3), noise included, with shape (n, J)."""
        separations = self._separations(inputs)
        variances = np.zeros((len(inputs), len(self)))
        for j, whitener in self._whiteners.items():
            explained = np.sum((self._covariance(j, separations) @ whitener.T) ** 2, axis=1)
            variances[:, j] = np.maximum(self.signal[self.terms(j)].sum() - explained, 0) + self.noise[j]
        return variances

    def leave_out(self, groups: Sequence[Array]) -> tuple[Array, Array]:
        """The errors (truth minus prediction) and variances at each group's first input, without the group.

        ``groups`` holds indices of ``inputs``; both results have shape (groups, J). The hyperparameters
        and the linear fit are kept: Rasmussen and Williams (2006), section 5.4.2.
        """
        errors, variances = np.zeros((2, len(groups), len(self)))
        separations = self._separations(self.inputs)
        sizes = np.array([len(group) for group in groups])
        batches = [
            (sizes == size, np.array([g for g in groups if len(g) == size])) for size in np.unique(sizes)
        ]
        for j in np.flatnonzero(self.noise).tolist():
            whitener = self._whitener(j, separations)
            for rows, members in batches:
                columns = whitener.T[members]
                covariance = np.linalg.inv(columns @ columns.transpose(0, 2, 1))[:, 0]
                errors[rows, j] = np.sum(covariance * self.weights[j, members], axis=1) / self.signal[j]
                variances[rows, j] = covariance[:, 0]
        return errors, variances

    @cached_property
    def second_terms(self) -> Array:
        """Which rows are second terms, shape (J,)."""
        return (self.signal > 0) & (self.noise == 0)

    def terms(self, j: int) -> list[int]:
        """Row j, and its second term if it has one."""
        return [j, j + 1] if self.second_terms[j + 1 : j + 2].any() else [j]

    def select(self, rows: Array | slice | list[int]) -> Regressions:
        """Only the given fits."""
        return Regressions(**{k: v if k == "inputs" else v[rows] for k, v in self.to_arrays().items()})

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Regressions:
        return cls(**arrays)

    @classmethod
    def joined(cls, parts: Sequence[Regressions]) -> Regressions:
        """The fits of all ``parts``, which share their inputs."""
        names = [field.name for field in fields(cls)[1:]]
        return cls(
            parts[0].inputs, *(np.concatenate([getattr(part, name) for part in parts]) for name in names)
        )

    @classmethod
    def constants(cls, values: Array) -> Regressions:
        """Fits that return ``values`` everywhere."""
        count = len(values)
        zeros, flat = np.zeros(count), np.zeros((count, 3))
        return cls(np.zeros((1, 3)), np.zeros((count, 1)), flat + 1, flat, values, zeros, zeros)

    def _separations(self, inputs: Array) -> Array:
        return (inputs[:, None, :] - self.inputs[None, :, :]) ** 2

    def _covariance(self, j: int, separations: Array) -> Array:
        rows = self.terms(j)
        return np.exp(separations @ (-0.5 / self.lengths[rows].T ** 2)) @ self.signal[rows]

    def _whitener(self, j: int, separations: Array) -> Array:
        """The inverse Cholesky factor of fit j's training covariance."""
        from scipy.linalg import cholesky, lapack

        covariance = self._covariance(j, separations) + self.noise[j] * np.eye(len(self.inputs))
        return lapack.dtrtri(cholesky(covariance, lower=True), lower=True)[0]

    @cached_property
    def _whiteners(self) -> dict[int, Array]:
        separations = self._separations(self.inputs)
        return {j: self._whitener(j, separations) for j in np.flatnonzero(self.noise).tolist()}
