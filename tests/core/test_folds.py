import numpy as np
import pytest

from hybsur.core.errors import InputError
from hybsur.core.folds import assign_folds

BINARIES = np.random.default_rng(0).uniform([1, -0.8, -0.8], [8, 0.8, 0.8], (100, 3))


def test_folds_are_even_and_follow_the_seed():
    folds = assign_folds(BINARIES, 20, seed=0)
    assert np.bincount(folds).tolist() == [5] * 20
    np.testing.assert_array_equal(folds, assign_folds(BINARIES, 20, seed=0))
    assert np.any(folds != assign_folds(BINARIES, 20, seed=1))


@pytest.mark.parametrize("seed", range(5))
def test_swapped_copies_and_near_duplicates_share_a_fold(seed):
    pairs = [[1.0001, 0.5, -0.2], [1, -0.2, 0.5], [3, 0.1, 0.1], [3.001, 0.1002, 0.1]]
    folds = assign_folds(np.vstack([pairs, BINARIES]), 20, seed)
    assert (folds[0], folds[2]) == (folds[1], folds[3])


def test_too_few_distinct_binaries_are_refused():
    with pytest.raises(InputError, match="three distinct"):
        assign_folds(BINARIES[[0, 1, 1]], 2, 0)
