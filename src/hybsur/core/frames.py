"""Waveforms in the co-orbital frame, where they vary slowly (NRHybSur3dq8, section VI.1)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from hybsur.core.modes import DOMINANT, MODES, mode_key, parse_mode_key
from hybsur.core.types import Array, Mode


@dataclass(frozen=True)
class Waveform:
    """The m >= 0 modes as h_lm = coorbital[l, m] exp(-i m phase / 2), equations 39 to 41.

    ``times`` is in M and rising, ``phase`` is phi22 in radians, and the modes are r h / M.
    """

    times: Array
    phase: Array
    coorbital: dict[Mode, Array]

    @classmethod
    def from_inertial(cls, times: Array, modes: Mapping[Mode, Array]) -> Waveform:
        """Decompose inertial modes. The result's odd-m signs depend on the branch of phi22."""
        phase = -np.unwrap(np.angle(modes[DOMINANT]))
        return cls(times, phase, {(ell, m): h * np.exp(0.5j * m * phase) for (ell, m), h in modes.items()})

    def inertial(self) -> dict[Mode, Array]:
        return {(ell, m): h * np.exp(-0.5j * m * self.phase) for (ell, m), h in self.coorbital.items()}

    def at(self, times: Array) -> Waveform:
        """Interpolate with cubic splines."""
        near = slice(
            max(int(np.searchsorted(self.times, times.min())) - 20, 0),
            int(np.searchsorted(self.times, times.max())) + 20,
        )
        columns = np.column_stack([self.phase[near], *(h[near] for h in self.coorbital.values())])
        phase, *modes = _spline(self.times[near], columns)(times).T
        return Waveform(times, phase.real, dict(zip(self.coorbital, modes, strict=True)))

    def between(self, start: float = -np.inf, end: float = np.inf) -> Waveform:
        """The samples from ``start`` to ``end``, both included."""
        keep = (self.times >= start) & (self.times <= end)
        return Waveform(self.times[keep], self.phase[keep], {k: h[keep] for k, h in self.coorbital.items()})

    def only(self, modes: Iterable[Mode]) -> Waveform:
        return replace(self, coorbital={mode: self.coorbital[mode] for mode in modes})

    def shifted(self, time: float = 0.0, phase: float = 0.0) -> Waveform:
        """Add ``time`` to the times, and rotate about z so that phi22 gains ``phase``."""
        return Waveform(self.times + time, self.phase + phase, self.coorbital)

    def rebranched(self, turns: int) -> Waveform:
        """The same inertial modes, described with phi22 larger by 2 pi ``turns``."""
        modes = {(ell, m): -h if m * turns % 2 else h for (ell, m), h in self.coorbital.items()}
        return Waveform(self.times, self.phase + 2 * np.pi * turns, modes)

    def negated(self) -> Waveform:
        """Minus this waveform: the other overall sign convention, the paper's psi = pi/2."""
        modes = {(ell, m): -(1j**m) * h for (ell, m), h in self.coorbital.items()}
        return Waveform(self.times, self.phase + np.pi, modes)

    def phase_at(self, time: float) -> float:
        return float(self.only([]).at(np.array([time])).phase[0])

    def peak_time(self) -> float:
        return peak_time(self.times, self.coorbital)

    def to_arrays(self) -> dict[str, Array]:
        return {"times": self.times, "phase": self.phase, **modes_to_arrays(self.coorbital)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Waveform:
        return cls(arrays["times"], arrays["phase"], modes_from_arrays(arrays))


def modes_to_arrays(modes: Mapping[Mode, Array]) -> dict[str, Array]:
    return {f"modes/{mode_key(mode)}": h for mode, h in modes.items()}


def modes_from_arrays(arrays: Mapping[str, Array]) -> dict[Mode, Array]:
    """The inverse of :func:`modes_to_arrays`, with the model's modes first and in their usual order."""
    found = {parse_mode_key(name[6:]): h for name, h in arrays.items() if name.startswith("modes/")}
    return {mode: found[mode] for mode in MODES if mode in found} | found


def multiplicity(mode: Mode) -> int:
    """How many modes an m >= 0 mode stands for, counting its m < 0 partner."""
    return 2 if mode[1] else 1


def total_power(modes: Mapping[Mode, Array]) -> Array:
    """The square of the total amplitude of equation 38, from the m >= 0 modes."""
    return np.sum([multiplicity(mode) * np.abs(h) ** 2 for mode, h in modes.items()], axis=0)


def peak_time(times: Array, modes: Mapping[Mode, Array]) -> float:
    """When the total amplitude peaks, in M.

    A polynomial fitted across the top of the peak is used, since the peak is so flat that noise in
    single samples would move it.
    """
    power = total_power(modes)
    top, smooth = times[np.argmax(power)], _spline(times, power)
    for _ in range(3):
        around = np.linspace(max(top - 6, times[0]), min(top + 6, times[-1]), 121)
        fit = np.polynomial.Polynomial.fit(around, smooth(around), 6)
        fine = np.linspace(around[0], around[-1], 24001)
        top = fine[np.argmax(fit(fine))]
    return float(top)


def relative_error(times: Array, reference: Mapping[Mode, Array], other: Mapping[Mode, Array]) -> float:
    """The cost function of equation 18, over the modes of ``other`` and their m < 0 partners."""
    difference = total_power({mode: reference[mode] - h for mode, h in other.items()})
    power = total_power({mode: reference[mode] for mode in other})
    return float(0.5 * np.trapezoid(difference, times) / np.trapezoid(power, times))


def _spline(times: Array, values: Array) -> Callable[[Array], Array]:
    # Imported here because it takes half the time of the many short jobs that only read or write runs.
    from scipy.interpolate import CubicSpline

    return CubicSpline(times, values)
