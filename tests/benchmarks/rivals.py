"""What search is compared with, in the shape that `retrieval` takes."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm, svds

from w2v_notes import SentenceEncoder, SentenceIndex, tokenize
from w2v_notes.base.cosine import unit
from w2v_notes.bm25 import mixed_scores
from w2v_notes.passage_vectors import feature_weights, text_features
from w2v_notes.pretrained.teachers import as_teacher

MINILM = "Xenova/all-MiniLM-L6-v2"


class Bm25s:
    """bm25s on Numba, with an English stemmer and its longer list of stop words."""

    encoder = None

    def __init__(self, texts, ids=()):
        import bm25s
        import Stemmer

        options = {"stopwords": "en_plus", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
        self.ids, self.split = list(ids), lambda some: bm25s.tokenize(some, **options)
        self.engine = bm25s.BM25(backend="numba")
        self.engine.index(self.split(texts), show_progress=False)

    def __iter__(self):
        return iter(self.ids)

    def rows(self, queries, topn):
        return self.engine.retrieve(self.split(queries), k=topn, n_threads=2, show_progress=False)[0]

    def search_many(self, queries, topn, by):
        return [[SimpleNamespace(id=self.ids[row]) for row in rows] for rows in self.rows(queries, topn)]


class AnyVectors:
    """Search by any function from texts to vectors, mixed with our words by our rule."""

    def __init__(self, embed, texts, ids):
        self.encoder, self.ids = embed, list(ids)
        self.words, self.vectors = SentenceIndex().add(texts), unit(embed(texts))

    def __iter__(self):
        return iter(self.ids)

    def word_scores(self, query):
        scores = np.zeros(len(self.ids))
        for hit in self.words.search(query, len(scores)):
            scores[hit.id] = hit.score
        return scores

    def search_many(self, queries, topn, by):
        queries = list(queries)
        for query, cosines in zip(queries, unit(self.encoder(queries)) @ self.vectors.T, strict=True):
            scores = cosines if by == "vectors" else self.word_scores(query)
            if by == "both":
                scores = mixed_scores(scores, cosines)
            yield [SimpleNamespace(id=self.ids[row]) for row in np.argsort(-scores, kind="stable")[:topn]]


def minilm():
    """The ONNX model, reading as many tokens as sentence-transformers does."""
    with mock.patch("w2v_notes.pretrained.teachers.MAX_TOKENS", 256):
        return as_teacher(MINILM, workers=2).embed


def untrained(texts):
    """The encoder that training starts from."""
    with mock.patch("w2v_notes.contrastive.training.STARTING_RATE", 0):
        return SentenceEncoder.train(texts, epochs=1, progress=False)


def lsa(texts, size=256):
    """The top singular vectors of chapter 19's features."""
    feature_idf = feature_weights(list(tokenize(texts)))
    column_of = {feature: column for column, feature in enumerate(feature_idf)}

    def as_matrix(some):
        rows = [text_features(words, feature_idf) for words in tokenize(some)]
        columns = [column_of[feature] for row in rows for feature in row]
        values = [value for row in rows for value in row.values()]
        starts = np.cumsum([0, *map(len, rows)])
        return sparse.csr_array((values, columns, starts), (len(rows), len(column_of)))

    rows = as_matrix(texts)
    unit_rows = sparse.diags_array(1 / np.maximum(norm(rows, axis=1), 1e-9)) @ rows
    table = svds(unit_rows, min(size, len(texts) - 1), random_state=0)[2].T
    return lambda some: as_matrix(some) @ table
