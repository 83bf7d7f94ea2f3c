from pathlib import Path
from typing import Literal

from hybsur.core.errors import InputError
from hybsur.core.runs import Resolution, RunSpec
from hybsur.sources.sxs.conversion import read_catalog_run
from hybsur.workflow.job import Job


def convert_run(
    job: Job,
    spec: RunSpec,
    strain: Path,
    sidecar: Path,
    output: Path,
    resolution: Resolution = "fine",
    memory: Literal["remove", "keep"] = "remove",
) -> None:
    """Convert a strain file of the SXS catalog to our run format."""
    if sidecar != strain.with_suffix(".json"):
        raise InputError(f"the sidecar of {strain} must be {strain.with_suffix('.json')}")
    job.write(output, read_catalog_run(spec, resolution, strain, memory == "keep").to_artifact())
