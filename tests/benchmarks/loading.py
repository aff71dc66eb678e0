"""Loading word vectors, against gensim.

    python tests/benchmarks/loading.py [--words 400000] [--dimensions 300] [--only text|binary]

It writes random vectors to a temporary folder (1.6 GB at the default size), with six decimals in the text
file as the C tool writes them. The files are then in the page cache, so this times parsing and not the disk.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors
from harness import interleave, record

from w2v_notes import WordVectors


def random_vectors(words, dimensions):
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((words, dimensions), np.float32)
    matrix = np.round(matrix * 300_000) / np.float32(1e6)
    return WordVectors([f"word{row}" for row in range(words)], matrix, counts=np.arange(words, 0, -1))


def measure(vectors, folder, name):
    path, native = folder / {"text": "v.txt", "binary": "v.bin"}[name], folder / "v.safetensors"
    for each in (path, native):  # This also compiles, so that compiling is not timed.
        vectors.save(each)
        assert np.array_equal(WordVectors.load(each).matrix, vectors.matrix)
    jobs = {
        "ours": lambda: WordVectors.load(path),
        "gensim": lambda: KeyedVectors.load_word2vec_format(str(path), binary=name == "binary"),
        "native_mmap": lambda: WordVectors.load(native, mmap=True),
    }
    repeats = 5 if name == "binary" else 1  # gensim takes minutes over the text.
    return {job: round(seconds, 4) for job, seconds in interleave(jobs, repeats).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dimensions", type=int, default=300)
    parser.add_argument("--only", nargs="+", choices=["text", "binary"], default=["text", "binary"])
    given = parser.parse_args()
    vectors = random_vectors(given.words, given.dimensions)
    for name in given.only:
        with TemporaryDirectory() as folder:
            record("loading", {name: measure(vectors, Path(folder), name)})


if __name__ == "__main__":
    main()
