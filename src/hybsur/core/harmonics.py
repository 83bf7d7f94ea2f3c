"""Spherical harmonics of spin weight -2."""

from math import cos, gamma, pi, sin, sqrt

import numpy as np

from hybsur.core.jit import kernel


@kernel
def harmonic(ell: int, m: int, polar: float, azimuth: float) -> complex:
    """The harmonic at the given angles in radians, in LAL's convention: arXiv:0709.0093, equation II.7."""
    cosine, sine = cos(polar / 2), sin(polar / 2)
    total = 0.0
    for k in range(max(0, m - 2), min(ell + m, ell - 2) + 1):
        denominator = gamma(ell + m - k + 1) * gamma(ell - 1 - k) * gamma(k + 1) * gamma(k + 3 - m)
        total += (-1) ** k * cosine ** (2 * ell + m - 2 - 2 * k) * sine ** (2 * k + 2 - m) / denominator
    norm = (
        gamma(ell + m + 1) * gamma(ell - m + 1) * gamma(ell + 3) * gamma(ell - 1) * (2 * ell + 1) / (4 * pi)
    )
    return sqrt(norm) * total * np.exp(1j * m * azimuth)
