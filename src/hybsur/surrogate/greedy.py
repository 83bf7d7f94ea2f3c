"""Choosing training points with a surrogate of PN waveforms (section II.1)."""

from collections.abc import Callable

import numpy as np

from hybsur.core.binary import fit_inputs, symmetric_mass_ratio
from hybsur.core.grid import compact_grid
from hybsur.core.modes import DOMINANT
from hybsur.core.pieces import ALIGNMENT_TIME, AMPLITUDE, PHASE, decompose
from hybsur.core.types import Array
from hybsur.inspiral.amplitudes import pn_mode
from hybsur.inspiral.taylor_t4 import taylor_t4
from hybsur.settings.sources import GreedySettings, RangeSettings
from hybsur.settings.surrogate import BasisSettings
from hybsur.sources.points import corners, random_points
from hybsur.surrogate.fit import fit_surrogate
from hybsur.surrogate.training_set import TrainingSet


def pn_waveforms(binaries: Array, duration: float) -> TrainingSet:
    """The (2,2) TaylorT4 waveforms that end at the ISCO frequency at t = 0."""
    times = compact_grid(-duration, 0.0, smooth_before=-1.0, merger_step=10.0, phase_error=1e-3)
    speed, orbital_phase = taylor_t4(binaries, times)
    phase = 2 * (orbital_phase - orbital_phase[:, [np.searchsorted(times, ALIGNMENT_TIME)]])
    amplitude = np.abs(pn_mode(DOMINANT, binaries.T[:, :, None], speed))
    pieces = decompose(times, phase, {DOMINANT: amplitude}, symmetric_mass_ratio(binaries[:, :1]))
    return TrainingSet([""] * len(binaries), binaries, times, pieces, 0.0)


def pn_mismatches(training: Array, validation: Array, settings: GreedySettings, seed: int) -> Array:
    """Equations 2 and 3 at ``validation``, for a PN surrogate trained at ``training``."""
    basis = BasisSettings(
        phase_tolerance=settings.phase_tolerance,
        amplitude_tolerance=settings.amplitude_tolerance,
        noise_aware=False,
        two_phase_scales=False,
    )
    surrogate = fit_surrogate(
        pn_waveforms(training, settings.duration), basis, settings.regression, seed
    ).surrogate
    truth = pn_waveforms(validation, settings.duration)
    model = surrogate.expand(surrogate.regressions.predict(fit_inputs(validation)))
    first, second = truth.pieces[AMPLITUDE], model[AMPLITUDE]
    product = first * second * np.exp(1j * (truth.pieces[PHASE] - model[PHASE]))
    overlap, *norms = np.abs(np.trapezoid([product, first**2, second**2], truth.times))
    return 1 - overlap / np.sqrt(norms[0] * norms[1])


def greedy_search(
    first: Array, validation_set: Callable[[Array], Array], settings: GreedySettings, seed: int
) -> tuple[Array, Array]:
    """The chosen points, and the largest validation mismatch with each number of them from ``len(first)`` on."""
    points, history = first, []
    while len(validation := validation_set(points)):
        mismatches = pn_mismatches(points, validation, settings, seed)
        history.append(mismatches.max())
        if len(points) >= settings.points or history[-1] < settings.tolerance:
            break
        points = np.vstack([points, validation[np.argmax(mismatches)]])
    return points, np.array(history)


def greedy_points(covered: RangeSettings, settings: GreedySettings, seed: int) -> tuple[Array, Array]:
    """Search the whole range: its corners first, and a fresh random validation set each round."""
    generator = np.random.default_rng(seed)

    def validation_set(points: Array) -> Array:
        return random_points(
            covered, settings.validation_factor * len(points), generator, settings.face_fraction
        )

    return greedy_search(corners(covered), validation_set, settings, seed)


def greedy_among(
    candidates: Array, covered: RangeSettings, settings: GreedySettings, seed: int
) -> tuple[Array, Array]:
    """Search distinct ``candidates`` (n, 3), from those nearest the corners. Returns indices and the history."""

    def nearest(points: Array) -> Array:
        scale = np.ptp(fit_inputs(corners(covered)), axis=0) + 1e-9
        separations = (fit_inputs(points)[:, None] - fit_inputs(candidates)) / scale
        return np.argmin(np.sum(separations**2, axis=2), axis=1)

    first = candidates[list(dict.fromkeys(nearest(corners(covered))))]
    points, history = greedy_search(
        first, lambda chosen: np.delete(candidates, nearest(chosen), axis=0), settings, seed
    )
    return nearest(points), history
