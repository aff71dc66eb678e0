"""Loading word vectors, against gensim.

    python tests/benchmarks/loading.py [--words 400000] [--dimensions 300] [--repeats 3]

It writes random vectors to a temporary folder (2.1 GB at the default size), with six decimals in the text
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


def measure(vectors, folder, repeats):
    text, binary, native = folder / "v.txt", folder / "v.bin", folder / "v.safetensors"
    for path in (text, binary, native):  # This also compiles, so that compiling is not timed.
        vectors.save(path)
        assert np.array_equal(WordVectors.load(path).matrix, vectors.matrix)
    jobs = {
        "text": lambda: WordVectors.load(text),
        "gensim_text": lambda: KeyedVectors.load_word2vec_format(str(text)),
        "binary": lambda: WordVectors.load(binary),
        "gensim_binary": lambda: KeyedVectors.load_word2vec_format(str(binary), binary=True),
        "native": lambda: WordVectors.load(native),
        "native_mmap": lambda: WordVectors.load(native, mmap=True),
        "save_text": lambda: vectors.save(text),
    }
    return interleave(jobs, repeats), text.stat().st_size


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dimensions", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    vectors = random_vectors(options.words, options.dimensions)
    with TemporaryDirectory() as folder:
        seconds, text_bytes = measure(vectors, Path(folder), options.repeats)
    peers = {"text": "gensim_text", "binary": "gensim_binary", "native_mmap": "gensim_binary"}
    figures = {
        **vars(options),
        "text_megabytes": round(text_bytes / 1e6),
        "seconds": {name: round(value, 4) for name, value in seconds.items()},
        "speed_up": {name: round(seconds[peer] / seconds[name], 1) for name, peer in peers.items()},
    }
    record("loading", figures)


if __name__ == "__main__":
    main()
