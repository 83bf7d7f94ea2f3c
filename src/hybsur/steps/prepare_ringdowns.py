from pathlib import Path

from hybsur.core.errors import InputError
from hybsur.core.runs import Run
from hybsur.core.types import Mode
from hybsur.ringdown.ringdowns import to_artifact
from hybsur.ringdown.screening import screened_ringdowns
from hybsur.ringdown.tables import read_tables
from hybsur.settings.ringdown import RingdownSettings
from hybsur.settings.sources import CheckSettings
from hybsur.workflow.job import Job


def prepare_ringdowns(
    job: Job,
    runs: list[Path],
    qnms: Path,
    output: Path,
    *,
    ringdown: RingdownSettings,
    checks: CheckSettings,
    modes: tuple[Mode, ...] | None,
) -> None:
    """Check the runs, and bring their ringdowns to one sign, frame, time origin and rotation (section IV.2)."""
    if not runs:
        raise InputError("--runs names no files")
    ringdowns, warnings = screened_ringdowns(
        map(Run.read, runs), read_tables(qnms)[0], ringdown, checks, modes
    )
    for warning in warnings:
        print(f"warning: {warning}")
    job.write(output, to_artifact(ringdowns, warnings))
