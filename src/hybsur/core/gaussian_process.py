"""Training the regressions (NRHybSur3dq8, section VI.3.3). Every fit in the project comes from here."""

from __future__ import annotations

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri, dpotrs
from scipy.optimize import minimize
from sklearn import config_context
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from hybsur.core.binary import EXCHANGE
from hybsur.core.regression import Regressions
from hybsur.core.types import Array
from hybsur.settings.regression import RegressionSettings

#: An input whose range is below this is held fixed: simulations with "no spin" measure up to 1e-4.
FIXED_INPUT_RANGE = 2e-3
_UNUSED_LENGTH = 1e6


def fit_regressions(
    inputs: Array, values: Array, parities: Array, settings: RegressionSettings, seed: int
) -> Regressions:
    """Fit each column of ``values`` (n, J) against ``inputs`` (n, 3), in fit coordinates.

    ``parities`` (J,) is +1 for a quantity that exchanging the bodies leaves alone and -1 for one that
    it negates. With ``settings.exchange_symmetry``, each run also enters as its mirror image, in rows
    n to 2n - 1 of the result's inputs; do not pass body-swapped copies as well.
    """
    mirrored = settings.exchange_symmetry
    all_inputs = np.vstack([inputs, inputs * EXCHANGE]) if mirrored else inputs
    varying = np.ptp(inputs, axis=0) > FIXED_INPUT_RANGE
    ranges = np.ptp(all_inputs, axis=0)[varying]
    generator = np.random.default_rng(seed)
    tuning = _spread_subset(inputs, settings.tuning_runs)
    likelihood = MarginalLikelihood(inputs[tuning][:, varying], EXCHANGE[varying] if mirrored else None)
    bounds = np.log(
        [settings.constant_bounds, *np.outer(ranges, settings.length_bounds), settings.noise_bounds]
    )
    design = np.column_stack([all_inputs[:, varying], np.ones(len(all_inputs))])

    count = values.shape[1]
    weights, lengths = np.zeros((count, len(all_inputs))), np.full((count, 3), _UNUSED_LENGTH)
    slopes, (intercepts, signal, noise) = np.zeros((count, 3)), np.zeros((3, count))
    for j, (column, parity) in enumerate(zip(values.T, parities, strict=True)):
        observed = np.concatenate([column, parity * column]) if mirrored else column
        *slopes[j, varying], intercepts[j] = np.linalg.lstsq(design, observed)[0]
        residual = observed - all_inputs @ slopes[j] - intercepts[j]
        scale = residual.std()
        if not varying.any() or scale <= 1e-13 * np.abs(observed).max():
            continue
        starts = _starting_points(bounds, ranges, settings.restarts, generator)
        constant, *scales, white = np.exp(
            likelihood.maximise(residual[tuning] / scale, parity, starts, bounds)
        )
        process = GaussianProcessRegressor(
            ConstantKernel(constant) * RBF(np.array(scales)) + WhiteKernel(white), alpha=0.0, optimizer=None
        )
        with config_context(skip_parameter_validation=True):
            process.fit(all_inputs[:, varying], residual / scale)
        weights[j], lengths[j, varying] = process.alpha_ * constant * scale, scales
        signal[j], noise[j] = constant * scale**2, white * scale**2
    return Regressions(all_inputs, weights, lengths, slopes, intercepts, signal, noise)


class MarginalLikelihood:
    """The likelihood that scikit-learn maximises, made several times cheaper for repeated use.

    Separations are computed once for all fits. With ``mirror``, the kernel is k(x, x') + parity
    k(x, mirror x'): the half of the mirrored problem that holds the data, at an eighth of its cost.
    """

    def __init__(self, inputs: Array, mirror: Array | None = None) -> None:
        images = [inputs] if mirror is None else [inputs, inputs * mirror]
        self._size = len(inputs)
        self._rows, self._columns = np.tril_indices(self._size)
        self._flat = self._columns * self._size + self._rows  # column-major, as LAPACK wants it
        self._separations = np.array([(inputs[self._rows] - image[self._columns]).T ** 2 for image in images])
        self._multiplicity = np.where(self._rows == self._columns, 0.5, 1.0)
        self._diagonal = np.flatnonzero(self._rows == self._columns)

    def loss(self, logarithms: Array, observed: Array, parity: float) -> tuple[float, Array]:
        """Minus the log likelihood, up to a constant, and its gradient in ln(constant, lengths, noise)."""
        constant, noise = np.exp(logarithms[[0, -1]])
        inverse_squares = np.exp(-2 * logarithms[1:-1])
        terms = constant * np.exp(-0.5 * inverse_squares @ self._separations)
        terms[1:] *= parity
        lower = terms.sum(axis=0)
        lower[self._diagonal] += noise
        matrix = np.zeros(self._size**2)
        matrix[self._flat] = lower
        factor, failed = dpotrf(matrix.reshape(self._size, -1).T, lower=True, overwrite_a=True, clean=False)
        if failed:
            return 1e12, np.zeros_like(logarithms)
        alpha = dpotrs(factor, observed, lower=True)[0]
        loss = 0.5 * observed @ alpha + np.log(factor.diagonal()).sum()
        inverse = dpotri(factor, lower=True, overwrite_c=True)[0].T.ravel()[self._flat]
        sensitivity = (inverse - alpha[self._rows] * alpha[self._columns]) * self._multiplicity
        terms *= sensitivity
        by_length = (self._separations @ terms[:, :, None]).sum(axis=(0, 2)) * inverse_squares
        return loss, np.array([terms.sum(), *by_length, noise * sensitivity[self._diagonal].sum()])

    def maximise(self, observed: Array, parity: float, starts: Array, bounds: Array) -> Array:
        """The logarithms of the best hyperparameters found from any of ``starts``."""

        def loss_per_run(logarithms: Array) -> tuple[float, Array]:
            # Of order one, so that the optimiser's first step does not leap to a corner of the bounds.
            loss, gradient = self.loss(logarithms, observed, parity)
            return loss / self._size, gradient / self._size

        options = {"ftol": 1e-6, "gtol": 1e-4, "maxls": 8}
        results = [
            minimize(loss_per_run, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
            for start in starts
        ]
        return min(results, key=lambda result: result.fun).x


def _starting_points(bounds: Array, ranges: Array, restarts: int, generator: np.random.Generator) -> Array:
    """A smooth, fairly noisy fit, then random points scattered about it."""
    first = np.log([3.0, *(0.6 * ranges), 1e-3])
    scatter = generator.normal(size=(restarts, len(first))) * [1.5, *[0.7] * len(ranges), 3.0]
    return np.clip([first, *(first + scatter)], bounds[:, 0], bounds[:, 1])


def _spread_subset(inputs: Array, count: int) -> Array:
    """Indices of at most ``count`` inputs, each as far as possible from those before it."""
    if len(inputs) <= count:
        return np.arange(len(inputs))
    chosen, distance = [0], np.full(len(inputs), np.inf)
    while len(chosen) < count:
        distance = np.minimum(distance, np.sum((inputs - inputs[chosen[-1]]) ** 2, axis=1))
        chosen.append(int(np.argmax(distance)))
    return np.array(chosen)
