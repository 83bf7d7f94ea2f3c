"""The first stage of every call: the regressions, the phase, and the start and reference times."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from hybsur.core.binary import fit_coordinates, symmetric_mass_ratio
from hybsur.core.jit import inlined, kernel
from hybsur.core.pieces import baseline_scale
from hybsur.core.prediction import predict_into
from hybsur.core.types import Array
from hybsur.evaluate.splines import Splines, cubic, expand_piece, interval_of, polynomial

for _shared in (symmetric_mass_ratio, fit_coordinates, baseline_scale):
    register_jitable(_shared)

_RINGDOWN_TIME = 25.0  # M: the (2,2) frequency has levelled off by now


class Orbits(NamedTuple):
    """For each of n binaries. Frequencies are those of the (2,2) mode, in cycles per M."""

    values: Array  # (n, J) of the regressions
    phases: Array  # (n, coefficients) of the orbital phase in orbits, in the frame that was asked for
    start_times: Array  # when the frequency is f_low, in M
    lowest_frequencies: Array  # at the model's first time
    ringdown_frequencies: Array


@kernel
def solve_orbits(
    splines: Splines, inputs: Array, weights: Array, rows: Array, binaries: Array, f_low: Array, f_ref: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """The fields of :class:`Orbits` for rows of (q, chi1z, chi2z). A frequency of zero means none.

    ``inputs``, ``weights`` and ``rows`` are :attr:`Regressions.packed`.
    """
    count = len(binaries)
    values, phases = np.empty((count, len(weights))), np.empty((count, len(splines.baseline)))
    starts, lowest, ringdown = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        q, chi1z, chi2z = binaries[k, 0], binaries[k, 1], binaries[k, 2]
        exchanged = q < 1
        if exchanged:
            q, chi1z, chi2z = 1 / q, chi2z, chi1z
        predict_into(inputs, weights, rows, fit_coordinates(q, chi1z, chi2z), values[k])
        phase, scale = phases[k], baseline_scale(symmetric_mass_ratio(q))
        expand_piece(splines, values[k], 0, 0, phase)
        for i in range(len(phase)):
            phase[i] += scale * splines.baseline[i]

        starts[k] = _time_at(splines, phase, f_low[k])
        lowest[k] = orbit_at(splines, phase, splines.knots[0])[1]
        ringdown[k] = orbit_at(splines, phase, min(_RINGDOWN_TIME, splines.knots[-1]))[1]
        origin = orbit_at(splines, phase, _time_at(splines, phase, f_ref[k]))[0] if f_ref[k] else 0.0
        origin += 0.5 * exchanged  # half an orbit puts the lighter body 1 on +x
        for i in range(len(phase)):
            phase[i] -= origin
    return values, phases, starts, lowest, ringdown


@inlined
def orbit_at(splines: Splines, phase: Array, time: float) -> tuple[float, float]:
    """The orbital phase and the (2,2) frequency."""
    i = interval_of(splines.knots, time)
    p, x = polynomial(splines.polynomials, i, phase, i), time - splines.knots[i]
    return cubic(p, x), 2 * (p[1] + x * (2 * p[2] + 3 * x * p[3]))


@kernel
def sample_phases(splines: Splines, phases: Array, times: Array) -> Array:
    """The orbital phases (binaries, times) in orbits, held at their last value after the model's end."""
    out = np.empty((len(phases), len(times)))
    for k in range(len(phases)):
        for j in range(len(times)):
            out[k, j] = orbit_at(splines, phases[k], min(times[j], splines.knots[-1]))[0]
    return out


@kernel
def last_knot_below(splines: Splines, phase: Array, orbital_frequency: float, stop: int) -> int:
    """The last knot, from 0 to ``stop``, at which the orbit is no faster than this, in orbits per M."""
    low, high = 0, stop + 1
    while high - low > 1:
        middle = (low + high) // 2
        if polynomial(splines.polynomials, middle, phase, middle)[1] <= orbital_frequency:
            low = middle
        else:
            high = middle
    return low


@kernel
def _time_at(splines: Splines, phase: Array, frequency: float) -> float:
    """When (2,2) has this frequency, held between the model's first time and the peak."""
    low = last_knot_below(splines, phase, frequency / 2, splines.peak)
    _, rate, half_slope, third = polynomial(splines.polynomials, low, phase, low)
    gap = frequency / 2 - rate
    if gap <= 0:
        return splines.knots[low]
    denominator = half_slope + sqrt(max(half_slope**2 + 3 * third * gap, 0.0))
    end = min(splines.knots[low + 1], 0.0)
    return min(splines.knots[low] + gap / denominator, end) if denominator > 0 else end
