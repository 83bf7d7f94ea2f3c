from pathlib import Path

from hybsur.core.binary import Binary
from hybsur.core.storage import Artifact
from hybsur.inspiral.waveform import inspiral_waveform
from hybsur.settings.surrogate import InspiralSettings
from hybsur.workflow.job import Job


def compute_inspiral(
    job: Job, q: float, chi1z: float, chi2z: float, output: Path, *, inspiral: InspiralSettings
) -> None:
    """Compute the EOB-corrected PN inspiral of one binary (section IV)."""
    binary = Binary(q, chi1z, chi2z)
    job.write(output, Artifact("inspiral", inspiral_waveform(binary, inspiral).to_arrays(), binary._asdict()))
