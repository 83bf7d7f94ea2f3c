"""How a signal is split in time for its Fourier transform.

Smooth windows that add up to one cut the signal into a few *segments*, each transformed numerically at
the sampling that it needs, and the early inspiral, which is transformed by stationary phase. Segments
cover all times that hold simulation data, where eccentricity and mode leakage defeat stationary phase.
The split depends on the model alone, so a frequency's value never depends on which others are asked for.
"""

from math import erf, sqrt
from typing import NamedTuple

import numpy as np

from hybsur.core.grid import newtonian_frequency
from hybsur.core.types import Array
from hybsur.evaluate.tables import MAX_M

SAMPLES = 768
#: Zero padding to three times the length lets cubic B-splines interpolate the transform to 3e-4.
TRANSFORM_SIZE = 3 * SAMPLES
_MERGER_STEP = 1.0  # M: the Nyquist frequency is 1.5 times the fastest (5,5) ringdown
_FREQUENCY_MARGIN = 1.3  # of the true orbital frequency over the Newtonian one
#: A hand-over runs this many standard deviations to each side.
_REACH = 3.4
#: The least width of the last hand-over, in Fresnel zones of the (2,2) mode at equal masses.
_FRESNEL_ZONES = 11.0
#: Fresnel zones are evenly spaced in this power of the time to merger.
ZONE_POWER = 5 / 16


class Segments(NamedTuple):
    """S segments, latest first. The inspiral's window is the normal distribution function of
    ((-t)^ZONE_POWER - ``centre``) / ``width``, and zero after ``inspiral_end``."""

    times: Array  # (S, SAMPLES) in M
    windows: Array  # (S, SAMPLES), with the time step and the inverse of the B-spline's transform folded in
    nyquist: Array  # (S,) in cycles per M
    centre: float
    width: float
    inspiral_end: float


def make_segments(start: float, end: float, smooth_before: float, eta: float) -> Segments:
    """Plan for a model that spans ``start`` to ``end`` (M), for symmetric mass ratios down to ``eta``."""

    def zones(time: float) -> float:
        return 3.2 * sqrt(-0.75 * time * newtonian_frequency(time, 0.25))

    times: list[Array] = []
    windows: list[Array] = []
    last, step = end, max(_MERGER_STEP, (end + 500) / SAMPLES)
    later = (0.0, 1.0)
    while True:
        grid = last - step * np.arange(SAMPLES)[::-1]
        handover_end = min(smooth_before, last)
        final = grid[0] <= start or zones(grid[0]) - zones(handover_end) >= _FRESNEL_ZONES
        if not final:
            handover_end = grid[0] + min(0.3 * (last - grid[0]) + 130, 0.6 * (last - grid[0]))
        low, high = (-handover_end) ** ZONE_POWER, (-max(grid[0], start)) ** ZONE_POWER
        earlier = ((high + low) / 2, (high - low) / (2 * _REACH))
        share = (_early_share(grid, *later) if times else 1) - _early_share(grid, *earlier)
        times.append(np.maximum(grid, start))
        kernel_transform = np.sinc((np.arange(SAMPLES) - SAMPLES // 2) / TRANSFORM_SIZE) ** 4
        windows.append(share * (grid >= start) * step / kernel_transform)
        if final:
            steps = np.array([row[-1] - row[-2] for row in times])
            return Segments(np.array(times), np.array(windows), 0.5 / steps, *earlier, handover_end)
        bandwidth = 8 * _REACH / (handover_end - grid[0])
        highest = MAX_M * _FREQUENCY_MARGIN * newtonian_frequency(handover_end, eta) + bandwidth
        last, step, later = handover_end, np.pi / highest, earlier


def _early_share(times: Array, centre: float, width: float) -> Array:
    argument = (np.maximum(-times, 0) ** ZONE_POWER - centre) / width
    # Stretched to reach 0 and 1 exactly at the ends, so that the windows add up to one.
    return np.clip(0.5 + 0.5 * np.array([erf(x) for x in argument / sqrt(2)]) / erf(_REACH / sqrt(2)), 0, 1)
