"""Spherical harmonics of spin weight -2."""

from collections.abc import Mapping
from math import cos, factorial, pi, sin, sqrt

import numpy as np

from hybsur.core.jit import kernel
from hybsur.core.modes import with_negative_m
from hybsur.core.types import Array, Mode

_FACTORIAL = np.array([float(factorial(n)) for n in range(25)])


@kernel
def harmonic(ell: int, m: int, polar: float, azimuth: float) -> complex:
    """The harmonic for l <= 12 at angles in radians, in LAL's convention: arXiv:0709.0093, equation II.7."""
    cosine, sine, f = cos(polar / 2), sin(polar / 2), _FACTORIAL
    total = 0.0
    for k in range(max(0, m - 2), min(ell + m, ell - 2) + 1):
        term = cosine ** (2 * ell + m - 2 - 2 * k) * sine ** (2 * k + 2 - m)
        total += (-1) ** k * term / (f[ell + m - k] * f[ell - 2 - k] * f[k] * f[k + 2 - m])
    norm = sqrt(f[ell + m] * f[ell - m] * f[ell + 2] * f[ell - 2] * (2 * ell + 1) / (4 * pi))
    return norm * total * complex(cos(m * azimuth), sin(m * azimuth))


def strain_towards(modes: Mapping[Mode, Array], polar: float, azimuth: float) -> Array:
    """h+ - i hx in one direction, from the m >= 0 modes."""
    return np.sum([harmonic(*mode, polar, azimuth) * h for mode, h in with_negative_m(modes).items()], axis=0)
