"""The regressions, against scikit-learn's own likelihood and predictions."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from hybsur.core.binary import EXCHANGE
from hybsur.core.gaussian_process import MarginalLikelihood, fit_regressions
from hybsur.settings.regression import RegressionSettings

GENERATOR = np.random.default_rng(0)
INPUTS, UNSEEN = GENERATOR.uniform([0, -0.8, -0.8], [2, 0.8, 0.8], (2, 60, 3))
NOISE = 1e-3 * GENERATOR.normal(size=60)
LOGARITHMS = np.log([2.0, 1.1, 0.7, 1.9, 1e-3])


def even(x):
    return np.cos(x[:, 0]) * np.exp(x[:, 1]) + x[:, 0] * x[:, 2]


def odd(x):
    return np.sin(x[:, 0]) * (1 + x[:, 1]) + x[:, 2] ** 3


def process(constant, *rest):
    kernel = ConstantKernel(constant) * RBF(np.array(rest[:-1])) + WhiteKernel(rest[-1])
    return GaussianProcessRegressor(kernel, alpha=0.0, optimizer=None)


def fitted(inputs=INPUTS, **settings):
    values = np.column_stack([even(inputs) + NOISE, odd(inputs) + NOISE])
    return fit_regressions(inputs, values, np.array([1, -1]), RegressionSettings(**settings), seed=0), values


def test_likelihood_and_gradient_are_those_of_scikit_learn():
    loss, gradient = MarginalLikelihood(INPUTS).loss(LOGARITHMS, even(INPUTS), 1)
    theirs = process(*np.exp(LOGARITHMS)).fit(INPUTS, even(INPUTS)).log_marginal_likelihood(LOGARITHMS, True)
    assert -loss - 30 * np.log(2 * np.pi) == pytest.approx(theirs[0], rel=1e-9)
    np.testing.assert_allclose(-gradient, theirs[1], rtol=1e-7)


def test_the_two_mirrored_likelihoods_add_up_to_that_of_the_mirrored_problem():
    """Any data on the runs and their mirror images is an even part plus an odd part."""
    likelihood, first, second = MarginalLikelihood(INPUTS, EXCHANGE), even(INPUTS), odd(INPUTS)
    parts = likelihood.loss(LOGARITHMS, first, 1), likelihood.loss(LOGARITHMS, second, -1)
    observed = np.concatenate([first + second, first - second]) / np.sqrt(2)
    whole = process(*np.exp(LOGARITHMS)).fit(np.vstack([INPUTS, INPUTS * EXCHANGE]), observed)
    theirs = whole.log_marginal_likelihood(LOGARITHMS, True)
    assert -parts[0][0] - parts[1][0] - 60 * np.log(2 * np.pi) == pytest.approx(theirs[0], rel=1e-9)
    np.testing.assert_allclose(-parts[0][1] - parts[1][1], theirs[1], rtol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_maximum_is_as_high_as_scikit_learns():
    observed = even(INPUTS) + NOISE
    bounds = [(1e-2, 1e2), *[(0.02, 20)] * 3, (1e-7, 1e-2)]
    kernel = ConstantKernel(1, bounds[0]) * RBF(np.ones(3), bounds[1]) + WhiteKernel(1e-3, bounds[4])
    theirs = GaussianProcessRegressor(kernel, alpha=0.0, n_restarts_optimizer=3, random_state=0)
    theirs.fit(INPUTS, observed)
    ours = MarginalLikelihood(INPUTS).maximise(observed, 1, LOGARITHMS[None], np.log(bounds))
    assert theirs.log_marginal_likelihood(ours) > theirs.log_marginal_likelihood_value_ - 0.05


def test_stored_arrays_predict_as_scikit_learn_does():
    fits, values = fitted()
    errors, variances = fits.leave_out([np.array([3, 7])])
    for j in range(2):
        residual = values[:, j] - INPUTS @ fits.slopes[j] - fits.intercepts[j]
        theirs = process(fits.signal[j], *fits.lengths[j], fits.noise[j])
        mean, deviation = theirs.fit(INPUTS, residual).predict(UNSEEN, return_std=True)
        mean += UNSEEN @ fits.slopes[j] + fits.intercepts[j]
        np.testing.assert_allclose(fits.predict(UNSEEN)[:, j], mean, atol=1e-7)
        np.testing.assert_allclose(fits.variance(UNSEEN)[:, j], deviation**2, rtol=1e-4)
        theirs.fit(np.delete(INPUTS, [3, 7], axis=0), np.delete(residual, [3, 7]))
        mean, deviation = theirs.predict(INPUTS[3:4], return_std=True)
        assert (errors[0, j], variances[0, j]) == pytest.approx(
            (residual[3] - mean[0], deviation[0] ** 2), rel=1e-4
        )


@pytest.mark.parametrize("settings", [{}, {"exchange_symmetry": True}, {"tuning_runs": 40}], ids=str)
def test_smooth_functions_are_learnt(settings):
    errors = fitted(**settings)[0].predict(UNSEEN) - np.column_stack([even(UNSEEN), odd(UNSEEN)])
    assert np.median(np.abs(errors), axis=0).max() < 3e-3


def test_exchange_symmetry_is_exact():
    fits, _ = fitted(exchange_symmetry=True)
    np.testing.assert_allclose(fits.predict(UNSEEN * EXCHANGE), fits.predict(UNSEEN) * [1, -1], atol=1e-6)


def test_spins_that_never_vary_have_no_effect():
    fits, _ = fitted(INPUTS * [1, 1e-4, 1e-4])
    np.testing.assert_allclose(fits.predict(UNSEEN), fits.predict(UNSEEN * [1, 0, 0]), atol=1e-6)


def test_linear_and_zero_data_are_fitted_exactly():
    values = np.column_stack([INPUTS @ [1, 2, 3] + 4, np.zeros(60)])
    fits = fit_regressions(INPUTS, values, np.ones(2), RegressionSettings(exchange_symmetry=False), seed=0)
    np.testing.assert_allclose(fits.predict(UNSEEN), np.column_stack([UNSEEN @ [1, 2, 3] + 4, np.zeros(60)]))
