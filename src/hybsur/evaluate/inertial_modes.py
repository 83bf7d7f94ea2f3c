"""The kernel for single modes, and the mapping that returns them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from hybsur.core.jit import kernel
from hybsur.core.lanes import lane, lanes, store_four
from hybsur.core.modes import mode_label, negative_m
from hybsur.core.types import Array, Mode
from hybsur.evaluate.splines import Splines, cubic, polynomial
from hybsur.evaluate.tables import (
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


class Modes(Mapping[Mode, Array]):
    """Complex arrays by (l, m). A mode with m < 0 is made from its partner when first read."""

    def __init__(self, stored: dict[Mode, Array]) -> None:
        self._stored, self._arrays = tuple(stored), stored

    @cached_property
    def _labels(self) -> list[Mode]:
        return [label for ell, m in self._stored for label in dict.fromkeys([(ell, m), (ell, -m)])]

    def __getitem__(self, mode: Mode) -> Array:
        if mode not in self._arrays:
            if mode not in self._labels:
                raise KeyError(f"mode {mode} is not among {mode_label(*self._labels)}")
            self._arrays[mode] = negative_m(mode[0], self._arrays[mode[0], -mode[1]])
        return self._arrays[mode]

    def __contains__(self, mode: object) -> bool:
        return mode in self._labels

    def __iter__(self) -> Iterator[Mode]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    def __repr__(self) -> str:
        return f"<modes {mode_label(*self._labels)}>"


@kernel
def sample_modes(
    splines: Splines, values: Array, phases: Array, wanted: Array, times: Array, skips: Array, out: Array
) -> None:
    """Fill ``out`` (binaries, wanted modes, 2 * times) with real and imaginary parts in turn.

    ``wanted`` lists mode numbers, and ``times`` rises, in M. Binary k is zero before sample ``skips[k]``.
    """
    width, orders = 4 * ((len(wanted) + 1) // 2), np.empty(len(wanted), np.int64)
    columns, weights = np.zeros(len(splines.unit), np.int64), np.zeros((len(splines.unit), 4))
    for slot in range(len(wanted)):
        orders[slot] = splines.modes[wanted[slot], 1]
        for piece in range(1, len(weights)):
            if splines.mode_of[piece] == wanted[slot]:
                column = 2 * slot + int(splines.unit[piece].imag)
                columns[piece], weights[piece, column % 4] = column - column % 4, 1.0
    for k in range(len(values)):
        skip = end = skips[k]
        if skip < len(times):
            first, stop = intervals_spanned(splines.knots, times[skip], times[-1])
            table = tabulate(splines, values[k], columns, weights, width, first, stop)
            end = _rotate(splines, table, width, first, phases[k], orders, times, skip, out[k])
        for slot in range(len(wanted)):
            out[k, slot, : 2 * skip], out[k, slot, 2 * end :] = 0.0, 0.0


@kernel
def _rotate(
    splines: Splines,
    table: Array,
    width: int,
    first: int,
    phase: Array,
    orders: Array,
    times: Array,
    start: int,
    out: Array,
) -> int:
    """Turn a table of co-orbital modes into inertial ones. Returns the first sample after the model's end."""
    knots, polynomials, length = splines.knots, splines.polynomials, 2 * len(times)
    cubics, turns = np.empty((width // 4, 4, 4)), new_turns()
    i, count = next_block(knots, first, times, 1.0, start)
    while count:
        fill_turns(times, start, count, 1.0, knots[i], polynomial(polynomials, i, phase, i), turns)
        fill_cubics(polynomials, i, table, i - first, width, cubics)
        for slot in range(len(orders)):
            group, place, m = slot >> 1, 2 * (slot & 1), orders[slot]
            real, imaginary = column(cubics, group, place), column(cubics, group, place + 1)
            at, end = slot * length + 2 * start, (slot + 1) * length
            for j in range(0, count, 4):
                x, (cosine, sine) = elapsed(turns, j), turn(turns, m, j)
                u, v = cubic(real, x), cubic(imaginary, x)
                a, b = u * cosine + v * sine, v * cosine - u * sine
                store_four(out, at + 2 * j, end, lanes((lane(a, 0), lane(b, 0), lane(a, 1), lane(b, 1))))
                store_four(out, at + 2 * j + 4, end, lanes((lane(a, 2), lane(b, 2), lane(a, 3), lane(b, 3))))
        start += count
        i, count = next_block(knots, i, times, 1.0, start)
    return start
