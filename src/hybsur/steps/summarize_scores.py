from pathlib import Path

from hybsur.validation.scores import read_scores
from hybsur.validation.summary import summarize
from hybsur.workflow.job import Job


def summarize_scores(job: Job, scores: list[Path], output: Path) -> None:
    """Reduce the scores of all studies to medians, 95th percentiles and worst cases."""
    job.write_json(output, summarize(read_scores(scores)))
