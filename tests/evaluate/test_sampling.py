"""Where `modes` and `time_domain` start, end and are sampled."""

import warnings

import numpy as np
import pytest

import hybsur

BINARY = (2.0, 0.3, -0.1)
SOURCE = {
    "mass1": 40.0,
    "mass2": 20.0,
    "spin1z": 0.3,
    "spin2z": -0.1,
    "distance": 400.0,
    "inclination": 1.0,
    "phase": 0.5,
}
STEP = 1 / 4096


def assert_same(ours, theirs, tolerance=1e-10):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.abs(theirs).max())


@pytest.mark.parametrize("f_low", [15, 20, 25, 40])
def test_the_start_follows_f_low_alone(model, f_low):
    longest = model.time_domain(**SOURCE, f_low=10, f_ref=30, delta_t=STEP)
    times, *strain = model.time_domain(**SOURCE, f_low=f_low, f_ref=30, delta_t=STEP)
    np.testing.assert_array_equal(times, longest[0][-len(times) :])
    assert_same(strain, np.array(longest[1:])[:, -len(times) :])

    around = times[0] + STEP * np.array([-0.5, 0.5, 1.5])
    _, plus, cross = model.time_domain(**SOURCE | {"inclination": 0}, times=around, modes=[(2, 2)])
    first, second = np.diff(np.unwrap(np.angle(plus + 1j * cross))) / (2 * np.pi * STEP)
    assert first <= f_low < second


def test_f_ref_zero_means_f_low(model):
    zero, same = (model.time_domain(**SOURCE, f_low=20, f_ref=f_ref, delta_t=STEP) for f_ref in (0, 20))
    np.testing.assert_array_equal(zero, same)


def test_the_step_does_not_change_the_function(model):
    (fine_times, fine), (times, coarse) = (model.modes(*BINARY, f_low=0.005, dt=dt) for dt in (0.1, 12))
    shared = (times >= fine_times[0]) & (times <= fine_times[-1])
    indices = np.rint((times[shared] - fine_times[0]) / 0.1).astype(int)
    assert 0.0 in times
    for mode in fine:
        assert_same(coarse[mode][shared], fine[mode][indices])


@pytest.mark.parametrize(
    "chosen", [slice(-140, -60), slice(900, 903), slice(5, 6), slice(None, None, -7), slice(0)]
)
def test_any_times_give_the_same_phase(model, chosen):
    times, whole = model.modes(*BINARY, f_low=0.005, dt=1.0)
    given, part = model.modes(*BINARY, f_ref=0.005, times=times[chosen].tolist())
    np.testing.assert_array_equal(given, times[chosen])
    for mode in whole:
        np.testing.assert_allclose(part[mode], whole[mode][chosen], rtol=0, atol=1e-13)


def test_the_strain_fades_smoothly_to_zero(model):
    end = model.surrogate.times[-1]
    times, h = model.modes(*BINARY, times=np.r_[np.arange(end - 5, end + 30, 0.05), 1e3, 1e300])
    for mode in h:
        assert not h[mode][times >= end + 20].any()
        assert np.abs(np.diff(h[mode])).max() < 0.2 * np.abs(h[mode]).max()
        assert np.abs(h[mode][times > end + 19]).max() < 0.01 * np.abs(h[mode]).max()
    assert not np.any(model.time_domain(**SOURCE, times=[1.0, 2.0])[1:])


def test_times_before_the_start_are_refused_with_the_earliest(model):
    earliest = model.surrogate.times[0]
    assert model.modes(*BINARY, times=[earliest])[1][2, 2] != 0
    with pytest.raises(hybsur.OutOfRangeError, match=f"earliest time is {earliest:.9g}".replace("+", r"\+")):
        model.modes(*BINARY, times=[0, 1.001 * earliest])


@pytest.mark.parametrize("name", ["f_low", "f_ref"])
def test_a_frequency_before_the_start_is_refused(model, name):
    with pytest.raises(
        hybsur.OutOfRangeError, match=f"{name} is 0.01, but for this binary the model starts at 0.[12]"
    ):
        model.time_domain(**SOURCE, **{"f_low": 20, name: 0.01}, delta_t=STEP)


def test_without_a_step_the_model_s_own_grid_is_used(model):
    grid = model.surrogate.times
    np.testing.assert_array_equal(model.modes(*BINARY)[0], grid)
    times = model.modes(*BINARY, f_low=0.005)[0]
    np.testing.assert_array_equal(times, grid[-len(times) :])
    assert times[0] <= model.modes(*BINARY, f_low=0.005, dt=0.1)[0][0] < times[1]
    np.testing.assert_allclose(model.time_domain(**SOURCE)[0], grid * 60 * 4.925490947641267e-06)


def test_chosen_modes_are_those_of_the_whole(model):
    _, whole = model.modes(*BINARY, f_low=0.006, dt=2.0)
    for asked, returned in (
        ([(3, 3)], [(3, 3), (3, -3)]),
        ([(2, -2)], [(2, 2), (2, -2)]),
        ([[2, 0]], [(2, 0)]),
    ):
        _, h = model.modes(*BINARY, f_low=0.006, dt=2.0, modes=asked)
        assert list(h) == returned
        for mode in returned:
            np.testing.assert_array_equal(h[mode], whole[mode])
        with pytest.raises(KeyError, match=r"\(4, 4\)"):
            h[4, 4]
    parts = [
        model.time_domain(**SOURCE, f_low=20, delta_t=STEP, modes=[mode])[1:]
        for mode in model.available_modes
    ]
    assert_same(np.sum(parts, axis=0), model.time_domain(**SOURCE, f_low=20, delta_t=STEP)[1:])


def test_frequencies_above_the_peak_s_mean_the_peak(model):
    heavy = SOURCE | {"mass1": 200.0, "mass2": 100.0}
    strains = np.array(
        [model.time_domain(**heavy, f_low=20, f_ref=f, delta_t=STEP)[1] for f in np.arange(25, 60, 0.05)]
    )
    changes = np.abs(np.diff(strains, axis=0)).max(axis=1) / np.abs(strains).max()
    assert changes.max() < 0.05  # a jump would be of order one
    assert changes[0] > 0 == changes[-200:].max()
    assert abs(np.angle(model.modes(*BINARY, f_ref=1.0, times=[0])[1][2, 2])) < 1e-9
    assert model.time_domain(**heavy, f_low=500, delta_t=STEP)[0][0] == 0


def test_too_long_a_step_is_pointed_out(model):
    light = SOURCE | {"mass1": 12.0, "mass2": 8.0}
    with pytest.warns(hybsur.SamplingWarning, match="ringdown of the m = 5 modes") as caught:
        model.time_domain(**light, f_low=40, delta_t=STEP)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        model.time_domain(**light, f_low=40, delta_t=STEP, modes=[(2, 2)])
        model.time_domain(**light, f_low=40, delta_t=STEP / 2)


def test_duration_is_the_length_of_the_waveform(model):
    times = model.time_domain(**SOURCE, f_low=20, delta_t=STEP)[0]
    duration = model.duration(mass1=40, mass2=20, spin1z=0.3, spin2z=-0.1, f_low=20)
    assert 0 <= np.ptp(times) - duration <= 2 * STEP


def test_every_mode_is_complete_from_20_hz_at_the_lowest_mass(model):
    lightest = {"mass1": 2.0, "mass2": 0.25, "spin1z": 0.7, "spin2z": -0.7, "distance": 1, "inclination": 1}
    assert np.all(model.frequency_domain([20.0], **lightest, extrapolate=True))
