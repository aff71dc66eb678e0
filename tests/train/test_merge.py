"""Merged rows are the sum that the notebook derives."""

import numpy as np
import pytest

from w2v_notes.train.merge import merge_pair, merge_round
from w2v_notes.train.simd import aligned_copy


@pytest.mark.parametrize("copies", [2, 3, 12])
def test_merge_is_the_scaled_sum(copies):
    random = np.random.default_rng(copies)
    start, alike = random.normal(size=(40, 32)), np.tile([0, 3], 20)[:, None]
    moves = (random.normal(size=(copies, 40, 32)) + alike) * np.geomspace(0.001, 1, 40)[:, None]
    total, squares = moves.sum(axis=0), (moves**2).sum(axis=(0, 2))
    overshoot, saturation = copies**0.5 * squares / (total**2).sum(axis=1), 0.6 * 0.05 * 32 / squares
    scale = np.minimum(1, np.minimum(overshoot, np.maximum(saturation, 1 / copies)))
    base, trained = aligned_copy(start), [aligned_copy(start + move) for move in moves]
    merge_round(base, trained, 2, 40, 0.05)
    np.testing.assert_allclose(base[2:], (start + scale[:, None] * total)[2:], atol=1e-5)
    assert np.array_equal(base[:2], aligned_copy(start[:2]))
    assert all(np.array_equal(copy[2:], base[2:]) for copy in trained)


def test_a_pair_adds_different_moves_and_counts_the_same_move_once():
    base, own, shared = map(aligned_copy, np.array([[[0, 0], [0, 0]], [[1, 0], [1, 0]], [[0, 1], [1, 0]]]))
    merge_pair(base, own, shared)
    assert all(matrix[:, :2].tolist() == [[1, 1], [1, 0]] for matrix in (base, own, shared))
