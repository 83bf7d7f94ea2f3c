"""How calls are timed, on which binaries, and how the results are laid out."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from hybsur.core.coverage import Coverage
from hybsur.core.errors import OutOfRangeError
from hybsur.core.types import Array
from hybsur.core.units import SOLAR_MASS_SECONDS

#: The keyword arguments that name a binary in ``time_domain`` and ``frequency_domain``.
Source: TypeAlias = dict[str, float]
Call: TypeAlias = Callable[[Source], Any]

F_LOW = 20.0  # Hz
DELTA_T = 1 / 4096  # s
#: Total mass -> a frequency step (Hz) that resolves its signal from ``F_LOW``.
FREQUENCY_STEPS = {2.8: 1 / 256, 10.0: 1 / 32, 20.0: 1 / 8, 60.0: 1 / 4, 150.0: 1 / 4}
MASSES = tuple(FREQUENCY_STEPS)


def frequency_grid(delta_f: float) -> Array:
    """The multiples of ``delta_f`` from zero to the Nyquist frequency."""
    return delta_f * np.arange(round(0.5 / DELTA_T / delta_f) + 1)


def binary_of(source: Source) -> tuple[float, float, float]:
    return source["mass1"] / source["mass2"], source["spin1z"], source["spin2z"]


def geometric_sampling(source: Source) -> dict[str, Any]:
    """``F_LOW`` and ``DELTA_T`` in units of the source's total mass."""
    unit = (source["mass1"] + source["mass2"]) * SOLAR_MASS_SECONDS
    return {"f_low": F_LOW * unit, "dt": DELTA_T / unit}


def random_sources(coverage: Coverage, total_mass: float, count: int, seed: int) -> list[Source]:
    """Binaries drawn evenly from the training range, seen from any direction."""
    generator, sources = np.random.default_rng(seed), list[Source]()
    while len(sources) < count:
        q, chi1z, chi2z, difference = generator.uniform(coverage.lower, coverage.upper).tolist()
        q = max(q, 1.0)
        if not coverage.contains(q, chi1z, chi2z):  # a set such as equal-spin runs fills no box
            chi2z = chi1z - difference
        if coverage.contains(q, chi1z, chi2z):
            sources.append(
                {
                    "mass1": total_mass * q / (1 + q),
                    "mass2": total_mass / (1 + q),
                    "spin1z": chi1z,
                    "spin2z": chi2z,
                    "distance": 100.0,
                    "inclination": float(np.arccos(generator.uniform(-1, 1))),
                    "phase": generator.uniform(0, 2 * np.pi),
                }
            )
    return sources


def milliseconds(calls: Mapping[str, Call], sources: Sequence[Source], rounds: int = 3) -> dict[str, float]:
    """Each call's CPU time on one thread, as the mean over ``sources`` of the median over ``rounds``.

    The calls take turns, so that they meet the same load on the machine. Each turn starts with one
    untimed call, since an analysis calls one model many times in a row.
    """
    seconds = {label: np.zeros((rounds, len(sources))) for label in calls}
    with threadpool_limits(1):
        for turn, (label, call) in product(range(rounds), calls.items()):
            call(sources[-1])
            for index, source in enumerate(sources):
                start = time.process_time()
                call(source)
                seconds[label][turn, index] = time.process_time() - start
    return {label: 1e3 * float(np.median(table, axis=0).mean()) for label, table in seconds.items()}


@dataclass
class Table:
    """Rows of results by column. ``left_out`` gives the reason for each peer or case that could not be timed."""

    title: str
    rows: list[dict[str, Any]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    def compare(self, case: Mapping[str, Any], times: Mapping[str, float]) -> None:
        """Add a row of :func:`milliseconds`, ours first. Each peer gets its time and its ratio to ours."""
        (label, ours), *peers = times.items()
        self.rows.append({**case, label: ours} | {peer: {"ms": ms, "ratio": ms / ours} for peer, ms in peers})

    def measure(self, total_mass: float, calls: Mapping[str, Call], sources: Sequence[Source]) -> None:
        """Time and :meth:`compare` the calls, unless our model starts too late for this mass."""
        try:
            self.compare({"Total mass": total_mass}, milliseconds(calls, sources))
        except OutOfRangeError as error:
            self.left_out[f"Total mass {total_mass:g}"] = str(error)

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        cells = [
            columns,
            ["---"] * len(columns),
            *([_cell(row.get(column, "")) for column in columns] for row in self.rows),
        ]
        grid = "\n".join(f"| {' | '.join(line)} |" for line in cells) if self.rows else ""
        notes = [f"{peer} is left out: {reason}." for peer, reason in self.left_out.items()]
        return "\n\n".join(part for part in (f"### {self.title}", grid, *notes) if part)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return f"{_cell(value['ms'])} ({_cell(value['ratio'])}x)"
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)
