"""gensim, for the tests that compare with it. They skip on a Python that it has no build for."""

import pytest

from w2v_notes import WordVectors


def models():
    return pytest.importorskip("gensim.models")


def twin_vectors(words, matrix):
    """The same vectors, as ours and as gensim's."""
    theirs = models().KeyedVectors(matrix.shape[1])
    theirs.add_vectors(words, matrix)
    return WordVectors(words, matrix), theirs


def datapath(name):
    return pytest.importorskip("gensim.test.utils").datapath(name)
