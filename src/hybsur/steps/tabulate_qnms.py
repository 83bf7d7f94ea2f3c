from pathlib import Path

from hybsur.core import storage
from hybsur.core.qnm import FURTHER_LABELS, PAPER_LABELS
from hybsur.ringdown.preparation import LATE_LABELS
from hybsur.ringdown.survey import SCAN_LABELS, survey_labels
from hybsur.ringdown.tables import KIND, tabulate
from hybsur.workflow.job import Job


def tabulate_qnms(job: Job, output: Path, survey_overtones: int = 7) -> None:
    """Solve for the quasinormal frequencies and mixing coefficients. No other step needs the `qnm` package."""
    fits = tabulate(PAPER_LABELS + FURTHER_LABELS + LATE_LABELS + SCAN_LABELS)
    survey = tabulate(survey_labels(survey_overtones), polish=False)
    arrays = storage.grouped("fits", fits.to_arrays()) | storage.grouped("survey", survey.to_arrays())
    job.write(output, storage.Artifact(KIND, arrays))
