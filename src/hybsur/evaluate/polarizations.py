"""Kernels for h+ and hx in the time domain.

The modes are first collapsed for the viewing angle, so that each polarization is the sum over m of
alpha_m(t) cos(m phi) + beta_m(t) sin(m phi). A *table* holds the spline coefficients of those
functions, ``WIDTH`` to a row: alpha and beta of h+, then of hx, for m = 0 to ``MAX_M``.
"""

import numpy as np

from hybsur.core.harmonics import harmonic
from hybsur.core.jit import inlined, kernel
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.splines import Splines, cubic, expand_piece, first_at_least, interval_of, polynomial

MAX_M = 5
WIDTH = 4 * (MAX_M + 1)


@kernel
def view(modes: Array, wanted: Array, scales: Array, inclinations: Array, phases: Array) -> Array:
    """What multiplies each mode and its conjugate in h+ - i hx, shape (binaries, modes, 2)."""
    factors = np.zeros((len(scales), len(modes), 2), np.complex128)
    for k in range(len(scales)):
        polar, azimuth = inclinations[k], np.pi / 2 - phases[k]
        for index in range(len(modes)):
            ell, m = modes[index, 0], modes[index, 1]
            if wanted[index]:
                factors[k, index, 0] = scales[k] * harmonic(ell, m, polar, azimuth)
                if m:
                    factors[k, index, 1] = scales[k] * (-1) ** ell * harmonic(ell, -m, polar, azimuth)
    return factors


@kernel
def collapse(splines: Splines, values: Array, factors: Array, first: int, stop: int) -> Array:
    """The flattened table for intervals ``first`` to ``stop`` - 1, given one binary's :func:`view`."""
    size = stop - first + 3
    table, piece_values, sums = np.zeros((size, WIDTH)), np.empty(size), np.empty((4, size))
    for m in range(MAX_M + 1):
        used = False
        for piece in range(1, len(splines.unit)):
            mode = splines.mode_of[piece]
            direct, mirrored = (
                factors[mode, 0] * splines.unit[piece],
                factors[mode, 1] * np.conj(splines.unit[piece]),
            )
            if splines.modes[mode, 1] != m or (direct == 0 and mirrored == 0):
                continue
            if not used:
                sums[:] = 0
                used = True
            expand_piece(splines, values, piece, first, piece_values)
            even, odd = direct + mirrored, direct - mirrored
            weights = (even.real, odd.imag, -even.imag, odd.real)
            for channel in range(4):
                weight = weights[channel]
                for i in range(size):
                    sums[channel, i] += weight * piece_values[i]
        if used:
            for i in range(size):
                for channel in range(4):
                    table[i, 4 * m + channel] = sums[channel, i]
    return table.ravel()


@inlined
def _channel(table: Array, at: int, offset: int, w: tuple[float, float, float, float]) -> float:
    k = at + np.uint64(offset)
    row = np.uint64(WIDTH)
    return (
        w[0] * table[k]
        + w[1] * table[k + row]
        + w[2] * table[k + row + row]
        + w[3] * table[k + row + row + row]
    )


@inlined
def _order(
    table: Array, at: int, m: int, w: tuple[float, float, float, float], cosine: float, sine: float
) -> complex:
    """One m's share of h+ (the real part) and of hx (the imaginary part)."""
    return complex(
        _channel(table, at, 4 * m, w) * cosine + _channel(table, at, 4 * m + 1, w) * sine,
        _channel(table, at, 4 * m + 2, w) * cosine + _channel(table, at, 4 * m + 3, w) * sine,
    )


@kernel
def sample_table(
    splines: Splines,
    table: Array,
    first: int,
    phase: Array,
    times: Array,
    unit: float,
    plus: Array,
    cross: Array,
) -> None:
    """Evaluate at rising ``times``, counted in ``unit`` of M. Samples after the model's end are left alone."""
    knots, b = splines.knots, splines.polynomials
    start, i = 0, first
    while start < len(times):
        time = times[start] * unit
        while i < len(knots) - 1 and knots[i + 1] <= time:
            i += 1
        if i == len(knots) - 1:
            return
        stop = first_at_least(times, start + 1, knots[i + 1] / unit)
        origin, orbit, at = knots[i], polynomial(b, i, phase, i), np.uint64((i - first) * WIDTH)
        b0, b1 = (
            (b[i, 0, 0], b[i, 0, 1], b[i, 0, 2], b[i, 0, 3]),
            (b[i, 1, 0], b[i, 1, 1], b[i, 1, 2], b[i, 1, 3]),
        )
        b2, b3 = (b[i, 2, 0], b[i, 2, 1], b[i, 2, 2], b[i, 2, 3]), b[i, 3, 3]
        # The sum over m is written out, because an inner loop would stop this one from vectorising.
        for j in range(np.uint64(start), np.uint64(stop)):
            x = times[j] * unit - origin
            w = (cubic(b0, x), cubic(b1, x), cubic(b2, x), b3 * x * x * x)
            c1, s1 = cos_sin(cubic(orbit, x))
            twice = 2 * c1
            c2, s2 = twice * c1 - 1, twice * s1
            c3, s3 = twice * c2 - c1, twice * s2 - s1
            c4, s4 = twice * c3 - c2, twice * s3 - s2
            c5, s5 = twice * c4 - c3, twice * s4 - s3
            total = complex(_channel(table, at, 0, w), _channel(table, at, 2, w))
            total += _order(table, at, 1, w, c1, s1) + _order(table, at, 2, w, c2, s2)
            total += (
                _order(table, at, 3, w, c3, s3)
                + _order(table, at, 4, w, c4, s4)
                + _order(table, at, 5, w, c5, s5)
            )
            plus[j], cross[j] = total.real, total.imag
        start = stop


@kernel
def sample_polarizations(
    splines: Splines,
    values: Array,
    phases: Array,
    factors: Array,
    times: Array,
    units: Array,
    skips: Array,
    plus: Array,
    cross: Array,
) -> None:
    """Fill row k of ``plus`` and ``cross`` from sample ``skips[k]`` on. ``times`` times ``units[k]`` is in M."""
    for k in range(len(values)):
        skip, unit = skips[k], units[k]
        if skip < len(times):
            first, last = (
                interval_of(splines.knots, times[skip] * unit),
                interval_of(splines.knots, times[-1] * unit),
            )
            table = collapse(splines, values[k], factors[k], first, min(last + 2, len(splines.knots) - 1))
            sample_table(
                splines, table, first, phases[k], times[skip:], unit, plus[k, skip:], cross[k, skip:]
            )
