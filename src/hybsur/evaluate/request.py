"""A call's binaries and frequencies, checked and converted to geometric units."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from hybsur.core.binary import heavier_first
from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.jit import kernel
from hybsur.core.modes import mode_label
from hybsur.core.types import Array, Mode
from hybsur.core.units import SOLAR_MASS_MPC, SOLAR_MASS_SECONDS
from hybsur.evaluate.arguments import number, require_memory
from hybsur.evaluate.engine import Engine
from hybsur.evaluate.orbits import Orbits
from hybsur.evaluate.polarizations import view
from hybsur.evaluate.threads import in_chunks

_EVERYTHING = slice(None)


class Request:
    """``binaries`` has rows of (q, chi1z, chi2z), and ``units`` is each one's M in the caller's unit of time.

    ``sources`` has the rows of (mass1, mass2, spin1z, spin2z, distance, inclination, phase), if they were given.
    """

    def __init__(
        self,
        engine: Engine,
        parameters: tuple[Array, tuple[int, ...]],
        f_low: Any,
        f_ref: Any,
        modes: Iterable[Mode] | None,
        extrapolate: bool,
        threads: int | None,
    ) -> None:
        """``parameters`` is from :func:`parameter_rows`: rows of binaries, in geometric units, or of sources."""
        self.engine, self.threads = engine, threads
        self.sources, self.shape = parameters
        self.binaries, self.units = _to_geometric(self.sources)
        self.f_low = 0.0 if f_low is None else number("f_low", f_low)
        self.f_ref = (0.0 if f_ref is None else number("f_ref", f_ref)) or self.f_low
        available = engine.surrogate.modes
        self.wanted, self.highest_m = _select(
            available, None if modes is None else _checked(available, modes)
        )
        if threads is not None and (not isinstance(threads, int | np.integer) or threads < 1):
            raise InputError(f"threads must be a whole number from 1 up, not {threads!r}")
        for q, chi1z, chi2z in (_outermost(self.binaries) if len(self) > 1 else self.binaries).tolist():
            engine.surrogate.coverage.check(q, chi1z, chi2z, extrapolate)

    def __len__(self) -> int:
        return len(self.binaries)

    def shaped(self, rows: Array) -> Any:
        """Results with one row a binary, in the shape of the caller's parameters."""
        return rows.reshape(self.shape + rows.shape[1:]) if self.shape else rows[0]

    def factors(self, chunk: slice, per_hertz: bool) -> Array:
        """What turns these sources' modes into strain, or their transforms into strain in 1 / Hz."""
        return _factors(self.engine.splines.modes, self.wanted, self.sources[chunk], per_hertz)

    def all_orbits(self) -> Orbits:
        """The orbits of all the binaries, solved across the threads."""
        if len(self) <= 1:
            return self.orbits(_EVERYTHING)
        first = self.orbits(slice(1))
        require_memory(len(self) * sum(field.nbytes for field in first), "ask for fewer binaries")
        whole = Orbits(*(np.empty((len(self), *field.shape[1:])) for field in first))

        def task(chunk: slice) -> None:
            for field, part in zip(whole, self.orbits(chunk), strict=True):
                field[chunk] = part

        in_chunks(task, len(self), self.threads)
        return whole

    def orbits(self, chunk: slice) -> Orbits:
        units = self.units[chunk]
        orbits = self.engine.orbits(self.binaries[chunk], self.f_low * units, self.f_ref * units)
        lowest = largest_ratio(orbits.lowest_frequencies, units)
        if not lowest >= 0:
            raise OutOfRangeError("this far outside its training range, the model has no inspiral")
        for name, value in (("f_low", self.f_low), ("f_ref", self.f_ref)):
            if 0 < value < lowest:
                raise OutOfRangeError(
                    f"{name} is {value:.6g}, but for this binary the model starts at {lowest:.6g}"
                )
        return orbits

    def require_complete(self, orbits: Orbits, chunk: slice, frequency: float) -> None:
        """Refuse if a wanted mode passes ``frequency`` (Hz) before the model starts."""
        lowest = largest_ratio(orbits.lowest_frequencies, self.units[chunk]) * self.highest_m / 2
        if frequency < lowest:
            raise OutOfRangeError(
                f"for this binary the model holds the m = {self.highest_m} modes only from {lowest:.6g} Hz, but "
                f"{frequency:.6g} Hz was asked for: raise f_low, or leave the higher modes out with `modes`"
            )


@kernel
def largest_ratio(numerators: Array, denominators: Array) -> float:
    """Zero for empty arrays, and NaN if any ratio is not a positive number."""
    largest = 0.0
    for k in range(len(numerators)):
        if not numerators[k] / denominators[k] > 0:
            return np.nan
        largest = max(largest, numerators[k] / denominators[k])
    return largest


def _outermost(binaries: Array) -> Array:
    """The few binaries of a batch that are outside the training range if any is."""
    rows = heavier_first(binaries)
    values = np.column_stack([rows, rows[:, 1] - rows[:, 2]])
    return rows[np.union1d(values.argmin(axis=0), values.argmax(axis=0))]


@kernel
def _to_geometric(rows: Array) -> tuple[Array, Array]:
    binaries, units = np.empty((len(rows), 3)), np.ones(len(rows))
    for k in range(len(rows)):
        if rows.shape[1] == 3:
            binaries[k, 0], binaries[k, 1], binaries[k, 2] = rows[k, 0], rows[k, 1], rows[k, 2]
        else:
            binaries[k, 0], binaries[k, 1], binaries[k, 2] = rows[k, 0] / rows[k, 1], rows[k, 2], rows[k, 3]
            units[k] = (rows[k, 0] + rows[k, 1]) * SOLAR_MASS_SECONDS
    return binaries, units


@kernel
def _factors(modes: Array, wanted: Array, sources: Array, per_hertz: bool) -> Array:
    factors = np.zeros((len(sources), len(modes), 2), np.complex128)
    for k in range(len(sources)):
        mass = sources[k, 0] + sources[k, 1]
        scale = mass * SOLAR_MASS_MPC / sources[k, 4] * (mass * SOLAR_MASS_SECONDS if per_hertz else 1.0)
        view(modes, wanted, scale, sources[k, 5], sources[k, 6], factors[k])
    return factors


def _checked(available: tuple[Mode, ...], modes: Iterable[Mode]) -> frozenset[Mode]:
    """The caller's modes, with m >= 0."""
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
    return frozenset(asked)


@cache
def _select(available: tuple[Mode, ...], asked: frozenset[Mode] | None) -> tuple[Array, int]:
    """The numbers of the wanted modes, and their highest m."""
    numbers = [index for index, mode in enumerate(available) if asked is None or mode in asked]
    return np.array(numbers), max(available[index][1] for index in numbers)
