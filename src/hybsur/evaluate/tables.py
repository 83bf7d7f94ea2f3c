"""Tables: the spline coefficients of several functions of time, side by side, and the walk along them.

A table is flat, with one row for each coefficient. Its width is a multiple of four, so that four columns
fill a vector.
"""

from typing import Any

import numpy as np

from hybsur.core.jit import inlined, kernel
from hybsur.core.lanes import item, load, load_four, store
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.splines import TILE, Splines, cubic, expand_piece, first_at_least, interval_of

MAX_M = 5
BLOCK = 128  # samples whose phase factors stay in the first-level cache


@kernel
def tabulate(
    splines: Splines, values: Array, columns: Array, weights: Array, width: int, first: int, stop: int
) -> Array:
    """The table for intervals ``first`` to ``stop`` - 1, given one binary's regression ``values``.

    Piece p is added to four columns from ``columns[p]`` on, times the four ``weights[p]``.
    """
    size, lead = stop - first + 3, first % TILE
    table, coefficients = np.zeros(size * width), np.empty(-(-(lead + size) // TILE) * TILE)
    for piece in range(len(weights)):
        if weights[piece, 0] or weights[piece, 1] or weights[piece, 2] or weights[piece, 3]:
            expand_piece(splines, values, piece, first // TILE, coefficients)
            weight, at = load(weights, 4 * piece, 4), columns[piece]
            for i in range(np.uint64(lead), np.uint64(lead + size)):
                store(table, at, load(table, at, 4) + coefficients[i] * weight)
                at += width
    return table


@inlined
def intervals_spanned(knots: Array, earliest: float, latest: float) -> tuple[int, int]:
    """The ``first`` and ``stop`` of a table that covers these times, in M."""
    return interval_of(knots, earliest), min(interval_of(knots, latest) + 2, len(knots) - 1)


@inlined
def next_block(knots: Array, interval: int, times: Array, unit: float, start: int) -> tuple[int, int]:
    """The interval, from ``interval`` on, that holds sample ``start``, and how many samples to take in it.

    ``times`` rises, and times ``unit`` it is in M. When the samples or the model have ended, the count is zero.
    """
    if start < len(times):
        time = times[start] * unit
        for i in range(interval, len(knots) - 1):
            if time < knots[i + 1]:
                limit, last = knots[i + 1] / unit, start + BLOCK - 1
                whole = last < len(times) and times[last] < limit
                return i, BLOCK if whole else first_at_least(times, start + 1, limit) - start
    return interval, 0


@inlined
def fill_cubics(polynomials: Array, interval: int, table: Array, row: int, width: int, cubics: Array) -> None:
    """Fill ``cubics`` (width // 4, power, 4) with the table's cubics on one interval, which starts at ``row``."""
    for first in range(0, width, 4):
        at = row * width + first
        c0, c1, c2 = load(table, at, 4), load(table, at + width, 4), load(table, at + 2 * width, 4)
        for power in range(4):
            k = 16 * interval + power
            total = c0 * item(polynomials, k) + c1 * item(polynomials, k + 4) + c2 * item(polynomials, k + 8)
            if power == 3:  # the last B-spline starts on this interval, as a pure cube
                total += load(table, at + 3 * width, 4) * item(polynomials, k + 12)
            store(cubics, 4 * (first + power), total)


@inlined
def column(cubics: Array, group: int, place: int) -> tuple[float, ...]:
    """The cubic that :func:`fill_cubics` made from column 4 ``group`` + ``place``."""
    at = 16 * group + place
    return item(cubics, at), item(cubics, at + 4), item(cubics, at + 8), item(cubics, at + 12)


@inlined
def new_turns() -> Array:
    """Room for :func:`fill_turns`: the cosine and sine of each m, and then the times."""
    turns = np.zeros((2 * MAX_M + 3, BLOCK))
    turns[0] = 1.0
    return turns


@inlined
def fill_turns(
    times: Array, start: int, count: int, unit: float, origin: float, orbit: tuple[float, ...], turns: Array
) -> None:
    """Note the phase factors of a block, in which the cubic ``orbit`` gives the phase from time ``origin`` (M).

    The count is rounded up to a multiple of four. The next block puts the extra samples right.
    """
    for j in range(0, count, 4):
        x = load_four(times, start + j) * unit - origin
        store(turns, (2 * MAX_M + 2) * BLOCK + j, x)
        cosine, sine = cos_sin(cubic(orbit, x))
        store(turns, 2 * BLOCK + j, cosine)
        store(turns, 3 * BLOCK + j, sine)
    for j in range(0, count, 4):
        (last_cosine, last_sine), (cosine, sine) = turn(turns, 0, j), turn(turns, 1, j)
        twice = cosine + cosine
        for m in range(2, MAX_M + 1):
            cosine, last_cosine = twice * cosine - last_cosine, cosine
            sine, last_sine = twice * sine - last_sine, sine
            store(turns, 2 * m * BLOCK + j, cosine)
            store(turns, (2 * m + 1) * BLOCK + j, sine)


@inlined
def turn(turns: Array, m: int, j: int) -> tuple[Any, Any]:
    """The cosine and sine of m times the orbital phase, at four samples of the block from ``j`` on."""
    return load(turns, 2 * m * BLOCK + j, 4), load(turns, (2 * m + 1) * BLOCK + j, 4)


@inlined
def elapsed(turns: Array, j: int) -> Any:
    """How long after the start of the interval those samples are, in M."""
    return load(turns, (2 * MAX_M + 2) * BLOCK + j, 4)
