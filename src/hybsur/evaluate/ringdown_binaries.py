"""The ringdown fits, evaluated at a call's binaries."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from hybsur.core.binary import exchanged_rows
from hybsur.core.coverage import Coverage
from hybsur.core.errors import OutOfRangeError
from hybsur.core.qnm import Spectrum
from hybsur.core.ringdown import RingdownSurrogate, as_complex, remnant_baseline
from hybsur.core.types import Array
from hybsur.evaluate.arguments import number


class Binaries:
    """Rows of (q, chi1z, chi2z) that lie in ``coverage``, and the ``shape`` in which the caller gave them.

    ``depth`` counts the calls between the model's public method and this one, so that warnings point at the caller.
    """

    def __init__(
        self,
        surrogate: RingdownSurrogate,
        rows: Array,
        shape: tuple[int, ...],
        coverage: Coverage,
        extrapolate: bool,
        depth: int = 0,
    ) -> None:
        self.surrogate, self.shape = surrogate, shape
        for q, chi1z, chi2z in rows.tolist():
            coverage.check(q, chi1z, chi2z, extrapolate, stacklevel=4 + depth)
        self._exchanged = np.flatnonzero(rows[:, 0] < 1)
        self.rows = rows.copy()
        if len(self._exchanged):
            self.rows[self._exchanged] = exchanged_rows(rows[self._exchanged])

    def shaped(self, rows: Array) -> Any:
        """Results with one row a binary, in the shape of the caller's parameters."""
        return rows.reshape(self.shape + rows.shape[1:]) if self.shape else rows[0]

    def remnants(self) -> Array:
        """Mass and signed spin, (n, 2)."""
        return self.surrogate.remnant.values(self.rows) + remnant_baseline(self.rows)

    def spectrum(self) -> Spectrum:
        return self.surrogate.table.spectrum(self.surrogate.labels, *self.remnants().T)

    def start(self, start_time: Any) -> float:
        """The caller's start time in M, or the model's own."""
        earliest = self.surrogate.start_time
        start = earliest if start_time is None else number("start_time", start_time)
        if start < earliest:
            raise OutOfRangeError(
                f"start_time is {start:g}, but the model's earliest time is {earliest:g}, in M after the peak"
            )
        return start

    def amplitudes(self, start_time: Any = None) -> Array:
        """The amplitudes (n, K) of the labels with m >= 0."""
        values = as_complex(self.surrogate.amplitudes.values(self.rows))
        if len(self._exchanged):
            values[self._exchanged] *= [(-1) ** label[1] for label in self.surrogate.labels]
        return values if start_time is None else values * self._evolution(start_time)

    def amplitude_errors(self, start_time: Any) -> Array:
        """The errors (n, K) of the real and imaginary parts, which are taken to be independent."""
        errors = as_complex(self.surrogate.amplitudes.errors(self.rows))
        if start_time is None:
            return errors
        factor = self._evolution(start_time)
        real = np.hypot(factor.real * errors.real, factor.imag * errors.imag)
        return real + 1j * np.hypot(factor.imag * errors.real, factor.real * errors.imag)

    def _evolution(self, start_time: Any) -> Array:
        elapsed = self.start(start_time) - self.surrogate.start_time
        return np.exp(-1j * elapsed * self.spectrum().frequencies)


class Remnant:
    """``mass`` is a fraction of the binary's, and ``spin`` is negative if it opposes the orbit.

    Their one-sigma errors cost far more than the values, so they are computed when first read.
    """

    def __init__(self, binaries: Binaries) -> None:
        self._binaries = binaries
        self.mass, self.spin = map(binaries.shaped, binaries.remnants().T)

    @property
    def mass_error(self) -> Any:
        return self._binaries.shaped(self._errors[:, 0])

    @property
    def spin_error(self) -> Any:
        return self._binaries.shaped(self._errors[:, 1])

    @cached_property
    def _errors(self) -> Array:
        return self._binaries.surrogate.remnant.errors(self._binaries.rows)

    def __repr__(self) -> str:
        names = ("mass", "spin", "mass_error", "spin_error")
        return f"Remnant({', '.join(f'{name}={getattr(self, name)}' for name in names)})"
