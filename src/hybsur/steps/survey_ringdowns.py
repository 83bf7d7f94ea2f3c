from pathlib import Path

from hybsur.ringdown.ringdowns import read_ringdowns
from hybsur.ringdown.survey import Survey
from hybsur.ringdown.tables import read_tables
from hybsur.settings.ringdown import RingdownSettings
from hybsur.workflow.job import Job


def survey_ringdowns(
    job: Job, ringdowns: Path, qnms: Path, output: Path, *, ringdown: RingdownSettings
) -> None:
    """Fit the 168 modes of section III.1, and the 26 of section III.2, from a range of start times."""
    job.write(output, Survey.of(read_ringdowns(ringdowns), *read_tables(qnms), ringdown).to_artifact())
