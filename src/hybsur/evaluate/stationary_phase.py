"""The spectrum of the early inspiral, by stationary phase with its next-order correction.

Spectra are written as real and imaginary parts in turn. Frequencies rise, and times ``unit`` they are in
cycles per M.
"""

from math import erf, exp, pi, sqrt

import numpy as np

from hybsur.core.jit import inlined, kernel
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.polarizations import WIDTH
from hybsur.evaluate.segments import ZONE_POWER, Segments
from hybsur.evaluate.splines import Splines, cubic, first_at_least, polynomial


@kernel
def inspiral_state(splines: Splines, segments: Segments, phase: Array, first: int, stop: int) -> Array:
    """At each knot: the orbital phase, its first two rates, the window, and its rates of order 1, 2 and 4."""
    state = np.zeros((stop - first, 7))
    fully_open = -((segments.centre + 6 * segments.width) ** (1 / ZONE_POWER))
    for i in range(first, stop):
        row, time = state[i - first], splines.knots[i]
        row[0], row[1], half_slope, _ = polynomial(splines.polynomials, i, phase, i)
        # At its knots, a cubic spline's second derivative is short by step^2 / 12 times the fourth,
        # which the leading-order chirp gives.
        step = (splines.knots[i + 1] - splines.knots[i - 1]) / 2 if i else 0.0
        shortfall = (step * 16 / 3 * half_slope / row[1]) ** 2 / 12 * 209 / 64
        row[2], row[3] = 2 * half_slope * (1 + shortfall), 1.0
        if time > fully_open:
            zone = (-time) ** ZONE_POWER / segments.width
            u, rate = zone - segments.centre / segments.width, ZONE_POWER * zone / time
            density = exp(-u * u / 2) / sqrt(2 * pi)
            row[3], row[4] = 0.5 + 0.5 * erf(u / sqrt(2)), density * rate
            row[5] = density * rate * ((ZONE_POWER - 1) / time - u * rate)
            row[6] = density * rate**4 * u * (3 - u * u)
    return state


@inlined
def _amplitudes(
    splines: Splines, state: Array, first: int, table: Array, m: int, row: int
) -> tuple[complex, complex]:
    """The stationary-phase amplitudes of h+ and hx at a knot, with their next-order correction.

    For the integral of a exp(i psi), that is i / (2 psi'') times a'' - a' psi''' / psi''
    - a psi'''' / (4 psi'') + 5 a psi'''^2 / (12 psi''^2). The leading-order chirp gives the third and
    fourth derivatives of psi. The window, which varies fastest, also gets the following order.
    """
    frequency, slope, window = state[row, 1], state[row, 2], state[row, 3]
    decay = 8 / 3 * slope / frequency  # 1 / time to merger
    third, fourth = 11 / 8 * decay, 209 / 64 * decay**2
    spread = 1 / (4 * pi * m * slope)  # 1 / (2 psi'')
    on_value = complex(
        window - 0.5 * spread**2 * state[row, 6],
        spread * (state[row, 5] - third * state[row, 4] + window * (5 / 12 * third**2 - fourth / 4)),
    )
    on_rate, on_curvature = spread * (2 * state[row, 4] - third * window), spread * window
    b, plus, cross = splines.polynomials[first + row], 0j, 0j
    for j in range(3):
        weight = on_value * b[j, 0] + 1j * (on_rate * b[j, 1] + 2 * on_curvature * b[j, 2])
        at = (row + j) * WIDTH + 4 * m
        plus += weight * complex(table[at], -table[at + 1])
        cross += weight * complex(table[at + 2], -table[at + 3])
    scale = sqrt(pi * spread)
    return scale * plus, scale * cross


@kernel
def add_stationary_phase(
    splines: Splines,
    state: Array,
    first: int,
    table: Array,
    m: int,
    frequencies: Array,
    unit: float,
    plus: Array,
    cross: Array,
) -> None:
    """Add one m's inspiral. Between knots, the phase is a cubic in frequency and the amplitude a quadratic."""
    to_orbital, knots = unit / m, splines.knots
    start, row, known = first_at_least(frequencies, 0, (1 - 1e-9) * state[0, 1] / to_orbital), 0, -3
    a0 = a1 = a2 = (0j, 0j)
    while start < len(frequencies):
        while row < len(state) - 2 and state[row + 1, 1] <= frequencies[start] * to_orbital:
            row += 1
        if row == len(state) - 2:
            return
        stop = first_at_least(frequencies, start + 1, state[row + 1, 1] / to_orbital)
        if known == row - 1:
            a0, a1 = a1, a2
        elif known != row:
            a0, a1 = (
                _amplitudes(splines, state, first, table, m, row),
                _amplitudes(splines, state, first, table, m, row + 1),
            )
        a2, known = _amplitudes(splines, state, first, table, m, row + 2), row

        # The phase in cycles is m (phi - f t), a Legendre transform, so its slope in f is -m t.
        f0, t0, t1 = state[row, 1], knots[first + row], knots[first + row + 1]
        gap, next_gap = state[row + 1, 1] - f0, state[row + 2, 1] - state[row + 1, 1]
        # The mean slope, plus t0.
        mean = (state[row + 1, 0] - state[row, 0] - f0 * (t1 - t0)) / gap - (t1 - t0)
        phase = (
            m * (state[row, 0] - f0 * t0) + 0.125,
            -m * t0,
            m * (3 * mean + (t1 - t0)) / gap,
            -m * (2 * mean + (t1 - t0)) / gap**2,
        )
        near, far, across = 1 / gap, 1 / next_gap, 1 / (gap + next_gap)
        p0, c0 = a0
        p1, c1 = (a1[0] - p0) * near, (a1[1] - c0) * near
        p2, c2 = ((a2[0] - a1[0]) * far - p1) * across, ((a2[1] - a1[1]) * far - c1) * across
        for j in range(np.uint64(start), np.uint64(stop)):
            x = frequencies[j] * to_orbital - f0
            y = x * (x - gap)
            cosine, sine = cos_sin(cubic(phase, x))
            _add(
                plus,
                j,
                p0.real + x * p1.real + y * p2.real,
                p0.imag + x * p1.imag + y * p2.imag,
                cosine,
                sine,
            )
            _add(
                cross,
                j,
                c0.real + x * c1.real + y * c2.real,
                c0.imag + x * c1.imag + y * c2.imag,
                cosine,
                sine,
            )
        start = stop


@inlined
def _add(spectrum: Array, j: int, real: float, imaginary: float, cosine: float, sine: float) -> None:
    at = np.uint64(2) * j
    spectrum[at] += real * cosine - imaginary * sine
    spectrum[at + np.uint64(1)] += real * sine + imaginary * cosine
