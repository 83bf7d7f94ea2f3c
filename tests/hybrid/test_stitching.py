"""Stitching, and the whole hybrid."""

import numpy as np
import pytest
from sample_runs import BINARY, quick_inspiral, screen, stand_in, with_modes
from scipy.interpolate import CubicSpline

from hybsur.core import storage
from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform, relative_error, total_power
from hybsur.core.modes import MODES
from hybsur.hybrid.hybrid import Hybrid
from hybsur.hybrid.stitching import stitch
from hybsur.settings.surrogate import GridSettings
from hybsur.surrogate.training_set import downsample

TIMES, WINDOW = np.arange(0.0, 1000.0), (300.0, 700.0)


def steady(frequency, **modes):
    named = {(int(name[1]), int(name[2])): h + 0j * TIMES for name, h in modes.items()}
    return Waveform(TIMES, frequency * TIMES, named)


def blend(times):
    return np.sin(np.pi / 2 * np.clip((times - WINDOW[0]) / (WINDOW[1] - WINDOW[0]), 0, 1)) ** 2


@pytest.mark.parametrize("per_mode", [False, True])
def test_amplitude_frequency_and_m_zero_follow_the_blending_function(per_mode):
    joined = stitch(steady(0.05, h22=1, h20=0), steady(0.051, h22=1.2, h20=0.1), WINDOW, per_mode)
    share = blend(joined.times)
    np.testing.assert_allclose(
        CubicSpline(joined.times, joined.phase)(joined.times, 1), 0.05 + 0.001 * share, atol=1e-8
    )
    np.testing.assert_allclose(joined.coorbital[2, 2], 1 + 0.2 * share)
    np.testing.assert_allclose(joined.coorbital[2, 0], 0.1 * share, atol=1e-15)


def test_per_mode_stitching_blends_each_modes_own_frequency():
    late = steady(0.05, h22=1, h33=0.2 * np.exp(-1e-3j * TIMES))
    joined = stitch(steady(0.05, h22=1, h33=0.1), late, WINDOW, per_mode=True)
    rate = CubicSpline(joined.times, -np.unwrap(np.angle(joined.inertial()[3, 3])))(joined.times, 1)
    np.testing.assert_allclose(rate, 0.075 + 1e-3 * blend(joined.times), atol=1e-8)
    np.testing.assert_allclose(np.abs(joined.coorbital[3, 3]), 0.1 + 0.1 * blend(joined.times))


@pytest.mark.parametrize("per_mode", [False, True])
def test_modes_that_vanish_or_cross_zero_stitch_cleanly(per_mode):
    early = steady(0.05, h22=1, h21=1e-5j * (TIMES - 480), h33=0)
    late = steady(
        0.05, h22=1, h21=1e-5j * (TIMES - 520), h33=1e-9 * np.random.default_rng(0).normal(size=1000)
    )
    joined = stitch(early, late, WINDOW, per_mode)
    expected = 1e-5j * (joined.times - 480 - 40 * blend(joined.times))
    np.testing.assert_allclose(joined.coorbital[2, 1], expected, atol=1e-15)
    assert np.abs(joined.coorbital[3, 3]).max() < 1e-8


def test_hybrid_is_the_inspiral_before_the_window_and_the_run_after_it():
    run, inspiral = stand_in(), quick_inspiral()
    hybrid, _ = screen(run)
    before = hybrid.waveform.between(end=hybrid.window[0] - 1)
    for mode, h in before.inertial().items():
        np.testing.assert_array_equal(h, inspiral.inertial()[mode][: len(h)])

    after = hybrid.waveform.between(hybrid.window[1] + 1)
    count, ours = len(after.times), after.inertial()
    np.testing.assert_allclose(after.times + hybrid.peak_time, run.times[-count:])
    # One rotation, and the change from SXS's sign, account for every mode.
    turn = (ours[3, 3] / ours[2, 2] * run.modes[2, 2][-count:] / run.modes[3, 3][-count:])[0]
    for (ell, m), h in ours.items():
        np.testing.assert_allclose(h, -run.modes[ell, m][-count:] * turn**m, atol=1e-9)
    assert abs(after.times[np.argmax(total_power(ours))]) <= 0.25


@pytest.mark.parametrize("modes", [[(2, 2)], [(2, 2), (3, 3)], [(2, 2), (2, 0), (4, 4)]])
def test_any_subset_of_modes_hybridizes(modes):
    hybrid, _ = screen(with_modes(stand_in(), modes))
    assert list(hybrid.waveform.coorbital) == modes
    assert hybrid.cost < 1e-4
    assert hybrid.negated == (len(modes) > 1)


def test_hybrid_survives_its_file(tmp_path):
    hybrid, _ = screen(stand_in())
    storage.write(tmp_path / "hybrid.h5", hybrid.to_artifact())
    read = Hybrid.read(tmp_path / "hybrid.h5")
    assert vars(read) | {"waveform": None} == vars(hybrid) | {"waveform": None}
    assert tuple(read.waveform.coorbital) == MODES
    assert relative_error(read.waveform.times, read.waveform.inertial(), hybrid.waveform.inertial()) == 0


def test_downsampling_noise_free_hybrids_loses_less_than_1e_10():
    corners = [Binary(q, chi1z, chi2z) for q in (1.0, 8.0) for chi1z in (-0.8, 0.8) for chi2z in (-0.8, 0.8)]
    hybrids = [screen(stand_in(binary, noise=0.0))[0] for binary in (*corners, BINARY)]
    training, errors = downsample(lambda: hybrids, GridSettings(), None)
    whole, late = errors.max(axis=0)
    print(f"{len(training.times)} times; interpolation error {whole:.1e}, and {late:.1e} from the window on")
    assert max(whole, late) < 1e-10
