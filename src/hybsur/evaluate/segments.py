"""How a signal is split in time for its Fourier transform.

Smooth windows that add up to one cut the signal into a few *segments*, each transformed numerically at
the sampling that it needs, and the early inspiral, which is transformed by stationary phase. Segments
cover all times that hold simulation data, where eccentricity and mode leakage defeat stationary phase.
The split depends on the model alone, so a frequency's value never depends on which others are asked for.
"""

from math import erf, sqrt
from typing import NamedTuple

import numpy as np

from hybsur.core.errors import OutOfRangeError
from hybsur.core.grid import newtonian_frequency
from hybsur.core.types import Array
from hybsur.evaluate.tables import MAX_M

SAMPLES = 768
#: Zero padding to three times the length lets a cubic kernel interpolate the transform.
TRANSFORM_SIZE = 3 * SAMPLES
#: The kernel is the cubic B-spline plus this much of its second derivative, which cuts its aliasing.
SHARPENING = 1 / 35
_MERGER_STEP = 1.0  # M: the Nyquist frequency is 1.5 times the fastest (5,5) ringdown
#: A hand-over runs this many standard deviations to each side.
_REACH = 4.0
#: The width of the hand-over to the inspiral, in Fresnel zones of the (2,2) mode at equal masses: what is
#: aimed for, and the least at which stationary phase keeps the mismatch under 1e-5.
_FRESNEL_ZONES, _FEWEST_ZONES = 30.0, 11.0
#: Fresnel zones are evenly spaced in this power of the time to merger.
ZONE_POWER = 5 / 16


class Segments(NamedTuple):
    """S segments, latest first. The inspiral's window is the normal distribution function of
    ((-t)^ZONE_POWER - ``centre``) / ``width``, and zero after ``inspiral_end``."""

    times: Array  # (S, SAMPLES) in M
    windows: Array  # (S, SAMPLES), with the time step and the inverse of the kernel's transform folded in
    nyquist: Array  # (S,) in cycles per M
    spreads: (
        Array  # (S,) how far the windows spread a frequency, in cycles per M; infinite over simulation data
    )
    centre: float
    width: float
    inspiral_end: float


def make_segments(start: float, end: float, smooth_before: float, eta: float) -> Segments:
    """Plan for a model that spans ``start`` to ``end`` (M), for symmetric mass ratios down to ``eta``."""

    def zones(time: float) -> float:
        return 3.2 * sqrt(-0.75 * time * newtonian_frequency(time, 0.25))

    def handover(first: float, last: float) -> tuple[float, float]:
        low, high = (-last) ** ZONE_POWER, (-max(first, start)) ** ZONE_POWER
        return (high + low) / 2, (high - low) / (2 * _REACH)

    def grid_ending(last: float, step: float) -> Array:
        return last - step * np.arange(SAMPLES)[::-1]

    if zones(start) - zones(smooth_before) < _FEWEST_ZONES:
        raise OutOfRangeError(
            f"this model's inspiral, from {start:.0f}M to {smooth_before:.0f}M, is too short for the frequency "
            "domain: use time_domain, or build it with a lower inspiral.start_frequency"
        )
    grids, shares = [grid_ending(end, max(_MERGER_STEP, (end + 500) / SAMPLES))], [np.ones(SAMPLES)]
    spreads = [np.inf]
    while (first := grids[-1][0]) > start and zones(first) - zones(smooth_before) < _FRESNEL_ZONES:
        length = grids[-1][-1] - first
        last = first + min(0.3 * length + 130, 0.6 * length)
        bandwidth = 8 * _REACH / (last - first)
        # Spin can raise the frequency above this, but only where the window has all but closed.
        highest = MAX_M * newtonian_frequency(last, eta) + bandwidth
        spreads.append(bandwidth / (2 * np.pi) if last < smooth_before else np.inf)
        shares[-1] -= _early_share(grids[-1], *handover(first, last))
        grids.append(grid_ending(last, np.pi / highest))
        shares.append(_early_share(grids[-1], *handover(first, last)))

    # The inspiral's window may span several segments, each of which gives up that share of its own.
    times, inspiral = np.array(grids), handover(first, smooth_before)
    steps, offsets = times[:, -1] - times[:, -2], (np.arange(SAMPLES) - SAMPLES // 2) / TRANSFORM_SIZE
    kernel_transform = np.sinc(offsets) ** 4 * (1 - SHARPENING * (2 * np.pi * offsets) ** 2)
    windows = np.array(
        [share * (1 - _early_share(grid, *inspiral)) for grid, share in zip(grids, shares, strict=True)]
    )
    windows *= steps[:, None] / kernel_transform
    return Segments(
        np.maximum(times, start), windows, 0.5 / steps, np.array(spreads), *inspiral, smooth_before
    )


def _early_share(times: Array, centre: float, width: float) -> Array:
    argument = (np.maximum(-times, 0) ** ZONE_POWER - centre) / width
    # Stretched to reach 0 and 1 exactly at the ends, so that the windows add up to one.
    return np.clip(0.5 + 0.5 * np.array([erf(x) for x in argument / sqrt(2)]) / erf(_REACH / sqrt(2)), 0, 1)
