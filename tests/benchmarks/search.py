"""Search beside bm25s, and suggestions for baskets beside counting.

    python tests/benchmarks/search.py quality DATA CORPUS
    python tests/benchmarks/search.py speed CORPUS
    python tests/benchmarks/search.py baskets DATA

The first two need bm25s and PyStemmer.
"""

import argparse
import time
import tracemalloc
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from harness import interleave, record
from judged import collection, labelled

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors
from w2v_notes.evaluation import retrieval
from w2v_notes.files.open import read_lines

COLLECTIONS = "cranfield", "cisi", "npl", "covid-faq", "xquad-en"
TEACHER = "Xenova/all-MiniLM-L6-v2"


class Bm25s:
    """bm25s with English stop words and stemmer, on Numba, in the shape that `retrieval` takes."""

    encoder = None

    def __init__(self, texts, ids=()):
        import bm25s
        import Stemmer

        stemmer, self.ids = Stemmer.Stemmer("english"), list(ids)
        self.split = lambda some: bm25s.tokenize(some, stopwords="en", stemmer=stemmer, show_progress=False)
        self.engine = bm25s.BM25(backend="numba")
        self.engine.index(self.split(texts), show_progress=False)

    def __iter__(self):
        return iter(self.ids)

    def rows(self, queries, topn):
        return self.engine.retrieve(self.split(queries), k=topn, n_threads=2, show_progress=False)[0]

    def search_many(self, queries, topn, by):
        return [[SimpleNamespace(id=self.ids[row]) for row in rows] for rows in self.rows(queries, topn)]


def encoders(texts, general):
    def trained(**options):
        return Word2Vec(**options).fit(texts, progress=False).vectors()

    own = trained()
    noise = WordVectors(
        own.words, np.random.default_rng(0).normal(size=own.matrix.shape), own.counts, "words"
    )
    return {
        "Random vectors": SentenceEncoder(noise).fit(texts),
        "One epoch, plain means": SentenceEncoder(trained(epochs=1), weighting="mean", components=0),
        "Trained on the collection": SentenceEncoder(own).fit(texts),
        "The same, with subwords": SentenceEncoder(trained(subwords=(3, 6))).fit(texts),
        "Distilled on Wikipedia": general,
        "Distilled on the collection": SentenceEncoder.distill(TEACHER, texts, progress=False),
    }


def answered_right(index, queries, judged, off_topic):
    """The share of queries whose first hit is right, and passes what 5% of the `off_topic` ones pass."""
    best = [hits[0].score if hits else 0 for hits in index.search_many(off_topic, 1)]
    bar, right = np.quantile(best, 0.95), {pair[:2] for pair in judged}
    found = zip(queries, index.search_many(queries.values(), 1, min_score=bar), strict=True)
    share = np.mean([bool(hits) and (name, hits[0].id) in right for name, hits in found])
    return {"min_score": round(bar, 2), "right": round(share, 3)}


def measure_quality(data, corpus):
    general = SentenceEncoder.distill(TEACHER, read_lines(corpus), max_examples=30_000, progress=False)
    off_topic, _ = labelled(data / "labels/banking77/test.tsv.xz")
    ndcg, thresholds = {}, {}
    for name in COLLECTIONS:
        texts, queries, judged = collection(data / "search" / name)
        indexes = {"bm25s": Bm25s(list(texts.values()), texts)}
        for label, encoder in {"No encoder": None, **encoders(list(texts.values()), general)}.items():
            indexes[label] = SentenceIndex(encoder).add(texts.values(), ids=list(texts))
            if name == "covid-faq":
                thresholds[label] = answered_right(indexes[label], queries, judged, off_topic)
        for label, index in indexes.items():
            for by, score in retrieval(index, queries, judged).items():
                ndcg.setdefault(label, {}).setdefault(by, {})[name] = round(100 * score.ndcg, 1)
    record("search", {"ndcg": ndcg, "covid_faq": thresholds})


def spans(words, count, length, seed):
    starts = np.random.default_rng(seed).integers(len(words) - length, size=count)
    return [" ".join(words[start : start + length]) for start in starts]


def growth(passages, queries):
    start = time.perf_counter()
    index = SentenceIndex().add(passages)
    indexed = time.perf_counter()
    index.search_many(queries, 10)
    seconds = {"indexing": round(indexed - start, 2), "queries": round(time.perf_counter() - indexed, 2)}
    del index
    tracemalloc.start()
    SentenceIndex().add(passages).search(queries[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds | {"peak_mb": peak // 10**6}


def measure_speed(corpus):
    # In an array, which the garbage collector does not walk through while a job is timed.
    words = np.array(corpus.read_text(encoding="utf-8").split(), object)
    passages, queries = spans(words, 200_000, 40, 0), spans(words, 10_000, 6, 1)
    ours, theirs = SentenceIndex().add(passages), Bm25s(passages)
    ours.search_many(queries[:9]), theirs.rows(queries[:9], 10)
    jobs = {
        "ours_indexing": lambda: SentenceIndex().add(passages).search(queries[0]),
        "bm25s_indexing": lambda: Bm25s(passages),
        "ours_queries": lambda: ours.search_many(queries, 10),
        "bm25s_queries": lambda: theirs.rows(queries, 10),
        "ours_singly": lambda: [ours.search(query, 10) for query in queries[:1000]],
        "bm25s_singly": lambda: [theirs.rows([query], 10) for query in queries[:1000]],
    }
    seconds = {name: round(each, 2) for name, each in interleave(jobs, repeats=3).items()}
    sizes = {count: growth(spans(words, count, 40, 0), queries) for count in (200_000, 2_000_000)}
    record("search", {"speed": seconds, "growth": sizes})


def hit_rates(baskets, seed):
    """How often a basket's hidden item is among ten suggestions. A fifth of the baskets are held out."""
    rng = np.random.default_rng(seed)
    test, train = np.split(rng.permutation(np.array(baskets, object)), [len(baskets) // 5])
    model = Word2Vec(window=None, seed=seed).fit(list(train), progress=False)
    vectors = model.vectors()
    held = np.array([np.isin(vectors.words, basket) for basket in train], float)
    together = held.T @ held

    def by_scores(scores, rest):
        return [item for row in np.argsort(-scores)[:50] if (item := vectors.words[row]) not in rest][:10]

    methods = {
        "Best-sellers": lambda rest: by_scores(together.diagonal(), rest),
        "Co-occurrence counts": lambda rest: by_scores(np.isin(vectors.words, rest) @ together, rest),
        "`most_similar`": lambda rest: dict(vectors.most_similar(rest)),
        "`predict`": lambda rest: dict(model.predict(rest)),
    }
    known = [list(rng.permutation([item for item in basket if item in vectors])) for basket in test]
    cases = [(basket[0], basket[1:]) for basket in known if len(basket) > 1]
    return {
        name: np.mean([hidden in suggest(rest) for hidden, rest in cases])
        for name, suggest in methods.items()
    }


def measure_baskets(data):
    baskets = [line.split("\t") for line in read_lines(data / "baskets/groceries/baskets.tsv.xz")]
    runs = [hit_rates(baskets, seed) for seed in range(10)]
    record("search", {"baskets": {name: round(np.mean([run[name] for run in runs]), 3) for name in runs[0]}})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    measures = {"quality": measure_quality, "speed": measure_speed, "baskets": measure_baskets}
    parser.add_argument("what", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    given = parser.parse_args()
    with warnings.catch_warnings(action="ignore"):  # Some of the encoders are poor on purpose.
        measures[given.what](*given.paths)
