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
from harness import interleave, record
from judged import collection

from w2v_notes import SentenceIndex

RECORDS, THRESHOLD = 100_000, 0.85


def tfidf(texts):
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, dtype=np.float32)
    return vectorizer.fit_transform(texts)


def first_matches(folder):
    texts, queries, judged = collection(folder)
    right, ids = {pair[:2] for pair in judged}, list(texts)
    found = SentenceIndex().add(texts.values(), ids=ids).match(queries.values())
    rows = tfidf([*texts.values(), *queries.values()])
    cosines = (rows[len(ids) :] @ rows[: len(ids)].T).toarray()
    firsts = {
        "ours": [hits[0].id for hits in found],
        "scikit_learn": [ids[row] for row in cosines.argmax(axis=1)],
    }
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
    SentenceIndex().add(["a", "a"]).duplicates(threshold)
    start = time.perf_counter()
    pairs = SentenceIndex().add(texts).duplicates(threshold, progress=False)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    return [pair[:2] for pair in pairs], {"seconds": round(seconds, 2), "peak_mb": peak}


def ours(texts, threshold):
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(timed_duplicates, texts, threshold).result()


def blocked_product(texts):
    """Every pair that reaches the threshold, from the half of the product below the diagonal."""
    rows = tfidf(texts)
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


def seconds_for(job):
    return round(interleave({"job": job}, repeats=3)["job"], 3)


def growth(texts):
    """Seconds for a job, and for one ten times as large."""
    rng = np.random.default_rng(0)
    codes = [f"SKU-{number:07}" for number in rng.choice(10**7, 50_000, replace=False)]
    respelt = [f"sku{code[4:]}" for code in codes]
    words = " ".join(texts).split()

    def match(count):
        return seconds_for(lambda: SentenceIndex().add(codes[:count]).match(respelt[:count], progress=False))

    def duplicates(length):
        text = " ".join(words[:length])
        return seconds_for(lambda: SentenceIndex().add([f"{text} paid", f"{text} unpaid"]).duplicates())

    index = SentenceIndex().add(texts + [text[::-1] for text in texts])
    return {
        "codes": {count: match(count) for count in (5000, 50_000)},
        "words": {length: duplicates(length) for length in (10_000, 100_000)},
        "one_of_200000": seconds_for(lambda: index.match([texts[0] + "x"])),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    given = parser.parse_args()
    record("matching", {"abt_buy": first_matches(given.data / "matching/abt-buy")})
    record("matching", {"growth": growth(records(given.corpus))})
    record("matching", {"duplicates": compare_duplicates(records(given.corpus))})
