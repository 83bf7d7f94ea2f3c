"""The parameters of an aligned-spin binary, and the coordinates that fits use."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from hybsur.core.types import Array

#: Exchanging the bodies multiplies (ln q, chi_hat, chi_a) by this.
EXCHANGE = np.array([-1.0, 1.0, -1.0])


class Binary(NamedTuple):
    """Mass ratio m1/m2 and the dimensionless spins along the orbital angular momentum."""

    q: float
    chi1z: float
    chi2z: float

    @property
    def eta(self) -> float:
        return symmetric_mass_ratio(self.q)

    def exchanged(self) -> Binary:
        """The same system with the bodies' labels swapped, which multiplies each mode by (-1)^m."""
        return Binary(1 / self.q, self.chi2z, self.chi1z)

    def has_distinct_twin(self) -> bool:
        """Whether exchanging the bodies gives a new point on the q = 1 face (section III)."""
        return abs(self.q - 1) < 1e-3 and abs(self.chi1z - self.chi2z) > 1e-2


def exchanged_rows(binaries: Array) -> Array:
    """:meth:`Binary.exchanged` for rows of (q, chi1z, chi2z)."""
    return np.column_stack(Binary(*binaries.T).exchanged())


def heavier_first(binaries: Array) -> Array:
    """Rows of (q, chi1z, chi2z), with the bodies exchanged wherever q < 1."""
    return np.where(binaries[:, :1] < 1, exchanged_rows(binaries), binaries)


def rows_lacking_twins(binaries: Array) -> list[int]:
    """The equal-mass binaries with unequal spins whose body-swapped copies are not among ``binaries``."""
    return [
        row
        for row, binary in enumerate(map(Binary._make, binaries))
        if binary.has_distinct_twin() and np.abs(binaries - binary.exchanged()).max(axis=1).min() > 1e-3
    ]


def symmetric_mass_ratio(q: Any) -> Any:
    return q / (1 + q) ** 2


def fit_coordinates(q: Any, chi1z: Any, chi2z: Any) -> tuple[Any, Any, Any]:
    """(ln q, chi_hat, chi_a) for scalars or arrays: equations 6 to 8 of NRSur3dq8_RD."""
    eta = symmetric_mass_ratio(q)
    chi_effective = (q * chi1z + chi2z) / (1 + q)
    chi_hat = (chi_effective - 38 * eta * (chi1z + chi2z) / 113) / (1 - 76 * eta / 113)
    return np.log(q), chi_hat, (chi1z - chi2z) / 2


def fit_inputs(binaries: Array) -> Array:
    """Rows of (q, chi1z, chi2z) as rows of fit coordinates, shape (n, 3)."""
    return np.column_stack(fit_coordinates(*np.reshape(binaries, (-1, 3)).T))


def binaries_from_inputs(inputs: Array) -> Array:
    """The inverse of :func:`fit_inputs`."""
    q, chi_hat, chi_a = np.exp(inputs[:, 0]), inputs[:, 1], inputs[:, 2]
    chi_mean = chi_hat - fit_coordinates(q, chi_a, -chi_a)[1]
    return np.column_stack([q, chi_mean + chi_a, chi_mean - chi_a])
