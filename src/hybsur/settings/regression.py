"""Settings of the Gaussian-process fits."""

from pydantic import Field

from hybsur.settings.base import PositiveInterval, Section


class RegressionSettings(Section):
    constant_bounds: PositiveInterval = (1e-2, 1e2)
    """Limits of the kernel's constant, relative to the data's variance about a linear fit."""
    length_bounds: PositiveInterval = (0.01, 10.0)
    """Limits of each length scale, relative to the range of that input."""
    noise_bounds: PositiveInterval = (1e-7, 1e-2)
    """Limits of the white-noise variance, relative to the data's variance about a linear fit."""
    restarts: int = Field(default=2, ge=0)
    """Extra random starting points for the hyperparameter search."""
    exchange_symmetry: bool = False
    """Build the symmetry under exchange of the bodies into the fits, in place of adding swapped q = 1 runs."""
    tuning_runs: int = Field(default=200, ge=10)
    """The most runs that the hyperparameter search sees. The fit itself uses every run."""
