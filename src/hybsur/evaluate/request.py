"""A call's binaries and frequencies, checked and converted to geometric units."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.jit import kernel
from hybsur.core.modes import mode_label
from hybsur.core.types import Array, Mode
from hybsur.core.units import SOLAR_MASS_MPC, SOLAR_MASS_SECONDS
from hybsur.evaluate.arguments import number, parameter_rows
from hybsur.evaluate.engine import Engine, in_chunks
from hybsur.evaluate.orbits import Orbits

_SOURCE = ("mass1", "mass2", "spin1z", "spin2z", "distance", "inclination", "phase")


class Request:
    """``units`` is M in the caller's unit of time, and ``scales`` turns r h / M into the caller's strain."""

    def __init__(
        self,
        engine: Engine,
        columns: _Columns,
        shape: tuple[int, ...],
        frequencies: tuple[Any, Any],
        modes: Iterable[Mode] | None,
        extrapolate: bool,
        threads: int | None,
    ) -> None:
        self.engine, self.shape, self.threads = engine, shape, threads
        self.binaries, self.units, self.scales, *self.angles = columns
        self.f_low = 0.0 if frequencies[0] is None else number("f_low", frequencies[0])
        self.f_ref = (0.0 if frequencies[1] is None else number("f_ref", frequencies[1])) or self.f_low
        self.wanted, self.highest_m = _select(engine.surrogate.modes, modes)
        if threads is not None and (not isinstance(threads, int | np.integer) or threads < 1):
            raise InputError(f"threads must be a whole number from 1 up, not {threads!r}")
        check = engine.surrogate.coverage.check
        for q, chi1z, chi2z in self.binaries.tolist():
            check(q, chi1z, chi2z, extrapolate, stacklevel=5)

    @classmethod
    def geometric(
        cls, engine: Engine, q: Any, chi1z: Any, chi2z: Any, f_low: Any, f_ref: Any, *rest: Any
    ) -> Request:
        binaries, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        ones = np.ones(len(binaries))
        return cls(engine, _Columns(binaries, ones, ones, ones, ones), shape, (f_low, f_ref), *rest)

    @classmethod
    def physical(cls, engine: Engine, source: tuple[Any, ...], f_low: Any, f_ref: Any, *rest: Any) -> Request:
        rows, shape = parameter_rows(**dict(zip(_SOURCE, source, strict=True)))
        return cls(engine, _Columns(*_to_geometric(rows)), shape, (f_low, f_ref), *rest)

    def __len__(self) -> int:
        return len(self.binaries)

    def shaped(self, rows: Array) -> Any:
        """Results with one row a binary, in the shape of the caller's parameters."""
        return rows.reshape(self.shape + rows.shape[1:]) if self.shape else rows[0]

    def orbits(self, chunk: slice | None = None) -> Orbits:
        """The orbits of a chunk of the binaries, or of all of them across the threads."""
        if chunk is None and len(self) > 1:
            solved: dict[int, Orbits] = {}
            in_chunks(lambda part: solved.update({part.start: self.orbits(part)}), len(self), self.threads)
            return Orbits(
                *map(np.concatenate, zip(*(solved[start] for start in sorted(solved)), strict=True))
            )
        units = self.units[chunk or slice(None)]
        orbits = self.engine.orbits(
            self.binaries[chunk or slice(None)], self.f_low * units, self.f_ref * units
        )
        lowest = max((orbits.lowest_frequencies / units).tolist(), default=0.0)
        for name, value in (("f_low", self.f_low), ("f_ref", self.f_ref)):
            if 0 < value < lowest:
                raise OutOfRangeError(
                    f"{name} is {value:.6g}, but for this binary the model starts at {lowest:.6g}"
                )
        return orbits

    def require_complete(self, orbits: Orbits, chunk: slice, frequency: float) -> None:
        """Refuse if a wanted mode passes ``frequency`` (Hz) before the model starts."""
        lowest = max((orbits.lowest_frequencies / self.units[chunk]).tolist()) * self.highest_m / 2
        if frequency < lowest:
            raise OutOfRangeError(
                f"for this binary the model holds the m = {self.highest_m} modes only from {lowest:.6g} Hz, but "
                f"{frequency:.6g} Hz was asked for: raise f_low, or leave the higher modes out with `modes`"
            )


class _Columns(NamedTuple):
    binaries: Array
    units: Array
    scales: Array
    inclinations: Array
    phases: Array


@kernel
def _to_geometric(rows: Array) -> tuple[Array, Array, Array, Array, Array]:
    binaries, total = rows[:, 1:4].copy(), rows[:, 0] + rows[:, 1]
    for k in range(len(rows)):
        binaries[k, 0] = rows[k, 0] / rows[k, 1]
    return (
        binaries,
        total * SOLAR_MASS_SECONDS,
        total * SOLAR_MASS_MPC / rows[:, 4],
        rows[:, 5].copy(),
        rows[:, 6].copy(),
    )


def _select(available: tuple[Mode, ...], modes: Iterable[Mode] | None) -> tuple[Array, int]:
    """Which of the available modes are wanted, and their highest m."""
    if modes is None:
        return np.ones(len(available), bool), max(m for _, m in available)
    try:
        asked = {(ell, abs(m)): (ell, m) for ell, m in modes}
    except (TypeError, ValueError):
        raise InputError(
            f"modes must be a list of (l, m) pairs, such as [(2, 2), (3, 3)], not {modes!r}"
        ) from None
    if not asked:
        raise InputError("modes is empty: name at least one (l, m), or leave it out")
    if missing := [label for mode, label in asked.items() if mode not in available]:
        raise InputError(
            f"the model has no mode {mode_label(*missing)}; it has {mode_label(*available)} and their -m"
        )
    return np.array([mode in asked for mode in available]), max(
        mode[1] for mode in available if mode in asked
    )


def rising(values: Array) -> tuple[Array, Array | None]:
    """The values in rising order, and the permutation that sorted them if one was needed."""
    if not (values[1:] < values[:-1]).any():
        return values, None
    order = np.argsort(values)
    return values[order], order


def unsorted(results: Array, order: Array | None) -> Array:
    """Undo :func:`rising` along the last axis."""
    if order is None:
        return results
    restored = np.empty_like(results)
    restored[..., order] = results
    return restored
