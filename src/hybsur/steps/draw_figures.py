from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import read_table
from hybsur.figures.gallery import draw_gallery
from hybsur.figures.waveform.entries import ENTRIES
from hybsur.figures.waveform.results import Results
from hybsur.validation.scores import read_scores
from hybsur.workflow.job import Job


def draw_figures(
    job: Job,
    runs: Path,
    illustration: Path,
    scores: list[Path],
    cost: Path,
    output: Path,
    greedy: Path | None = None,
) -> None:
    """Draw the figures of NRHybSur3dq8 into the folder --output."""
    results = Results(
        runs=read_table(runs),
        greedy=storage.read(greedy, "greedy_search") if greedy else None,
        illustration=storage.read(illustration, "illustration"),
        studies=read_scores(scores),
        cost=storage.read_json(cost),
    )
    draw_gallery(ENTRIES, results, output, job.provenance)
