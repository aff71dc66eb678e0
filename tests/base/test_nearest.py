"""The compiled searches against a stable sort."""

import tracemalloc
from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from w2v_notes.base.cosine import normalise
from w2v_notes.base.nearest import close_pairs, nearest

SHARES = st.sampled_from([0.03, 0.5, 1])


def rows_with_ties(rng, count, size):
    return normalise(rng.integers(-1, 2, (count, size)).astype(np.float32))


@settings(max_examples=80)
@given(st.integers(1, 4), st.integers(0, 400), st.integers(0, 400), st.integers(1, 30), SHARES, st.data())
def test_nearest_is_a_stable_sort_of_rows_with_many_ties(size, count, split, topn, share, data):
    rng = np.random.default_rng([size, count])
    rows, queries = (rows_with_ties(rng, n, size) for n in (count, data.draw(st.sampled_from([1, 5]))))
    allowed, lowest = rng.random(count) < share, data.draw(st.sampled_from([-1, -0.6, 0.6, 1]))
    found = nearest(queries, np.split(rows, [split]), allowed, topn, lowest)
    for query, (ids, _) in zip(queries, found, strict=True):
        scores = (rows * query.astype(float)).sum(axis=1)
        usable = allowed & rows.any(axis=1) & query.any() & (scores > lowest - 1e-6)
        assert ids == [i for i in np.argsort(-scores, kind="stable") if usable[i]][:topn]


@settings(max_examples=30)
@given(st.integers(1, 4), st.integers(0, 60), st.integers(0, 60), SHARES, st.sampled_from([0.1, 0.6, 1]))
def test_close_pairs_are_the_earliest_that_reach_the_threshold(size, count, split, share, threshold):
    rng = np.random.default_rng([size, count])
    rows, allowed = rows_with_ties(rng, count, size), rng.random(count) < share
    scores = rows.astype(float) @ rows.T
    found = list(close_pairs(np.split(rows, [split]), allowed, threshold))
    expected = [pair for pair in combinations(np.flatnonzero(allowed), 2) if scores[pair] > threshold - 1e-6]
    assert {row: first for first, row, _ in found} == {row: first for first, row in reversed(expected)}
    assert np.allclose([pair[2] for pair in found], [scores[pair[:2]] for pair in found])


def test_close_pairs_holds_one_block_of_scores():
    rows = normalise(np.random.default_rng(0).normal(size=(9000, 32)).astype(np.float32))
    rows[[2047, 2048, 8999]] = rows[0]
    list(close_pairs([rows[:2]], np.ones(2, bool), 1))
    tracemalloc.start()
    found = [pair[:2] for pair in close_pairs([rows], np.ones(9000, bool), 1)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [(0, 2047), (0, 2048), (0, 8999)]
    assert peak < 20e6  # All the scores would take 324 MB.
