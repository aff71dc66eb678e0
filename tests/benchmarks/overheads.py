"""What surrounds training: reading the corpus, compiling, starting up, and memory as the text grows.

Usage: python tests/benchmarks/overheads.py CORPUS.txt [--part reading|startup|memory ...]
"""

import argparse
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from gensim.models import Word2Vec as GensimWord2Vec
from harness import interleave, record
from jobs import SHARED, run_job, write_head

from w2v_notes.text.corpus import Corpus
from w2v_notes.text.counting import count_corpus
from w2v_notes.train.model import choose_vocabulary
from w2v_notes.train.options import TrainingOptions

TAIL_WORDS = 30_000_000


def reading(corpus, _scratch):
    options = TrainingOptions(**SHARED)

    def ours():
        with count_corpus(Corpus.of(corpus), options.threads) as text:
            text.encode(choose_vocabulary(text, options, None)[0])

    ours()
    return interleave(
        {
            "ours": ours,
            "gensim": lambda: GensimWord2Vec(min_count=SHARED["min_count"]).build_vocab(
                corpus_file=str(corpus)
            ),
        },
        3,
    )


def startup(corpus, scratch):
    head = write_head(corpus, scratch / "head.txt", 2_000_000)
    empty_cache = {**os.environ, "NUMBA_CACHE_DIR": str(scratch / "cache")}
    cold, warm = (run_job("ours", head, scratch / "vectors", {}, empty_cache)["seconds"] for _ in range(2))
    program, index = shutil.which("w2v-notes", path=Path(sys.executable).parent), scratch / "index"
    subprocess.check_call([program, "index", head, "-o", index, "--quiet"])
    commands = {
        "help": [program, "--help"],
        "search": [program, "search", index, "the history of anarchism"],
        "numba": [sys.executable, "-c", "import numba"],
    }
    jobs = {name: partial(subprocess.check_output, command) for name, command in commands.items()}
    return {"compiling": cold - warm, **interleave(jobs, 11)}


def memory(corpus, scratch):
    def megabytes(text, **options):
        return run_job("ours", text, scratch / "vectors", {"epochs": 1, **options})["megabytes"]

    larger = scratch / "larger.txt"
    with larger.open("wb") as file:
        file.writelines([corpus.read_bytes() + b"\n"] * 10)
    peaks = {"once": megabytes(corpus), "ten_times": megabytes(larger, min_count=10 * SHARED["min_count"])}
    shutil.copy(corpus, larger)
    with larger.open("a") as file:
        for start in range(0, TAIL_WORDS, 100):
            print(*(f"x{number}" for number in range(start, start + 100)), file=file)
    return peaks | {"with_tail": megabytes(larger), "tail_words": TAIL_WORDS}


def main():
    parts = {part.__name__: part for part in (reading, startup, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--part", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    for name in given.part:
        with TemporaryDirectory() as scratch:
            figures = parts[name](given.corpus, Path(scratch))
        record("overheads", {name: {key: round(value, 3) for key, value in figures.items()}})


if __name__ == "__main__":
    main()
