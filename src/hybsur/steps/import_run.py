from pathlib import Path
from typing import Literal

from hybsur.core.runs import Resolution, RunSpec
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
    job.write(output, read_local_run(spec, resolution, strain, memory == "keep").to_artifact())
