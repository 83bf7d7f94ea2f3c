"""Build the `model` target from many stand-in runs, and print the CPU time and memory of each stage.

The three short steps of each run are called in this process, which spares an interpreter's start for each.
Snakemake plans the whole build, and runs the steps that see all runs.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from builds import snakemake, snakemake_command
from measure_resources import job_costs

from hybsur.core.runs import read_table
from hybsur.steps.compute_inspiral import compute_inspiral
from hybsur.steps.hybridize import hybridize
from hybsur.steps.make_stand_in import make_stand_in
from hybsur.workflow.job import call_step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to build: an empty folder with 7 MB for each run")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--settings", type=json.loads, default={}, help="further settings, as JSON")
    options = parser.parse_args()
    folder, results = options.folder.resolve(), options.folder / "results/demo"
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"demo": {"points": "random", "count": options.runs}} | options.settings
    build = {"config": "demo", "cores": 1, **settings}

    snakemake(folder, "results/demo/runs.json", **build)
    for target in ("model", "all"):
        command = snakemake_command(folder, "--dry-run", target, **build)
        planner = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(planner.pid, 0)
        if status:
            sys.exit(f"Snakemake could not plan `{target}`")
        report(f"planning {target}", usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    seconds = Counter()
    for spec in [run for run in read_table(results / "runs.json") if run.role == "train"]:
        run, inspiral = results / f"runs/stand_in/{spec.key}.fine.h5", results / f"inspirals/{spec.key}.h5"
        hybrid, checks = results / f"hybrids/{spec.key}.h5", results / f"checks/{spec.key}.json"
        for step, files in {
            make_stand_in: {"spec": spec, "output": run},
            compute_inspiral: {**spec.binary._asdict(), "output": inspiral},
            hybridize: {"run": run, "inspiral": inspiral, "output": hybrid, "output_checks": checks},
        }.items():
            started = time.process_time()
            call_step(step, settings, **files)
            seconds[step.__name__] += time.process_time() - started
    for name, total in seconds.items():
        report(name, total)

    snakemake(folder, "model", **build)
    for name, jobs in job_costs(results).items():
        report(name, jobs[:, 0].sum(), jobs[:, 1].max())
    print(f"model.h5 has {(results / 'model.h5').stat().st_size / 1e6:.1f} MB")


def report(stage: str, seconds: float, megabytes: float | None = None) -> None:
    print(f"{stage:<20}{seconds:>8.1f} s CPU" + (f"{megabytes:>8.0f} MB" if megabytes else ""), flush=True)


if __name__ == "__main__":
    main()
