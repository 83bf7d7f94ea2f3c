"""Quasinormal modes of a Kerr black hole: their labels, frequencies and spherical components.

A label is (l, m, n, p). p is the sign of the frequency's real part and z lies along the orbit, so the
spin is signed and (2,2,0,+1) turns with the binary whichever way the remnant spins.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np

from hybsur.core.errors import OutOfRangeError
from hybsur.core.types import Array, Mode

Label: TypeAlias = tuple[int, int, int | str, int]
#: (l, m, n) of a mode with a positive frequency.
Family: TypeAlias = tuple[int, int, int]

FUNDAMENTAL: Label = (2, 2, 0, 1)
OVERTONE: Label = (2, 2, 1, 1)
COUNTER_ROTATING: Label = (2, 2, 0, -1)
#: The second-order mode that (2,2,0) drives in (4,4). It has no overtone number, so a name stands there.
QUADRATIC: Label = (4, 4, "220x220", 1)
#: It rings so much like the quadratic mode that neither can be measured without the other.
QUADRATIC_COMPANION: Label = (4, 4, 1, 1)
#: With their mirror images, the ten modes of NRSur3dq8_RD.
PAPER_LABELS: tuple[Label, ...] = (FUNDAMENTAL, OVERTONE, (2, 0, 0, 1), (3, 2, 0, 1), (4, 4, 0, 1))
#: (3,3,1) is among them because (3,3,0) comes out a few per cent wrong without it.
FURTHER_LABELS: tuple[Label, ...] = (
    (2, 1, 0, 1), (3, 3, 0, 1), (4, 3, 0, 1), (3, 3, 1, 1), (5, 5, 0, 1),
    COUNTER_ROTATING, QUADRATIC, QUADRATIC_COMPANION,
)  # fmt: skip
#: The spherical components that tables keep.
DEGREES = np.arange(2, 6)


def mirror(label: Label) -> Label:
    """The partner under reflection in the orbital plane, whose amplitude is (-1)^l times the conjugate."""
    ell, m, n, p = label
    return ell, -m, n, -p


def with_mirrors(labels: Iterable[Label]) -> tuple[Label, ...]:
    return tuple(partner for label in labels for partner in (label, mirror(label)))


def label_text(*labels: Label) -> str:
    """Labels as the paper writes them, such as ``(2,2,0,+)``."""
    return ", ".join(f"({ell},{m},{n},{'+' if p > 0 else '-'})" for ell, m, n, p in labels)


def as_labels(rows: Iterable[Sequence[Any]]) -> tuple[Label, ...]:
    """Labels that have been through JSON."""
    return tuple((ell, m, n, p) for ell, m, n, p in rows)


def harmonics_of(labels: Iterable[Label]) -> list[Mode]:
    """The spherical modes in which these quasinormal modes are loudest."""
    return list(dict.fromkeys(label[:2] for label in labels))


def family_of(label: Label) -> Family:
    """The table entry from which a mode follows."""
    ell, m, n, p = label
    return (2, 2, 0) if isinstance(n, str) else (ell, m * p, n)


@dataclass(frozen=True)
class Spectrum:
    """The modes of one remnant, or of an array of them, whose shape then leads each array's."""

    labels: tuple[Label, ...]
    frequencies: Array  # (..., K) complex, in 1 / M, for a time dependence exp(-i omega t)
    mixing: Array  # (..., K, len(DEGREES)): the coefficients C of equation 1

    def shares(self, modes: Sequence[Mode]) -> Array:
        """What a unit amplitude of each label adds to each spherical mode, (..., modes, K)."""
        degrees, same_order = _selection(self.labels, tuple(modes))
        return self.mixing[..., degrees].swapaxes(-1, -2) * same_order


@cache
def _selection(labels: tuple[Label, ...], modes: tuple[Mode, ...]) -> tuple[Array, Array]:
    degrees, orders = np.transpose(modes)
    return degrees - DEGREES[0], np.equal.outer(orders, [label[1] for label in labels])


@dataclass(frozen=True)
class QnmTable:
    """Positive-frequency modes of a black hole of unit mass, against its signed spin."""

    families: tuple[Family, ...]
    spins: Array  # (S,)
    values: Array  # (S, families, 1 + len(DEGREES)): the frequency, then the mixing coefficients
    _splines: dict[tuple[Label, ...], Any] = field(default_factory=dict, repr=False, compare=False)

    def spectrum(self, labels: Sequence[Label], mass: Any, spin: Any) -> Spectrum:
        """The modes of remnants with ``mass`` (in M) and signed ``spin``, both scalars or of one shape."""
        if (largest := np.abs(spin).max(initial=0)) > self.spins[-1]:
            raise OutOfRangeError(
                f"the remnant's spin has size {largest:.5g}, and quasinormal modes are tabulated "
                f"up to {self.spins[-1]:g}"
            )
        values = self._spline(tuple(labels))(np.arcsin(spin))
        return Spectrum(tuple(labels), values[..., 0] / np.asarray(mass)[..., None], values[..., 1:])

    def only(self, labels: Iterable[Label]) -> QnmTable:
        """The part of the table that these modes need."""
        families = tuple(dict.fromkeys(map(family_of, labels)))
        return QnmTable(families, self.spins, self.values[:, [self._rows[family] for family in families]])

    def to_arrays(self) -> dict[str, Array]:
        return {"families": np.array(self.families), "spins": self.spins, "values": self.values}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> QnmTable:
        return cls(tuple(map(tuple, arrays["families"].tolist())), arrays["spins"], arrays["values"])

    @cached_property
    def _rows(self) -> dict[Family, int]:
        return {family: row for row, family in enumerate(self.families)}

    def _spline(self, labels: tuple[Label, ...]) -> Any:
        if labels not in self._splines:
            from scipy.interpolate import make_interp_spline

            values = self.values[:, [self._rows[family_of(label)] for label in labels]]
            for k, (ell, _, n, p) in enumerate(labels):
                if isinstance(n, str):
                    values[:, k, 0] *= 2
                    values[:, k, 1:] = ell == DEGREES
                if p < 0:
                    values[:, k] = values[:, k].conj() * [-1, *(-1) ** (ell + DEGREES)]
            # Frequencies go as the root of 1 - spin^2 near extremality, which is smooth in this angle.
            self._splines[labels] = make_interp_spline(np.arcsin(self.spins), values, k=5)
        return self._splines[labels]
