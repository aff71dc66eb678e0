"""The default settings: against counting at each size of text, and against gensim's in time and quality.

python tests/benchmarks/defaults.py {sizes,curves} CORPUS WORDS_FOLDER
"""

import argparse
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors
from harness import record
from jobs import CLASSIC, quality, run_job, write_head
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from w2v_notes import Word2Vec, WordVectors
from w2v_notes.vocabulary import keep_probability

# Words in an extract, and how many extracts. A small one covers few of the tests' pairs, so it is noisy.
EXTRACTS = {100_000: 8, 300_000: 4, 1_000_000: 3, 4_000_000: 1, 17_000_000: 1}


def cooccurrences(lines, window=10, sample=1e-4):
    """The words, and chapter 12's table, with the window and the subsampling of our defaults."""
    tally = Counter(word for line in lines for word in line.split())
    words, counts = zip(*((word, count) for word, count in tally.most_common() if count >= 5), strict=True)
    row_of, keep = dict(zip(words, range(len(words)), strict=True)), keep_probability(counts, sample)
    ids = np.array([row_of[word] for line in lines for word in line.split() if word in row_of], np.int32)
    line_of = np.repeat(
        np.arange(len(lines)), [sum(map(row_of.__contains__, line.split())) for line in lines]
    )
    kept = np.random.default_rng(0).random(len(ids)) < keep[ids]
    ids, line_of = ids[kept], line_of[kept]

    table = sparse.csr_array((len(words), len(words)), dtype=np.float32)
    for distance in range(1, window + 1):
        same_line = line_of[:-distance] == line_of[distance:]
        pairs = ids[:-distance][same_line], ids[distance:][same_line]
        weights = np.full(len(pairs[0]), (window - distance + 1) / window, np.float32)
        table += sparse.csr_array((weights, pairs), shape=table.shape)
    return list(words), (table + table.T).tocoo()


def by_counting(lines):
    """Chapter 12's PPMI and SVD, at 100 dimensions."""
    words, table = cooccurrences(lines)
    totals = table.sum(axis=1)
    noise = totals**0.75 / np.sum(totals**0.75)
    table.data = np.maximum(np.log(table.data / totals[table.row] / noise[table.col]), 0)
    table.eliminate_zeros()
    left, strengths, right = randomized_svd(table.tocsr(), 100, n_oversamples=30, random_state=0)
    return WordVectors(words, (left + right.T) * np.sqrt(strengths))


def trained(**options):
    return lambda lines: Word2Vec(**options).fit(lines, progress=False).vectors()


def extracts(lines, words, count):
    """`count` runs of whole lines with about so many `words`, evenly spread."""
    ends = np.array(list(accumulate(len(line.split()) for line in lines)))
    for start in range(0, count * (len(lines) // count), len(lines) // count):
        yield lines[start : np.searchsorted(ends, ends[start] + words)]


def measure_sizes(corpus, folder):
    lines = corpus.read_text(encoding="utf-8").splitlines()
    methods = {
        "default": trained(),
        "skipgram": trained(architecture="skipgram"),
        "classic": trained(**CLASSIC, epochs=5),
        "counting": by_counting,
    }
    for name in ("default", "skipgram"):
        methods[name](lines[:2000])  # Loads the compiled code.
    sizes = {}
    for words, count in EXTRACTS.items():
        runs = {name: [] for name in methods}
        for text in extracts(lines, words, count):
            for name, method in methods.items():
                start = time.perf_counter()
                vectors = method(text)
                runs[name].append({"seconds": time.perf_counter() - start, **quality(vectors, folder)})
        sizes[words] = {
            name: {key: round(np.mean([run[key] for run in each]), 4) for key in each[0]}
            for name, each in runs.items()
        }
    record("defaults", {"sizes": sizes})


# Each curve's library, its options and its numbers of epochs. The last is what those settings default to.
GENSIM = {"architecture": "cbow", "mode": "corpus_file"}
CURVES = {
    "gensim": ("gensim", GENSIM | {"alpha": 0.025}, (1, 2, 5)),
    "gensim_tuned": ("gensim", GENSIM | {"window": 10, "sample": 1e-4}, (1, 3, 9)),
    "ours": ("ours", {"architecture": "auto", "window": "auto", "sample": None}, (1, 3, None)),
}


def measure_curves(corpus, folder):
    curves = {name: [] for name in CURVES}
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "vectors")
        run_job("ours", write_head(corpus, Path(scratch, "head"), 10**6), output, CURVES["ours"][1])
        for point in range(3):
            for name, (side, options, epochs) in CURVES.items():
                seconds = run_job(side, corpus, output, options | {"epochs": epochs[point]})["seconds"]
                if side == "ours":
                    vectors = WordVectors.load(f"{output}.default")
                else:
                    theirs = KeyedVectors.load(str(output))
                    vectors = WordVectors(theirs.index_to_key, theirs.vectors)
                curves[name].append({"epochs": epochs[point], "seconds": seconds, **quality(vectors, folder)})
    record("defaults", {"curves": curves})


if __name__ == "__main__":
    measures = {"sizes": measure_sizes, "curves": measure_curves}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path, help="the folder of word tests")
    given = parser.parse_args()
    measures[given.what](given.corpus, given.words)
