"""What a whole build leaves behind."""

import json
import shutil

import numpy as np
import pytest
from builds import snakemake

import hybsur
from hybsur.core.storage import STAND_IN_NOTICE
from hybsur.surrogate.fitted import Fit
from hybsur.validation.scores import read_scores


@pytest.fixture
def results(smoke_build):
    return smoke_build / "results" / "smoke"


def test_each_run_is_scored_once_by_a_fit_that_never_saw_it(results):
    scored = []
    for fold in (0, 1):
        names = [
            score.name
            for score in read_scores([results / "validation" / "held_out" / f"{fold}.h5"])["held_out"]
        ]
        assert not set(names) & set(Fit.read(results / "folds" / f"{fold}.h5").surrogate.about["runs"])
        scored += names
    assert sorted(scored) == hybsur.load(results / "model.h5").surrogate.about["runs"]


def test_the_summary_holds_every_study(results):
    summary = json.loads((results / "validation" / "summary.json").read_text())
    assert summary["notice"] == STAND_IN_NOTICE
    assert {"held_out", "eob", "resolution", "long", "validation_resolution", "extrapolation"} < set(summary)
    assert len(summary["held_out"]["by mode, against the raw runs"]) == 11
    # A run inside the range, which the finished model never saw.
    assert 1e-8 < summary["long"]["flat"]["median"] < 1e-3
    assert 1e-7 < summary["resolution"]["flat"]["median"] < 1e-3


def test_every_figure_of_the_first_paper_is_drawn(results):
    for suffix, magic in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        for number in range(1, 13):
            assert (results / "figures" / "waveform" / f"figure_{number:02d}.{suffix}").read_bytes()[
                :4
            ] == magic


def test_the_report_is_one_labelled_file(smoke_build, results, tmp_path):
    page = (results / "overview.html").read_text()
    assert STAND_IN_NOTICE in page
    assert page.count('src="data:image/png') == len(list(results.glob("figures/*/*.png")))
    copy = shutil.copytree(smoke_build, tmp_path / "copy")
    snakemake(copy, "--report", "report.html")
    report = (copy / "report.html").read_text()
    assert STAND_IN_NOTICE in report
    assert "overview.html" in report
    assert '<script src="http' not in report


def test_the_error_estimate_is_of_the_measured_size_and_grows_outside_the_range(model):
    binaries = np.random.default_rng(0).uniform([1, -0.8, -0.8], [8, 0.8, 0.8], (200, 3))
    inside = np.median(model.error_estimate(*binaries.T))
    assert 0.1 < inside / model.surrogate.about["leave_one_out"]["median"] < 3
    assert model.error_estimate(12, 0.99, 0.99) > 10 * inside
