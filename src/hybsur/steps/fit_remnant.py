from pathlib import Path

from hybsur.core.qnm import FURTHER_LABELS, PAPER_LABELS
from hybsur.core.ringdown import RingdownSurrogate
from hybsur.core.runs import read_table
from hybsur.ringdown.remnant import RemnantStudy
from hybsur.ringdown.tables import read_tables
from hybsur.settings.ringdown import RingdownSettings
from hybsur.workflow.job import Job


def fit_remnant(
    job: Job,
    table: Path,
    qnms: Path,
    output: Path,
    output_study: Path,
    *,
    source: str,
    ringdown: RingdownSettings,
    seed: int,
) -> None:
    """Fit and cross-validate the remnant's mass and spin from the table of runs alone, with no waveform."""
    runs = [run for run in read_table(table) if run.role in ("train", "remnant")]
    study = RemnantStudy.of(runs, ringdown, seed)
    labels = PAPER_LABELS + FURTHER_LABELS
    about = {"origin": f"{len(study.names)} runs of the {source} source", **study.describe()}
    model = RingdownSurrogate(
        labels, ringdown.start_time, None, study.calibration.fit, read_tables(qnms)[0].only(labels), about
    )
    print(about["accuracy of the remnant"])
    job.write(output, model.to_artifact())
    job.write(output_study, study.to_artifact())
