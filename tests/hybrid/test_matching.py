"""The matching window and the minimisation of equation 19."""

from dataclasses import replace

import numpy as np
import pytest
from sample_runs import BINARY, quick_inspiral, stand_in, with_samples
from scipy.optimize import minimize

from hybsur.core.binary import Binary
from hybsur.core.errors import InputError
from hybsur.hybrid.matching import match, matching_window
from hybsur.settings.surrogate import HybridSettings

WINDOW = (-3500.0, -2500.0)


def disguised(waveform, sign, angle):
    """The waveform as a file would hold it: rotated, perhaps negated, and on an arbitrary branch of phi22."""
    waveform = waveform.at(np.arange(-4000.0, -100.0))
    modes = {(ell, m): sign * h * np.exp(1j * m * angle) for (ell, m), h in waveform.inertial().items()}
    return waveform.from_inertial(waveform.times, modes)


# The last binary's odd-m modes are only a thousandth of (2,2).
@pytest.mark.parametrize("binary", [BINARY, Binary(1.0, 0.05, 0.0)])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("angle", [0.0, 1.1, np.pi, 4.9])
def test_a_known_shift_rotation_and_sign_are_recovered(binary, sign, angle):
    inspiral = quick_inspiral(binary)
    found = match(disguised(inspiral.shifted(time=123.4), sign, angle), inspiral, WINDOW, 0.005)
    assert found.cost < 1e-12
    assert found.negated == (sign < 0)
    assert found.reference.times[-1] - inspiral.times[-1] == pytest.approx(123.4, abs=1e-2)
    ours, theirs = (waveform.at(np.linspace(*WINDOW)) for waveform in (found.aligned, found.reference))
    np.testing.assert_allclose(ours.phase, theirs.phase, atol=1e-5, rtol=0)
    for mode, h in theirs.coorbital.items():
        np.testing.assert_allclose(ours.coorbital[mode], h, rtol=1e-4, atol=1e-12)


def test_modes_with_m_2_alone_keep_the_sign_of_the_file():
    inspiral = quick_inspiral()
    found = match(disguised(inspiral.only([(2, 2), (3, 2)]), -1, 0.3), inspiral, WINDOW, 0.005)
    assert found.cost < 1e-12
    assert not found.negated


def test_a_run_that_starts_before_its_inspiral_is_refused():
    with pytest.raises(InputError, match=r"lower `inspiral\.start_frequency`"):
        match(disguised(quick_inspiral(), 1, 0.0), quick_inspiral().between(-3000), WINDOW, 0.005)


@pytest.mark.parametrize(("reference_time", "delay"), [(None, 1000), (400, 1000), (1600, 1600)])
def test_window_spans_three_orbits_from_the_later_of_delay_and_reference_time(reference_time, delay):
    run = stand_in()
    run = replace(
        run, spec=replace(run.spec, reference_time=reference_time and run.times[0] + reference_time)
    )
    start, end = matching_window(run, run.waveform(), HybridSettings())
    assert start == pytest.approx(run.times[0] + delay)
    assert run.waveform().phase_at(end) - run.waveform().phase_at(start) == pytest.approx(
        12 * np.pi, abs=0.06
    )


def literal_search(run, inspiral, window, shifts, guesses):
    """Section V.4 to the letter: the least cost and its psi, and the step to the cost at a neighbouring shift."""
    times = np.linspace(*window, 401)
    modes = [mode for mode in run.coorbital if mode[1]]
    orders = np.array([[m] for _, m in modes])
    target = np.array(list(run.only(modes).at(times).inertial().values()))
    norm = np.trapezoid(np.abs(target) ** 2).sum()
    frequency = (run.phase_at(window[0] + 5) - run.phase_at(window[0] - 5)) / 10
    rates = np.gradient(inspiral.phase, inspiral.times)
    low, high = np.interp([0.995 * frequency, 1.005 * frequency], rates, inspiral.times)
    generator, costs = np.random.default_rng(0), np.zeros((shifts, 2))
    for row, start in enumerate(np.linspace(low, high, shifts)):
        other = np.array(list(inspiral.only(modes).at(times - window[0] + start).inertial().values()))
        for column, psi in enumerate((0, np.pi / 2)):

            def cost(angle, psi=psi, other=other):
                turned = target * np.exp(1j * orders * angle + 2j * psi)
                return 0.5 * np.trapezoid(np.abs(turned - other) ** 2).sum() / norm

            angles = generator.uniform(0, 2 * np.pi, guesses)
            costs[row, column] = min(minimize(cost, angle, method="Nelder-Mead").fun for angle in angles)
    row, column = np.unravel_index(np.argmin(costs), costs.shape)
    return costs[row, column], column * np.pi / 2, np.ptp(costs[row - 1 : row + 2, column])


@pytest.mark.parametrize(("shifts", "guesses"), [(21, 10), pytest.param(500, 10, marks=pytest.mark.slow)])
def test_the_minimum_is_that_of_the_papers_search(shifts, guesses):
    run = stand_in()
    window = matching_window(run, run.waveform(), HybridSettings())
    ours = match(run.waveform(), quick_inspiral(), window, 0.005)
    cost, psi, resolution = literal_search(run.waveform(), quick_inspiral(), window, shifts, guesses)
    print(f"cost {ours.cost:.5e}; a literal search over {shifts} shifts gives {cost:.5e}")
    assert cost - resolution <= ours.cost <= cost
    assert ours.negated == (psi > 0)


def test_a_file_whose_junk_was_cut_is_matched_from_its_start():
    whole, settings = stand_in(), HybridSettings()
    cut = with_samples(whole, whole.times > 400)
    cut = replace(cut, start_time=cut.times[0])
    assert matching_window(whole, whole.waveform(), settings)[0] == whole.start_time + 1000
    assert matching_window(cut, cut.waveform(), settings)[0] == cut.times[0]
    assert matching_window(cut, cut.waveform(), HybridSettings(junk_level=0))[0] == cut.times[0] + 1000
