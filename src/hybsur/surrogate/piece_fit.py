"""The fit of one real function of time across the parameter space (section VI.3)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from hybsur.core.binary import EXCHANGE
from hybsur.core.folds import NEIGHBOUR_DISTANCE
from hybsur.core.gaussian_process import fit_regressions
from hybsur.core.regression import Regressions
from hybsur.core.types import Array
from hybsur.settings.regression import RegressionSettings
from hybsur.surrogate.basis import empirical_interpolant, greedy_basis
from hybsur.surrogate.fitted import LeftOut


@dataclass(frozen=True)
class PieceFit:
    """``nodes`` holds the time index of each row of ``basis`` (J, T) and ``regressions``."""

    nodes: Array
    basis: Array
    regressions: Regressions
    left_out: LeftOut

    def predict(self, inputs: Array) -> Array:
        return self.regressions.predict(inputs) @ self.basis

    def held_out(self) -> Array:
        """Each run as predicted without it, shape (runs, T)."""
        return self.left_out.predictions @ self.basis


@dataclass(frozen=True)
class Fitter:
    """Fits data at ``inputs`` (runs, 3), in fit coordinates. Only the first ``usable`` times may hold nodes."""

    inputs: Array
    usable: int
    noise_aware: bool
    settings: RegressionSettings
    seed: int

    def fit(self, data: Array, tolerance: float, parity: int, two_scales: bool = False) -> PieceFit:
        """``data`` has shape (runs, T), and exchanging the bodies multiplies it by ``parity``."""
        nodes, basis = empirical_interpolant(greedy_basis(data, self.usable, tolerance), self.usable)
        if not len(nodes):  # the piece vanishes
            nodes, basis = np.zeros(1, int), np.zeros((1, data.shape[1]))
        values = data[:, nodes]
        fits = fit_regressions(
            self.inputs, values, np.full(len(nodes), parity), self.settings, self.seed, two_scales
        )
        first_terms = ~fits.second_terms
        errors, variances = fits.leave_out(self._groups)
        if self.noise_aware:
            basis = noise_aware_basis(data, values, errors[:, first_terms])
        columns = np.cumsum(first_terms) - 1  # a second term repeats its basis row
        left_out = LeftOut(values[:, columns] * first_terms - errors, errors, variances)
        return PieceFit(nodes[columns], basis[columns], fits, left_out)

    @cached_property
    def _groups(self) -> list[Array]:
        """For each run, its own row of the regressions' inputs and then those near it or its mirror image."""
        images = [self.inputs, self.inputs * EXCHANGE]
        rows = np.vstack(images) if self.settings.exchange_symmetry else self.inputs
        near = np.minimum(*(cdist(image, rows, "chebyshev") for image in images)) <= NEIGHBOUR_DISTANCE / 4
        np.fill_diagonal(near, False)
        return [np.append(run, np.flatnonzero(others)) for run, others in enumerate(near)]


def noise_aware_basis(data: Array, values: Array, errors: Array) -> Array:
    """The rows (nodes, T) that best rebuild ``data`` from ``values`` that will carry such ``errors`` (runs, nodes).

    The empirical interpolant takes the values as exact, so it spreads the error of a rough node, such as one
    in the merger, over the whole inspiral. These rows lean on the reliable nodes wherever those will do.
    """
    return np.linalg.pinv(np.vstack([values, errors]), rcond=1e-14)[:, : len(data)] @ data
