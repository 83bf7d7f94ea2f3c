from pathlib import Path
from typing import Literal

from hybsur.core.runs import Resolution, RunSpec
from hybsur.sources.checks import require_comparable
from hybsur.sources.files import read_local_run
from hybsur.workflow.job import Job


def import_run(
    job: Job,
    spec: RunSpec,
    strain: Path,
    output: Path,
    resolution: Resolution = "fine",
    memory: Literal["remove", "keep"] = "remove",
) -> None:
    """Convert one of the user's strain files to our run format."""
    run = read_local_run(spec, resolution, strain, memory == "keep")
    # Runs that train get every check later, when one page can list the faults of them all.
    if spec.role != "train" or resolution == "coarse":
        require_comparable(run)
    job.write(output, run.to_artifact())
