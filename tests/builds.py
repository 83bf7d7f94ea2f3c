"""Running the workflow from tests."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]


def snakemake_command(folder, *arguments, config="smoke", cores=2, **settings):
    files = [str(ROOT / "config" / f"{config}.yaml")]
    if settings:
        overrides = Path(folder) / "overrides.json"
        overrides.write_text(json.dumps(settings))
        files.append(str(overrides))
    snakefile = ["--snakefile", str(ROOT / "Snakefile")]
    return [
        sys.executable,
        "-m",
        "snakemake",
        *snakefile,
        "--configfile",
        *files,
        "--cores",
        str(cores),
        *arguments,
    ]


def snakemake(folder, *arguments, check=True, **options):
    """Run the workflow in ``folder`` and return all that it printed. Keywords override settings."""
    command = snakemake_command(folder, *arguments, **options)
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (result.returncode == 0) == check, result.stdout[-6000:]
    return result.stdout


def step_in_process(name, config, **options):
    from hybsur.workflow.job import call_step

    call_step(getattr(import_module(f"hybsur.steps.{name}"), name), config, **options)


def build_in_process(folder, config):
    """Call the steps of the `model` target directly, which spares an interpreter's start for each."""
    from hybsur.core.runs import read_table

    def step(name, **options):
        step_in_process(name, config, **options)

    table = Path(config.get("runs", ROOT / "config" / "greedy_points.tsv"))
    step("list_runs", output=folder / "runs.json", table=table)
    runs = [run for run in read_table(folder / "runs.json") if run.role == "train"]
    files = {
        kind: [folder / kind / f"{run.key}.{suffix}" for run in runs]
        for kind, suffix in (("runs", "h5"), ("inspirals", "h5"), ("hybrids", "h5"), ("checks", "json"))
    }
    for spec, run, inspiral, hybrid, checks in zip(runs, *files.values(), strict=True):
        if spec.source == "local":
            step("import_run", spec=spec, strain=Path(spec.resolutions["fine"]["path"]), output=run)
        else:
            step("make_stand_in", spec=spec, output=run)
        step("compute_inspiral", **spec.binary._asdict(), output=inspiral)
        step("hybridize", run=run, inspiral=inspiral, output=hybrid, output_checks=checks)
    step("collect_hybrids", hybrids=files["hybrids"], reports=files["checks"], output=folder / "training.h5")
    step("fit_model", training=folder / "training.h5", output=folder / "fit.h5")
    step("calibrate", fit=folder / "fit.h5", training=folder / "training.h5", output=folder / "model.h5")
