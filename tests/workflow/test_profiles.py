"""The profiles, and what jobs ask of a scheduler."""

import re
import shutil
import subprocess
import sys

import pytest
import schedulers
import yaml
from builds import ROOT, snakemake, snakemake_command
from workflow.comparing import SMALL, assert_same_model

from hybsur.workflow.build import Build

PROFILES = ROOT / "workflow/profiles"
#: The test's Slurm keeps no accounts, so `sacct` has nothing to say.
OPTIONS = {
    "slurm": ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"],
    "htcondor": [],
}


def test_one_core_gives_the_model_of_two(small_build, tmp_path):
    snakemake(tmp_path, "--profile", PROFILES / "local", "model", cores=1, **SMALL)
    assert_same_model(tmp_path, small_build)


def test_requests_cover_the_measured_cost_and_double_on_retry(small_build):
    build = Build({}, str(ROOT), None)
    requests = build.resources("hybridize")
    for log in (small_build / "results/smoke/logs/hybridize").iterdir():
        assert int(re.search(r"(\d+) MB$", log.read_text())[1]) < requests["mem_mb"](None, 1)
    for request in requests.values():
        assert request(None, 3) == 2 * request(None, 2) == 4 * request(None, 1)


def test_the_table_of_resources_has_every_step_and_is_made_from_logs(small_build, tmp_path):
    table = shutil.copy(ROOT / "workflow/resources.tsv", tmp_path)
    command = [ROOT / "benchmarks/measure_resources.py", small_build / "results/smoke", "--table", table]
    subprocess.run([sys.executable, *command], check=True)
    rows = {
        step: row for step, *row in map(str.split, (tmp_path / "resources.tsv").read_text().splitlines()[1:])
    }
    assert set(rows) == {script.stem for script in (ROOT / "scripts").glob("*.py")}
    log = (small_build / "results/smoke/logs/list_runs.log").read_text()
    assert log.endswith(f" {rows['list_runs'][2]} MB\n")


@pytest.mark.parametrize("name", OPTIONS)
def test_groups_name_real_rules(name):
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    groups = yaml.safe_load((PROFILES / name / "config.yaml").read_text())["groups"]
    assert groups and set(groups) <= set(re.findall(r"^rule (\w+):", rules, re.MULTILINE))


@pytest.fixture(scope="module")
def local_smoke_model(shared_folder):
    return shared_folder("smoke-model", lambda folder: snakemake(folder, "model"))


@pytest.mark.slow
@pytest.mark.parametrize("name", OPTIONS)
def test_a_real_scheduler_builds_the_local_model(request, tmp_path, name):
    pytest.importorskip(f"snakemake_executor_plugin_{name}")
    if lacks := schedulers.missing(name):
        pytest.skip(f"{name} needs {', '.join(lacks)} (docs/clusters.md)")
    options = ["--profile", PROFILES / name, *OPTIONS[name], "--seconds-between-status-checks", "2"]
    command = snakemake_command(tmp_path, *options, "model", cores=1)
    result = subprocess.run(
        [sys.executable, schedulers.__file__, name, *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-6000:]
    # The 24 jobs of the eight runs share one submission.
    assert len(re.findall(r"^Job \S+ (?:has been )?submitted", result.stderr, re.MULTILINE)) == 6
    assert_same_model(tmp_path, request.getfixturevalue("local_smoke_model"))
