"""What gwsurrogate's and LAL's files both hold, under different names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hybsur.core.pieces import Piece
from hybsur.core.regression import Regressions
from hybsur.core.types import Array, Mode

#: The root attribute in which an export records what the formats have no place for, as JSON.
RECORD = "hybsur_export"


class NodeFit(NamedTuple):
    """One regression, in scikit-learn's terms and under LAL's names. At x, its value is

    ``(constant_value * sum_i alpha[i] rbf(x, inputs[i]) + y_train_mean) * data_std + data_mean
    + lin_coef . x + lin_intercept``.
    """

    inputs: Array
    alpha: Array
    length_scale: Array
    constant_value: Any
    noise_level: Any
    lin_coef: Array
    lin_intercept: Any
    y_train_mean: Any = 0.0
    data_mean: Any = 0.0
    data_std: Any = 1.0


class StoredPiece(NamedTuple):
    basis: Array  # (nodes, T)
    fits: list[NodeFit]


class StoredModel(NamedTuple):
    """The TaylorT3 phase is zero at ``times[alignment_index]`` and diverges at ``divergence`` (M)."""

    times: Array
    alignment_index: int
    divergence: float
    pieces: dict[Piece, StoredPiece]

    @property
    def modes(self) -> list[Mode]:
        return list(dict.fromkeys(piece.mode for piece in self.pieces))


def to_node_fits(regressions: Regressions) -> list[NodeFit]:
    fits = []
    for j, signal in enumerate(regressions.signal):
        constant = signal or 1.0  # a purely linear fit has no weights to scale
        kernel = (regressions.weights[j] / constant, regressions.lengths[j], constant, regressions.noise[j])
        fits.append(NodeFit(regressions.inputs, *kernel, regressions.slopes[j], regressions.intercepts[j]))
    return fits


def from_node_fits(fits: Sequence[NodeFit]) -> Regressions:
    """The same functions, on the union of the fits' training inputs."""
    inputs, positions = np.unique(np.vstack([fit.inputs for fit in fits]), axis=0, return_inverse=True)
    weights = np.zeros((len(fits), len(inputs)))
    ends = np.cumsum([len(fit.inputs) for fit in fits])
    for row, own, fit in zip(weights, np.split(positions.ravel(), ends[:-1]), fits, strict=True):
        np.add.at(row, own, np.reshape(fit.alpha, len(own)) * fit.constant_value * fit.data_std)

    def stack(values: Any, *shape: int) -> Array:
        return np.array([np.broadcast_to(np.squeeze(value), shape) for value in values], dtype=float)

    return Regressions(
        inputs=inputs,
        weights=weights,
        lengths=stack((fit.length_scale for fit in fits), 3),
        slopes=stack((fit.lin_coef for fit in fits), 3),
        intercepts=stack(fit.y_train_mean * fit.data_std + fit.data_mean + fit.lin_intercept for fit in fits),
        signal=stack(fit.constant_value * fit.data_std**2 for fit in fits),
        noise=stack(fit.noise_level * fit.data_std**2 for fit in fits),
    )
