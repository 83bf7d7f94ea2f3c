"""The fits' departures from the paper, on analytic data for which each should matter."""

import numpy as np
import pytest

from hybsur.core.binary import fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.gaussian_process import fit_regressions
from hybsur.settings.build import Settings
from hybsur.settings.sources import RangeSettings
from hybsur.sources.points import random_points
from hybsur.surrogate.demodulation import refined
from hybsur.surrogate.piece_fit import Fitter, noise_aware_basis

REGRESSION = Settings().regression
TIMES = np.linspace(-1, 1, 60)
BINARIES = random_points(RangeSettings(), 60, np.random.default_rng(0), 0.4)
INPUTS, FRESH = (
    fit_inputs(BINARIES),
    fit_inputs(random_points(RangeSettings(), 200, np.random.default_rng(1))),
)
FITTER = Fitter(INPUTS, len(TIMES), True, REGRESSION, 0)


def error(found, truth):
    return np.sqrt(np.mean(np.abs(found - truth) ** 2))


def trend_and_detail(inputs):
    x, y, z = inputs.T
    return (100 * np.cosh(x / 3) * np.exp(y / 3) + x * z + 0.5 * np.cos(9 * x))[:, None]


def test_a_second_scale_finds_detail_beneath_a_trend():
    one, two = (
        fit_regressions(INPUTS, trend_and_detail(INPUTS), np.ones(1), REGRESSION, 0, two)
        for two in (False, True)
    )
    assert two.second_terms.tolist() == [False, True]
    truth = trend_and_detail(FRESH)
    assert error(two.predict(FRESH).sum(axis=1, keepdims=True), truth) < 0.5 * error(
        one.predict(FRESH), truth
    )


def test_leaving_out_with_two_terms_equals_solving_without_the_run():
    values = trend_and_detail(INPUTS)[:, 0] + np.random.default_rng(2).normal(0, 0.01, 60)
    fits = fit_regressions(INPUTS, values[:, None], np.ones(1), REGRESSION, 0, two_scales=True)
    squares = (fits.inputs[:, None] - fits.inputs) ** 2
    kernel = np.exp(-0.5 * squares @ fits.lengths.T**-2) @ fits.signal + fits.noise[0] * np.eye(120)
    residual = np.tile(values, 2) - fits.inputs @ fits.slopes[0] - fits.intercepts[0]
    kept = np.delete(np.arange(120), [5, 65])
    gain = np.linalg.solve(kernel[np.ix_(kept, kept)], kernel[kept, 5])
    errors, variances = fits.leave_out([np.array([5, 65])])
    assert errors[0] == pytest.approx([residual[5] - gain @ residual[kept], 0], rel=1e-2)
    assert variances[0] == pytest.approx([kernel[5, 5] - gain @ kernel[kept, 5], 0], rel=1e-2)


def test_a_noise_aware_basis_leans_on_the_reliable_node():
    """Two nodes hold nearly the same information, and only the second is hard to fit."""
    common, own, errors = np.random.default_rng(3).normal(size=(3, 500))
    values = np.column_stack([common, common + 0.01 * own])
    data = values @ [[1, 0.5, 0], [0, 0.5, 1]]
    np.testing.assert_allclose(
        noise_aware_basis(data, values, 0 * values), [[1, 0.5, 0], [0, 0.5, 1]], atol=1e-12
    )
    rows = noise_aware_basis(data, values, np.outer(errors, [0, 0.1]))
    np.testing.assert_allclose(rows, [[1, 1, 1], [0, 0, 0]], atol=0.02)


def both_fits(mode_at, parity):
    strain = mode_at(INPUTS)
    plain = tuple(FITTER.fit(part, 1e-3, parity) for part in (strain.real, strain.imag))
    return plain, refined(plain, strain, 1e-3, parity, FITTER, Coverage.of(BINARIES))


@pytest.mark.parametrize("parity", [1, -1])
def test_demodulation_follows_a_turning_mode(parity):
    def mode_at(inputs):
        x, y, _ = inputs.T
        size = np.tanh(x / 2) if parity < 0 else np.ones(len(x))
        return size[:, None] * np.exp(1j * np.outer(x**2 * (1 + y), (TIMES + 1) / 2))

    plain, better = (
        real.predict(FRESH) + 1j * imaginary.predict(FRESH) for real, imaginary in both_fits(mode_at, parity)
    )
    assert error(better, mode_at(FRESH)) < 0.5 * error(plain, mode_at(FRESH))


def test_demodulation_is_dropped_where_the_angle_is_noise():
    noise = np.random.default_rng(4).normal(size=(60, len(TIMES), 2)).view(complex)[..., 0]
    plain, kept = both_fits(lambda inputs: 1e-4 * noise + np.outer(inputs[:, 1], TIMES < -0.9), 1)
    assert kept is plain


def test_a_piece_that_vanishes_stays_zero():
    assert not FITTER.fit(np.zeros((60, len(TIMES))), 1e-3, -1).predict(FRESH).any()
