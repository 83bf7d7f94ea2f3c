from pathlib import Path

from hybsur.core.storage import Artifact
from hybsur.settings.sources import GreedySettings, RangeSettings
from hybsur.surrogate.greedy import greedy_points
from hybsur.workflow.job import Job


def choose_points(job: Job, output: Path, *, range: RangeSettings, greedy: GreedySettings, seed: int) -> None:
    """Choose training points greedily, with a surrogate of PN waveforms (section II.1)."""
    points, mismatches = greedy_points(range, greedy, seed)
    print(f"{len(points)} points; the largest validation mismatch is {mismatches[-1]:.1e}")
    job.write(output, Artifact("greedy_search", {"points": points, "mismatches": mismatches}))
