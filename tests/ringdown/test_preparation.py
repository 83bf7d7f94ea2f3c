"""Bringing runs to one frame, and refusing those that cannot be used."""

from dataclasses import replace

import numpy as np
import pytest
from ringdown_cases import DEFAULTS, all_amplitudes
from sample_runs import BINARY, stand_in, with_modes, with_samples
from scipy.interpolate import CubicSpline

from hybsur import InputError
from hybsur.core.binary import Binary
from hybsur.core.frames import peak_time, relative_error
from hybsur.core.harmonics import harmonic
from hybsur.core.modes import negative_m
from hybsur.core.runs import RunSpec
from hybsur.ringdown.preparation import CORRECTED, SUPERREST, prepare
from hybsur.ringdown.remnant import LIBRARY, MEASURED, remnant_of
from hybsur.ringdown.rest_frame import to_rest_frame
from hybsur.ringdown.screening import screened_ringdowns
from hybsur.sources.stand_in import clean_waveform


def screen(table, *runs, modes=None):
    return screened_ringdowns(runs, table, DEFAULTS.ringdown, DEFAULTS.checks, modes)


def changed(run, mode, change):
    """The run with ``change(t)`` added to one mode, t being the time from the peak."""
    added = change(run.times - peak_time(run.times, run.modes))
    return replace(run, modes=run.modes | {mode: run.modes[mode] + added})


def test_the_peak_is_at_zero_and_the_dominant_mode_real_at_the_start(table):
    run = prepare(stand_in(), table, 17.3)
    assert peak_time(run.times, run.modes) == pytest.approx(0, abs=2e-3)
    assert np.angle(run.between(17.3, 18)[1][2, 2][0]) == pytest.approx(0, abs=1e-12)
    assert (run.frame, run.remnant_source) == (CORRECTED, LIBRARY)


@pytest.mark.parametrize(
    "binary", [BINARY, Binary(1.0, -0.5, 0.5), Binary(1.0, 0.5, -0.5), Binary(8.0, -0.8, -0.8)]
)
def test_signs_are_those_of_lal_with_body_1_on_the_x_axis(table, binary):
    given = stand_in(binary)
    run = prepare(replace(given, spec=replace(given.spec, frame="superrest")), table, 20.0)
    lal = clean_waveform(binary, 1000)
    lal = lal.shifted(time=-lal.peak_time())
    expected = lal.shifted(phase=-lal.phase_at(20)).at(run.times).inertial()
    assert run.frame == SUPERREST
    for mode in [(2, 1), (2, 0), (3, 3), (4, 4)]:
        assert relative_error(run.times, run.modes, {mode: expected[mode]}) < 1e-2


@pytest.mark.parametrize(("sign", "angle"), [(1, np.pi), (-1, 0.0), (-1, 2.3)])
def test_the_files_sign_rotation_and_clock_change_nothing(table, sign, angle):
    run = stand_in()
    modes = {(ell, m): sign * h * np.exp(1j * m * angle) for (ell, m), h in run.modes.items()}
    first, second = (
        prepare(given, table, 20.0) for given in (run, replace(run, times=run.times + 77.7, modes=modes))
    )
    assert all_amplitudes(second, table) == pytest.approx(all_amplitudes(first, table), abs=1e-6)


def test_an_offset_is_removed_before_the_peak_is_found(table):
    plain, offset = (
        prepare(run, table, 20.0) for run in (stand_in(), changed(stand_in(), (2, 0), lambda t: 0.05))
    )
    assert np.abs(offset.between(90, 100)[1][2, 0]).max() < 1e-4
    assert offset.peak_time == pytest.approx(plain.peak_time, abs=0.01)


def test_a_translation_of_the_source_is_undone():
    times = np.linspace(0, 40, 401)
    modes = {(ell, m): np.zeros(401, complex) for ell in (2, 3, 4) for m in range(ell + 1)}
    modes[2, 2] = np.exp(-(0.08 + 0.5j) * times)
    position, moved = np.array([0.02, -0.03]), dict.fromkeys(modes, 0)
    cosines, weights = np.polynomial.legendre.leggauss(8)
    for polar, weight in zip(np.arccos(cosines), weights, strict=True):
        for azimuth in np.arange(16) * np.pi / 8:
            # A source that lies nearer the observer is seen sooner.
            h = CubicSpline(times, modes[2, 2])(
                times + np.sin(polar) * position @ [np.cos(azimuth), np.sin(azimuth)]
            )
            seen = harmonic(2, 2, polar, azimuth) * h + harmonic(2, -2, polar, azimuth) * negative_m(2, h)
            for mode in moved:
                moved[mode] += seen * np.conj(harmonic(*mode, polar, azimuth)) * weight * np.pi / 8
    restored = to_rest_frame(times, moved, {}, position, np.zeros(2))
    assert relative_error(times, modes, restored) < 1e-3 * relative_error(times, modes, moved)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda run: changed(run, (3, 3), lambda t: np.where(abs(t - 40) < 1, np.nan, 0)), r"\(3,3\): NaN"),
        (
            lambda run: changed(run, (4, 4), lambda t: 0.1 * np.exp(-((t - 70) ** 2) / 8)),
            r"\(4,4\): quasinormal",
        ),
        (lambda run: changed(run, (2, 1), lambda t: 0.1 * np.exp(-((t + 90) ** 2))), r"\(2,1\): a glitch"),
        (lambda run: with_samples(run, run.times < run.times[-1] - 200), "no merger"),
        (lambda run: with_samples(run, run.times > run.times[-1] - 260), "too short"),
        (lambda run: replace(run, spec=replace(run.spec, eccentricity=0.05)), "eccentricity"),
        (lambda run: replace(run, spec=replace(run.spec, in_plane_spin=0.3)), "precession"),
    ],
)
def test_a_faulty_run_is_refused_by_name(table, spoil, message):
    with pytest.raises(InputError, match=f"run sample.*{message}"):
        screen(table, spoil(stand_in()))


def test_a_run_of_the_paper_only_warns(table):
    run = changed(stand_in(), (4, 4), lambda t: 0.1 * np.exp(-((t - 70) ** 2) / 8))
    ringdowns, warnings = screen(table, replace(run, spec=replace(run.spec, trusted=True)))
    assert len(ringdowns) == 1
    assert "residual" in warnings[-1]


def test_the_modes_setting_leaves_a_faulty_mode_out(table):
    (run,), _ = screen(table, changed(stand_in(), (3, 3), lambda t: np.nan), modes=[(2, 2), (4, 4)])
    assert list(run.modes) == [(2, 2), (4, 4)]


def test_a_sign_that_no_mode_shows_is_recorded_as_the_files_own(table):
    assert "file's own" in prepare(with_modes(stand_in(), [(2, 2), (2, 0)]), table, 20.0).sign


def test_a_given_remnant_is_used_and_a_doubtful_one_refused():
    spec = RunSpec("corner", 8, -0.8, -0.8, "local", remnant_mass=0.9926, remnant_spin=-0.277)
    assert remnant_of(spec) == (0.9926, -0.277, MEASURED)
    for change, message in [
        ({"remnant_spin": 0.277}, "with its sign"),
        ({"remnant_spin": None}, "or neither"),
        ({"remnant_mass": 62.0}, "fraction"),
    ]:
        with pytest.raises(InputError, match=f"run corner.*{message}"):
            remnant_of(replace(spec, **change))
