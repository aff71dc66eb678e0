"""Packed moves, against the plain merge of whole copies."""

import numpy as np
import pytest

from w2v_notes.train.merge import merge_round
from w2v_notes.train.moves import Replica, merge_moves, rows_in_turn
from w2v_notes.train.simd import aligned_copy


@pytest.mark.parametrize("rows", [1, 4, 5, 37, 64])
def test_every_row_has_its_turn_and_frequent_ones_have_more(rows):
    turns = np.bincount(np.concatenate([rows_in_turn(number, 4, rows) for number in range(16)]))
    assert turns.tolist() == [16 >> (row // 4).bit_length() for row in range(rows)]


@pytest.mark.parametrize("copies", [2, 5])
@pytest.mark.parametrize("size", [0.001, 0.3], ids=["summed", "damped"])
def test_packed_moves_merge_as_whole_copies_do(copies, size):
    random = np.random.default_rng(copies)
    start, moves = random.normal(size=(9, 32)), size * random.normal(size=(copies, 9, 32))
    moves[:, 4] = 0
    merge_round(expected := aligned_copy(start), [aligned_copy(start + move) for move in moves], 0, 9, 0.025)

    replicas = [Replica([start]) for _ in moves]
    for replica, move in zip(replicas, moves, strict=True):
        replica.own[0] += move
    merged = merge_moves(np.stack([replica.moves(0, first_tier=9) for replica in replicas]), 0.025)
    for replica in replicas:
        replica.take_in(merged)
        replica.settle()
        assert np.array_equal(replica.own[0], replicas[0].own[0])
    error = np.linalg.norm(replicas[0].own[0] - expected)
    assert error < 0.03 * np.linalg.norm(expected - start)
