"""The spectrum of the early inspiral, by stationary phase with two orders of corrections.

Take the integral of a exp(i psi). Write a1 to a4 for the derivatives of a, s for 1 / (2 psi''), and p3 to p5
for the higher derivatives of psi over psi''. Then the leading order's a becomes

    a + i s [a2 - p3 a1 + (5 p3^2 / 12 - p4 / 4) a]
      - s^2 [a4 / 2 - 5 p3 a3 / 3 + (35 p3^2 / 12 - 5 p4 / 4) a2 + (35 p3 (p4 - p3^2) / 12 - p5 / 2) a1].

The leading-order chirp gives the p. Here a is a mode's amplitude times the inspiral's window. Only the window
varies fast enough to need the second line, so that line keeps just the terms with its derivatives.

Spectra are written as real and imaginary parts in turn. Frequencies rise, and times ``unit`` they are in
cycles per M.
"""

from math import erf, exp, pi, sqrt
from typing import Any

import numpy as np

from hybsur.core.jit import inlined, kernel
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.polarizations import WIDTH
from hybsur.evaluate.segments import ZONE_POWER, Segments
from hybsur.evaluate.splines import Splines, cubic, first_at_least, polynomial

# p3, p4 and p5, with the time left until the merger as the unit.
_P3, _P4, _P5 = 11 / 8, 11 * 19 / 8**2, 11 * 19 * 27 / 8**3


@kernel
def inspiral_state(splines: Splines, segments: Segments, phase: Array, first: int, stop: int) -> Array:
    """At each knot: the orbital phase and its first two rates, then the window and its first four."""
    state = np.zeros((stop - first, 8))
    fully_open = -((segments.centre + 6 * segments.width) ** (1 / ZONE_POWER))
    for i in range(first, stop):
        row, time = state[i - first], splines.knots[i]
        row[0], row[1], half_slope, _ = polynomial(splines.polynomials, i, phase, i)
        # At its knots, a cubic spline's second derivative is short by step^2 / 12 times the fourth.
        step = (splines.knots[i + 1] - splines.knots[i - 1]) / 2 if i else 0.0
        shortfall = (step * 16 / 3 * half_slope / row[1]) ** 2 / 12 * _P4
        row[2], row[3] = 2 * half_slope * (1 + shortfall), 1.0
        if time > fully_open:
            zone = (-time) ** ZONE_POWER / segments.width
            u, u1 = zone - segments.centre / segments.width, ZONE_POWER * zone / time
            u2 = u1 * (ZONE_POWER - 1) / time
            u3 = u2 * (ZONE_POWER - 2) / time
            u4 = u3 * (ZONE_POWER - 3) / time
            density = exp(-u * u / 2) / sqrt(2 * pi)
            row[3], row[4], row[5] = 0.5 + 0.5 * erf(u / sqrt(2)), density * u1, density * (u2 - u * u1**2)
            row[6] = density * (u3 - 3 * u * u1 * u2 + (u * u - 1) * u1**3)
            row[7] = density * (
                u4 - u * (4 * u1 * u3 + 3 * u2**2) + 6 * (u * u - 1) * u1**2 * u2 + u * (3 - u * u) * u1**4
            )
    return state


@inlined
def _times(z: complex, factor: float) -> complex:
    """A third of the work of ``z * factor``, which would make the factor complex first."""
    return complex(z.real * factor, z.imag * factor)


@inlined
def _amplitudes(b: Array, i: int, state: Array, table: Array, m: int, row: int) -> tuple[complex, complex]:
    """The corrected amplitudes of h+ and hx at knot ``i``, which is a ``row`` of the state and the table."""
    w, w1, w2, w3, w4 = state[row, 3], state[row, 4], state[row, 5], state[row, 6], state[row, 7]
    decay = 8 / 3 * state[row, 2] / state[row, 1]  # 1 / time to merger
    p3, p4, p5, s = _P3 * decay, _P4 * decay**2, _P5 * decay**3, 1 / (4 * pi * m * state[row, 2])
    curving = 35 / 12 * p3**2 - 5 / 4 * p4
    second_line = w4 / 2 - 5 / 3 * p3 * w3 + curving * w2 + (35 / 12 * p3 * (p4 - p3**2) - p5 / 2) * w1
    on_value = complex(w - s * s * second_line, s * (w2 - p3 * w1 + (5 / 12 * p3**2 - p4 / 4) * w))
    on_rate = complex(-s * s * (2 * w3 - 5 * p3 * w2 + 2 * curving * w1), s * (2 * w1 - p3 * w))
    on_curvature = complex(-s * s * (3 * w2 - 5 * p3 * w1), s * w)
    plus, cross = 0j, 0j
    for j in range(3):
        weight = (
            _times(on_value, b[i, j, 0]) + _times(on_rate, b[i, j, 1]) + _times(on_curvature, 2 * b[i, j, 2])
        )
        at = (row + j) * WIDTH + 4 * m
        plus += weight * complex(table[at], -table[at + 1])
        cross += weight * complex(table[at + 2], -table[at + 3])
    return _times(plus, sqrt(pi * s)), _times(cross, sqrt(pi * s))


@inlined
def _cubic_through(a: Array, row: int, other: int, x1: float, x2: float, x3: float) -> tuple[Any, Any]:
    """The real and imaginary cubics through ``a`` at ``row``, the next two and ``other``, which lie at 0 and the x."""
    d1, e1 = _times(a[row + 1] - a[row], 1 / x1), _times(a[row + 2] - a[row + 1], 1 / (x2 - x1))
    f1 = _times(a[other] - a[row + 2], 1 / (x3 - x2))
    d2, e2 = _times(e1 - d1, 1 / x2), _times(f1 - e1, 1 / (x3 - x1))
    c3 = _times(e2 - d2, 1 / x3)
    c1, c2 = d1 - _times(d2, x1) + _times(c3, x1 * x2), d2 - _times(c3, x1 + x2)
    return (a[row].real, c1.real, c2.real, c3.real), (a[row].imag, c1.imag, c2.imag, c3.imag)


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
    """Add one m's inspiral, from four knots or more. Between knots, phase and amplitudes are cubics in frequency."""
    to_orbital, knots, polynomials = unit / m, splines.knots, splines.polynomials
    start, row, known = first_at_least(frequencies, 0, (1 - 1e-9) * state[0, 1] / to_orbital), 0, 0
    of_plus, of_cross = np.empty(len(state), np.complex128), np.empty(len(state), np.complex128)
    while start < len(frequencies):
        while row < len(state) - 2 and state[row + 1, 1] <= frequencies[start] * to_orbital:
            row += 1
        if row == len(state) - 2:
            return
        stop = first_at_least(frequencies, start + 1, state[row + 1, 1] / to_orbital)
        other, needed = row - 1 if row else 3, max(row + 3, 4)
        for knot in range(max(known, row - 1), needed):
            of_plus[knot], of_cross[knot] = _amplitudes(polynomials, first + knot, state, table, m, knot)
        known, f0 = needed, state[row, 1]
        gap, far, back = state[row + 1, 1] - f0, state[row + 2, 1] - f0, state[other, 1] - f0
        plus_real, plus_imaginary = _cubic_through(of_plus, row, other, gap, far, back)
        cross_real, cross_imaginary = _cubic_through(of_cross, row, other, gap, far, back)

        # The phase in cycles is m (phi - f t), a Legendre transform, so its slope in f is -m t.
        t0, span = knots[first + row], knots[first + row + 1] - knots[first + row]
        mean = (state[row + 1, 0] - state[row, 0] - f0 * span) / gap - span  # the mean slope, plus t0
        phase = (
            m * (state[row, 0] - f0 * t0) + 0.125,
            -m * t0,
            m * (3 * mean + span) / gap,
            -m * (2 * mean + span) / gap**2,
        )
        for j in range(np.uint64(start), np.uint64(stop)):
            x = frequencies[j] * to_orbital - f0
            cosine, sine = cos_sin(cubic(phase, x))
            _add(plus, j, cubic(plus_real, x), cubic(plus_imaginary, x), cosine, sine)
            _add(cross, j, cubic(cross_real, x), cubic(cross_imaginary, x), cosine, sine)
        start = stop


@inlined
def _add(spectrum: Array, j: int, real: float, imaginary: float, cosine: float, sine: float) -> None:
    at = np.uint64(2) * j
    spectrum[at] += real * cosine - imaginary * sine
    spectrum[at + np.uint64(1)] += real * sine + imaginary * cosine
