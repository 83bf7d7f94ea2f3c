"""How cost grows with threads and with samples."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from hybsur.benchmark.bench import Bench
from hybsur.benchmark.harness import (
    DELTA_T,
    F_LOW,
    Table,
    binary_of,
    frequency_grid,
    geometric_sampling,
    milliseconds,
)
from hybsur.core.errors import InputError
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.evaluate.memory import spares

_MASS = 60.0
_BATCH, _ROUNDS = 256, 15


def tables(bench: Bench) -> Iterator[Table]:
    yield _batches(bench)
    yield from _samples(bench)


def _batches(bench: Bench) -> Table:
    """By the clock, and so the best of several rounds: any other load on the machine spoils the rest."""
    model, sources = bench.model, bench.sources(_MASS, _BATCH)
    batch: dict[str, Any] = {name: np.array([source[name] for source in sources]) for name in sources[0]}
    calls: dict[str, Callable[..., Any]] = {
        "`time_domain`": partial(model.time_domain, **batch, f_low=F_LOW, delta_t=DELTA_T),
        "`modes`": partial(model.modes, *binary_of(batch), **geometric_sampling(sources[0])),
        "`frequency_domain`": partial(model.frequency_domain, frequency_grid(0.25), **batch, f_low=F_LOW),
    }
    table = Table(f"Batches of {_BATCH} at total mass {_MASS:g} (waveforms a second)")
    for label, call in calls.items():
        best = {1: 0.0, 2: 0.0}
        for _, threads in product(range(_ROUNDS), best):
            best[threads] = max(best[threads], _BATCH / _clock(partial(call, threads=threads)))
        table.rows.append(
            {"Call": label, "One thread": best[1], "Two threads": best[2], "Ratio": best[2] / best[1]}
        )
    return table


def _samples(bench: Bench) -> Iterator[Table]:
    model, sources = bench.model, bench.sources(_MASS, 1)
    source: dict[str, Any] = sources[0]
    seconds = model.duration(
        **{name: source[name] for name in ("mass1", "mass2", "spin1z", "spin2z")}, f_low=F_LOW
    )
    unit = _MASS * SOLAR_MASS_SECONDS

    def calls(count: float, frequencies: Any) -> dict[str, Callable[[Any], Any]]:
        return {
            "`time_domain`": lambda _: model.time_domain(**source, f_low=F_LOW, delta_t=seconds / count),
            "`modes`": lambda _: model.modes(
                *binary_of(source), f_low=F_LOW * unit, dt=seconds / unit / count
            ),
            "`frequency_domain`": lambda _: model.frequency_domain(frequencies, **source, f_low=F_LOW),
        }

    table = Table("Growth with the samples asked for (ns a sample; peak bytes a sample)")
    for count in (10_000, 100_000, 1_000_000, 10_000_000):
        sized = calls(count, np.linspace(F_LOW, 0.5 / DELTA_T, count))
        if count > 1_000_000:
            del sized["`modes`"]  # that would be 2 GB
        times, row = milliseconds(sized, sources), dict[str, Any](Samples=f"{count:,}")
        for label, call in sized.items():
            row |= {f"{label} ns": 1e6 * times[label] / count, f"{label} bytes": _peak_bytes(call) / count}
        table.rows.append(row)
    yield table

    table = Table("Refusing a result of 1e13 samples")
    for label, call in calls(1e13, np.broadcast_to(F_LOW, 10**13)).items():
        table.rows.append({"Call": label, "ms": 1e3 * _clock(partial(_refused, call))})
    yield table


def _clock(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _peak_bytes(call: Callable[[Any], Any]) -> int:
    spares.clear()
    tracemalloc.start()
    call(None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _refused(call: Callable[[Any], Any]) -> None:
    try:
        call(None)
    except InputError:
        return
    raise AssertionError("the request was not refused")
