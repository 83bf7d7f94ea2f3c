"""Fitting a surrogate to a training set. The final model, each fold and the greedy search all come here."""

import numpy as np

from hybsur.core.binary import fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.gaussian_process import fit_regressions
from hybsur.core.pieces import AMPLITUDE, PHASE
from hybsur.core.surrogate import Surrogate
from hybsur.settings.regression import RegressionSettings
from hybsur.settings.surrogate import BasisSettings
from hybsur.surrogate.basis import empirical_interpolant, greedy_basis
from hybsur.surrogate.training_set import TrainingSet


def fit_surrogate(
    training: TrainingSet, basis: BasisSettings, regression: RegressionSettings, seed: int
) -> Surrogate:
    """Choose each piece's basis and nodes, and fit the values at the nodes (section VI.3)."""
    runs, coverage = training.names, Coverage.of(training.with_twins().binaries)
    if not regression.exchange_symmetry:
        training = training.with_twins()
    usable = int(np.searchsorted(training.times, basis.last_node_time, side="right"))
    tolerances = {PHASE: basis.phase_tolerance, AMPLITUDE: basis.amplitude_tolerance}
    rows, values, parities = [], [], []
    for piece, data in training.pieces.items():
        nodes, interpolant = empirical_interpolant(
            greedy_basis(data, usable, tolerances.get(piece, basis.mode_tolerance)), usable
        )
        rows.append(interpolant)
        values.append(data[:, nodes])
        parities += [piece.parity] * len(nodes)
    return Surrogate(
        times=training.times,
        pieces=tuple(training.pieces),
        offsets=np.cumsum([0, *map(len, rows)]),
        basis=np.vstack(rows),
        regressions=fit_regressions(
            fit_inputs(training.binaries), np.hstack(values), np.array(parities), regression, seed
        ),
        coverage=coverage,
        smooth_before=training.smooth_before,
        about={"runs": runs},
    )
