"""The studies on real simulations. Run with -s to see the figures."""

import json
from pathlib import Path

import numpy as np
import pytest
import yaml
from builds import ROOT, build_in_process, snakemake, step_in_process
from scipy.signal import argrelmax

from hybsur.core.runs import read_table
from hybsur.sources.table import local_runs
from hybsur.validation.mixing import MIXING_FREQUENCIES
from hybsur.validation.scores import read_scores
from hybsur.validation.summary import summarize


@pytest.fixture
def validation_table(real_data, tmp_path):
    """Two long inspirals, a run at two resolutions, and a ringdown with all modes."""
    inspirals, cache = real_data / "spec-inspirals", real_data / "sxs-cache" / "SXS:BBH:2325v3.0"
    ringdown = real_data / "sxs-1450-cce" / "rhOverM_SXS:BBH:1450_BondiCce_R0260_superrest_aligned.h5"
    rows = [
        ["name", "q", "chi1z", "chi2z", "path", "coarse_path", "reference_time"],
        ["SXS:BBH:2265", 3.0001122, 0, 0, inspirals / "sxs-2265.h5"],
        ["SXS:BBH:2480", 14.000176, 0, 0, inspirals / "sxs-2480.h5"],
        ["SXS:BBH:2325", 1, 0, 0, cache / "Lev3:Strain_N2.h5", cache / "Lev2:Strain_N2.h5", 553],
        ["SXS:BBH:1450", 4.06735, -0.28352, -0.79922, ringdown],
    ]
    (tmp_path / "validation.tsv").write_text("\n".join("\t".join(map(str, row)) for row in rows))
    return tmp_path / "validation.tsv"


def check_spec_build(summary):
    held_out, segments = summary["held_out"]["flat"], summary["long"]["worst by segment end"]["SXS:BBH:2265"]
    print(f"\nheld out: {held_out}\nsegments of 2265: {len(segments)}, worst {max(segments.values()):.1e}")
    print(f"resolution of 2325: {summary['validation_resolution']['flat']}")
    print(
        f"outside the range: {summary['extrapolation']['worst runs']}\nby mass: {summary['long']['by mass']}"
    )
    assert summary["held_out"]["runs"] == 22
    assert held_out["median"] < 3e-6
    assert len(segments) >= 23
    assert max(segments.values()) < 2e-5
    assert 1e-9 < summary["validation_resolution"]["flat"]["median"] < 1e-4


def score_validation_runs(folder, model, specs, config):
    files = {"fine": [], "coarse": []}
    for spec in specs:
        for resolution, source in spec.resolutions.items():
            files[resolution].append(folder / f"{spec.key}.{resolution}.h5")
            options = {"spec": spec, "strain": Path(source["path"]), "resolution": resolution}
            step_in_process("import_run", config, output=files[resolution][-1], **options)
    step_in_process("tabulate_noise", config, output=folder / "detector.h5")
    inputs = {
        "runs": files["fine"],
        "coarse": files["coarse"],
        "hybrids": [],
        "detector": folder / "detector.h5",
    }
    step_in_process("score_unseen", config, model=model, output=folder / "unseen.h5", **inputs)
    return folder / "unseen.h5"


def test_a_model_of_22_spec_runs(real_data, validation_table, tmp_path):
    config = {
        "source": "local",
        "runs": str(real_data / "spec-nonspinning" / "runs.tsv"),
        "inspiral": {"eob_start_frequency": 3e-3},
        "validation": {"sky_points": 1, "masses": [60]},  # one mode looks the same from everywhere
    }
    build_in_process(tmp_path, config)
    tables = {"table": Path(config["runs"]), "validation_table": validation_table}
    step_in_process("list_runs", config, output=tmp_path / "all.json", **tables)
    unseen = [spec for spec in read_table(tmp_path / "all.json") if spec.role != "train"]
    scores = [score_validation_runs(tmp_path, tmp_path / "model.h5", unseen, config)]
    inputs = {kind: sorted(tmp_path.glob(f"{kind}/*.h5")) for kind in ("hybrids", "runs")}
    inputs |= {"training": tmp_path / "training.h5", "detector": tmp_path / "detector.h5"}
    for fold in range(20):
        scores.append(tmp_path / f"scores{fold}.h5")
        step_in_process(
            "fit_model", config, training=inputs["training"], output=tmp_path / "fold.h5", fold=fold
        )
        step_in_process("score_fold", config, fit=tmp_path / "fold.h5", output=scores[-1], **inputs)
    check_spec_build(summarize(read_scores(scores)))


def test_mode_mixing_shows_in_a_real_ringdown(model_path, validation_table, tmp_path):
    """In SXS:BBH:1450, (3,2) rings at its own quasinormal frequency and at that of (2,2)."""
    spec = local_runs(validation_table)[-1]
    scores = read_scores([score_validation_runs(tmp_path, model_path, [spec], {})])
    dominant, mixed, *_ = scores["train"][0].results["ringdown"][0]
    peak = np.argmax(dominant)
    # M_f omega = 0.419 and 0.648 at spin 0.2988 (Berti et al., gr-qc/0512160), and M_f = 0.9820.
    assert MIXING_FREQUENCIES[peak] == pytest.approx(0.427, abs=0.01)
    bumps = MIXING_FREQUENCIES[argrelmax(mixed * (mixed > 0.2 * mixed.max()))]
    assert bumps == pytest.approx([0.427, 0.66], abs=0.03)


@pytest.mark.slow
def test_the_local_build_with_its_defaults(real_data, validation_table, tmp_path):
    tables = {
        "runs": str(real_data / "spec-nonspinning" / "runs.tsv"),
        "validation_runs": str(validation_table),
    }
    snakemake(tmp_path, "all", config="local", **tables)
    results = tmp_path / "results" / "local"
    summary = json.loads((results / "validation" / "summary.json").read_text())
    check_spec_build(summary)
    drawn = {path.stem for path in results.glob("figures/waveform/*.pdf")}
    assert drawn == {f"figure_{number:02d}" for number in (*range(2, 11), 12)}

    recipe = yaml.safe_load((ROOT / "config" / "paper.yaml").read_text())
    del recipe["hybrid"]  # one mode is stitched alike either way
    snakemake(tmp_path, "results/local/validation/summary.json", config="local", **tables, **recipe)
    papers = json.loads((results / "validation" / "summary.json").read_text())["held_out"]["flat"]
    print(f"the paper's recipe: {papers}")
    assert summary["held_out"]["flat"]["median"] < papers["median"] / 2
