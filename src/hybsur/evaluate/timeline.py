"""The times at which a call is sampled."""

from typing import Any, NamedTuple

import numpy as np

from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.types import Array
from hybsur.evaluate.arguments import number, require_memory, samples
from hybsur.evaluate.orbits import Orbits
from hybsur.evaluate.request import Request, rising, unsorted


class Timeline(NamedTuple):
    """``given`` is what the caller gets back and ``times`` the same, sorted. Binary k starts at sample ``skips[k]``."""

    given: Array
    times: Array
    order: Array | None
    skips: Array

    def restore(self, results: Array) -> Array:
        return unsorted(results, self.order)


def timeline(
    request: Request, orbits: Orbits, step_name: str, step: Any, times: Any, bytes_per_sample: int
) -> Timeline:
    """One set of times for all binaries, in the caller's units."""
    knots, units = request.engine.splines.knots, request.units
    sample_size = 8.0 + bytes_per_sample * len(request)
    if times is not None:
        if step is not None:
            raise InputError(f"give {step_name} or times, not both")
        require_memory(sample_size * np.size(times), "ask for fewer times")
        given = samples("times", times).copy()
        ordered, order = rising(given)
        earliest = knots[0] * units.min(initial=np.inf)
        if len(ordered) and ordered[0] < earliest * (1 + 1e-14):
            raise OutOfRangeError(
                f"times starts at {ordered[0]:.9g}, but the model's earliest time is {earliest:.9g}"
            )
        return Timeline(given, ordered, order, np.zeros(len(request), np.int64))
    if not len(request):
        return Timeline(np.zeros(0), np.zeros(0), None, np.zeros(0, np.int64))

    if step is None:
        if units.min() != units.max():
            raise InputError(f"binaries of different total mass share no grid: give {step_name} or times")
        grid = request.engine.surrogate.times
        firsts = np.maximum(np.searchsorted(grid, orbits.start_times, side="right") - 1, 0)
        own = grid[firsts.min() :] * units[0]
        return Timeline(own, own, None, firsts - firsts.min())

    # Multiples of the step, so that t = 0 is a sample, from the last one that does not pass f_low.
    step = number(step_name, step)
    per_step = units / step
    firsts = np.maximum(np.floor(orbits.start_times * per_step), np.ceil(knots[0] * per_step))
    first, last = min(firsts.tolist()), np.ceil(knots[-1] * max(per_step.tolist()))
    require_memory(sample_size * (last - first), f"raise f_low or {step_name}")
    uniform = np.arange(first, last + 1)
    uniform *= step
    return Timeline(uniform, uniform, None, (firsts - first).astype(np.int64))
