"""Searching among ids and removing them, against a plain search; duplicates against the bare product.

    python tests/benchmarks/index_speed.py [--rows 1000000] [--pair-rows 100000] [--size 256]

It needs no data: the sentences are random words with random vectors.
"""

import argparse
import time
from itertools import combinations_with_replacement
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import interleave, record
from sentence_speed import peak_megabytes

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors

WORDS, REMOVED, BLOCK, QUERY = 20_000, 1000, 2048, "w1 w2 w3"
rng = np.random.default_rng(0)


def random_sentences(count):
    return [f"w{a} w{b} w{c} w{d}" for a, b, c, d in rng.integers(WORDS, size=(count, 4)).tolist()]


def milliseconds(job):
    start = time.perf_counter()
    job()
    return round(1000 * (time.perf_counter() - start), 1)


def measure_ids(index, repeats):
    """The half is drawn at random, and comes in random order, which is the slowest for the id table."""
    shuffled = rng.permutation(list(index))
    half = shuffled[::2].copy()
    removals = iter(shuffled[1::2][: REMOVED * repeats].reshape(repeats, -1).tolist())
    listed = half.tolist()
    index.search(QUERY, by="vectors", among=half)
    jobs = {
        "search": lambda: index.search(QUERY, by="vectors"),
        "among_list": lambda: index.search(QUERY, by="vectors", among=listed),
        "among_array": lambda: index.search(QUERY, by="vectors", among=half),
        "remove": lambda: index.remove(next(removals)),
    }
    seconds = interleave(jobs, repeats)
    return {
        "ms": {name: round(1000 * time, 1) for name, time in seconds.items()},
        "times_a_search": {name: round(seconds[name] / seconds["search"], 2) for name in list(jobs)[1:]},
    }


def measure_opening(index):
    """The first look-up after loading also builds the table of ids."""
    with TemporaryDirectory() as folder:
        index.save(path := Path(folder, "index"))
        opened, first = [], next(iter(index))
        return {
            "mmap_load_ms": milliseconds(lambda: opened.append(SentenceIndex.load(path, mmap=True))),
            "first_look_up_ms": milliseconds(lambda: opened[0][first]),
        }


def half_product(rows):
    scores = np.empty(BLOCK * BLOCK, np.float32)
    for left, right in combinations_with_replacement(np.split(rows, range(BLOCK, len(rows), BLOCK)), 2):
        np.matmul(left, right.T, out=scores[: len(left) * len(right)].reshape(len(left), -1))


def measure_duplicates(encoder, count, repeats):
    """The bare product makes only the blocks on and above the diagonal, and keeps none."""
    sentences = random_sentences(count - count // 100)
    index = SentenceIndex(encoder).add(sentences + sentences[: count // 100])
    rows, found = index.vectors(), []
    SentenceIndex(encoder).add(sentences[:2]).duplicates(by="vectors")
    peak = peak_megabytes(lambda: found.extend(index.duplicates(0.95, by="vectors")))
    jobs = {
        "half_product": lambda: half_product(rows),
        "duplicates": lambda: index.duplicates(0.95, by="vectors"),
    }
    seconds = interleave(jobs, repeats)
    return {
        "rows": count,
        "pairs": len(found),
        "seconds": {name: round(time, 2) for name, time in seconds.items()},
        "times_the_product": round(seconds["duplicates"] / seconds["half_product"], 2),
        "peak_mb": peak,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--pair-rows", type=int, default=100_000)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    count, repeats = arguments.rows, arguments.repeats

    vectors = WordVectors([f"w{n}" for n in range(WORDS)], rng.normal(size=(WORDS, arguments.size)))
    encoder = SentenceEncoder(vectors, weighting="mean", components=0, tokenizer="whitespace")
    sentences, numbers = random_sentences(count), rng.choice(10**9, count, replace=False)
    kinds = {"default": None, "numbers": numbers, "strings": [f"doc-{n:09}" for n in numbers.tolist()]}
    figures = {"rows": count, "vector_size": arguments.size, "removed": REMOVED, "ids": {}}
    for kind, ids in kinds.items():
        index = SentenceIndex(encoder).add(sentences, ids=ids)
        figures["ids"][kind] = measure_opening(index) | measure_ids(index, 5 * repeats)
    figures["duplicates"] = measure_duplicates(encoder, arguments.pair_rows, repeats)
    record("index_speed", figures)


if __name__ == "__main__":
    main()
