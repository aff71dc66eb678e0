"""Matching and de-duplicating, beside scikit-learn's TF-IDF of character 2–4-grams.

python tests/benchmarks/matching.py DATA CORPUS
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from harness import record
from judged import collection

from w2v_notes import SentenceIndex

RECORDS, THRESHOLD = 100_000, 0.85


def tfidf(texts, **options):
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(ngram_range=(2, 4), dtype=np.float32, **options).fit_transform(texts)


def first_matches(folder):
    texts, queries, judged = collection(folder)
    right, ids = {pair[:2] for pair in judged}, list(texts)
    found = SentenceIndex().add(texts.values(), ids=ids).match(queries.values())
    firsts = {"ours": [hits[0].id for hits in found]}
    for analyzer in ("char", "char_wb"):
        rows = tfidf([*texts.values(), *queries.values()], analyzer=analyzer)
        firsts[analyzer] = [
            ids[row] for row in (rows[len(ids) :] @ rows[: len(ids)].T).toarray().argmax(axis=1)
        ]
    return {
        name: round(np.mean([pair in right for pair in zip(queries, each, strict=True)]), 3)
        for name, each in firsts.items()
    }


def records(corpus):
    """Runs of eight words. A tenth are copies of an earlier one: as it is, in capitals, or with a slip."""
    rng, texts = np.random.default_rng(0), []
    with corpus.open(encoding="utf-8") as file:
        words = file.read(10**7).split()
    for at in range(RECORDS):
        text = " ".join(words[8 * at : 8 * at + 8])
        if at and rng.random() < 0.1:
            text = texts[rng.integers(at)]
            cut = rng.integers(len(text))
            text = (text, text.upper(), text[:cut] + text[cut + 1 :])[rng.integers(3)]
        texts.append(text)
    return texts


def timed_duplicates(texts, threshold):
    """In a process of its own, so that the peak is this job's."""
    SentenceIndex().add(["a", "a"]).duplicates()
    start = time.perf_counter()
    pairs = SentenceIndex().add(texts).duplicates(threshold, progress=False)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    return [pair[:2] for pair in pairs], {"seconds": round(seconds, 2), "peak_mb": peak}


def ours(texts, threshold):
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(timed_duplicates, texts, threshold).result()


def blocked_product(texts):
    """Every pair that reaches the threshold, from the half of the product below the diagonal."""
    rows = tfidf(texts, analyzer="char_wb", sublinear_tf=True)
    blocks = {start: rows[start : start + 2000].T.tocsr() for start in range(0, len(texts), 2000)}

    def pairs(start):
        found, later = [], rows[start : start + 2000]
        for first in range(0, start + 1, 2000):
            scores = (later @ blocks[first]).tocoo()
            high = scores.data >= THRESHOLD
            found += zip(
                (scores.col[high] + first).tolist(), (scores.row[high] + start).tolist(), strict=True
            )
        return [(a, b) for a, b in found if a < b]

    with ThreadPoolExecutor(2) as threads:
        return [pair for found in threads.map(pairs, blocks) for pair in found]


def compare_duplicates(texts):
    from scipy.sparse import coo_array, csgraph

    found, figures = ours(texts, THRESHOLD)
    start = time.perf_counter()
    theirs = np.array(blocked_product(texts))
    seconds = time.perf_counter() - start
    links = coo_array((np.ones(len(found)), np.transpose(found)), (len(texts), len(texts)))
    groups = csgraph.connected_components(links, directed=False)[1]
    recall = np.mean(groups[theirs[:, 0]] == groups[theirs[:, 1]])
    return {
        "ours": figures,
        "ours_by_default": ours(texts, 0.95)[1],
        "scikit_learn": {"seconds": round(seconds), "pairs": len(theirs)},
        "recall": round(recall, 4),
        "copies": {count: ours([texts[0]] * count, 0.95)[1]["seconds"] for count in (20_000, 200_000)},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    given = parser.parse_args()
    record("matching", {"abt_buy": first_matches(given.data / "matching/abt-buy")})
    record("matching", {"duplicates": compare_duplicates(records(given.corpus))})
