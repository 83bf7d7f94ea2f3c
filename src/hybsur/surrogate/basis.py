"""The greedy basis and the empirical interpolant of one data piece (sections VI.3.1 and VI.3.2)."""

import numpy as np

from hybsur.core.types import Array


def greedy_basis(data: Array, usable: int, tolerance: float) -> Array:
    """Rows that span ``data`` (runs, times) to within ``tolerance`` at each of the first ``usable`` times.

    They are orthonormal over those times. Later times are carried along, but play no part in any choice.
    """
    residual, basis = data.copy(), np.empty((0, data.shape[1]))
    while len(basis) < min(len(data), usable):
        errors = np.abs(residual[:, :usable]).max(axis=1)
        # A piece below the tolerance still gets one row, which keeps its size right at early times.
        if errors.max() <= (tolerance if len(basis) else 0):
            break
        row = residual[np.argmax(errors)]
        row = row - (basis[:, :usable] @ row[:usable]) @ basis  # a second pass restores orthogonality
        row /= np.linalg.norm(row[:usable])
        basis = np.vstack([basis, row])
        residual -= np.outer(residual[:, :usable] @ row[:usable], row)
    return basis


def empirical_interpolant(basis: Array, usable: int) -> tuple[Array, Array]:
    """Time indices, one for each basis row, and the rows that are 1 at their own node and 0 at the others.

    The first time is always a node, the paper's anchor, unless the piece vanishes there as m = 0 modes do.
    """
    rows, nodes = basis.copy(), np.zeros(len(basis), int)
    anchored = len(basis) > 0 and np.abs(basis[:, 0]).max() > 0
    if anchored:
        largest = int(np.argmax(np.abs(rows[:, 0])))
        rows[[0, largest]] = rows[[largest, 0]]
    for k in range(len(rows)):
        if k or not anchored:
            nodes[k] = np.argmax(np.abs(rows[k, :usable]))
        rows[k] /= rows[k, nodes[k]]
        others = np.arange(len(rows)) != k
        rows[others] -= np.outer(rows[others, nodes[k]], rows[k])
    return nodes, rows
