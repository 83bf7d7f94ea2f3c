"""Which runs a build takes: from made-up entries, and from the real catalog v3.0.0."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sxs_source.catalogs import MASS, entry, paper_catalog, parsed

from hybsur import InputError
from hybsur.settings.build import parse_settings
from hybsur.sources.sxs.catalog import PAPER_RUNS
from hybsur.sources.sxs.selection import excess, is_suitable, selected_runs
from hybsur.surrogate.greedy import greedy_among


def select(catalog, range=None, greedy=None, **sxs):
    settings = parse_settings({"sxs": sxs, "range": range, "greedy": greedy})

    def choose(candidates):
        return greedy_among(candidates, settings.range, settings.greedy, settings.seed)[0]

    return selected_runs(catalog, settings.sxs, settings.range, settings.hybrid.window_delay, choose)


def named(runs, role="train"):
    return {run.name: run for run in runs if run.role == role}


def test_an_entry_is_read_in_total_masses_with_the_heavier_body_first():
    changes = {"reference_eccentricity": "<1e-4", "remnant_mass": 0.96}
    (found,) = parsed({"SXS:BBH:0001": entry(0.5, 0.1, 0.3, **changes)})
    run = found.spec
    assert (*run.binary, run.eccentricity) == pytest.approx((2, 0.3, 0.1, 1e-4))
    assert (run.reference_time, run.remnant_mass) == pytest.approx((700 / MASS, 0.96 / MASS))
    assert run.exchanged and run.remnant_velocity == [-1e-4, -2e-4, 1e-9]
    assert {key: level["h5"]["name"] for key, level in run.resolutions.items()} == {
        "fine": "Lev3:Strain_N2.h5",
        "coarse": "Lev2:Strain_N2.h5",
    }


@pytest.mark.parametrize(
    ("changes", "taken"),
    [
        ({}, True),
        ({"q": 8.0004, "chi1z": -0.8003}, True),
        ({"q": 8.1}, False),
        ({"chi2z": 0.82}, False),
        ({"keywords": ["deprecated"]}, False),
        ({"reference_eccentricity": 0.01}, False),
        ({"reference_eccentricity": "not measured"}, False),
        ({"reference_dimensionless_spin2": [0.01, 0, 0]}, False),
        ({"common_horizon_time": 3000.0}, False),
        ({"common_horizon_time": "NaN"}, False),
        ({"files": {}}, False),
    ],
)
def test_all_takes_only_usable_runs(changes, taken):
    catalog = parsed({"SXS:BBH:0001": entry(5.0), "SXS:BBH:0002": entry(**changes)})
    assert ("SXS:BBH:0002" in named(select(catalog, selection="all", long_runs=[]))) == taken


def test_of_near_duplicates_the_best_is_kept():
    catalog = {
        "SXS:BBH:0001": entry(1.0, 0.3, 0.0, levs=[3], reference_eccentricity=1e-5),
        "SXS:BBH:0002": entry(1.0001, 0.3, 0.0, reference_eccentricity=9e-4),
        "SXS:BBH:0003": entry(1.0, 0.0, 0.3001),  # the twin of those
    }
    assert list(named(select(parsed(catalog), selection="all", long_runs=[]))) == ["SXS:BBH:0003"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"selection": ["sxs:bbh:1419"]}, "did you mean SXS:BBH:1419"),
        ({"range": {"mass_ratio": [20, 30]}}, "finds no run"),
        ({"long_runs": ["SXS:BBH:1420"]}, "SXS:BBH:1420 cannot both train"),
    ],
)
def test_an_impossible_selection_says_why(settings, words):
    with pytest.raises(InputError, match=words):
        select(parsed(paper_catalog()), **{"long_runs": []} | settings)


def test_the_papers_runs_in_the_real_catalog(real_catalog):
    runs = select(real_catalog)
    train = named(runs)
    assert tuple(train) == PAPER_RUNS and all(run.trusted for run in train.values())
    assert len(train) + sum(run.binary.has_distinct_twin() for run in train.values()) == 104
    assert all(run.q >= 1 for run in runs)
    versions = {name[-4:]: run.resolutions["fine"]["version"] for name, run in train.items()}
    assert {name: v for name, v in versions.items() if v != "v3.0"} == {"1477": "v2.0", "1481": "v2.0"}
    single = [int(name[-4:]) for name, run in train.items() if "coarse" not in run.resolutions]
    assert single == [1419, 1434, 1439, 1441, 1447, 1448, 1452, 1489]
    megabytes = sum(run.resolutions["fine"]["h5"]["size"] for run in train.values()) / 1e6
    print(f"paper: {dict(Counter(run.role for run in runs))}; {megabytes:.0f} MB for the model")


def test_all_in_the_real_catalog(real_catalog):
    defaults = parse_settings({})
    inside = {
        e.spec.name
        for e in real_catalog
        if is_suitable(e, defaults.sxs) and excess(e.spec, defaults.range) <= defaults.range.tolerance
    }
    runs = select(real_catalog, selection="all")
    train = named(runs)
    megabytes = sum(run.resolutions["fine"]["h5"]["size"] for run in train.values()) / 1e6
    print(f"all: {len(inside)} usable; {dict(Counter(run.role for run in runs))}; {megabytes:.0f} MB")
    assert (len(inside), len(train)) == (507, 343) and set(train) < inside
    points = np.array([(np.log(run.q), run.chi1z, run.chi2z) for run in train.values()])
    assert pdist(points, "chebyshev").min() >= defaults.sxs.duplicate_distance


def test_greedy_in_the_real_catalog_starts_near_the_corners(real_catalog):
    train = named(select(real_catalog, selection="greedy", greedy={"points": 10}))
    assert len(train) == 10 and set(train) < set(named(select(real_catalog, selection="all")))
    corners = {(round(run.q), np.sign(run.chi1z), np.sign(run.chi2z)) for run in train.values()}
    assert corners >= {(8, 1, 1), (8, 1, -1), (8, -1, 1), (8, -1, -1), (1, 1, 1), (1, -1, -1)}


@pytest.mark.parametrize("selection", ["paper", "all"])
def test_real_validation_runs_are_never_trained_on(real_catalog, selection):
    runs = select(real_catalog, selection=selection)
    assert len({run.name for run in runs}) == len(runs)
    assert {f"SXS:BBH:{number}" for number in range(1412, 1419)} < set(named(runs, "long"))
    beyond = named(runs, "extrapolation").values()
    assert len(beyond) > 20
    assert all(8.04 < run.q <= 10.001 or max(abs(run.chi1z), abs(run.chi2z)) > 0.805 for run in beyond)
    assert not any(run.resolutions for run in named(runs, "remnant").values())


def test_a_narrower_range_narrows_the_papers_runs(real_catalog):
    train = named(select(real_catalog, range={"mass_ratio": [1, 4]}))
    expected = {name for name, run in named(select(real_catalog)).items() if run.q < 4.02}
    assert set(train) == expected and 20 < len(train) < 91
