"""Every word gets a frequency that says something about it, wherever the vectors came from."""

import random
from collections import Counter

import numpy as np
import pytest

from w2v_notes import SentenceEncoder, WordVectors, tokenize
from w2v_notes.encoder.frequencies import is_by_frequency
from w2v_notes.tutorial.helpers import state_of_the_union

pytestmark = pytest.mark.filterwarnings("error")
TEXT = state_of_the_union()[-3000:]
COUNTS = Counter(word for sentence in tokenize(TEXT) for word in sentence)
RANKED = sorted(COUNTS, key=lambda word: (-COUNTS[word], word))
SHUFFLED = random.Random(0).sample(RANKED, len(RANKED))


def vectors_of(words):
    return WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 16)))


def weights(encoder, text):
    return [row.weight for row in encoder.explain(text)]


@pytest.mark.parametrize(
    "words",
    [
        SHUFFLED,
        sorted(RANKED),
        RANKED[::-1],
        sorted(sorted(RANKED), key=len),
        list(map(str, range(9000))),
        RANKED[:150],
    ],
)
def test_other_orders_are_not_taken_for_frequency(words):
    assert not is_by_frequency(words)


def test_rank_serves_where_the_commonest_come_first():
    vectors = vectors_of(RANKED)
    p = 1 / np.array([1, 3]) / sum(1 / rank for rank in range(1, len(RANKED) + 1))
    encoder = SentenceEncoder(vectors, components=0)
    assert weights(encoder, [RANKED[0], RANKED[2]]) == pytest.approx(1e-3 / (1e-3 + p))
    assert vectors.counts is None


@pytest.mark.parametrize("options", [{}, {"components": 0}, {"whiten": True}])
def test_otherwise_the_fit_counts_its_sentences(options, tmp_path):
    encoder = SentenceEncoder(vectors_of([*SHUFFLED, "The"]), **options)
    with pytest.raises(ValueError, match=r"fit.*counts="):
        encoder.transform(TEXT)
    rows = encoder.fit_transform(iter(TEXT))
    expected = 1e-3 / (1e-3 + COUNTS["the"] / COUNTS.total())
    assert weights(encoder, "The the") == pytest.approx([expected] * 2)
    encoder.fit(iter(TEXT)).save(tmp_path / "encoder")
    np.testing.assert_allclose(SentenceEncoder.load(tmp_path / "encoder").transform(TEXT), rows, atol=1e-5)


def test_a_few_counted_words_lose_no_direction_to_whitening():
    encoder = SentenceEncoder(vectors_of(SHUFFLED), whiten=True, components=0).fit(["we the people"])
    assert np.linalg.matrix_rank(encoder.transform(TEXT), tol=1e-3) == 16


def test_a_key_with_no_count_takes_its_rarest_parts():
    counts = {"it": 500, "s": 300, "3": 90, "5": 10, "ray": 100}
    encoder = SentenceEncoder(vectors_of(["it's", "It's", "3.5", "x-ray", "it"]), counts=counts)
    assert weights(encoder, "it's It's 3.5 x-ray it") == pytest.approx(
        1e-3 / (1e-3 + np.array([0.3, 0.3, 0.01, 0, 0.5]))
    )


def test_counts_of_other_words_are_refused():
    with pytest.raises(ValueError, match="no word in counts="):
        SentenceEncoder(vectors_of(RANKED), counts={"xyzzy": 5}).fit(TEXT)
