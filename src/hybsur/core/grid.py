"""The time grid that all training waveforms share (section VI.1.3)."""

from itertools import pairwise

import numpy as np

from hybsur.core.pieces import ALIGNMENT_TIME
from hybsur.core.types import Array

_LONGEST_RELATIVE_STEP = 0.04
_RINGDOWN_GROWTH = 0.015
_ETA = 0.08  # about q = 10, where phases are largest and orbits fastest


def newtonian_frequency(time: float, eta: float = _ETA) -> float:
    """The leading-order orbital frequency (rad / M) at ``time`` < 0 (M)."""
    return (-eta * time / 5) ** (-3 / 8) / 8


def compact_grid(
    start: float,
    end: float,
    smooth_before: float,
    points_per_orbit: float = 5.0,
    merger_step: float = 0.6,
    phase_error: float = 1e-5,
) -> Array:
    """Times in M that include ``start``, the alignment time, 0 and ``end``.

    Steps grow in proportion to the time from the peak. After ``smooth_before`` they also resolve the
    orbit, whose period shows in real runs through eccentricity and mode leakage.
    """

    def step(time: float) -> float:
        if time > -1:
            return max(merger_step, _RINGDOWN_GROWTH * time)
        frequency = newtonian_frequency(time)
        # A cubic spline misses a phase that goes as t^(5/8) by about phase * relative step^4 / 400.
        relative = min(_LONGEST_RELATIVE_STEP, (400 * phase_error / (-3.2 * frequency * time)) ** 0.25)
        orbital = 2 * np.pi / frequency / points_per_orbit * (1 + 40 * max(time / smooth_before - 1, 0))
        return max(merger_step, min(-relative * time, orbital))

    def stretch(first: float, last: float) -> Array:
        times = [last]
        while times[-1] > first:
            times.append(times[-1] - step(times[-1]))
        # Spread the overshoot over all the steps.
        exact = np.interp(first, times[::-1], np.arange(len(times))[::-1])
        return np.interp(np.linspace(exact, 0, len(times)), np.arange(len(times)), times)[1:-1]

    marks = [start, *(mark for mark in (ALIGNMENT_TIME, 0.0) if start < mark < end), end]
    return np.concatenate([[start], *(np.append(stretch(a, b), b) for a, b in pairwise(marks))])
