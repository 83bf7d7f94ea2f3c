"""A change reruns the steps that it affects, and no others."""

import shutil

import pytest
from builds import ROOT, snakemake
from workflow.comparing import SMALL, jobs_in

FIT = {"fit_model": 1, "calibrate": 1, "model": 1}
COLLECT = {"collect_hybrids": 1, **FIT}
HYBRIDIZE = {"hybridize": 4, "list_checks": 1, **COLLECT}


@pytest.fixture
def folder(small_build, tmp_path):
    return shutil.copytree(small_build, tmp_path / "moved")


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the package, which the workflow then uses."""
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    return tmp_path / "src/hybsur"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"validation": {"sky_points": 7}, "sxs": {"memory": "keep"}}, {}),
        ({"basis": {"mode_tolerance": 1e-4}}, FIT),
        ({"grid": {"end_time": 100}}, COLLECT),
        ({"hybrid": {"window_orbits": 4}}, HYBRIDIZE),
        ({"inspiral": {"phase": "taylor_t4"}}, {"compute_inspiral": 4, **HYBRIDIZE}),
    ],
)
def test_a_setting(folder, settings, expected):
    assert jobs_in(snakemake(folder, "--dry-run", "model", **SMALL, **settings)) == expected


@pytest.mark.parametrize(
    ("module", "expected"),
    [("figures/gallery.py", {}), ("surrogate/basis.py", FIT), ("hybrid/screening.py", HYBRIDIZE)],
)
def test_a_module(folder, source, module, expected):
    with (source / module).open("a") as file:
        file.write("CHANGED = True\n")
    assert jobs_in(snakemake(folder, "--dry-run", "model", **SMALL)) == expected


def test_one_more_run_leaves_the_others_alone(folder):
    per_run = {"make_stand_in": 1, "compute_inspiral": 1, "hybridize": 1}
    said = snakemake(folder, "model", demo={"count": 5})
    assert jobs_in(said) == {"list_runs": 1, **per_run, "list_checks": 1, **COLLECT}


def test_an_excluded_run_leaves_the_model(folder):
    said = snakemake(folder, "model", **SMALL, exclude=["stand-in-train-001"])
    assert jobs_in(said) == {"list_runs": 1, "list_checks": 1, **COLLECT}
    assert "from 3 runs" in (folder / "results/smoke/logs/fit_model.log").read_text()
