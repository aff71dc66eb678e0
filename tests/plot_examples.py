"""Stand-ins for what the plots draw."""

from types import SimpleNamespace

import numpy as np

from w2v_notes import WordVectors


def random_vectors(words, size=5):
    return WordVectors(words, np.random.default_rng(0).normal(size=(len(words), size)))


def explanation(words):
    return [SimpleNamespace(word=word, weight=i / 10) for i, word in enumerate(words)]
