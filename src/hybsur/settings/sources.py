"""Settings of the stand-in runs, the choice of training points, and the checks on runs."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from hybsur.settings.base import ORDERED, Section
from hybsur.settings.regression import RegressionSettings

_MassRatio = Annotated[float, Field(ge=1, le=100)]
_Spin = Annotated[float, Field(gt=-1, lt=1)]


class RangeSettings(Section):
    mass_ratio: Annotated[tuple[_MassRatio, _MassRatio], ORDERED] = (1.0, 8.0)
    """The mass ratios to cover, for greedy and random points and for the SXS selections."""
    spin: Annotated[tuple[_Spin, _Spin], ORDERED] = (-0.8, 0.8)
    """The spins to cover, for both bodies."""
    tolerance: NonNegativeFloat = 0.005
    """How far outside a catalog run may lie and still count as inside: relative in q, absolute in spin."""


class DemoSettings(Section):
    points: Literal["frozen", "greedy", "paper", "random"] = "frozen"
    """Where stand-ins go: the stored result of a greedy search, a new search, the paper's runs, or random."""
    count: PositiveInt | None = None
    """Use only the first so many points. `random` takes 100 if this is not set."""
    test_runs: int = Field(default=0, ge=0)
    """Further stand-ins at random points, which are hybridized and scored but never trained on."""
    long_runs: int = Field(default=3, ge=0)
    """Stand-ins 30,000M long, for the study of hybridization errors."""
    extrapolation_runs: int = Field(default=6, ge=0)
    """Stand-ins outside the training range, for the study of extrapolation."""


class StandInSettings(Section):
    noise: NonNegativeFloat = 5e-7
    """Standard deviation of the white noise on each sample of r h / M."""
    resolution_error: NonNegativeFloat = 1.0
    """Scales the smooth errors. At 1, the two resolutions differ by a median mismatch of 1e-5."""


class GreedySettings(Section):
    points: int = Field(default=100, ge=2)
    """Stop at this many points."""
    tolerance: NonNegativeFloat = 0.0
    """Also stop once the largest validation mismatch is below this."""
    duration: float = Field(default=5000.0, gt=1000)
    """Length of the PN waveforms, in M."""
    validation_factor: PositiveInt = 10
    """Size of each round's validation set, relative to the training set."""
    face_fraction: float = Field(default=0.3, ge=0, le=1)
    """Share of the validation points that lie on the faces of the range."""
    phase_tolerance: PositiveFloat = 1e-4
    """Basis tolerance of the PN phase, in radians."""
    amplitude_tolerance: PositiveFloat = 1e-6
    """Basis tolerance of the PN amplitude."""
    regression: RegressionSettings = RegressionSettings(
        constant_bounds=(1e-2, 1e4), noise_bounds=(1e-10, 1e-2), restarts=0
    )
    """The fits of the PN surrogate, with the keys of `regression`."""


class CheckSettings(Section):
    max_eccentricity: PositiveFloat = 5e-3
    """Largest eccentricity, from the metadata or from the oscillation of the (2,2) frequency."""
    max_in_plane_spin: PositiveFloat = 1e-2
    """Largest spin component in the orbital plane, where the metadata give it."""
    max_asymmetry: PositiveFloat = 2e-2
    """Largest relative difference between (2,2) and the conjugate of (2,-2), a sign of precession."""
    max_glitch: PositiveFloat = 2e-2
    """Largest jump of a mode from its local trend, relative to the (2,2) amplitude."""
    max_cost: PositiveFloat = 1e-3
    """Largest cost function (equation 18) between a run and its inspiral."""
    max_merger_offset: PositiveFloat = 4e-2
    """Largest time between a run's merger and its EOB inspiral's, relative to the time from the matching window."""
