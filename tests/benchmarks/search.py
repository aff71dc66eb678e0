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
from unittest import mock

import numpy as np
from harness import interleave, record
from jobs import CLASSIC
from judged import COLLECTIONS, collection, labelled
from rivals import MINILM, AnyVectors, Bm25s, lsa, minilm, untrained

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors
from w2v_notes.evaluation import retrieval
from w2v_notes.files.open import read_lines


def encoders(texts, general):
    """For each kind of encoder, one or more of them, whose scores are averaged."""

    def trained(**options):
        return Word2Vec(**CLASSIC, **options).fit(texts, progress=False).vectors()

    own = trained()
    noise = WordVectors(
        own.words, np.random.default_rng(0).normal(size=own.matrix.shape), own.counts, "words"
    )
    return {
        "No encoder": [None],
        "Random vectors": [SentenceEncoder(noise).fit(texts)],
        "One epoch, plain means": [SentenceEncoder(trained(epochs=1), weighting="mean", components=0)],
        "word2vec and SIF": [SentenceEncoder(own).fit(texts)],
        "The untrained table": [untrained(texts)],
        "Distilled on Wikipedia": [general],
        "Trained for passages": [
            SentenceEncoder.train(texts, seed=seed, progress=False) for seed in range(3)
        ],
    }


def answered_right(index, queries, judged, off_topic):
    """The share of queries whose first hit is right, and passes what 5% of the `off_topic` ones pass."""
    best = [hits[0].score if hits else 0 for hits in index.search_many(off_topic, 1)]
    bar, right = np.quantile(best, 0.95), {pair[:2] for pair in judged}
    found = zip(queries, index.search_many(queries.values(), 1, min_score=bar), strict=True)
    share = np.mean([bool(hits) and (name, hits[0].id) in right for name, hits in found])
    return {"min_score": round(bar, 2), "right": round(share, 3)}


def measure_quality(data, corpus):
    general = SentenceEncoder.distill(MINILM, read_lines(corpus), max_examples=30_000, progress=False)
    off_topic, _ = labelled(data / "labels/banking77/test.tsv.xz")
    ndcg, thresholds = {}, {}
    for name in COLLECTIONS:
        by_id, queries, judged = collection(data / "search" / name)
        ids, texts = list(by_id), list(by_id.values())
        indexes = {"bm25s": [Bm25s(texts, ids)]}
        for label, some in encoders(texts, general).items():
            indexes[label] = [SentenceIndex(encoder).add(texts, ids=ids) for encoder in some]
            if name == "covid-faq":
                thresholds[label] = answered_right(indexes[label][0], queries, judged, off_topic)
        indexes["LSA"] = [AnyVectors(lsa(texts), texts, ids)]
        indexes["all-MiniLM-L6-v2"] = [AnyVectors(minilm(), texts, ids)]
        results = {
            label: [retrieval(each, queries, judged) for each in some] for label, some in indexes.items()
        }
        with mock.patch("w2v_notes.ranking.queries.WORD_VECTOR_TRUST", 1):
            results["SIF at full weight"] = [retrieval(*indexes["word2vec and SIF"], queries, judged)]
        for label, runs in results.items():
            for by in runs[0]:
                mean = np.mean([run[by].ndcg for run in runs])
                ndcg.setdefault(label, {}).setdefault(by, {})[name] = round(100 * mean, 1)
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
    singles = [query for query in queries[:1100] if theirs.split([query]).ids[0]][:1000]  # Or bm25s raises.
    ours.search_many(queries[:9]), theirs.rows(queries[:9], 10)
    jobs = {
        "ours_indexing": lambda: SentenceIndex().add(passages).search(queries[0]),
        "bm25s_indexing": lambda: Bm25s(passages),
        "ours_queries": lambda: ours.search_many(queries, 10),
        "bm25s_queries": lambda: theirs.rows(queries, 10),
        "ours_singly": lambda: [ours.search(query, 10) for query in singles],
        "bm25s_singly": lambda: [theirs.rows([query], 10) for query in singles],
    }
    seconds = {name: round(each, 2) for name, each in interleave(jobs, repeats=5).items()}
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
