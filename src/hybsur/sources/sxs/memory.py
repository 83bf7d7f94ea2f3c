"""Removing and restoring the memory that SXS adds to its extrapolated strain (Mitman et al., arXiv:2011.01309, equation 17b).

A file holds h + J[h], where J_lm = sqrt((l - 2)! / (l + 2)!) times the integral over time and the sphere
of |dh/dt|^2 conj(Y_lm). ``sxs.remove_memory`` subtracts J[h + J], which is right only to first order. But
dJ/dt depends only on dh/dt at the same instant, so the exact inverse is a fixed point at each time.
"""

from math import factorial

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import lpmv

from hybsur.core.harmonics import harmonic
from hybsur.core.types import Array, Mode

_ITERATIONS = 5  # each gains a factor of about 100 at the merger, and far more before it
_CHUNK = 500  # samples at a time, so that the sky maps stay in the processor's cache


def without_memory(times: Array, modes: dict[Mode, Array], start: float) -> dict[Mode, Array]:
    """The strain before memory was added, from all its inertial modes. J is zero at the sample nearest ``start``."""
    to_sky, to_rate = _quadrature(list(modes))
    strain = np.column_stack(list(modes.values()))
    news = CubicSpline(times, strain)(times, 1)
    rate = np.zeros_like(news)
    for first in range(0, len(times), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        for _ in range(_ITERATIONS):
            sky = (news[chunk] - rate[chunk]) @ to_sky
            rate[chunk] = ((sky.real**2 + sky.imag**2) @ to_rate.view(float)).view(complex)
    memory = CubicSpline(times, rate).antiderivative()(times)
    memory -= memory[np.argmin(np.abs(times - start))]
    return dict(zip(modes, (strain - memory).T, strict=True))


def with_memory(times: Array, modes: dict[Mode, Array]) -> dict[Mode, Array]:
    """The inverse of :func:`without_memory`, in SXS's sign, with J zero at the first sample."""
    to_sky, to_rate = _quadrature(list(modes))
    strain = np.column_stack(list(modes.values()))
    rate = np.abs(CubicSpline(times, strain)(times, 1) @ to_sky) ** 2 @ to_rate
    return dict(zip(modes, (strain + CubicSpline(times, rate).antiderivative()(times)).T, strict=True))


def _quadrature(modes: list[Mode]) -> tuple[Array, Array]:
    """Matrices from modes to points on the sky, and from the flux there to dJ/dt. Exact for these modes."""
    degree = 3 * max(ell for ell, _ in modes)
    cosines, weights = np.polynomial.legendre.leggauss(degree // 2 + 1)
    azimuths = np.linspace(0, 2 * np.pi, degree + 1, endpoint=False)
    to_sky, to_rate = [], []
    for ell, m in modes:
        around = np.exp(1j * m * azimuths)
        to_sky.append(
            np.outer([harmonic(ell, m, polar, 0.0) for polar in np.arccos(cosines)], around).ravel()
        )
        norm = (2 * ell + 1) / (4 * np.pi) * factorial(ell - m) / factorial(ell + m)
        scale = np.sqrt(norm * factorial(ell - 2) / factorial(ell + 2)) * 2 * np.pi / len(azimuths)
        to_rate.append(scale * np.outer(weights * lpmv(m, ell, cosines), around.conj()).ravel())
    return np.array(to_sky), np.column_stack(to_rate)
