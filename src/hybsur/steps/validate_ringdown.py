from pathlib import Path

from hybsur.core import ringdown as model_file
from hybsur.core import storage
from hybsur.core.runs import Run
from hybsur.core.types import Mode
from hybsur.ringdown.screening import screened_ringdowns
from hybsur.settings.ringdown import RingdownSettings
from hybsur.settings.sources import CheckSettings
from hybsur.validation.ringdown import RingdownResults
from hybsur.validation.ringdown_summary import summarise
from hybsur.validation.ringdown_tables import tables
from hybsur.workflow.job import Job


def validate_ringdown(
    job: Job,
    ringdowns: Path,
    remnant: Path,
    amplitudes: Path,
    survey: Path,
    qnms: Path,
    model: Path,
    coarse_runs: list[Path],
    test_runs: list[Path],
    output: Path,
    *,
    ringdown: RingdownSettings,
    checks: CheckSettings,
    modes: tuple[Mode, ...] | None,
) -> None:
    """Gather the held-out errors, mismatches and error-bar coverage, each beside the paper's (section V)."""
    results = RingdownResults.read(ringdowns, remnant, amplitudes, survey, qnms, ringdown)
    surrogate = model_file.RingdownSurrogate.from_artifact(storage.read(model, model_file.KIND))
    coarse, tests = (
        screened_ringdowns(map(Run.read, paths), results.table, ringdown, checks, modes)[0]
        for paths in (coarse_runs, test_runs)
    )
    summary = summarise(results, surrogate, coarse, tests) | {
        "warnings": storage.read(ringdowns).meta["warnings"]
    }
    job.write_json(output, {"tables": tables(summary, job.provenance.stand_in), **summary})
