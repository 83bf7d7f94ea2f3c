"""Tabulating quasinormal modes with the ``qnm`` package (Stein, arXiv:1908.10377)."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core import storage
from hybsur.core.qnm import DEGREES, Family, Label, QnmTable, family_of
from hybsur.core.types import Array

KIND = "qnm_tables"
_LARGEST_SPIN = 0.998
_NODES = 81  # on each side of zero spin, evenly spaced in arcsin(spin)
_LARGEST_DEGREE = 14  # of the spherical basis in which qnm solves the angular equation


def tabulate(labels: Iterable[Label], polish: bool = True) -> QnmTable:
    """A table for these modes. Without ``polish``, it is interpolated between the solver's own steps."""
    families = tuple(dict.fromkeys(map(family_of, labels)))
    spins = np.minimum(np.sin(np.linspace(0, np.arcsin(_LARGEST_SPIN), _NODES)), _LARGEST_SPIN)

    @cache
    def solved(family: Family) -> Array:
        return _solve(family, spins, polish)

    # Reversing the spin is turning the hole over, which reverses m and the harmonics of odd degree.
    columns = [
        np.vstack([solved((ell, -m, n))[:0:-1] * [1, *(-1) ** (ell + DEGREES)], solved((ell, m, n))])
        for ell, m, n in families
    ]
    return QnmTable(families, np.concatenate([-spins[:0:-1], spins]), np.stack(columns, axis=1))


def _solve(family: Family, spins: Array, polish: bool) -> Array:
    from qnm.spinsequence import KerrSpinSeq  # several seconds, so only when needed

    ell, m, n = family
    # The solver shortens its steps where a sequence bends. Only high overtones, which pass close to one
    # another, need a cap near its default of 0.004.
    longest = 0.04 / (1 + n // 3)
    sequence = KerrSpinSeq(
        s=-2, l=ell, m=m, n=n, a_max=_LARGEST_SPIN, delta_a_max=longest, l_max=_LARGEST_DEGREE
    )
    sequence.do_find_sequence()
    solved = spins.tolist() if polish else sequence.a
    rows = np.zeros((len(solved), 1 + len(DEGREES)), complex)
    present = np.count_nonzero(abs(m) <= DEGREES)
    for row, spin in zip(rows, solved, strict=True):
        row[0], _, mixing = sequence(a=spin)
        own = mixing[ell - max(2, abs(m))]
        row[-present:] = mixing[:present] * abs(own) / own
    return rows if polish else CubicSpline(solved, rows)(spins)


def read_tables(path: Path) -> tuple[QnmTable, QnmTable]:
    """The precise table that the fits use, and the wider, rougher one of the survey."""
    artifact = storage.read(path, KIND)
    return QnmTable.from_arrays(artifact.group("fits")), QnmTable.from_arrays(artifact.group("survey"))
