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
    inputs: Array,
    values: Array,
    parities: Array,
    settings: RegressionSettings,
    seed: int,
    two_scales: bool = False,
) -> Regressions:
    """Fit each column of ``values`` (n, J) against ``inputs`` (n, 3), in fit coordinates.

    ``parities`` (J,) is +1 for a quantity that exchanging the bodies leaves alone and -1 for one that
    it negates. With ``settings.exchange_symmetry``, each run also enters as its mirror image, in rows
    n to 2n - 1 of the result's inputs; do not pass body-swapped copies as well.

    With ``two_scales`` a column may take a second kernel term, and so a second row of the result.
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

    rows = []
    for column, parity in zip(values.T, parities, strict=True):
        observed = np.concatenate([column, parity * column]) if mirrored else column
        slopes = np.zeros(3)
        *slopes[varying], intercept = np.linalg.lstsq(design, observed)[0]
        residual = observed - all_inputs @ slopes - intercept
        scale = residual.std()
        if not varying.any() or scale <= 1e-13 * np.abs(observed).max():
            rows.append((np.zeros(len(all_inputs)), np.full(3, _UNUSED_LENGTH), slopes, intercept, 0.0, 0.0))
            continue
        standard = residual / scale
        starts = _starting_points(bounds, ranges, settings.restarts, generator)
        best = likelihood.maximise(standard[tuning], parity, starts, bounds)
        if two_scales:
            best = _with_second_scale(likelihood, standard[tuning], parity, best, bounds)
        terms = np.exp(best[:-1]).reshape(-1, 1 + varying.sum())
        # Any less noise would be lost to rounding, and the covariance could not be factorised.
        white = max(np.exp(best[-1]), 1e-16 * len(all_inputs) * terms[:, 0].sum())
        alpha = _solve(all_inputs[:, varying], standard, terms, white)
        for constant, *scales in terms:
            lengths = np.full(3, _UNUSED_LENGTH)
            lengths[varying] = scales
            rows.append(
                (alpha * constant * scale, lengths, slopes, intercept, constant * scale**2, white * scale**2)
            )
            slopes, intercept, white = np.zeros(3), 0.0, 0.0
    return Regressions(all_inputs, *map(np.array, zip(*rows, strict=True)))


def _solve(inputs: Array, observed: Array, terms: Array, white: float) -> Array:
    """The weights of scikit-learn's process, whose kernel has a term for each row of (constant, lengths)."""
    kernel = sum((ConstantKernel(term[0]) * RBF(term[1:]) for term in terms), WhiteKernel(white))
    with config_context(skip_parameter_validation=True):
        return GaussianProcessRegressor(kernel, alpha=0.0, optimizer=None).fit(inputs, observed).alpha_


def _with_second_scale(
    likelihood: MarginalLikelihood, observed: Array, parity: float, one: Array, bounds: Array
) -> Array:
    """Add a weak term of shorter lengths to the best single one, if Akaike's criterion favours that.

    A single squared exponential must serve both a large smooth trend and small fine detail, so it follows
    the trend badly towards the edges or mistakes the detail for noise.
    """
    size = len(one) - 1
    weak = np.vstack([[bounds[-1, 0], bounds[0, 1]], bounds[1:-1]])
    wider = np.vstack([bounds[:-1], weak, bounds[-1]])
    smoother = one[:-1] + np.r_[0, np.full(size - 1, 0.3)]
    shortenings = [np.ones(size - 1), np.r_[1, -np.ones(size - 2)]]  # in every input, or in the first alone
    starts = np.array([np.r_[smoother, one[-1] + 2, one[1:-1] - by, one[-1] - 1] for by in shortenings])
    two = likelihood.maximise(observed, parity, np.clip(starts, *wider.T), wider)
    gain = likelihood.loss(one, observed, parity)[0] - likelihood.loss(two, observed, parity)[0]
    return two if gain > size else one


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
        """Minus the log likelihood, up to a constant, and its gradient.

        ``logarithms`` holds ln(constant, lengths) of each kernel term in turn, and then ln(noise).
        """
        by_term, noise = logarithms[:-1].reshape(-1, 1 + self._separations.shape[1]), np.exp(logarithms[-1])
        inverse_squares = np.exp(-2 * by_term[:, 1:])
        terms = np.exp(by_term[:, :1] - 0.5 * inverse_squares @ self._separations)  # (images, terms, pairs)
        terms[1:] *= parity
        lower = terms.sum(axis=(0, 1))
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
        by_length = (terms @ self._separations.transpose(0, 2, 1)).sum(axis=0) * inverse_squares
        gradient = np.column_stack([terms.sum(axis=(0, 2)), by_length])
        return loss, np.append(gradient, noise * sensitivity[self._diagonal].sum())

    def maximise(self, observed: Array, parity: float, starts: Array, bounds: Array) -> Array:
        """The logarithms of the best hyperparameters found from any of ``starts``."""

        def descend(start: Array) -> tuple[float, Array]:
            # The first step is the gradient itself. Kept below one, it cannot leap to the plateau at short lengths.
            scale = max(self._size, np.abs(self.loss(start, observed, parity)[1]).max())

            def scaled(logarithms: Array) -> tuple[float, Array]:
                loss, gradient = self.loss(logarithms, observed, parity)
                return loss / scale, gradient / scale

            options = {"ftol": 1e-6 * self._size / scale, "gtol": 1e-4 * self._size / scale, "maxls": 8}
            result = minimize(scaled, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
            return result.fun * scale, result.x

        return min(map(descend, starts), key=lambda found: found[0])[1]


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
