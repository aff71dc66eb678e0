"""A small vocabulary and text, and sentence vectors by plain NumPy, for the encoder's and index's tests."""

import numpy as np

from w2v_notes import WordVectors

WORDS = ["the", "of", "cat", "학교", *(f"w{n}" for n in range(56, 0, -1))]
COUNTS = 6000 // np.arange(1, len(WORDS) + 1)
P = COUNTS / COUNTS.sum()


def word_vectors(size=13, **options):
    matrix = np.random.default_rng(size).normal(0.3, 0.5, (len(WORDS), size)).astype(np.float32)
    return WordVectors(WORDS, matrix, **{"counts": COUNTS, **options})


def random_sentences(count, seed=0):
    rng = np.random.default_rng(seed)
    return [" ".join(rng.choice(WORDS, length, p=P)) for length in rng.integers(1, 14, count)]


def word_ids(sentence):
    return [WORDS.index(word) for word in sentence.split() if word in WORDS]


def weighted_means(sentences, matrix, weights):
    rows = map(word_ids, sentences)
    return np.array([weights[ids] @ matrix[ids].astype(float) / max(len(ids), 1) for ids in rows])


def without_components(rows, fitted_rows, count):
    top = np.linalg.svd(fitted_rows, full_matrices=False).Vh[:count]
    return rows - rows @ top.T @ top
