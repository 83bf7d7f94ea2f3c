"""The times at which a call is sampled."""

from typing import Any, NamedTuple

import numpy as np

from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.jit import kernel
from hybsur.core.types import Array
from hybsur.evaluate.arguments import Samples, number, require_memory, sorted_samples
from hybsur.evaluate.memory import new_result
from hybsur.evaluate.orbits import Orbits
from hybsur.evaluate.request import Request


class Timeline(NamedTuple):
    """One set of times for all binaries, in the caller's units. Binary k starts at rising sample ``skips[k]``."""

    times: Samples
    skips: Array
    orbits: Orbits


def timeline(request: Request, step_name: str, step: Any, times: Any, bytes_per_sample: int) -> Timeline:
    sample_size = 8.0 + bytes_per_sample * len(request)
    if times is not None and step is not None:
        raise InputError(f"give {step_name} or times, not both")
    if times is not None:
        return _given(request, times, sample_size)
    if not len(request):
        return _given(request, [], sample_size)
    if step is None:
        return _own_grid(request, step_name, sample_size)
    return _uniform(request, step_name, number(step_name, step), sample_size)


def _given(request: Request, times: Any, sample_size: float) -> Timeline:
    samples = sorted_samples("times", times)
    require_memory(
        sample_size * len(samples.given) * (1 + (samples.order is not None)), "ask for fewer times"
    )
    earliest = request.engine.splines.knots[0] * request.units.min(initial=np.inf)
    if len(samples.rising) and samples.rising[0] < earliest * (1 + 1e-14):
        raise OutOfRangeError(
            f"times starts at {samples.rising[0]:.9g}, but the model's earliest time is {earliest:.9g}"
        )
    skips = np.zeros(len(request), np.int64)
    return Timeline(samples._replace(given=samples.given.copy()), skips, request.all_orbits())


def _own_grid(request: Request, step_name: str, sample_size: float) -> Timeline:
    grid, units = request.engine.surrogate.times, request.units
    if units.min() != units.max():
        raise InputError(f"binaries of different total mass share no grid: give {step_name} or times")
    require_memory(sample_size * len(grid), "ask for fewer binaries")
    orbits = request.all_orbits()
    firsts = np.maximum(np.searchsorted(grid, orbits.start_times, side="right") - 1, 0)
    own = grid[firsts.min() :] * units[0]
    return Timeline(Samples(own, own), firsts - firsts.min(), orbits)


def _uniform(request: Request, step_name: str, step: float, sample_size: float) -> Timeline:
    """Multiples of the step, so that t = 0 is a sample, from the last one that does not pass f_low."""
    knots, remedy = request.engine.splines.knots, f"raise f_low or {step_name}"
    if len(request) > 1:  # one long signal may show at once that the batch cannot fit
        k = request.units.argmin()
        lightest = slice(k, k + 1)
        first, last, _ = _span(knots, request.orbits(lightest).start_times, request.units[lightest], step)
        require_memory(sample_size * (last - first), remedy)
    orbits = request.all_orbits()
    first, last, skips = _span(knots, orbits.start_times, request.units, step)
    require_memory(sample_size * (last - first), remedy)
    uniform = new_result((int(last - first) + 1,), float)
    _fill_multiples(first, step, uniform)
    return Timeline(Samples(uniform, uniform), skips, orbits)


@kernel
def _span(knots: Array, start_times: Array, units: Array, step: float) -> tuple[float, float, Array]:
    """The first and last multiple of the step, and how many samples after the first each binary starts."""
    firsts, skips, first, last = np.empty(len(units)), np.empty(len(units), np.int64), 0.0, 0.0
    for k in range(len(units)):
        per_step = units[k] / step
        firsts[k] = max(np.floor(start_times[k] * per_step), np.ceil(knots[0] * per_step))
        first, last = min(first, firsts[k]), max(last, np.ceil(knots[-1] * per_step))
    for k in range(len(units)):
        skips[k] = firsts[k] - first
    return first, last, skips


@kernel
def _fill_multiples(first: float, step: float, out: Array) -> None:
    for j in range(len(out)):
        out[j] = (first + j) * step
