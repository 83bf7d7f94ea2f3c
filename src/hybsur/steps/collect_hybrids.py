from pathlib import Path

from hybsur.core import storage
from hybsur.core.errors import InputError
from hybsur.core.types import Mode
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import GridSettings
from hybsur.sources.check_page import faults
from hybsur.sources.findings import stop_if_refused
from hybsur.surrogate.training_set import downsample
from hybsur.workflow.job import Job


def collect_hybrids(
    job: Job,
    hybrids: list[Path],
    reports: list[Path],
    output: Path,
    page: Path | None = None,
    *,
    grid: GridSettings,
    modes: tuple[Mode, ...] | None,
) -> None:
    """Put all hybrids on one time grid as data pieces (sections VI.1 and VI.2), unless a run was refused."""
    refusals = faults([storage.read_json(path) for path in reports], "refused")
    stop_if_refused(refusals, f"; {page} lists every run" if page else "")
    if not hybrids:
        raise InputError("--hybrids names no files")
    training, errors = downsample(lambda: map(Hybrid.read, hybrids), grid, modes)
    print(f"{len(training.times)} times; the largest interpolation error is {errors.max():.1e}")
    job.write(output, training.to_artifact({"interpolation_errors": errors}))
