"""Where in parameter space a model may be used."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybsur.core.errors import ExtrapolationWarning, OutOfRangeError
from hybsur.core.types import Array

_NAMES = ("mass ratio", "spin of the heavier body", "spin of the lighter body", "difference of the spins")
_SLACK = 0.005  # measured parameters miss their targets: the paper's runs have q = 7.997 and spin 0.7989


@dataclass(frozen=True)
class Coverage:
    """The training range of (q, chi1z, chi2z, chi1z - chi2z), with body 1 the heavier.

    The last entry matters for sets such as equal-spin runs, which fill no box in the spins.
    """

    lower: tuple[float, ...]
    upper: tuple[float, ...]

    @classmethod
    def of(cls, binaries: Array) -> Coverage:
        """The range spanned by rows of (q, chi1z, chi2z)."""
        values = np.column_stack([binaries, binaries[:, 1] - binaries[:, 2]])
        return cls(tuple(values.min(axis=0).tolist()), tuple(values.max(axis=0).tolist()))

    @cached_property
    def trained(self) -> tuple[tuple[float, float], ...]:
        """The (lowest, highest) values that pass without a warning."""
        slack = _SLACK * np.array([self.upper[0], 1, 1, 2])
        lower, upper = np.subtract(self.lower, slack), np.add(self.upper, slack)
        if self.upper[3] - self.lower[3] > 0.1:
            lower[3], upper[3] = -np.inf, np.inf
        return tuple(zip(lower.tolist(), upper.tolist(), strict=True))

    @cached_property
    def allowed(self) -> tuple[tuple[float, float], ...]:
        """The values that pass without an error: q <= 10 and |spin| <= 1 for the paper's range."""
        margin = np.subtract(self.upper, self.lower) * [2 / 7, 1 / 8, 1 / 8, 1 / 8]
        trained = np.array(self.trained)
        lower = np.minimum(np.round(self.lower - margin, 2), trained[:, 0])
        upper = np.maximum(np.round(self.upper + margin, 2), trained[:, 1])
        lower[1:3], upper[1:3] = np.maximum(lower[1:3], -1), np.minimum(upper[1:3], 1)
        return tuple(zip(lower.tolist(), upper.tolist(), strict=True))

    def contains(self, q: float, chi1z: float, chi2z: float) -> bool:
        """Whether a binary with q >= 1 is inside the training range."""
        (q0, q1), (a0, a1), (b0, b1), (d0, d1) = self.trained
        return q0 <= q <= q1 and a0 <= chi1z <= a1 and b0 <= chi2z <= b1 and d0 <= chi1z - chi2z <= d1

    def check(self, q: float, chi1z: float, chi2z: float, extrapolate: bool, stacklevel: int = 4) -> None:
        """Warn outside the training range and refuse far outside it, unless ``extrapolate`` is set."""
        if q < 1:
            q, chi1z, chi2z = 1 / q, chi2z, chi1z
        if extrapolate or self.contains(q, chi1z, chi2z):
            return
        for name, value, (low, high) in zip(
            _NAMES, (q, chi1z, chi2z, chi1z - chi2z), self.allowed, strict=True
        ):
            if not low - 1e-12 <= value <= high + 1e-12:  # a ratio of masses may round past the limit
                raise OutOfRangeError(
                    f"the {name} is {value:.6g}, too far from the training range ({self}); "
                    "pass extrapolate=True to evaluate it anyway"
                )
        warnings.warn(
            f"extrapolating outside the training range ({self})", ExtrapolationWarning, stacklevel=stacklevel
        )

    def __str__(self) -> str:
        spans = zip(("q", "chi1z", "chi2z"), self.lower, self.upper, strict=False)
        return ", ".join(
            f"{name} {round(low, 2) + 0:g} to {round(high, 2) + 0:g}" for name, low, high in spans
        )
