"""Fitting a mode whose co-orbital phase changes quickly across the parameter space.

Towards the merger such a mode turns in the co-orbital frame, by an angle that depends smoothly on the binary.
Its real and imaginary parts then oscillate across the parameter space, and a hundred runs cannot pin them
down. So the angle is fitted first and taken out, and what is left is fitted as usual. The published formats
cannot hold that product, so it serves as a teacher: the ordinary regressions are refitted to follow it.
"""

from dataclasses import replace

import numpy as np
from scipy.stats import qmc

from hybsur.core.binary import binaries_from_inputs, fit_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.types import Array
from hybsur.surrogate.fitted import LeftOut
from hybsur.surrogate.piece_fit import Fitter, PieceFit, noise_aware_basis

_ANGLE_TOLERANCE = 0.02  # rad: whatever the angle's fit misses stays in the rest
_FEWEST_RUNS = 12
#: A run shows the angle if its mode never falls below this share of the median run's.
_LOUD_ENOUGH = 0.2
_LESSONS_PER_RUN = 5
_WEIGHT_OUTSIDE = 0.03  # of the lessons beyond the training range, which only keep extrapolation tame
_RIDGE = 1e-5


def refined(
    plain: tuple[PieceFit, PieceFit],
    strain: Array,
    tolerance: float,
    parity: int,
    fitter: Fitter,
    coverage: Coverage,
) -> tuple[PieceFit, PieceFit]:
    """The fits of the real and imaginary parts of ``strain`` (runs, T): ``plain``, unless the teacher beats them."""
    size = np.abs(strain[:, : fitter.usable])
    loud = np.all(size > _LOUD_ENOUGH * np.median(size, axis=0), axis=1)
    if loud.sum() < _FEWEST_RUNS:
        return plain
    # The square has the same angle on both sides of a change of sign. Later times may be mere noise.
    angles = np.unwrap(np.angle(strain[loud, : fitter.usable] ** 2 / strain[loud, :1] ** 2)) / 2
    angles = np.pad(angles, ((0, 0), (0, strain.shape[1] - fitter.usable)), mode="edge")
    fitter = replace(fitter, inputs=_merger_coordinates(fitter.inputs))
    angle = replace(fitter, inputs=fitter.inputs[loud]).fit(angles, _ANGLE_TOLERANCE, 1, two_scales=True)
    turn = angle.predict(fitter.inputs)
    rest = strain * np.exp(-1j * turn)
    real, imaginary = (fitter.fit(part, tolerance, parity) for part in (rest.real, rest.imag))

    turn[loud] = angle.held_out()
    held_out = (real.held_out() + 1j * imaginary.held_out()) * np.exp(1j * turn)
    if np.linalg.norm(held_out - strain) >= np.linalg.norm(
        plain[0].held_out() + 1j * plain[1].held_out() - strain
    ):
        return plain
    inputs, weights = _lessons(coverage, _LESSONS_PER_RUN * max(len(strain), 100), fitter.seed)
    points = _merger_coordinates(inputs)
    taught = (real.predict(points) + 1j * imaginary.predict(points)) * np.exp(1j * angle.predict(points))
    mirror = parity if fitter.settings.exchange_symmetry else None
    first, second = (
        _following(fit, inputs, weights, part(taught), part(strain), part(held_out), mirror)
        for fit, part in zip(plain, (np.real, np.imag), strict=True)
    )
    return first, second


def _merger_coordinates(inputs: Array) -> Array:
    """The mass difference, the total spin and chi_a, which suit the merger better than the inspiral's coordinates.

    Exchanging the bodies changes the same signs in both.
    """
    q, chi1z, chi2z = binaries_from_inputs(inputs).T
    return np.column_stack([(q - 1) / (q + 1), (q**2 * chi1z + chi2z) / (q**2 + 1), inputs[:, 2]])


def _lessons(coverage: Coverage, count: int, seed: int) -> tuple[Array, Array]:
    """Inputs across the training range and its faces, some more out to the limits of use, and their weights."""
    unit = qmc.Halton(3, seed=seed).random(count + count // 4)
    unit = np.clip(1.2 * unit - 0.1, 0, 1)
    inside = np.arange(len(unit)) < count
    ranges = np.where(
        inside[:, None, None], np.transpose([coverage.lower, coverage.upper])[:3], coverage.allowed[:3]
    )
    ranges[:, 0] = np.log(np.maximum(ranges[:, 0], 1))
    binaries = ranges[..., 0] + unit * (ranges[..., 1] - ranges[..., 0])
    binaries[:, 0] = np.exp(binaries[:, 0])
    return fit_inputs(binaries), np.where(inside, 1, _WEIGHT_OUTSIDE)


def _following(
    fit: PieceFit,
    inputs: Array,
    weights: Array,
    taught: Array,
    data: Array,
    held_out: Array,
    mirror: int | None,
) -> PieceFit:
    """``fit`` with its kernels kept, and their weights changed to follow ``taught`` (lessons, T) by least squares.

    ``held_out`` is the teacher's prediction of each run's ``data`` without it. ``mirror`` is the parity, if
    the second half of the regressions' inputs mirrors the first.
    """
    fits = fit.regressions
    misses = taught[:, fit.nodes] - fits.predict(inputs)
    separations, changes = (inputs[:, None] - fits.inputs) ** 2, np.zeros_like(fits.weights)
    for j in np.flatnonzero(fits.signal):
        kernels = np.exp(separations @ (-0.5 / fits.lengths[j] ** 2))
        if mirror:
            direct, mirrored = np.hsplit(kernels, 2)
            kernels = direct + mirror * mirrored
        design = weights[:, None] * kernels
        change = np.linalg.solve(
            design.T @ design + _RIDGE**2 * np.eye(design.shape[1]), design.T @ (weights * misses[:, j])
        )
        changes[j] = np.append(change, mirror * change) if mirror else change
    fits = replace(fits, weights=fits.weights + changes)
    values = fits.predict(inputs)
    errors = values - taught[:, fit.nodes]
    basis = noise_aware_basis(*(weights[:, None] * part for part in (taught, taught[:, fit.nodes], errors)))
    predictions = held_out[:, fit.nodes]
    return PieceFit(
        fit.nodes, basis, fits, LeftOut(predictions, data[:, fit.nodes] - predictions, fit.left_out.variances)
    )
