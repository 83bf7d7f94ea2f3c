from pathlib import Path

from hybsur.core import storage
from hybsur.figures.gallery import draw_gallery
from hybsur.figures.ringdown import ENTRIES
from hybsur.figures.ringdown_errors import RingdownData
from hybsur.settings.ringdown import RingdownSettings
from hybsur.validation.ringdown import RingdownResults
from hybsur.workflow.job import Job


def draw_ringdown(
    job: Job,
    ringdowns: Path,
    remnant: Path,
    amplitudes: Path,
    survey: Path,
    qnms: Path,
    summary: Path,
    output: Path,
    *,
    ringdown: RingdownSettings,
) -> None:
    """Draw Figures 1 to 13 and Table 1 of NRSur3dq8_RD into the folder --output."""
    results = RingdownResults.read(ringdowns, remnant, amplitudes, survey, qnms, ringdown)
    data = RingdownData(results, storage.read_json(summary), "stand-in" if job.provenance.stand_in else "NR")
    draw_gallery(ENTRIES, data, output, job.provenance)
