"""The compiled pieces, each against a library or a closed form."""

import re

import lal
import numba
import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from hybsur.core import jit
from hybsur.core.binary import fit_inputs, symmetric_mass_ratio
from hybsur.core.harmonics import harmonic
from hybsur.core.pieces import PHASE, baseline_scale, baseline_shape
from hybsur.core.regression import Regressions
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate import polarizations, spectrum, stationary_phase


def test_cosine_and_sine():
    turns = np.r_[np.linspace(-1, 1, 4001), 65536 + np.linspace(0, 1, 100)]
    exact = np.exp(2j * np.pi * (turns - np.round(turns)))
    assert np.abs([complex(*cos_sin(turn)) for turn in turns] - exact).max() < 2e-12


@pytest.mark.parametrize("count", [1, 7, 8, 9, 203])
def test_regressions_match_their_formula(count):
    generator = np.random.default_rng(count)
    inputs, points = generator.uniform(-1, 1, (count, 3)), generator.uniform(-2, 2, (20, 3))
    lengths = np.geomspace(1e-3, 1e3, 30).reshape(10, 3)  # from underflow to nearly flat
    weights, slopes, intercepts = (generator.normal(size=shape) for shape in ((10, count), (10, 3), 10))
    fits = Regressions(inputs, weights, lengths, slopes, intercepts, np.ones(10), np.ones(10))
    scaled = (points[:, None, None] - inputs) / lengths[:, None]
    exact = np.sum(weights * np.exp(-np.sum(scaled**2, axis=3) / 2), axis=2) + points @ slopes.T + intercepts
    np.testing.assert_allclose(fits.predict(points), exact, rtol=0, atol=1e-13)


def test_harmonics_match_lal():
    for ell in range(2, 9):
        for m in range(-ell, ell + 1):
            for polar in (0.0, 0.4, np.pi / 2, 2.9, np.pi):
                theirs = lal.SpinWeightedSphericalHarmonic(polar, 0.8, -2, ell, m)
                assert harmonic(ell, m, polar, 0.8) == pytest.approx(theirs, abs=1e-12)


def test_modes_are_scipy_splines_of_the_stored_pieces(model):
    surrogate, binary = model.surrogate, (4.3, 0.35, -0.6)
    pieces = surrogate.expand(surrogate.regressions.predict(fit_inputs(np.array(binary)))[0])
    pieces[PHASE] += baseline_scale(symmetric_mass_ratio(binary[0])) * baseline_shape(surrogate.times)
    # Short of the last knots, where our splines run on into the fade.
    times = np.r_[-np.geomspace(-surrogate.times[0], 1, 3000), np.linspace(0, 100, 1001)]
    values = {piece: CubicSpline(surrogate.times, row)(times) for piece, row in pieces.items()}
    _, h = model.modes(*binary, times=times)
    for ell, m in model.available_modes:
        parts = [
            values[p] * (1j if p.part == "im" else 1) for p in values if p.mode == (ell, m) and p != PHASE
        ]
        expected = sum(parts) * np.exp(-0.5j * m * values[PHASE])
        np.testing.assert_allclose(h[ell, m], expected, rtol=0, atol=2e-9)


@pytest.mark.parametrize(
    ("kernel", "least"),
    [
        (stationary_phase.add_stationary_phase, 30),
        (spectrum._interpolation_weights, 20),
        (polarizations.sample_table, 40),
    ],
)
def test_inner_loops_use_vector_arithmetic(model, kernel, least):
    """The first two rely on LLVM's vectoriser, which gives up in silence after an innocent edit."""
    arrays = {1: numba.float64[::1], 2: numba.float64[:, ::1]}
    splines, number, whole = numba.typeof(model._engine.splines), numba.float64, numba.int64
    signature = {
        "add_stationary_phase": (
            splines,
            arrays[2],
            whole,
            arrays[1],
            whole,
            arrays[1],
            number,
            arrays[1],
            arrays[1],
        ),
        "_interpolation_weights": (arrays[1], number, number, numba.int32[::1], arrays[2]),
        "sample_table": (splines, arrays[1], whole, arrays[1], arrays[1], number, arrays[1], arrays[1]),
    }[kernel.__name__]
    fresh = numba.njit(signature, **jit._OPTIONS)(kernel.py_func)  # cached code cannot be inspected
    assert len(re.findall(r"fmul [a-z ]*<\d+ x double>", fresh.inspect_llvm(signature))) >= least
