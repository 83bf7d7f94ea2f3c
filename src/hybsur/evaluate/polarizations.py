"""Kernels for h+ and hx in the time domain.

The modes are first collapsed for the viewing angle, so that each polarization is the sum over m of
alpha_m(t) cos(m phi) + beta_m(t) sin(m phi). The table of those functions is ``WIDTH`` wide: alpha and
beta of h+, then of hx, for m = 0 to ``MAX_M``.
"""

import numpy as np

from hybsur.core.harmonics import harmonic
from hybsur.core.jit import kernel
from hybsur.core.lanes import store_four
from hybsur.core.types import Array
from hybsur.evaluate.splines import Splines, cubic, polynomial
from hybsur.evaluate.tables import (
    MAX_M,
    column,
    elapsed,
    fill_cubics,
    fill_turns,
    intervals_spanned,
    new_turns,
    next_block,
    tabulate,
    turn,
)

WIDTH = 4 * (MAX_M + 1)


@kernel
def view(modes: Array, wanted: Array, scale: float, inclination: float, phase: float, factors: Array) -> None:
    """Set ``factors`` (modes, 2) to what multiplies each wanted mode and its conjugate in h+ - i hx."""
    for index in wanted:
        ell, m = modes[index, 0], modes[index, 1]
        factors[index, 0] = scale * harmonic(ell, m, inclination, np.pi / 2 - phase)
        if m:
            factors[index, 1] = scale * (-1) ** ell * harmonic(ell, -m, inclination, np.pi / 2 - phase)


@kernel
def collapse(splines: Splines, values: Array, factors: Array, first: int, stop: int) -> Array:
    """The table for intervals ``first`` to ``stop`` - 1, given one binary's :func:`view`."""
    count = len(splines.unit)
    columns, weights = np.zeros(count, np.int64), np.zeros((count, 4))
    for piece in range(1, count):
        mode, unit = splines.mode_of[piece], splines.unit[piece]
        direct, mirrored = factors[mode, 0] * unit, factors[mode, 1] * np.conj(unit)
        even, odd = direct + mirrored, direct - mirrored
        columns[piece] = 4 * splines.modes[mode, 1]
        weights[piece, 0], weights[piece, 1] = even.real, odd.imag
        weights[piece, 2], weights[piece, 3] = -even.imag, odd.real
    return tabulate(splines, values, columns, weights, WIDTH, first, stop)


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
    """Fill ``plus`` and ``cross`` at rising ``times``, which times ``unit`` are in M."""
    knots, polynomials, cubics = splines.knots, splines.polynomials, np.empty((WIDTH // 4, 4, 4))
    turns, start = new_turns(), 0
    i, count = next_block(knots, first, times, unit, start)
    while count:
        fill_turns(times, start, count, unit, knots[i], polynomial(polynomials, i, phase, i), turns)
        fill_cubics(polynomials, i, table, i - first, WIDTH, cubics)
        for j in range(0, count, 4):
            x = elapsed(turns, j)
            four_plus, four_cross = cubic(column(cubics, 0, 0), x), cubic(column(cubics, 0, 2), x)
            for m in range(1, MAX_M + 1):
                cosine, sine = turn(turns, m, j)
                four_plus += cubic(column(cubics, m, 0), x) * cosine
                four_plus += cubic(column(cubics, m, 1), x) * sine
                four_cross += cubic(column(cubics, m, 2), x) * cosine
                four_cross += cubic(column(cubics, m, 3), x) * sine
            store_four(plus, start + j, len(times), four_plus)
            store_four(cross, start + j, len(times), four_cross)
        start += count
        i, count = next_block(knots, i, times, unit, start)
    plus[start:], cross[start:] = 0.0, 0.0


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
    """Fill row k of ``plus`` and ``cross``, with zeros before sample ``skips[k]``. M lasts ``units[k]`` of ``times``."""
    for k in range(len(values)):
        skip, unit = skips[k], 1 / units[k]
        plus[k, :skip], cross[k, :skip] = 0.0, 0.0
        if skip < len(times):
            first, stop = intervals_spanned(splines.knots, times[skip] * unit, times[-1] * unit)
            table = collapse(splines, values[k], factors[k], first, stop)
            sample_table(
                splines, table, first, phases[k], times[skip:], unit, plus[k, skip:], cross[k, skip:]
            )
