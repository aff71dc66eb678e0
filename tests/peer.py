"""gensim, for the tests that compare with it. They skip on a Python that it has no build for."""

import pytest


def models():
    return pytest.importorskip("gensim.models")


def datapath(name):
    return pytest.importorskip("gensim.test.utils").datapath(name)
