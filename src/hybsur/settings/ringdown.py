"""Settings of the ringdown model."""

from __future__ import annotations

from pydantic import Field, PositiveFloat, model_validator

from hybsur.settings.base import Section
from hybsur.settings.regression import RegressionSettings


class RingdownSettings(Section):
    start_time: float = Field(default=20.0, ge=0, le=30)
    """When amplitudes are fitted and the model begins, in M after the peak."""
    end_time: float = Field(default=100.0, le=150)
    """When the fits end, in M after the peak. A shorter run is fitted to its own end."""
    further_modes: bool = True
    """Also try the odd-m, counter-rotating and quadratic modes, which the paper leaves out."""
    max_error: PositiveFloat = 0.3
    """Largest relative held-out error of a mode's complex amplitude (root mean square) for it to enter the model."""
    max_drift: PositiveFloat = 0.5
    """Largest relative change of a further mode's amplitude when its fit begins 10M later, for it to enter."""
    max_residual: PositiveFloat = 2e-2
    """Largest error (equation 9) that one mode of a run may leave in its quasinormal fit. Above it the run is refused."""
    folds: int = Field(default=20, ge=2)
    """Folds of the cross-validation that admits modes and calibrates the error bars."""
    survey_overtones: int = Field(default=7, ge=1, le=7)
    """Highest overtone in the survey of modes. 7 gives the paper's 168 modes."""
    regression: RegressionSettings = RegressionSettings(
        constant_bounds=(1e-2, 1e4), noise_bounds=(1e-8, 1.0), restarts=1, exchange_symmetry=True
    )
    """The fits of the amplitudes, with the keys of `regression`."""
    remnant_regression: RegressionSettings = RegressionSettings(
        constant_bounds=(1e-2, 1e4), noise_bounds=(1e-9, 1.0), restarts=1, exchange_symmetry=True
    )
    """The fits of the remnant's mass and spin, with the keys of `regression`."""

    @model_validator(mode="after")
    def _window_is_long_enough(self) -> RingdownSettings:
        if self.end_time < self.start_time + 30:
            raise ValueError("end_time must be at least 30M after start_time")
        return self
