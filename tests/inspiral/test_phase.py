"""The TaylorT4 and EOB phases."""

import lal
import lalsimulation
import numpy as np
import pytest
from sample_runs import BINARY, quick_inspiral
from scipy.interpolate import CubicSpline

from hybsur.core.binary import Binary
from hybsur.core.modes import MODES
from hybsur.inspiral.eob import EobPhase, sampled_phase
from hybsur.inspiral.library import face_on_strain
from hybsur.inspiral.taylor_t4 import ISCO_SPEED, acceleration_series, taylor_t4
from hybsur.inspiral.waveform import inspiral_waveform
from hybsur.settings.surrogate import InspiralSettings


@pytest.mark.parametrize("binary", [Binary(1.0, 0.0, 0.0), Binary(5.0, 0.0, 0.0), Binary(3.0, 0.7, -0.5)])
def test_taylor_t4_gives_the_phasing_coefficients_of_lal(binary):
    """The stationary-phase coefficient at v^k is 40 / ((k - 5)(k - 8)) times that of dt/dv."""
    plain, logarithmic = acceleration_series(*binary)
    inverse = [1.0]
    for k in range(1, 8):
        inverse.append(-sum(plain[j] * inverse[k - j] for j in range(1, k + 1)))
    theirs = lalsimulation.SimInspiralTaylorF2AlignedPhasing(binary.q, 1.0, *binary[1:], lal.CreateDict())
    ours = {k: 40 / ((k - 5) * (k - 8)) * inverse[k] for k in (2, 3, 4, 6, 7)}
    ours[6] -= 10 * logarithmic[6]  # from integrating the logarithm
    for k in (2, 3, 4) if binary.chi1z else ours:  # our spin terms stop at 2.5PN
        assert ours[k] == pytest.approx(theirs.v[k] / theirs.v[0], rel=1e-10)
    assert -40 / 3 * inverse[5] == pytest.approx(theirs.vlogv[5] / theirs.v[0], rel=1e-10)
    assert 20 * logarithmic[6] == pytest.approx(theirs.vlogv[6] / theirs.v[0], rel=1e-10)


def test_taylor_t4_ends_at_the_isco_and_integrates_its_own_speed():
    times = np.linspace(-3000, 0, 3001)
    speed, phase = taylor_t4(np.array([BINARY, (1.0, -0.8, -0.8)]), times)
    np.testing.assert_allclose(speed[:, -1], ISCO_SPEED)
    np.testing.assert_allclose(CubicSpline(times, phase, axis=1)(times, 1), speed**3, rtol=1e-5)


def test_counting_cycles_equals_unwrapping():
    binary = Binary(1.0, 0.95, 0.95)  # the fastest phase at the peak
    times, phase = sampled_phase(binary, 4e-3)
    plus, cross = face_on_strain("SEOBNRv4_opt", binary, 4e-3, 3.0)
    samples = np.argmax(np.hypot(plus, cross)) + np.round(times / 3).astype(int)
    np.testing.assert_allclose(phase, np.unwrap(np.arctan2(cross, plus))[samples], atol=1e-7, rtol=0)


def aligned_difference(phase, times, truth, fitted):
    """``phase`` minus ``truth``, after one time shift and one phase that are fitted at ``times[fitted]``.

    EOB's own peak time and phase vary from run to run, so neither can be left at zero.
    """
    frequency, shift = CubicSpline(times, truth)(times[fitted], 1), 0.0
    for _ in range(4):
        difference = phase(times + shift) - truth
        slope, offset = np.polyfit(frequency, difference[fitted], 1)
        shift -= slope
    return np.abs(difference - offset)


def continuation_errors(binary, run_from, truth_from):
    """The largest differences (rad) from a longer EOB run. No alignment sees the continued part."""
    continued = EobPhase.compute(binary, run_from)
    times, truth = sampled_phase(binary, truth_from)
    times, truth = times[times < -1000], truth[times < -1000]
    really_run = times > continued.run.x[0]
    early = times < -2e4
    return {
        "before -20000M": aligned_difference(continued, times, truth, really_run & early)[early].max(),
        "before -1000M": aligned_difference(continued, times, truth, really_run).max(),
        "EOB's own": aligned_difference(continued.run, times, truth, really_run)[really_run].max(),
    }


def test_continued_phase_follows_a_longer_eob_run():
    assert max(continuation_errors(Binary(2.0, 0.5, -0.3), 2e-3, 1e-3).values()) < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("binary", [(1, 0.8, 0.8), (3, 0, 0), (8, -0.8, -0.8), (8, 0.8, 0.8)], ids=str)
def test_continued_phase_follows_brute_force(binary):
    """Takes up to 3 GB."""
    errors = continuation_errors(Binary(*binary), InspiralSettings().eob_start_frequency, 5e-4)
    print(binary, {stretch: f"{error:.1e}" for stretch, error in errors.items()})
    assert errors["before -20000M"] < 1e-3
    # Later, the phase is EOB's own, and at high spin two direct runs differ by more than that.
    assert errors["before -1000M"] < max(1e-3, 1.01 * errors["EOB's own"])


@pytest.mark.parametrize("phase", ["eob", "taylor_t4"])
@pytest.mark.parametrize("start", [1.8e-4, 1e-2])
def test_inspiral_starts_at_the_frequency_asked_for(phase, start):
    settings = InspiralSettings(start_frequency=start, phase=phase, eob_start_frequency=3e-3)
    waveform = inspiral_waveform(Binary(8.0, 0.8, 0.8), settings)
    frequency = CubicSpline(waveform.times, waveform.phase)(waveform.times, 1) / 2
    assert frequency[0] <= start < frequency[1]
    assert np.all(np.diff(frequency) > 0)


def test_inspiral_has_every_mode_with_m_zero_silent():
    modes = quick_inspiral().coorbital
    assert tuple(modes) == MODES
    assert all(np.all(h != 0) if m else not h.any() for (_, m), h in modes.items())
    assert np.abs(modes[2, 2].imag).max() < 1e-15
