"""Cross-validation, error bars and the test that admits modes."""

import numpy as np
import pytest
from ringdown_cases import ALL_LABELS, bare_ringdown

from hybsur.core.binary import Binary
from hybsur.core.qnm import COUNTER_ROTATING, PAPER_LABELS, QUADRATIC, QUADRATIC_COMPANION
from hybsur.core.ringdown import as_complex
from hybsur.inspiral.library import remnant_fit
from hybsur.ringdown.admission import AmplitudeStudy, amplitude_errors
from hybsur.ringdown.cross_validation import Calibration, cross_validate
from hybsur.ringdown.extraction import qnm_strain
from hybsur.settings.build import parse_settings

TIMES = np.arange(20, 100.1, 0.5)


def settings(**changes):
    return parse_settings({"ringdown": {"folds": 3, "regression": {"restarts": 0}} | changes}).ringdown


def binaries(count, seed=0):
    return np.random.default_rng(seed).uniform([1, -0.8, -0.8], [4, 0.8, 0.8], (count, 3))


def true_amplitudes(q, chi1z, chi2z):
    """Smooth, with the right parity under exchange of the bodies."""
    eta, even, odd = q / (1 + q) ** 2, 1 + 0.2j * (chi1z + chi2z), (q - 1) / (q + 1) - 0.2 * (chi1z - chi2z)
    return np.array(
        [
            eta * even * odd ** (label[1] % 2) * np.exp(1j * k) / (1 + k) ** 2
            for k, label in enumerate(ALL_LABELS)
        ]
    )


def study(table, spoil=lambda amplitudes, modes: None, **changes):
    runs = []
    for binary in binaries(18):
        remnant, amplitudes, extra = remnant_fit(Binary(*binary)), true_amplitudes(*binary), {}
        spoil(amplitudes, extra)
        modes = qnm_strain(table.spectrum(ALL_LABELS, *remnant), amplitudes, TIMES - 20)
        modes = {mode: h + extra.get(mode, 0) for mode, h in modes.items()}
        runs.append(bare_ringdown(binary, *remnant, TIMES, modes))
    return AmplitudeStudy.of(runs, table, settings(**changes), seed=0)


def test_every_mode_that_is_there_is_admitted_and_odd_m_vanishes_for_equal_bodies(table):
    result = study(table)
    assert result.admitted == list(ALL_LABELS)
    fit = result.calibration.fit
    unseen, equal = as_complex(fit.values(np.array([[2.5, 0.3, -0.2], [1, 0.4, 0.4]])))
    np.testing.assert_allclose(unseen, true_amplitudes(2.5, 0.3, -0.2), rtol=0.02)
    assert np.abs(equal[[label[1] % 2 == 1 for label in ALL_LABELS]]).max() < 1e-8


def test_unpredictable_and_spurious_modes_are_left_out(table):
    generator = np.random.default_rng(3)

    def spoil(amplitudes, extra):
        amplitudes[ALL_LABELS.index(QUADRATIC_COMPANION)] *= np.exp(6.3j * generator.random())
        # A transient, which a fit from 20M mistakes for a smooth counter-rotating mode.
        amplitudes[ALL_LABELS.index(COUNTER_ROTATING)] = 0
        extra[2, 2] = 1e-3 * amplitudes[0] * np.exp((0.3j - 0.5) * (TIMES - 20))

    result = study(table, spoil)
    objections = {label: verdict.objection for label, verdict in result.verdicts.items() if verdict.objection}
    assert objections == {
        COUNTER_ROTATING: "drift above 0.5",
        QUADRATIC: "needs (4,4,1,+)",
        QUADRATIC_COMPANION: "error above 0.3",
    }
    assert not set(objections) & set(result.extracted)


def test_the_papers_recipe_is_a_matter_of_settings(table):
    result = study(table, further_modes=False, regression={"restarts": 0, "exchange_symmetry": False})
    assert result.admitted == list(PAPER_LABELS)


def test_no_fold_sees_its_own_runs_or_their_near_copies():
    points = np.vstack([binaries(15), binaries(15)[:1] + 0.015])
    values, even = np.ones((16, 1)), np.ones(1)
    before = cross_validate(points, values, even, settings().regression, 4, seed=0)
    values = values + (np.arange(16)[:, None] % 15 == 0)
    after = cross_validate(points, values, even, settings().regression, 4, seed=0)
    assert after.folds[0] == after.folds[15]
    np.testing.assert_array_equal(after.predicted[[0, 15]], before.predicted[[0, 15]])


def test_error_bars_hold_on_fresh_points_where_the_raw_ones_do_not():
    generator = np.random.default_rng(0)

    def observe(points):
        noise = 1e-2 * generator.standard_t(2, (len(points), 6))  # a few runs are much worse than the rest
        return (np.sin(points[:, 1:2] + points[:, 2:]) + noise) * 4 * points[:, :1] / (1 + points[:, :1]) ** 2

    points, fresh, even = binaries(80), binaries(600, seed=1), np.ones(6)
    held_out = cross_validate(points, observe(points), even, settings().regression, 5, seed=0)
    fit = Calibration.of(held_out, even, settings().regression, seed=0).fit
    scores = np.abs(fit.values(fresh) - observe(fresh)) / fit.errors(fresh)
    assert 0.6 < np.mean(scores <= 1) < 0.76
    assert np.mean(scores * fit.error_scales <= 1) > 0.8


def test_runs_in_which_a_mode_vanishes_do_not_shrink_its_error_bars():
    generator, spins = np.random.default_rng(0), np.linspace(-0.8, 0.8, 40)
    points = np.vstack([binaries(30), np.column_stack([np.ones(40), spins, spins])])
    values = np.log(points[:, :1]) * (1 + 0.05 * generator.normal(size=(70, 4)))
    held_out = cross_validate(points, values, -np.ones(4), settings().regression, 5, seed=0)
    calibration = Calibration.of(held_out, -np.ones(4), settings().regression, seed=0)
    assert 0.55 < calibration.within_sigma[1, :30].mean() < 0.8


def test_relative_errors_are_equations_12_and_13():
    errors = amplitude_errors(np.array([3 + 4j]), np.array([4 + 3j]))
    assert errors[:, 0] == pytest.approx([1 / 3, 1 / 4, 0])
