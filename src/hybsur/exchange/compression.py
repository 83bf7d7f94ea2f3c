"""Choosing the few samples of a densely sampled model that splines need to reproduce the rest."""

from itertools import product

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core.binary import fit_inputs, symmetric_mass_ratio
from hybsur.core.errors import InputError
from hybsur.core.frames import multiplicity
from hybsur.core.grid import compact_grid
from hybsur.core.pieces import compose
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array

#: The largest error of equation 18, summed over modes, for a signal that starts at any time up to -100M.
TOLERANCE = 1e-9
_LATEST_START = -100.0
_PROBES = 7  # dropped samples that are compared in each interval
_RANDOM_BINARIES = 24  # besides the corners of the training range


def choose_samples(dense: Surrogate) -> tuple[Array, float]:
    """The indices of the times to keep, and the error that dropping the others causes."""
    # Not the training binaries: between them, noise in one run's phase meets another's amplitude.
    lower, upper = dense.coverage.lower[:3], dense.coverage.upper[:3]
    inside = np.random.default_rng(0).uniform(lower, upper, (_RANDOM_BINARIES, 3))
    times, inputs = dense.times, fit_inputs(np.vstack([inside, *product(*zip(lower, upper, strict=True))]))
    proposal = compact_grid(times[0], times[-1], dense.smooth_before)
    kept = np.unique(np.interp(proposal, times, np.arange(len(times))).round().astype(int))
    while True:
        errors, powers = _errors_by_interval(dense, inputs, kept)
        remaining_errors, remaining_powers = (
            np.cumsum(x[:, ::-1], axis=1)[:, ::-1] for x in (errors, powers)
        )
        starts = max(int(np.searchsorted(times[kept], _LATEST_START)), 1)
        totals = remaining_errors[:, :starts] / remaining_powers[:, :starts]
        if not np.isfinite(totals).all():
            raise InputError("its strain is zero or overflows")
        if totals.max() <= TOLERANCE:
            return kept, float(totals.max())
        # Halve the intervals that add most to each signal that fails, measured against the shortest such signal.
        failing = np.where(totals > TOLERANCE, 1 / remaining_powers[:, :starts], 0)
        weights = np.maximum.accumulate(np.pad(failing, ((0, 0), (0, errors.shape[1] - starts))), axis=1)
        shares = (errors * weights).max(axis=0) * (np.diff(kept) > 1)
        worst = np.flatnonzero(shares >= 0.1 * shares.max())
        kept = np.union1d(kept, (kept[worst] + kept[worst + 1]) // 2)


def _errors_by_interval(dense: Surrogate, inputs: Array, kept: Array) -> tuple[Array, Array]:
    """The integrals of |difference|^2 / 2 and of |strain|^2 over each interval, with shape (binaries, intervals)."""
    fractions = (np.arange(_PROBES) + 0.5) / _PROBES
    probes = (kept[:-1, None] + np.diff(kept)[:, None] * fractions).round().astype(int).ravel()
    samples = np.concatenate([kept, probes])
    knots, times = dense.times[kept], dense.times[probes]
    values = dense.regressions.predict(inputs)

    def exact_and_splined(piece_values: Array) -> Array:
        at_knots, exact = np.split(piece_values, [len(kept)], axis=1)
        return np.array([exact, CubicSpline(knots, at_knots, axis=1)(times)])

    pieces = {p: values[:, dense.rows(p)] @ dense.basis[dense.rows(p)][:, samples] for p in dense.pieces}
    phase, coorbital = compose(dense.times[samples], pieces, symmetric_mass_ratio(np.exp(inputs[:, :1])))
    phases = exact_and_splined(phase)
    errors, powers = np.zeros((2, len(inputs), len(probes)))
    for mode, strain in coorbital.items():
        exact, splined = exact_and_splined(strain)
        partners = multiplicity(mode)
        errors += (
            partners * np.abs(splined * np.exp(0.5j * mode[1] * (phases[0] - phases[1])) - exact) ** 2 / 2
        )
        powers += partners * np.abs(exact) ** 2
    errors, powers = (
        x.reshape(len(inputs), -1, _PROBES).mean(axis=2) * np.diff(knots) for x in (errors, powers)
    )
    return errors, powers
