"""How training scales with threads: timed beside gensim, or bounded by its serial share.

Usage: python tests/benchmarks/many_cores.py CORPUS.txt [WORDS_FOLDER]

With WORDS_FOLDER it times and scores whole jobs on 1, 2, 4, ... threads, as far as this machine has cores.
Without it, it runs 16 threads on whatever cores there are, and adds up the CPU time that cannot be shared.
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from harness import record
from jobs import SAME_TOKENS, SHARED, VARIANTS, write_head
from training import compare

from w2v_notes import Word2Vec
from w2v_notes.text.counting import _Tally
from w2v_notes.train import threads
from w2v_notes.train.sampling import Chunk
from w2v_notes.train.trainer import TrainingThread

THREADS = 16


def serial_share(corpus, options):
    """CPU seconds of one `fit`. The three serial parts can overlap each other, but are added up."""
    seconds = {"counting": 0.0, "python_in_threads": 0.0}

    def metered(part, work):
        def run(*arguments):
            start = time.thread_time()
            work(*arguments)
            seconds[part] += time.thread_time() - start

        return run

    # What a call does under the interpreter's lock is what it costs with nothing to work on.
    real_train, real_merge = TrainingThread.train, threads.merge_pair
    idle_train, idle_merge = (metered("python_in_threads", work) for work in (real_train, real_merge))

    def train(thread, chunk):
        real_train(thread, chunk)
        idle_train(thread, Chunk(0, 0, 0, 0.0))

    def merge(*matrices):
        real_merge(*matrices)
        idle_merge(*(matrix[:0] for matrix in matrices))

    with (
        patch.object(_Tally, "add", metered("counting", _Tally.add)),
        patch.object(TrainingThread, "train", train),
        patch.object(threads, "merge_pair", merge),
    ):
        process, caller = time.process_time(), time.thread_time()
        Word2Vec(**options | {"workers": THREADS}).fit(corpus, progress=False)
        seconds["caller"] = time.thread_time() - caller
        total = time.process_time() - process - seconds["python_in_threads"]
    share = sum(seconds.values()) / total
    bound = {"share": share, "most_gain": 1 / (share + (1 - share) / THREADS)}
    return {name: round(value, 3) for name, value in (seconds | {"total": total} | bound).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path, nargs="?")
    given = parser.parse_args()
    counts = [2**power for power in range(THREADS.bit_length()) if 2**power <= os.cpu_count()]
    for name in ("skipgram-negative", "cbow-negative"):
        options = VARIANTS[name][1]
        with TemporaryDirectory() as folder:
            if given.words:
                jobs = {n: options | {"workers": n} for n in counts}
                runs = {
                    n: compare(given.corpus, given.words, job, 1, "corpus_file", Path(folder))
                    for n, job in jobs.items()
                }
                record("many_cores", {name: runs})
            else:
                options = SHARED | SAME_TOKENS | options
                head = write_head(given.corpus, Path(folder, "head"), 10**7)
                Word2Vec(**options).fit(head, progress=False)  # Loads the compiled code.
                record("serial_share", {name: serial_share(given.corpus, options)})


if __name__ == "__main__":
    main()
