from pathlib import Path

import numpy as np

from hybsur.core.storage import Artifact
from hybsur.settings.surrogate import ValidationSettings
from hybsur.validation.detector import Detector, design_density, tabulated_density
from hybsur.workflow.job import Job


def tabulate_noise(
    job: Job, output: Path, curve: Path | None = None, *, validation: ValidationSettings
) -> None:
    """Tabulate the detector's noise for the mismatches: Advanced LIGO's design, or the text file --curve."""
    frequencies = np.geomspace(validation.f_low, validation.f_high, 4000)
    density = tabulated_density(curve, frequencies) if curve else design_density(frequencies)
    job.write(
        output, Artifact("detector", vars(Detector(frequencies, density, np.unique(validation.masses))))
    )
