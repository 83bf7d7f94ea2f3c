"""The greedy choice of training points (section II.1)."""

import numpy as np
import pytest
from builds import ROOT

from hybsur.core.pieces import PHASE, baseline_scale, baseline_shape
from hybsur.settings.sources import GreedySettings, RangeSettings
from hybsur.sources.points import corners, random_points
from hybsur.sources.table import read_points
from hybsur.surrogate.greedy import greedy_among, greedy_points, greedy_search, pn_mismatches, pn_waveforms

COVERED = RangeSettings()
FROZEN = np.array(read_points(ROOT / "config" / "greedy_points.tsv"))


def test_pn_waveforms_last_5000_m_and_end_at_the_isco():
    waveforms = pn_waveforms(np.array([[2.0, 0.3, 0.1]]), GreedySettings().duration)
    times = waveforms.times
    phase = waveforms.pieces[PHASE][0] + baseline_scale(2 / 9) * baseline_shape(times)
    assert (times[0], times[-1]) == (-5000, 0)
    assert np.gradient(phase, times, edge_order=2)[-1] / 2 == pytest.approx(6**-1.5, rel=5e-3)


def test_each_round_adds_the_worst_point_of_its_validation_set():
    settings, candidates = GreedySettings(points=9), random_points(COVERED, 30, np.random.default_rng(1))
    points, history = greedy_search(corners(COVERED), lambda _: candidates, settings, 0)
    errors = pn_mismatches(corners(COVERED), candidates, settings, 0)
    np.testing.assert_array_equal(points[8], candidates[np.argmax(errors)])
    assert history[0] == errors.max()


def test_the_search_starts_at_the_corners_and_stops_at_its_tolerance():
    covered = RangeSettings(mass_ratio=(1, 3), spin=(0, 0))
    points, history = greedy_points(covered, GreedySettings(tolerance=1e-6), 0)
    assert points[:2].tolist() == [[1, 0, 0], [3, 0, 0]]
    assert history[-1] < 1e-6 <= history[:-1].min()


def test_a_search_among_candidates_takes_each_at_most_once():
    candidates = np.vstack([random_points(COVERED, 4, np.random.default_rng(2)), corners(COVERED)])
    chosen, _ = greedy_among(candidates, COVERED, GreedySettings(), 0)
    assert chosen[:8].tolist() == list(range(4, 12))
    assert sorted(chosen) == list(range(12))


def test_the_frozen_points_reach_1e_6_on_points_that_no_round_saw():
    unseen = random_points(COVERED, 1000, np.random.default_rng(12345), face_fraction=0.3)
    worst = pn_mismatches(FROZEN, unseen, GreedySettings(), 0).max()
    print(f"the largest PN mismatch at 1000 new points is {worst:.1e}")
    assert worst < 1e-6


@pytest.mark.slow
def test_the_default_search_reaches_1e_6_by_100_points():
    points, history = greedy_points(COVERED, GreedySettings(), 0)
    same = np.sum(np.abs(points - FROZEN).max(axis=1) < 1e-6)
    print(f"{history[-1]:.1e} at {len(points)} points, {same} of them the frozen ones")
    print(f"under 1e-6 from {9 + np.flatnonzero(history > 1e-6)[-1]} points on")
    assert history[-1] < 1e-6
