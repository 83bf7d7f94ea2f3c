"""Moving a waveform towards its remnant's superrest frame, with the strain as the only input.

A supertranslation, a translation and a boost are applied to first order. They shift time by some
0.01M and are slower than 0.002 c, so second-order terms are below 1e-5 of the strain.
"""

from collections.abc import Mapping
from functools import cache
from math import factorial

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline
from scipy.special import lpmv

from hybsur.core.harmonics import harmonic
from hybsur.core.modes import with_negative_m
from hybsur.core.types import Array, Mode

#: Before this time (M from the peak) the binary is taken to circle the origin of the file's frame.
_CENTRED_BEFORE = -40.0

# A quadrature that is exact for products of three harmonics of degree 5 or less.
_COSINES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_POLAR, _AZIMUTH = (
    a.ravel() for a in np.meshgrid(np.arccos(_COSINES), np.arange(16) * np.pi / 8, indexing="ij")
)
_AREAS = np.repeat(_WEIGHTS, 16) * np.pi / 8
#: The x and y components of the direction of sight. Aligned spins give no kick along z.
_DIRECTIONS = np.sin(_POLAR) * np.array([np.cos(_AZIMUTH), np.sin(_AZIMUTH)])


def recoil(times: Array, modes: Mapping[Mode, Array], mass: float) -> tuple[Array, Array]:
    """The system's position (M) and velocity in the orbital plane, each (T, 2), from the momentum it radiates.

    ``times`` (M from the peak) must include some of the inspiral, and ``modes`` holds m >= 0.
    """
    labels, strain = _all_modes(modes)
    news = CubicSpline(times, strain)(times, 1)
    flux = np.array([np.sum(news.conj() * (news @ _product(labels, n).T), axis=1).real for n in _DIRECTIONS])
    velocity = -cumulative_trapezoid(flux.T / (16 * np.pi * mass), times, axis=0, initial=0)
    position = cumulative_trapezoid(velocity, times, axis=0, initial=0)
    early = times <= _CENTRED_BEFORE
    drift, origin = np.polyfit(times[early], position[early], 1)
    return position - origin - np.outer(times, drift), velocity - drift


def to_rest_frame(
    times: Array,
    modes: Mapping[Mode, Array],
    offsets: Mapping[Mode, complex],
    position: Array,
    velocity: Array,
) -> dict[Mode, Array]:
    """The m >= 0 modes, less ``offsets``, seen from a source at ``position + velocity * times``.

    The strain must have our overall sign, on which the supertranslation depends.
    """
    labels, strain = _all_modes({mode: h - offsets.get(mode, 0) for mode, h in modes.items()})
    news = CubicSpline(times, strain)(times, 1)
    delay = _product(labels, _supertranslation(offsets) - position @ _DIRECTIONS)
    doppler = _product(labels, velocity @ _DIRECTIONS)
    # Aberration is grad(v.n) . grad(h), which the Laplacian's eigenvalues give from the product (v.n) h.
    eigenvalues = np.array([ell * (ell + 1) for ell, _ in labels])
    boost = doppler * (eigenvalues - eigenvalues[:, None]) / 2
    moved = strain + news @ delay.T - times[:, None] * (news @ doppler.T) + strain @ boost.T
    return dict(zip(modes, moved.T, strict=False))


def _supertranslation(offsets: Mapping[Mode, complex]) -> Array:
    """The delay on the sphere whose second derivative cancels the offsets (Boyle, arXiv:1509.00862)."""
    delay = np.zeros(len(_POLAR))
    for (ell, m), offset in offsets.items():
        if (ell + m) % 2 == 0:  # the others have magnetic parity, which no supertranslation makes
            norm = (2 * ell + 1) / (4 * np.pi) * factorial(ell - m) / factorial(ell + m)
            scalar = np.sqrt(norm) * lpmv(m, ell, np.cos(_POLAR)) * np.exp(1j * m * _AZIMUTH)
            delay -= (
                (2 if m else 1) * (offset * scalar).real * np.sqrt(factorial(ell - 2) / factorial(ell + 2))
            )
    return delay


def _all_modes(modes: Mapping[Mode, Array]) -> tuple[tuple[Mode, ...], Array]:
    whole = with_negative_m(modes)
    return tuple(whole), np.column_stack(list(whole.values()))


def _product(labels: tuple[Mode, ...], function: Array) -> Array:
    """The matrix that multiplies a vector of modes by a function on the sphere."""
    values = _harmonics(labels)
    return (values.conj().T * _AREAS * function) @ values


@cache
def _harmonics(labels: tuple[Mode, ...]) -> Array:
    return np.array(
        [[harmonic(*mode, *point) for mode in labels] for point in zip(_POLAR, _AZIMUTH, strict=True)]
    )
