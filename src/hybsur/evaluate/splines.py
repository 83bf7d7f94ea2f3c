"""A model's basis as B-spline coefficients, which lets a call touch only the times that it needs."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import solve_banded

from hybsur.core.jit import inlined, kernel
from hybsur.core.lanes import load, store
from hybsur.core.pieces import PHASE, baseline_shape
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array

#: After the model's last time, the strain fades to zero over this long, in M.
FADE_DURATION = 20.0
_FADE_SAMPLES = 16
#: Coefficients are expanded this many at a time.
TILE = 16
_ZEROS = np.zeros(TILE)


class Splines(NamedTuple):
    """Between ``knots[i]`` and ``knots[i + 1]``, a function with coefficients c is the sum over j and k of
    ``c[i + j] * polynomials[i, j, k] * (t - knots[i])^k``.

    ``basis`` and ``baseline`` hold such coefficients, padded to whole tiles; those of the phase are in orbits,
    phi22 / 4 pi. Piece p owns rows ``offsets[p]`` to ``offsets[p + 1]``, belongs to mode number ``mode_of[p]``,
    and is multiplied by ``unit[p]``, which is 1 or i. ``modes`` holds the (l, m) of each mode number.
    ``basis`` is flat, by piece, tile, row and coefficient: the order in which a call reads it.
    """

    knots: Array
    polynomials: Array
    basis: Array
    baseline: Array
    offsets: Array
    mode_of: Array
    unit: Array
    modes: Array
    peak: int  # the last knot at or before t = 0


def make_splines(surrogate: Surrogate) -> Splines:
    fade = np.linspace(0, 1, _FADE_SAMPLES + 1)[1:]
    times = np.append(surrogate.times, surrogate.times[-1] + FADE_DURATION * fade)
    rows = np.vstack([surrogate.basis, baseline_shape(surrogate.times)])
    tails = np.outer(rows[:, -1], np.cos(np.pi / 2 * fade) ** 2)
    phases = np.r_[surrogate.rows(PHASE), len(rows) - 1]
    earlier = np.searchsorted(surrogate.times, surrogate.times[-1] - FADE_DURATION)
    rates = (rows[phases, -1] - rows[phases, earlier]) / (surrogate.times[-1] - surrogate.times[earlier])
    tails[phases] = rows[phases, -1:] + np.outer(rates, FADE_DURATION * fade)
    rows = np.hstack([rows, tails])
    rows[phases] /= 4 * np.pi

    polynomials = _bspline_polynomials(times)
    coefficients = np.pad(_interpolate(times, polynomials, rows), ((0, 0), (0, -(len(times) + 2) % TILE)))
    tiles = coefficients.reshape(len(rows), -1, TILE).swapaxes(0, 1)
    return Splines(
        knots=times,
        polynomials=polynomials,
        basis=np.concatenate([tiles[:, first:stop].ravel() for first, stop in pairwise(surrogate.offsets)]),
        baseline=coefficients[-1],
        offsets=surrogate.offsets.astype(np.int64),
        mode_of=np.array([surrogate.modes.index(piece.mode) for piece in surrogate.pieces]),
        unit=np.array([1j if piece.part == "im" else 1 + 0j for piece in surrogate.pieces]),
        modes=np.array(surrogate.modes),
        peak=int(np.searchsorted(times, 0.0, side="right")) - 1,
    )


def _bspline_polynomials(times: Array) -> Array:
    """The four cubic B-splines that live on each interval, as polynomials, by the Cox-de Boor recursion."""
    knots, intervals = np.pad(times, 3, mode="edge"), np.arange(len(times) - 1) + 3
    splines = [np.tile([1.0, 0, 0, 0], (len(intervals), 1))]
    for degree in (1, 2, 3):
        raised = [np.zeros_like(splines[0]) for _ in range(degree + 1)]
        for j, spline in enumerate(splines):
            left, right = knots[intervals - degree + 1 + j], knots[intervals + 1 + j]
            rising = (np.roll(spline, 1, axis=1) + (times[:-1] - left)[:, None] * spline) / (right - left)[
                :, None
            ]
            raised[j] += spline - rising
            raised[j + 1] += rising
        splines = raised
    return np.stack(splines, axis=1)


def _interpolate(times: Array, polynomials: Array, rows: Array) -> Array:
    """Coefficients of the not-a-knot splines through ``rows``."""
    size = len(times) + 2
    bands, values = np.zeros((9, size)), np.zeros((size, len(rows)))
    values[1:-1] = rows.T
    intervals = np.arange(len(times) - 1)
    for j in range(3):
        bands[5 - j, intervals + j] = polynomials[:, j, 0]
    bands[3, -1] = 1
    for equation, first in ((0, 0), (size - 1, size - 5)):
        jump = np.append(polynomials[first, :, 3], 0) - np.append(0, polynomials[first + 1, :, 3])
        columns = first + np.arange(5)
        bands[4 + equation - columns, columns] = jump / np.abs(jump).max()
    return np.ascontiguousarray(solve_banded((4, 4), bands, values).T)


@inlined
def polynomial(polynomials: Array, interval: int, c: Array, first: int) -> tuple[float, float, float, float]:
    """The cubic on one interval, lowest power first, whose coefficients start at ``c[first]``."""
    i, k = np.uint64(interval), np.uint64(first)
    c0, c1, c2, c3 = c[k], c[k + np.uint64(1)], c[k + np.uint64(2)], c[k + np.uint64(3)]
    p = polynomials
    return (
        c0 * p[i, 0, 0] + c1 * p[i, 1, 0] + c2 * p[i, 2, 0],
        c0 * p[i, 0, 1] + c1 * p[i, 1, 1] + c2 * p[i, 2, 1],
        c0 * p[i, 0, 2] + c1 * p[i, 1, 2] + c2 * p[i, 2, 2],
        c0 * p[i, 0, 3] + c1 * p[i, 1, 3] + c2 * p[i, 2, 3] + c3 * p[i, 3, 3],
    )


@inlined
def cubic(p: tuple[float, ...], x: Any) -> Any:
    return p[0] + x * (p[1] + x * (p[2] + x * p[3]))


@inlined
def first_at_least(values: Array, start: int, limit: float) -> int:
    """The first index from ``start`` at which rising ``values`` reach ``limit``. Quick when that is near."""
    low, reach = start, 1
    while low + reach <= len(values) and values[np.uint64(low + reach - 1)] < limit:
        low += reach
        reach *= 2
    high = min(low + reach - 1, len(values))
    while low < high:
        middle = (low + high) // 2
        if values[np.uint64(middle)] < limit:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def interval_of(knots: Array, time: float) -> int:
    """The interval that holds ``time``, or the nearest one."""
    return min(max(first_at_least(knots, 0, time) - 1, 0), len(knots) - 2)


@kernel
def expand_piece(splines: Splines, values: Array, piece: int, first: int, out: Array) -> None:
    """Fill ``out``, whole tiles, with a piece's coefficients from tile ``first`` on, given the regressions' values."""
    basis, row, stop = splines.basis, splines.offsets[piece], splines.offsets[piece + 1]
    at = row * len(splines.baseline) + first * (stop - row) * TILE
    for i in range(0, len(out), TILE):
        total = load(_ZEROS, 0, TILE)
        for r in range(np.uint64(row), np.uint64(stop)):
            total += values[r] * load(basis, at, TILE)
            at += TILE
        store(out, i, total)
