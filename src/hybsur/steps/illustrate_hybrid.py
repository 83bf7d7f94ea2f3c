from pathlib import Path

from hybsur.core import storage
from hybsur.core.frames import Waveform
from hybsur.core.runs import Run
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import HybridSettings
from hybsur.validation.illustration import illustration
from hybsur.workflow.job import Job


def illustrate_hybrid(
    job: Job, run: Path, inspiral: Path, joined: Path, output: Path, *, hybrid: HybridSettings
) -> None:
    """Store the stages of one run's hybridization, for Figures 3 to 5. --joined is its hybrid."""
    early = Waveform.from_arrays(storage.read(inspiral, "inspiral").arrays)
    job.write(output, illustration(Run.read(run), early, Hybrid.read(joined), hybrid))
