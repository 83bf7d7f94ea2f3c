from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import read_table
from hybsur.core.surrogate import KIND
from hybsur.evaluate.model import WaveformModel
from hybsur.figures.overview import overview
from hybsur.workflow.job import Job


def write_overview(
    job: Job,
    model: Path,
    runs: Path,
    summary: Path,
    ringdown: Path,
    figures: str,
    ringdown_figures: str,
    output: Path,
) -> None:
    """Write the report's page of results. --figures and --ringdown-figures are folders."""
    page = overview(
        WaveformModel.from_artifact(storage.read(model, KIND)).info(),
        read_table(runs),
        storage.read_json(summary),
        storage.read_json(ringdown),
        {"Figures of NRHybSur3dq8": Path(figures), "Figures of NRSur3dq8_RD": Path(ringdown_figures)},
        job.provenance.stand_in,
    )
    storage.write_bytes(output, page.encode())
