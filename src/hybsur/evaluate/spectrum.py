"""Kernels for h+ and hx in the frequency domain. :mod:`hybsur.evaluate.segments` describes the method.

Spectra are written as real and imaginary parts in turn. Frequencies rise, and times ``unit`` they are in
cycles per M.
"""

import numpy as np

from hybsur.core.jit import inlined, kernel
from hybsur.core.lanes import item, lane, lanes, load, store
from hybsur.core.types import Array
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.orbits import last_knot_below, orbit_at
from hybsur.evaluate.polarizations import WIDTH, collapse, sample_table
from hybsur.evaluate.segments import SAMPLES, SHARPENING, TRANSFORM_SIZE, Segments
from hybsur.evaluate.splines import Splines, first_at_least, interval_of
from hybsur.evaluate.stationary_phase import add_stationary_phase, inspiral_state
from hybsur.evaluate.tables import MAX_M

_BLOCK = 256  # frequencies whose interpolation weights stay in the first-level cache
_INTERPOLABLE = 1 - 2.002 / TRANSFORM_SIZE  # of the Nyquist frequency: two more bins must follow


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
) -> tuple[Array, Array, bool]:
    """Add the inspirals' spectra from sample ``skip`` on, and sample the segments that reach those frequencies.

    Returns the windowed segments (binaries, segments, TRANSFORM_SIZE, 2), centred on index 0, their
    :func:`_reaches`, and whether every inspiral's frequency rose steadily, as stationary phase needs.
    """
    asked, half = frequencies[skip:], SAMPLES // 2
    reaches, needed = _reaches(splines, segments, phases, units), 0
    while needed < reaches.shape[1] and reaches[:, needed].max() > asked[0]:
        needed += 1
    windowed = np.zeros((len(values), needed, TRANSFORM_SIZE, 2))
    samples = np.empty((2, SAMPLES))
    inspiral_end = interval_of(splines.knots, segments.inspiral_end) + 1
    for k in range(len(values)):
        # The highest m reaches a frequency first. Interpolation needs the knot before that too.
        reached = last_knot_below(splines, phases[k], asked[0] * units[k] / MAX_M, inspiral_end)
        early = max(reached - 1, 0)
        first = min(early, interval_of(splines.knots, segments.times[needed - 1, 0])) if needed else early
        table = collapse(splines, values[k], factors[k], first, len(splines.knots) - 1)
        if reached < inspiral_end and early + 2 <= inspiral_end:
            state = inspiral_state(splines, segments, phases[k], early, inspiral_end + 2)
            for row in range(len(state) - 1):
                if not (state[row, 2] > 0 and state[row + 1, 1] > state[row, 1]):
                    return windowed, reaches, False
            rows, outputs = table[(early - first) * WIDTH :], (plus[k, 2 * skip :], cross[k, 2 * skip :])
            for m in range(1, MAX_M + 1):
                if _is_seen(splines.modes, factors[k], m):
                    add_stationary_phase(splines, state, early, rows, m, asked, units[k], *outputs)
        for s in range(needed):
            sample_table(splines, table, first, phases[k], segments.times[s], 1.0, samples[0], samples[1])
            out, window = windowed[k, s], segments.windows[s]
            for j in range(SAMPLES):
                at = j - half if j >= half else TRANSFORM_SIZE + j - half
                store(out, 2 * at, lanes((samples[0, j], samples[1, j])) * window[j])
    return windowed, reaches, True


@kernel
def _reaches(splines: Splines, segments: Segments, phases: Array, units: Array) -> Array:
    """The frequencies (binaries, segments), in the caller's unit, above which each segment holds nothing."""
    reaches = np.empty((len(phases), len(segments.nyquist)))
    for k in range(len(phases)):
        for s in range(len(segments.nyquist)):
            fastest = MAX_M / 2 * orbit_at(splines, phases[k], segments.times[s, -1])[1] + segments.spreads[s]
            reaches[k, s] = min(fastest, _INTERPOLABLE * segments.nyquist[s]) / units[k]
    return reaches


@kernel
def _is_seen(modes: Array, factors: Array, m: int) -> bool:
    seen = False
    for index in range(len(modes)):
        seen |= modes[index, 1] == m and (factors[index, 0] != 0 or factors[index, 1] != 0)
    return seen


@kernel
def finish_spectra(
    segments: Segments,
    transforms: Array,
    reaches: Array,
    frequencies: Array,
    units: Array,
    plus: Array,
    cross: Array,
    skip: int,
) -> None:
    """Interpolate the segments' transforms onto the frequencies, and add them from sample ``skip`` on.

    ``transforms`` is (binaries, segments, bins, 4): h+ and hx, from bin -1 on. That bin is filled in here.
    """
    weights, cells = np.empty((6, _BLOCK)), np.empty(_BLOCK, np.int32)
    for k in range(len(transforms)):
        for s in range(transforms.shape[1]):
            bins = transforms[k, s]
            store(bins, 0, load(bins, 8, 4) * lanes((1.0, -1.0, 1.0, -1.0)))
        for start in range(skip, len(frequencies), _BLOCK):
            block = frequencies[start : start + _BLOCK]
            for s in range(transforms.shape[1]):
                to_bins = units[k] * TRANSFORM_SIZE / (2 * segments.nyquist[s])
                if not block[-1] < reaches[k, s]:  # written so that NaN cannot lead outside the bins
                    block = block[: first_at_least(block, 0, reaches[k, s])]
                    if not len(block):  # nor will the earlier segments reach these frequencies
                        break
                _interpolation_weights(
                    block, to_bins, -units[k] * segments.times[s, SAMPLES // 2], cells, weights
                )
                _add_block(transforms[k, s], cells[: len(block)], weights, plus[k], cross[k], start)


@inlined
def _add_block(bins: Array, cells: Array, weights: Array, plus: Array, cross: Array, start: int) -> None:
    """One vector holds the real and imaginary parts of both polarizations."""
    for j in range(len(cells)):
        at = 4 * cells[j]
        z = item(weights, j) * load(bins, at, 4) + item(weights, _BLOCK + j) * load(bins, at + 4, 4)
        z += item(weights, 2 * _BLOCK + j) * load(bins, at + 8, 4)
        z += item(weights, 3 * _BLOCK + j) * load(bins, at + 12, 4)
        times_i = lanes((lane(z, 1), lane(z, 0), lane(z, 3), lane(z, 2))) * lanes((-1.0, 1.0, -1.0, 1.0))
        z, at = z * item(weights, 4 * _BLOCK + j) + times_i * item(weights, 5 * _BLOCK + j), 2 * (start + j)
        store(plus, at, load(plus, at, 2) + lanes((lane(z, 0), lane(z, 1))))
        store(cross, at, load(cross, at, 2) + lanes((lane(z, 2), lane(z, 3))))


@kernel
def _interpolation_weights(
    frequencies: Array, to_bins: float, to_turns: float, cells: Array, out: Array
) -> None:
    """For each frequency: the bin below it, the weights of four bins, and the cosine and sine of the shift in time."""
    for j in range(len(frequencies)):
        position = frequencies[j] * to_bins
        cells[j] = np.int32(position)
        x = position - np.floor(position)
        y = 1 - x
        first, last = y * (y * y / 6 + SHARPENING), x * (x * x / 6 + SHARPENING)
        out[0, j], out[1, j] = first, 2 / 3 - 2 * SHARPENING - x * x + 3 * last
        out[2, j], out[3, j] = 2 / 3 - 2 * SHARPENING - y * y + 3 * first, last
    for j in range(len(frequencies)):
        out[4, j], out[5, j] = cos_sin(frequencies[j] * to_turns)
