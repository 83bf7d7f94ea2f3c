"""Update workflow/resources.tsv from the time and memory with which each step's log ends.

A step's row takes its costliest job. Its growth with the number of training runs is kept, unless builds
of different sizes are given. Steps that none of the builds ran keep their rows.
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from hybsur.core.runs import read_table

TABLE = Path(__file__).parents[1] / "workflow" / "resources.tsv"
_COST = re.compile(r"^(\w+) took \S+ s \((\S+) s CPU\) and (\d+) MB$", re.MULTILINE)
#: These come before the table of runs, so their resources cannot depend on it.
_BEFORE_LISTING = ("choose_points", "download_catalog", "select_runs", "list_runs")


def job_costs(build: Path) -> dict[str, np.ndarray]:
    """For each step, the CPU seconds and the megabytes of each of its jobs."""
    costs = defaultdict(list)
    for log in (build / "logs").rglob("*.log"):
        for step, seconds, megabytes in _COST.findall(log.read_text()):
            costs[step].append((float(seconds), float(megabytes)))
    return {step: np.array(jobs) for step, jobs in sorted(costs.items())}


def updated(row: dict[str, str], jobs: dict[int, np.ndarray]) -> dict[str, str]:
    """``jobs`` maps a build's number of training runs to the step's costs in it."""
    small, large = min(jobs), max(jobs)
    row = dict(row)
    for k, column in enumerate(("seconds", "megabytes")):
        worst = {runs: costs[:, k].max() for runs, costs in jobs.items()}
        slope = float(row[f"{column}_per_run"])
        one_job_a_run = len(jobs[large]) >= large
        if large > small and not one_job_a_run and row["step"] not in _BEFORE_LISTING:
            slope = max(0.0, (worst[large] - worst[small]) / (large - small))
        base = max(1, *(cost - slope * runs for runs, cost in worst.items()))
        row |= {column: f"{np.ceil(base):.0f}", f"{column}_per_run": f"{slope:.2g}"}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=Path, nargs="+", help="finished builds, such as results/demo")
    parser.add_argument("--table", type=Path, default=TABLE, help="the table to update")
    options = parser.parse_args()
    measured = defaultdict(dict)
    for build in options.builds:
        runs = sum(run.role == "train" for run in read_table(build / "runs.json"))
        print(f"{build}: {runs} training runs\n{'step':<20}{'jobs':>6}{'CPU s in all':>14}{'most MB':>9}")
        for step, jobs in job_costs(build).items():
            measured[step][runs] = np.vstack([jobs, *measured[step].get(runs, [])])
            print(f"{step:<20}{len(jobs):>6}{jobs[:, 0].sum():>14.1f}{jobs[:, 1].max():>9.0f}")

    with options.table.open() as file:
        rows = {row["step"]: row for row in csv.DictReader(file, delimiter="\t")}
    rows |= {step: updated(rows[step], jobs) for step, jobs in measured.items()}
    lines = [next(iter(rows.values())).keys(), *(rows[step].values() for step in sorted(rows))]
    options.table.write_text("".join("\t".join(line) + "\n" for line in lines))
    print("not measured:", ", ".join(sorted(set(rows) - set(measured))) or "none")


if __name__ == "__main__":
    main()
