"""Word similarity with the default number of epochs and with fixed ones, on extracts of a corpus."""

import argparse
from itertools import accumulate
from pathlib import Path

import numpy as np
from harness import record

from w2v_notes import Word2Vec
from w2v_notes.evaluation import word_similarity

# Words in an extract: how many extracts, and the fixed counts. A small one covers few pairs, so it is noisy.
PLAN = {
    100_000: (3, (5, 20, 50, 100)),
    300_000: (3, (5, 20, 50, 100)),
    1_000_000: (1, (5, 10, 20, 50, 100)),
    2_000_000: (1, (5, 10, 50, 100)),
    5_000_000: (1, (5, 20, 100)),
    17_000_000: (1, (20, 100)),
}
TESTS = "wordsim353", "simlex999"


def extracts(lines, words, count):
    """`count` runs of whole lines with about so many `words`, evenly spread."""
    ends = np.array(list(accumulate(len(line.split()) for line in lines)))
    for start in range(0, count * (len(lines) // count), len(lines) // count):
        yield lines[start : np.searchsorted(ends, ends[start] + words)]


def scores(texts, epochs, folder):
    models = [Word2Vec(epochs=epochs).fit(text, progress=False) for text in texts]
    found = [
        [word_similarity(each.vectors(), folder / f"{test}.txt").spearman for test in TESTS]
        for each in models
    ]
    return {
        "epochs": models[0].epochs,
        **dict(zip(TESTS, np.mean(found, axis=0).round(3).tolist(), strict=True)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path, help="the folder of word similarity tests")
    given = parser.parse_args()
    lines = given.corpus.read_text(encoding="utf-8").splitlines()
    for words, (count, fixed) in PLAN.items():
        texts = list(extracts(lines, words, count))
        default, *others = (scores(texts, epochs, given.words) for epochs in (None, *fixed))
        record("epochs", {str(words): {"default": default, "fixed": others}})
