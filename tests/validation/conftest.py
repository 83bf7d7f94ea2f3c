import numpy as np
import pytest

from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import ValidationSettings
from hybsur.validation.comparison import Comparison
from hybsur.validation.detector import Detector, design_density


@pytest.fixture(scope="session")
def comparison():
    """``comparison(masses, sky_points)``, with Advanced LIGO's design curve."""
    frequencies = np.geomspace(20, 2000, 4000)
    density = design_density(frequencies)

    def make(masses=(60,), sky_points=37):
        return Comparison(
            ValidationSettings(sky_points=sky_points), Detector(frequencies, density, np.array(masses, float))
        )

    return make


@pytest.fixture(scope="session")
def hybrid(wide_build):
    return lambda index: Hybrid.read(wide_build / "hybrids" / f"stand-in-train-{index:03d}.h5")
