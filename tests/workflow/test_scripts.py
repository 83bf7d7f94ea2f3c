"""Steps outside Snakemake, and names that a shell or Snakemake might misread."""

import os
import runpy
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest
from builds import ROOT, snakemake
from workflow.comparing import assert_same_model, jobs_in

from hybsur.core.runs import Run, read_table
from hybsur.workflow.tracking import settings_used

SCRIPTS = sorted((ROOT / "scripts").glob("*.py"))
ODD = 'it\'s a "{run}" $(touch oops); `touch oops` *'


def by_hand(folder, step, *arguments, **options):
    command = [sys.executable, ROOT / f"scripts/{step}.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_every_script_explains_itself(script, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script.name, "--help"])
    monkeypatch.setenv("COLUMNS", "500")
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(script), run_name="__main__")
    usage, description, *_, settings = capsys.readouterr().out.strip().split("\n\n")
    assert "--output" in usage and not description.startswith("options")
    # The workflow reads the same list from the source, to know what reruns the step.
    assert settings == f"Settings used: {', '.join(settings_used(script.stem)) or 'none'}."


def test_the_last_steps_by_hand_on_any_number_of_threads_give_the_same_model(small_build, tmp_path):
    threads = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    shared = [
        "--training",
        small_build / "results/smoke/training.h5",
        "--configfile",
        ROOT / "config/smoke.yaml",
    ]
    by_hand(tmp_path, "fit_model", *shared, "--output", "fit.h5", env=threads, check=True)
    output = ["--output", "results/smoke/model.h5"]
    by_hand(tmp_path, "calibrate", *shared, "--fit", "fit.h5", *output, env=threads, check=True)
    assert_same_model(tmp_path, small_build)


def test_a_missing_input_is_one_line(tmp_path):
    result = by_hand(tmp_path, "fit_model", "--training", "lost.h5", "--output", "fit.h5")
    assert (result.returncode, result.stderr) == (1, "error: there is no file lost.h5\n")


def test_odd_names_stay_text(tmp_path):
    data, work = tmp_path / ODD, tmp_path / 'it\'s "my" $HOME'
    for folder in (data, work):
        folder.mkdir()
    times = np.arange(200.0)
    with h5py.File(data / "-{x}.h5", "w") as file:
        file["Y_l2_m2.dat"] = np.column_stack([times, np.cos(times), -np.sin(times)])
    rows = [f"{name}\t{q}\t0\t0\t-{{x}}.h5" for q, name in enumerate([ODD, "b", "c", "d"], start=1)]
    (data / "runs.tsv").write_text("\n".join(["name\tq\tchi1z\tchi2z\tpath", *rows]))
    build = {"config": "local", "runs": str(data / "runs.tsv")}

    snakemake(work, "results/local/runs.json", **build)
    target = f"results/local/runs/local/{read_table(work / 'results/local/runs.json')[0].key}.fine.h5"
    snakemake(work, target, **build)
    assert Run.read(work / target).spec.name == ODD
    assert not list(tmp_path.rglob("oops"))

    with h5py.File(data / "-{x}.h5", "r+") as file:
        file["Y_l2_m2.dat"][:, 1:] *= 2
    assert jobs_in(snakemake(work, "--dry-run", target, **build)) == {"import_run": 1}


def test_the_workflow_runs_from_an_odd_folder(tmp_path, monkeypatch):
    for name in ("workflow", "scripts", "config", "envs"):
        shutil.copytree(ROOT / name, tmp_path / ODD / name)
    shutil.copy(ROOT / "Snakefile", tmp_path / ODD)
    monkeypatch.setattr("builds.ROOT", tmp_path / ODD)
    snakemake(tmp_path, "results/demo/runs.json", config="demo")
    assert len(read_table(tmp_path / "results/demo/runs.json")) >= 100
    assert not list(tmp_path.rglob("oops"))
