"""A model's basis as B-spline coefficients, which lets a call touch only the times that it needs."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_banded

from hybsur.core.jit import inlined, kernel
from hybsur.core.pieces import PHASE, baseline_shape
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array

#: After the model's last time, the strain fades to zero over this long, in M.
FADE_DURATION = 20.0
_FADE_SAMPLES = 16


class Splines(NamedTuple):
    """Between ``knots[i]`` and ``knots[i + 1]``, a function with coefficients c is the sum over j and k of
    ``c[i + j] * polynomials[i, j, k] * (t - knots[i])^k``.

    Rows of ``basis`` and ``baseline`` are such coefficients; those of the phase are in orbits, phi22 / 4 pi.
    Piece p owns rows ``offsets[p]`` to ``offsets[p + 1]``, belongs to mode number ``mode_of[p]``, and is
    multiplied by ``unit[p]``, which is 1 or i. ``modes`` holds the (l, m) of each mode number.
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
    coefficients = _interpolate(times, polynomials, rows)
    return Splines(
        knots=times,
        polynomials=polynomials,
        basis=coefficients[:-1],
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
def cubic(p: tuple[float, float, float, float], x: float) -> float:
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
    """Fill ``out`` with a piece's coefficients from number ``first`` on, given the regressions' values."""
    out[:] = 0
    row, stop, start = splines.offsets[piece], splines.offsets[piece + 1], np.uint64(first)
    basis = splines.basis
    while row + 4 <= stop:  # four rows a pass, to spare the stores
        a, b, c, d = values[row], values[row + 1], values[row + 2], values[row + 3]
        r, one = np.uint64(row), np.uint64(1)
        for i in range(np.uint64(len(out))):
            k = start + i
            out[i] += (
                a * basis[r, k]
                + b * basis[r + one, k]
                + c * basis[r + one + one, k]
                + d * basis[r + one + one + one, k]
            )
        row += 4
    for rest in range(row, stop):
        a, r = values[rest], np.uint64(rest)
        for i in range(np.uint64(len(out))):
            out[i] += a * basis[r, start + i]
