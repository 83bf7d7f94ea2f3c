"""The greedy basis and the empirical interpolant."""

import numpy as np
import pytest

from hybsur.surrogate.basis import empirical_interpolant, greedy_basis

TIMES, USABLE = np.linspace(0, 1, 300), 250
DATA = np.sin(np.linspace(1, 9, 50)[:, None] * (TIMES + 0.1))


def projection_error(basis):
    data, rows = DATA[:, :USABLE], basis[:, :USABLE]
    return np.abs(data - data @ rows.T @ rows).max()


@pytest.mark.parametrize("tolerance", [1e-2, 1e-6, 1e-11])
def test_the_basis_is_orthonormal_and_just_meets_its_tolerance(tolerance):
    basis = greedy_basis(DATA, USABLE, tolerance)
    np.testing.assert_allclose(basis[:, :USABLE] @ basis[:, :USABLE].T, np.eye(len(basis)), atol=1e-12)
    assert projection_error(basis) <= tolerance < projection_error(basis[:-1])


def test_the_interpolant_is_anchored_and_restores_unseen_functions():
    nodes, rows = empirical_interpolant(greedy_basis(DATA, USABLE, 1e-7), USABLE)
    assert nodes[0] == 0
    np.testing.assert_allclose(rows[:, nodes], np.eye(len(nodes)), atol=1e-12)
    unseen = np.sin(4.321 * (TIMES + 0.1))
    np.testing.assert_allclose((unseen[nodes] @ rows)[:USABLE], unseen[:USABLE], atol=1e-6)


def test_noise_after_the_last_node_time_changes_no_choice():
    noisy = DATA + (np.arange(300) >= USABLE) * np.random.default_rng(0).normal(size=DATA.shape)
    clean, rough = (
        empirical_interpolant(greedy_basis(data, USABLE, 1e-6), USABLE)[0] for data in (DATA, noisy)
    )
    np.testing.assert_array_equal(clean, rough)
    assert rough.max() < USABLE


def test_a_piece_below_the_tolerance_keeps_its_size_at_the_start():
    nodes, rows = empirical_interpolant(greedy_basis(1e-9 * DATA, USABLE, 1e-6), USABLE)
    assert (nodes.tolist(), rows[0, 0]) == ([0], 1)


def test_a_piece_that_starts_at_zero_has_no_anchor_and_one_that_vanishes_has_no_rows():
    nodes, rows = empirical_interpolant(greedy_basis(DATA * TIMES, USABLE, 1e-6), USABLE)
    assert 0 not in nodes
    assert np.isfinite(rows).all()
    assert empirical_interpolant(greedy_basis(0 * DATA, USABLE, 1e-6), USABLE)[1].shape == (0, 300)
