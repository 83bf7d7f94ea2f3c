"""The stand-in runs rehearse real data."""

import numpy as np
import pytest
from builds import ROOT
from sample_runs import BINARY, stand_in

from hybsur.core.binary import Binary
from hybsur.core.modes import MODES
from hybsur.settings.sources import DemoSettings, RangeSettings, StandInSettings
from hybsur.sources.demo import demo_runs
from hybsur.sources.points import corners, random_points
from hybsur.sources.stand_in import StandInShape, stand_in_run
from hybsur.sources.table import read_points
from hybsur.validation.overlap import flat_mismatches, sky_points

POINTS = np.array(read_points(ROOT / "config" / "greedy_points.tsv"))


def made(spec, resolution="fine", seed=0):
    return stand_in_run(
        spec, resolution, StandInShape(**spec.resolutions[resolution]), StandInSettings(), seed
    )


def test_a_stand_in_has_all_modes_junk_noise_and_the_sign_of_sxs():
    run, clean = stand_in(), stand_in(noise=0.0)
    assert tuple(run.modes) == MODES
    assert np.std((run.modes[4, 3] - clean.modes[4, 3]).real) == pytest.approx(5e-7, rel=0.05)
    assert np.abs(run.modes[4, 2][:200]).max() > 10 * np.abs(run.modes[4, 2][1000:1200]).max()
    modes = run.waveform().at(run.times[1500:1501]).coorbital
    assert modes[4, 4].real > 10 * abs(modes[4, 4].imag)
    assert abs(modes[3, 3].real) > 10 * abs(modes[3, 3].imag)


def test_odd_m_modes_vanish_for_equal_bodies():
    run = stand_in(Binary(1.0, 0.3, 0.3), noise=0.0)
    assert max(np.abs(h[1000:]).max() for (_, m), h in run.modes.items() if m % 2) < 1e-12


def test_the_seed_alone_decides_a_stand_in():
    (spec,) = demo_runs(
        np.array([BINARY]), DemoSettings(long_runs=0, extrapolation_runs=0), RangeSettings(), 0
    )
    first, again, other = (made(spec, seed=seed).modes[2, 2] for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert np.abs(first - other).max() > 1e-3


@pytest.mark.parametrize(("count", "factor"), [(15, 3), pytest.param(100, 1.2, marks=pytest.mark.slow)])
def test_resolutions_differ_by_a_median_mismatch_of_1e_5(count, factor):
    found = []
    for spec in demo_runs(POINTS, DemoSettings(), RangeSettings(), 0)[:count]:
        waveforms = (made(spec, resolution).waveform() for resolution in ("fine", "coarse"))
        fine, coarse = (waveform.shifted(time=-waveform.peak_time()) for waveform in waveforms)
        found.append(flat_mismatches(fine, coarse, sky_points(37 if count == 100 else 5), -3500, 135))
    print(f"median mismatch between the resolutions of {count} stand-ins: {np.median(found):.1e}")
    assert 1e-5 / factor < np.median(found) < 1e-5 * factor


def test_the_demo_lists_its_points_and_validation_runs():
    runs = demo_runs(POINTS, DemoSettings(test_runs=2), RangeSettings(), 0)
    by_role = {
        role: [run for run in runs if run.role == role] for role in ("train", "test", "long", "extrapolation")
    }
    assert list(map(len, by_role.values())) == [100, 2, 3, 6]
    assert all(run.stand_in and "stand-in" in run.name for run in runs)
    np.testing.assert_array_equal([run.binary for run in by_role["train"][:8]], corners(RangeSettings()))
    assert all(run.q > 8 or abs(run.chi1z) > 0.8 for run in by_role["extrapolation"])


def test_random_points_lie_in_range_with_the_given_share_on_faces():
    points = random_points(RangeSettings(), 200, np.random.default_rng(0), face_fraction=0.3)
    distance = np.minimum(points - [1, -0.8, -0.8], [8, 0.8, 0.8] - points).min(axis=1)
    assert distance.min() == 0
    assert np.sum(distance == 0) == 60
