"""Turning the regressions' variances into an expected mismatch, from the errors with each run left out."""

from dataclasses import replace

import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.frames import multiplicity
from hybsur.core.pieces import PHASE, Piece
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array
from hybsur.surrogate.fitted import Fit
from hybsur.surrogate.training_set import TrainingSet
from hybsur.validation.overlap import flat_mismatches, sky_points
from hybsur.validation.waveforms import from_pieces

_START_TIME = -3500.0  # M
#: With fewer, the linear fit that is kept when a run is left out would give that run away.
_FEWEST_RUNS = 8
_MOST_RUNS = 100
_SKY_POINTS = 7
#: The estimate rests on this many regressions, since each needs a matrix the size of the training set squared.
_WEIGHTED_FITS = 24


def calibrated(fit: Fit, training: TrainingSet) -> Surrogate:
    """The model of ``training`` with its error weights and its leave-one-out accuracy, over the last 3500M."""
    surrogate = fit.surrogate
    if len(training.names) < _FEWEST_RUNS:
        return surrogate
    rows = np.unique(np.linspace(0, len(training.names) - 1, _MOST_RUNS).astype(int))
    runs, (predictions, errors, variances) = training.select(rows), (array[rows] for array in fit.left_out)
    held_out = surrogate.expand(predictions)
    start, found = max(_START_TIME, training.smooth_before), []
    for row, binary in enumerate(map(Binary._make, runs.binaries)):
        truth, guess = (
            from_pieces(runs.times, {piece: values[row] for piece, values in pieces.items()}, binary)
            for pieces in (runs.pieces, held_out)
        )
        found.append(flat_mismatches(truth, guess, sky_points(_SKY_POINTS), start))

    weights = _relative_weights(surrogate, runs, start, errors, variances)
    expected = variances @ weights
    accuracy = {"median": float(np.median(found)), "95th percentile": float(np.percentile(found, 95))}
    return replace(
        surrogate,
        about=surrogate.about | {"leave_one_out": accuracy},
        error_weights=weights * np.median(np.median(found, axis=1) / expected) if expected.all() else None,
    )


def _relative_weights(
    surrogate: Surrogate, runs: TrainingSet, start: float, errors: Array, variances: Array
) -> Array:
    """Weights in proportion to each regression's effect on a typical run, zero for all but the largest."""
    typical = int(np.argsort(runs.binaries[:, 0])[len(runs.binaries) // 2])
    pieces = {piece: values[typical] for piece, values in runs.pieces.items()}
    waveform = from_pieces(runs.times, pieces, Binary(*runs.binaries[typical]))
    duration = np.gradient(runs.times) * (runs.times >= start)
    amplitude = np.abs(waveform.coorbital[2, 2]) * np.sqrt(duration)
    # A shift in time or in phase costs nothing.
    free = np.linalg.qr(np.column_stack([amplitude, amplitude * np.gradient(waveform.phase, runs.times)]))[0]

    def strain_of(piece: Piece) -> Array:
        rows = surrogate.basis[surrogate.rows(piece)]
        if piece != PHASE:
            return rows * np.sqrt(duration * multiplicity(piece.mode) / 2)
        return rows * amplitude - (rows * amplitude) @ free @ free.T

    weights = np.zeros(len(surrogate.basis))
    for piece in surrogate.pieces:
        rows, strain = surrogate.rows(piece), strain_of(piece)
        alone = np.sum(strain**2, axis=1)
        # The errors at one piece's nodes are correlated, so its weights are scaled to their joint effect.
        if (separate := np.median(variances[:, rows] @ alone)) > 0:
            weights[rows] = alone * np.median(np.sum((errors[:, rows] @ strain) ** 2, axis=1)) / separate
    weights[np.argsort(weights * np.median(variances, axis=0))[:-_WEIGHTED_FITS]] = 0
    return weights
