from collections import Counter
from dataclasses import asdict
from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import RunSpec
from hybsur.core.types import Array
from hybsur.settings.sources import GreedySettings, RangeSettings
from hybsur.settings.surrogate import HybridSettings
from hybsur.settings.sxs import SxsSettings
from hybsur.sources.sxs.catalog import Entry
from hybsur.sources.sxs.selection import selected_runs
from hybsur.workflow.job import Job


def select_runs(
    job: Job,
    catalog: Path,
    output: Path,
    *,
    sxs: SxsSettings,
    range: RangeSettings,
    hybrid: HybridSettings,
    greedy: GreedySettings,
    seed: int,
) -> None:
    """Choose the catalog's training runs, its validation runs, and the runs that only the remnant fit uses."""

    def choose_greedily(candidates: Array) -> Array:
        from hybsur.surrogate.greedy import greedy_among  # slow to import, and only one selection needs it

        rows, mismatches = greedy_among(candidates, range, greedy, seed)
        print(f"largest PN mismatch at the runs not yet chosen: {', '.join(f'{m:.0e}' for m in mismatches)}")
        return rows

    entries = [
        Entry(**row | {"spec": RunSpec(**row["spec"])}) for row in storage.read_json(catalog)["entries"]
    ]
    runs = selected_runs(entries, sxs, range, hybrid.window_delay, choose_greedily)
    print(", ".join(f"{count} {role}" for role, count in Counter(run.role for run in runs).items()))
    job.write_json(output, {"runs": [asdict(run) for run in runs]})
