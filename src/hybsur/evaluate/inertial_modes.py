"""The kernel for single modes, and the mapping that returns them."""

from collections.abc import Iterator, Mapping

import numpy as np

from hybsur.core.jit import kernel
from hybsur.core.modes import mode_label, negative_m
from hybsur.core.types import Array, Mode
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.polarizations import MAX_M
from hybsur.evaluate.splines import Splines, cubic, expand_piece, first_at_least, interval_of, polynomial

_BLOCK = 256  # samples whose phase factors stay in the first-level cache


class Modes(Mapping[Mode, Array]):
    """Complex arrays by (l, m). A mode with m < 0 is made from its partner when first read."""

    def __init__(self, stored: dict[Mode, Array]) -> None:
        self._labels = [label for ell, m in stored for label in dict.fromkeys([(ell, m), (ell, -m)])]
        self._arrays = stored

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
    splines: Splines,
    values: Array,
    phase: Array,
    wanted: Array,
    times: Array,
    skip: int,
    rotate: bool,
    out: Array,
) -> None:
    """Fill ``out`` (wanted modes, 2 * times) with real and imaginary parts in turn, from sample ``skip`` on.

    ``wanted`` lists mode numbers, and ``times`` rises, in M. Without ``rotate`` the modes are co-orbital.
    """
    if skip >= len(times):
        return
    knots, b = splines.knots, splines.polynomials
    first = interval_of(knots, times[skip])
    size = min(interval_of(knots, times[-1]) + 2, len(knots) - 1) - first + 3
    parts = np.zeros((len(wanted), 2, size))
    for slot in range(len(wanted)):
        for piece in range(1, len(splines.unit)):
            if splines.mode_of[piece] == wanted[slot]:
                expand_piece(splines, values, piece, first, parts[slot, int(splines.unit[piece].imag)])
    coefficients = parts.ravel()

    cosines, sines = np.ones((MAX_M + 1, _BLOCK)), np.zeros((MAX_M + 1, _BLOCK))
    start, i = skip, first
    while start < len(times):
        while i < len(knots) - 1 and knots[i + 1] <= times[start]:
            i += 1
        if i == len(knots) - 1:
            return
        count = np.uint64(min(first_at_least(times, start + 1, knots[i + 1]) - start, _BLOCK))
        origin, base = knots[i], np.uint64(start)
        if rotate:
            orbit = polynomial(b, i, phase, i)
            for j in range(count):
                cosines[1, j], sines[1, j] = cos_sin(cubic(orbit, times[base + j] - origin))
            for m in range(2, MAX_M + 1):
                for j in range(count):
                    cosines[m, j] = 2 * cosines[1, j] * cosines[m - 1, j] - cosines[m - 2, j]
                    sines[m, j] = 2 * cosines[1, j] * sines[m - 1, j] - sines[m - 2, j]
        for slot in range(len(wanted)):
            order, at = np.uint64(splines.modes[wanted[slot], 1]), 2 * slot * size + i - first
            real, imaginary = polynomial(b, i, coefficients, at), polynomial(b, i, coefficients, at + size)
            for j in range(count):
                x, position = times[base + j] - origin, np.uint64(2) * (base + j)
                u, v = cubic(real, x), cubic(imaginary, x)
                cosine, sine = cosines[order, j], sines[order, j]
                out[slot, position] = u * cosine + v * sine
                out[slot, position + np.uint64(1)] = v * cosine - u * sine
        start += np.int64(count)
