"""Fitting a surrogate to a training set. The final model, each fold and the greedy search all come here."""

import numpy as np

from hybsur.core.binary import fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.pieces import AMPLITUDE, PHASE, Piece
from hybsur.core.regression import Regressions
from hybsur.core.surrogate import Surrogate
from hybsur.settings.regression import RegressionSettings
from hybsur.settings.surrogate import BasisSettings
from hybsur.surrogate.demodulation import refined
from hybsur.surrogate.fitted import Fit, LeftOut
from hybsur.surrogate.piece_fit import Fitter
from hybsur.surrogate.training_set import TrainingSet


def fit_surrogate(
    training: TrainingSet, basis: BasisSettings, regression: RegressionSettings, seed: int
) -> Fit:
    """Choose each piece's basis and nodes, and fit the values at the nodes (section VI.3)."""
    runs, coverage = training.names, Coverage.of(training.with_twins().binaries)
    if not regression.exchange_symmetry:
        training = training.with_twins()
    usable = int(np.searchsorted(training.times, basis.last_node_time, side="right"))
    fitter = Fitter(fit_inputs(training.binaries), usable, basis.noise_aware, regression, seed)
    tolerances = {PHASE: basis.phase_tolerance, AMPLITUDE: basis.amplitude_tolerance}
    fits = {
        piece: fitter.fit(
            data,
            tolerances.get(piece, basis.mode_tolerance),
            piece.parity,
            piece == PHASE and basis.two_phase_scales,
        )
        for piece, data in training.pieces.items()
    }
    for real, imaginary in ((Piece(mode, "re"), Piece(mode, "im")) for mode in basis.demodulated_modes):
        if real in fits and imaginary in fits:
            strain = training.pieces[real] + 1j * training.pieces[imaginary]
            plain = fits[real], fits[imaginary]
            fits[real], fits[imaginary] = refined(
                plain, strain, basis.mode_tolerance, real.parity, fitter, coverage
            )
    surrogate = Surrogate(
        times=training.times,
        pieces=tuple(fits),
        offsets=np.cumsum([0, *(len(fit.basis) for fit in fits.values())]),
        basis=np.vstack([fit.basis for fit in fits.values()]),
        regressions=Regressions.joined([fit.regressions for fit in fits.values()]),
        coverage=coverage,
        smooth_before=training.smooth_before,
        about={"runs": runs},
    )
    left_out = np.concatenate([fit.left_out for fit in fits.values()], axis=2)
    return Fit(surrogate, LeftOut(*left_out[:, : len(runs)]))
