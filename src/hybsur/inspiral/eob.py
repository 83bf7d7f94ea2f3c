"""SEOBNRv4's phase, continued to lower frequencies than it can be run from (section IV.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core.binary import Binary
from hybsur.core.types import Array
from hybsur.inspiral.library import face_on_strain
from hybsur.inspiral.taylor_t4 import acceleration_series

_STEP = 3.0  # M: about the longest that LAL accepts at every spin
_FIT_END = -2e4  # M: later than this, the series cannot follow the EOB phase
#: (power of theta, power of its logarithm) for the fitted terms, 2PN to 6PN.
_FITTED_TERMS = [(k, 0) for k in range(4, 13)] + [(k, 1) for k in (5, 6, 8, 9, 10)]


def sampled_phase(binary: Binary, orbital_frequency: float) -> tuple[Array, Array]:
    """Times (M, zero at the peak) and phi22 of SEOBNRv4_opt, thinned to steps of 0.4% of the time left."""
    plus, cross = face_on_strain("SEOBNRv4_opt", binary, orbital_frequency, _STEP)
    peak = len(plus) - 1000 + int(np.argmax(np.hypot(plus[-1000:], cross[-1000:])))
    left = np.unique(np.geomspace(1, peak, int(np.log(peak) / 0.004)).astype(int))[::-1]
    # Counting the cycles by their zero crossings is far cheaper than unwrapping millions of samples.
    below = np.signbit(cross[: peak + 1])
    wraps = np.flatnonzero((below[1:] != below[:-1]) & (plus[1 : peak + 1] < 0)) + 1
    kept = peak - left
    phase = np.arctan2(cross[kept], plus[kept]) + 2 * np.pi * np.searchsorted(wraps, kept, side="right")
    return -_STEP * left, phase


@dataclass(frozen=True)
class EobPhase:
    """phi22 against time: the EOB run near merger, and a TaylorT3-form series fitted to it before that.

    The series' terms through 1.5PN take their exact values, and the rest are fitted.
    """

    binary: Binary
    run: CubicSpline
    coefficients: Array

    @classmethod
    def compute(cls, binary: Binary, orbital_frequency: float) -> "EobPhase":
        times, phase = sampled_phase(binary, orbital_frequency)
        early = times < _FIT_END
        known, terms = _series(binary, times[early])
        norms = np.linalg.norm(terms, axis=0)
        coefficients = np.linalg.lstsq(terms / norms, phase[early] - known, rcond=1e-13)[0] / norms
        return cls(binary, CubicSpline(times, phase), coefficients)

    def __call__(self, times: Array) -> Array:
        """phi22 at ``times`` (M) before the peak."""
        known, terms = _series(self.binary, np.minimum(times, _FIT_END))
        handover = np.clip(np.log(4 * _FIT_END / times) / np.log(4), 0, 1)
        weight = handover**3 * (10 - 15 * handover + 6 * handover**2)
        late = self.run(np.maximum(times, 4 * _FIT_END))
        return (1 - weight) * (known + terms @ self.coefficients) + weight * late


def _series(binary: Binary, times: Array) -> tuple[Array, Array]:
    """The known part of phi22, and the functions (times, terms) whose coefficients are fitted."""
    eta = binary.eta
    theta = (-eta * times / 5) ** (-1 / 8)
    acceleration = acceleration_series(*binary)[0]
    known = (
        -2
        / (eta * theta**5)
        * (1 - 5 / 24 * acceleration[2] * theta**2 - 3 / 16 * acceleration[3] * theta**3)
    )
    return known, np.column_stack([theta ** (k - 5) * np.log(theta) ** power for k, power in _FITTED_TERMS])
