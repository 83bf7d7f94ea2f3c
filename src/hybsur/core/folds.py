"""Splitting runs for cross-validation."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from hybsur.core.binary import exchanged_rows
from hybsur.core.errors import InputError
from hybsur.core.types import Array

#: Runs this close in q and in both spins would give each other away.
NEIGHBOUR_DISTANCE = 0.02


def neighbour_groups(binaries: Array, distance: float = NEIGHBOUR_DISTANCE) -> Array:
    """Label rows of (q, chi1z, chi2z), so that near-duplicates and body-swapped copies share a label."""
    exchanged = exchanged_rows(binaries)
    separation = np.minimum(cdist(binaries, binaries, "chebyshev"), cdist(binaries, exchanged, "chebyshev"))
    return connected_components(separation <= distance, directed=False)[1]


def assign_folds(binaries: Array, folds: int, seed: int) -> Array:
    """The fold of each binary. With fewer groups than folds, the last folds stay empty."""
    groups = neighbour_groups(binaries)
    if groups.max() < 2:
        raise InputError("cross-validation needs at least three distinct binaries")
    return np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % folds
