"""Frames, binaries, runs, the time grid and the constants."""

import re

import lal
import numpy as np
import pytest
from sample_runs import quick_inspiral

from hybsur.core import units
from hybsur.core.binary import EXCHANGE, Binary, binaries_from_inputs, fit_coordinates, fit_inputs
from hybsur.core.frames import Waveform, peak_time, relative_error
from hybsur.core.grid import compact_grid
from hybsur.core.modes import mode_key, negative_m, parse_mode_key
from hybsur.core.runs import RunSpec

TIMES = np.arange(0.0, 500.0, 2.0)


def chirp(times):
    phase = 0.05 * times + 1e-4 * times**2
    sizes = {(2, 2): 1 + times / 500, (2, 1): 0.1j, (3, 3): -0.2j, (4, 4): -0.05, (2, 0): 0.01}
    return {(ell, m): size * np.exp(-0.5j * m * phase) for (ell, m), size in sizes.items()}


def assert_modes(waveform, modes):
    for mode, h in modes.items():
        np.testing.assert_allclose(waveform.inertial()[mode], h, atol=1e-12)


def test_interpolation_in_the_coorbital_frame_is_exact_for_polynomials():
    times = np.linspace(100.3, 310, 57)
    assert_modes(Waveform.from_inertial(TIMES, chirp(TIMES)).at(times), chirp(times))


def test_changes_of_frame_do_what_they_say():
    modes = chirp(TIMES)
    waveform = Waveform.from_inertial(TIMES, modes)
    assert_modes(waveform.negated(), {mode: -h for mode, h in modes.items()})
    assert_modes(
        waveform.shifted(phase=0.6), {(ell, m): h * np.exp(-0.3j * m) for (ell, m), h in modes.items()}
    )
    for turns in (-3, 1, 2):
        assert_modes(waveform.rebranched(turns), modes)
        assert waveform.rebranched(turns).phase_at(0) == pytest.approx(2 * np.pi * turns)


def test_the_peak_is_that_of_all_modes_and_withstands_noise():
    times = np.arange(-100, 100, 0.1)
    noise = 1e-5 * np.random.default_rng(0).normal(size=len(times))
    # The m = 0 mode counts once and (2,2) twice, so the two bumps weigh the same.
    modes = {
        (2, 2): np.exp(-(((times - 1) / 30) ** 2)) + noise,
        (2, 0): 2**0.5 * np.exp(-(((times - 5.2) / 30) ** 2)),
    }
    assert peak_time(times, modes) == pytest.approx(3.1, abs=2e-3)


def test_relative_error_is_equation_18():
    modes = chirp(TIMES)
    assert relative_error(TIMES, modes, {mode: 1.1 * h for mode, h in modes.items()}) == pytest.approx(0.005)
    assert relative_error(TIMES, modes, {(2, 2): 1j * modes[2, 2]}) == pytest.approx(1)


def test_mode_labels_and_negative_m():
    assert parse_mode_key(mode_key((12, -3))) == (12, -3)
    strain = np.array([1 + 2j])
    assert (negative_m(2, strain), negative_m(3, strain), strain) == (1 - 2j, -1 + 2j, 1 + 2j)


def test_fit_coordinates():
    assert fit_coordinates(1.0, 0.5, 0.1) == pytest.approx((0, 0.3, 0.2))
    assert fit_coordinates(3.0, 0.5, -0.1)[1] == pytest.approx((0.35 - 2.85 / 113) / (1 - 14.25 / 113))
    binary = Binary(3.0, 0.5, -0.1)
    np.testing.assert_allclose(fit_inputs(binary.exchanged()), EXCHANGE * fit_inputs(binary))
    np.testing.assert_allclose(binaries_from_inputs(fit_inputs(binary)), [binary])


def test_any_name_gives_its_own_safe_key():
    names = ["SXS:BBH:1419", "a b", "a/b", "..", "-x", "$HOME {q}", "\u00e9", "\u00e8", "x" * 300, "a\n"]
    keys = [RunSpec(name, 1, 0, 0, "local").key for name in names]
    assert keys[0] == "SXS_BBH_1419"
    assert len(set(keys)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,60}", key) for key in keys)


def test_the_grid_resolves_the_orbit_only_where_runs_have_data():
    times = compact_grid(-7e8, 135.0, smooth_before=-4000.0)
    assert {-7e8, -1000, 0, 135} <= set(times)
    steps = np.diff(times)
    assert steps.min() > 0.5
    assert len(times) < 2000
    fastest = quick_inspiral(Binary(8.0, 0.8, 0.8)).at(times[(times > -4000) & (times < -30)])
    assert np.diff(fastest.phase).max() < 4 * np.pi / 5


def test_constants_are_those_of_lal():
    assert units.SOLAR_MASS_SECONDS == lal.MTSUN_SI
    assert pytest.approx(lal.MRSUN_SI / (1e6 * lal.PC_SI), rel=1e-14) == units.SOLAR_MASS_MPC
