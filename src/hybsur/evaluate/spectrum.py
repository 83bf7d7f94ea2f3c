"""Kernels for h+ and hx in the frequency domain. :mod:`hybsur.evaluate.segments` describes the method.

Spectra are written as real and imaginary parts in turn. Frequencies rise, and times ``unit`` they are in
cycles per M.
"""

from math import erf, exp, pi, sqrt

import numpy as np

from hybsur.core.jit import inlined, kernel
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.orbits import last_knot_below
from hybsur.evaluate.polarizations import MAX_M, WIDTH, collapse, sample_table
from hybsur.evaluate.segments import SAMPLES, TRANSFORM_SIZE, ZONE_POWER, Segments
from hybsur.evaluate.splines import Splines, cubic, first_at_least, interval_of, polynomial


@kernel
def start_spectra(
    splines: Splines,
    segments: Segments,
    values: Array,
    phases: Array,
    factors: Array,
    frequencies: Array,
    units: Array,
    plus: Array,
    cross: Array,
    skip: int,
) -> tuple[Array, bool]:
    """Add the inspirals' spectra from sample ``skip`` on, and sample the segments that reach those frequencies.

    Returns the windowed segments (binaries, segments, 2, TRANSFORM_SIZE), centred on index 0, and whether
    every inspiral's frequency rose steadily, as stationary phase needs.
    """
    asked = frequencies[skip:]
    needed = np.sum(segments.nyquist > asked[0] * units.min())
    windowed = np.zeros((len(values), needed, 2, TRANSFORM_SIZE))
    samples, steady = np.empty((2, SAMPLES)), True
    inspiral_end = interval_of(splines.knots, segments.inspiral_end) + 1
    for k in range(len(values)):
        # The highest m reaches a frequency first.
        early = last_knot_below(splines, phases[k], asked[0] * units[k] / MAX_M, inspiral_end)
        first = min(early, interval_of(splines.knots, segments.times[needed - 1, 0])) if needed else early
        table = collapse(splines, values[k], factors[k], first, len(splines.knots) - 1)
        if early < inspiral_end:
            state = _inspiral_state(splines, segments, phases[k], early, inspiral_end + 2)
            for row in range(len(state) - 1):
                steady = steady and state[row, 2] > 0 and state[row + 1, 1] > state[row, 1]
            for m in range(1, MAX_M + 1):
                if steady and np.any(table[4 * m : 4 * m + 4]):
                    rows = table[(early - first) * WIDTH :]
                    _add_stationary_phase(
                        splines,
                        state,
                        early,
                        rows,
                        m,
                        asked,
                        units[k],
                        plus[k, 2 * skip :],
                        cross[k, 2 * skip :],
                    )
        for s in range(needed):
            samples[:] = 0
            sample_table(splines, table, first, phases[k], segments.times[s], 1.0, samples[0], samples[1])
            for polarization in range(2):
                for j in range(SAMPLES // 2):
                    late = SAMPLES // 2 + j
                    windowed[k, s, polarization, j] = samples[polarization, late] * segments.windows[s, late]
                    windowed[k, s, polarization, TRANSFORM_SIZE - SAMPLES // 2 + j] = (
                        samples[polarization, j] * segments.windows[s, j]
                    )
    return windowed, steady


@kernel
def _inspiral_state(splines: Splines, segments: Segments, phase: Array, first: int, stop: int) -> Array:
    """At each knot: the orbital phase, its first two rates, the window, and its rates of order 1, 2 and 4."""
    state = np.zeros((stop - first, 7))
    fully_open = -((segments.centre + 6 * segments.width) ** (1 / ZONE_POWER))
    for i in range(first, stop):
        row, time = state[i - first], splines.knots[i]
        row[0], row[1], half_slope, _ = polynomial(splines.polynomials, i, phase, i)
        row[2], row[3] = 2 * half_slope, 1.0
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
def _add_stationary_phase(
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
        mean = (state[row + 1, 0] - state[row, 0] - f0 * (t1 - t0)) / gap - (
            t1 - t0
        )  # the mean slope, plus t0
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


@inlined
def _four_bins(transform: Array, k: int) -> tuple[float, float, float, float, float, float, float, float]:
    """Real parts, then imaginary parts, of bins k - 1 to k + 2 of a real signal's transform."""
    at = np.uint64(k)
    before = transform[at - np.uint64(1)] if k else np.conj(transform[1])
    a, b, c = transform[at], transform[at + np.uint64(1)], transform[at + np.uint64(2)]
    return before.real, a.real, b.real, c.real, before.imag, a.imag, b.imag, c.imag


@kernel
def finish_spectra(
    segments: Segments,
    transforms: Array,
    frequencies: Array,
    units: Array,
    plus: Array,
    cross: Array,
    skip: int,
) -> None:
    """Interpolate the segments' transforms onto the frequencies, and add them from sample ``skip`` on."""
    for k in range(len(transforms)):
        out_plus, out_cross = plus[k], cross[k]
        for s in range(transforms.shape[1]):
            to_bins = units[k] * TRANSFORM_SIZE / (2 * segments.nyquist[s])
            to_turns = -units[k] * segments.times[s, SAMPLES // 2]
            of_plus, of_cross = transforms[k, s, 0], transforms[k, s, 1]
            start = skip
            while start < len(frequencies) and frequencies[start] * to_bins < TRANSFORM_SIZE // 2 - 1:
                cell = int(frequencies[start] * to_bins)
                stop = first_at_least(frequencies, start + 1, (cell + 1) / to_bins)
                p, c = _four_bins(of_plus, cell), _four_bins(of_cross, cell)
                for j in range(np.uint64(start), np.uint64(stop)):
                    x = frequencies[j] * to_bins - cell
                    y = 1 - x
                    w0, w3 = y * y * y / 6, x * x * x / 6
                    w1, w2 = 2 / 3 - x * x + 3 * w3, 2 / 3 - y * y + 3 * w0
                    cosine, sine = cos_sin(frequencies[j] * to_turns)
                    _add(
                        out_plus,
                        j,
                        w0 * p[0] + w1 * p[1] + w2 * p[2] + w3 * p[3],
                        w0 * p[4] + w1 * p[5] + w2 * p[6] + w3 * p[7],
                        cosine,
                        sine,
                    )
                    _add(
                        out_cross,
                        j,
                        w0 * c[0] + w1 * c[1] + w2 * c[2] + w3 * c[3],
                        w0 * c[4] + w1 * c[5] + w2 * c[6] + w3 * c[7],
                        cosine,
                        sine,
                    )
                start = stop
