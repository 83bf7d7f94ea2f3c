"""Settings of the waveform model's stages."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from hybsur.settings.base import Section


class InspiralSettings(Section):
    start_frequency: float = Field(default=1.8e-4, ge=5e-5, le=1e-2)
    """Orbital frequency at which inspirals start, in rad / M."""
    phase: Literal["eob", "taylor_t4"] = "eob"
    """The source of the inspiral's phase."""
    eob_start_frequency: float = Field(default=1e-3, ge=5e-4, le=3e-3)
    """Orbital frequency from which SEOBNRv4 is really run. Memory grows as its -8/3 power."""


class HybridSettings(Section):
    window_delay: NonNegativeFloat = 1000.0
    """The matching window starts this long (M) after the run does, or at its reference time if that is later."""
    junk_level: NonNegativeFloat = 3e-4
    """A file whose first 200M are smoother than this has had its junk cut, and needs no delay. 0 always delays."""
    window_orbits: PositiveFloat = 3.0
    """Width of the matching window."""
    frequency_range: float = Field(default=0.005, gt=0, le=0.2)
    """The time shift may change the inspiral's frequency by this fraction."""
    stitching: Literal["coorbital", "per_mode"] = "coorbital"
    """Blend the higher modes in the frame of the stitched (2,2) mode, or by their own amplitudes and frequencies."""


class GridSettings(Section):
    end_time: PositiveFloat = 135.0
    """The model ends this long (M) after the peak, or when the first run does."""
    points_per_orbit: float = Field(default=5.0, ge=2)
    """The least sampling wherever any hybrid holds simulation data."""
    merger_step: float = Field(default=0.6, ge=0.05)
    """The time step around the peak, in M."""
    phase_error: float = Field(default=1e-5, ge=1e-9)
    """The interpolation error of phi22 that sets the steps in the inspiral, in radians."""


class BasisSettings(Section):
    phase_tolerance: PositiveFloat = 1e-3
    """Largest absolute error of the basis for phi22, in radians."""
    amplitude_tolerance: PositiveFloat = 2e-5
    """The same for the (2,2) amplitude."""
    mode_tolerance: PositiveFloat = 3e-5
    """The same for the real and imaginary parts of the other modes."""
    last_node_time: float = 50.0
    """Later times (M) neither count in the basis error nor hold nodes."""
    noise_aware: bool = True
    """Rebuild each piece from its nodes by least squares that allow for the fits' errors, and not by interpolation."""
    demodulated_modes: tuple[tuple[int, int], ...] = ((3, 3), (4, 4), (5, 5))
    """Modes whose turning in the co-orbital frame is fitted first, wherever that lowers the leave-one-out error."""
    two_phase_scales: bool = True
    """Let each fit of phi22 add a second, shorter squared-exponential term, where the likelihood favours one."""


class ValidationSettings(Section):
    folds: int = Field(default=20, ge=2)
    """Number of cross-validation folds."""
    start_time: float = Field(default=-3500.0, lt=-200)
    """Flat-noise mismatches start here (M), or where a run's data does."""
    sky_points: PositiveInt = 37
    """Directions at which each mismatch is computed."""
    masses: tuple[PositiveFloat, ...] = (2.25, 3.5, 5, 8, 12, 20, 30, 45, 70, 110, 140, 180, 220, 260, 300)
    """Total masses for the noise-weighted mismatches, in solar masses."""
    f_low: PositiveFloat = 20.0
    """Start of the detector's band, in Hz."""
    f_high: PositiveFloat = 2000.0
    """End of the detector's band, in Hz."""
    noise_curve: str | None = None
    """A text file of frequency (Hz) and amplitude spectral density. The default is Advanced LIGO's design."""
    segment_length: PositiveFloat = 5000.0
    """Length of the segments compared with long runs, in M."""
    eob_min_mass: PositiveFloat = 30.0
    """The lowest total mass at which SEOBNRv4HM is scored: its cost grows as the -8/3 power."""
