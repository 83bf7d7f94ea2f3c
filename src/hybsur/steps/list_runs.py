from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from hybsur.core import storage
from hybsur.core.errors import InputError
from hybsur.core.runs import read_table
from hybsur.settings.sources import DemoSettings, RangeSettings
from hybsur.sources.demo import demo_runs
from hybsur.sources.listing import check_table, in_its_study, without_excluded
from hybsur.sources.table import local_runs, read_points
from hybsur.workflow.job import Job


def list_runs(
    job: Job,
    output: Path,
    table: Path | None = None,
    greedy: Path | None = None,
    selection: Path | None = None,
    validation_table: Path | None = None,
    *,
    source: str,
    demo: DemoSettings,
    range: RangeSettings,
    conjugate: bool,
    exclude: tuple[str, ...],
    stand_in: bool,
    seed: int,
) -> None:
    """Write the build's table of runs.

    The local source reads --table. The demo puts stand-ins at the points in --table or --greedy, or at
    random. The SXS source reads --selection. --validation-table adds runs that are never trained on.
    """
    if source == "demo":
        points = (
            storage.read(greedy, "greedy_search").arrays["points"] if greedy else table and read_points(table)
        )
        runs = demo_runs(None if points is None else np.array(points), demo, range, seed)
    elif source == "local" and table:
        runs = local_runs(table, conjugate)
    elif source == "sxs" and selection:
        runs = read_table(selection)
    else:
        raise InputError(f"the {source} source needs {'--table' if source == 'local' else '--selection'}")
    runs = [replace(run, stand_in=True) if stand_in else run for run in runs]
    extra = [replace(run, role="long") for run in local_runs(validation_table)] if validation_table else []
    runs = without_excluded(runs + extra, exclude)
    check_table(runs)
    runs = [in_its_study(run, runs) if run in extra else run for run in runs]
    job.mark_stand_in(any(run.stand_in for run in runs))
    job.write_json(output, {"runs": [asdict(run) for run in runs]})
