"""The engine's random choices have the distributions that the chapters give."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_notes.negative_sampling import noise_distribution
from w2v_notes.text.counting import LINE_END
from w2v_notes.train.decisions import NoiseTrainer
from w2v_notes.train.options import TrainingOptions
from w2v_notes.train.sampling import (
    NOISE_USES,
    Epoch,
    draw_negatives,
    draw_windows,
    empty_samples,
    noise_table,
)
from w2v_notes.vocabulary import keep_probability

COUNTS = np.array([60_000, 25_000, 10_000, 4_000, 1_000])


def drawn(corpus, start=0, stop=None, **options):
    stop = len(corpus) if stop is None else stop
    trainer = NoiseTrainer(TrainingOptions(**options), COUNTS, None)
    samples = empty_samples(stop - start, trainer.options.window, trainer.most_decisions)
    first, last = draw_windows(corpus, start, stop, trainer.keep, (1, trainer.options.window), 11, samples)
    draw_negatives(samples, first, last, trainer.noise, trainer.options.negative, trainer.apart, 12)
    return samples, first, last


@pytest.fixture(scope="module")
def one_long_line():
    corpus = np.random.default_rng(0).permutation(np.repeat(np.arange(5, dtype=np.int32), COUNTS))
    corpus.flags.writeable = False
    return corpus


def test_tokens_are_kept_with_the_chapters_probability(one_long_line):
    samples, first, last = drawn(one_long_line, sample=0.02)
    kept = np.bincount(samples.tokens[first:last])
    np.testing.assert_allclose(kept / COUNTS, keep_probability(COUNTS, 0.02), atol=0.02)


def test_radius_is_uniform_and_windows_are_symmetric(one_long_line):
    samples, _, last = drawn(one_long_line, sample=0, window=4)
    inner = np.arange(4, last - 4)
    assert np.array_equal(inner - samples.starts[inner], samples.stops[inner] - 1 - inner)
    np.testing.assert_allclose(
        np.bincount(inner - samples.starts[inner]) / len(inner), [0] + [0.25] * 4, atol=0.01
    )


@pytest.mark.parametrize("exponent", [0.75, 0, -0.5])
def test_negatives_follow_the_noise_distribution_less_the_target(exponent):
    corpus = np.full(50_000, 1, np.int32)
    corpus.flags.writeable = False
    samples, _, last = drawn(corpus, sample=0, ns_exponent=exponent)
    rows, signs = samples.rows[: samples.offsets[last]], samples.signs[: samples.offsets[last]]
    expected = noise_distribution(COUNTS, exponent) * [1, 0, 1, 1, 1]
    assert np.array_equal(rows[signs > 0], corpus)
    np.testing.assert_allclose(np.bincount(rows[signs < 0]) / (5 * len(corpus)), expected, atol=0.005)


@pytest.mark.parametrize("negative", [1, 3, 5, 12])
def test_a_draw_is_reused_only_by_positions_that_lie_apart(negative):
    samples = empty_samples(300, window=1, most_decisions=1 + negative)
    draw_negatives(samples, 0, 300, noise_table(np.full(10**7, 1e-7)), negative, 42, 12)
    noise = samples.rows[: samples.offsets[300]].reshape(300, -1)[:, 1:]
    uses = [np.nonzero(noise == word)[0] for word in np.unique(noise)]
    assert max(map(len, uses)) == min(negative, NOISE_USES)
    assert all((np.diff(positions) == 42).all() for positions in uses)


@pytest.mark.parametrize("counts", [[90, 20, 20, 20, 7, 5, 5, 5, 5, 5], [3, 3, 3], [1, 8, 8, 1, 1, 8]])
def test_words_with_equal_counts_share_their_draws_evenly(counts):
    expected = noise_distribution(np.array(counts), 0.75)
    samples = empty_samples(1, window=1, most_decisions=200_001)  # One position, whose word is 0.
    draw_negatives(samples, 0, 1, noise_table(expected), 200_000, 42, 12)
    shares = np.bincount(samples.rows[1 : samples.offsets[1]]) / 200_000
    np.testing.assert_allclose(shares[1:], expected[1:], atol=0.003)


def test_windows_reach_across_chunks_as_if_the_line_were_whole(one_long_line):
    def windows(start, stop):
        samples, first, last = drawn(one_long_line, start, stop, sample=0.02, window=1)
        return [samples.tokens[samples.starts[i] : samples.stops[i]].tolist() for i in range(first, last)]

    assert [window for start in range(0, 700, 7) for window in windows(start, start + 7)] == windows(0, 700)


def test_windows_end_with_the_line():
    corpus = np.tile(np.int32([0, 0, 0, LINE_END, 1, LINE_END, 2, 2, LINE_END]), 50)
    corpus.flags.writeable = False
    samples, first, last = drawn(corpus, sample=0, window=9)
    for i in range(first, last):
        assert set(samples.tokens[samples.starts[i] : samples.stops[i]]) == {samples.tokens[i]} - {LINE_END}


def test_a_plan_covers_the_corpus_once_while_the_rate_falls_to_zero():
    options = TrainingOptions(epochs=2, alpha=0.1)
    plans = [Epoch(options, 0, number).plan(1003, 10) for number in range(2)]
    for plan in plans:
        assert sorted(i for chunk in plan for i in range(chunk.start, chunk.stop)) == list(range(1003))
    rates = [chunk.rate for plan in plans for chunk in plan]
    np.testing.assert_allclose(rates, np.linspace(0.1, 0, len(rates)), atol=1e-3)
    assert plans[0][0].key != plans[1][0].key


@given(
    st.lists(st.integers(1, 3) | st.integers(1, 10**12), min_size=2, max_size=200)
    | st.integers(2, 200).map(lambda n: [5] * n),
    st.sampled_from([0, 0.75]) | st.floats(-10, 10),
)
def test_the_noise_table_holds_the_distribution_for_any_counts(counts, exponent):
    wanted = noise_distribution(np.sort(counts)[::-1], exponent)
    thresholds, aliases, _, lengths = noise_table(wanted).astype(np.int64).T
    own = thresholds / (2**32 - 1)
    runs = (own + np.bincount(aliases, 1 - own, len(own))) / len(own)
    np.testing.assert_allclose(np.repeat(runs / lengths, lengths), wanted, atol=1e-8)
