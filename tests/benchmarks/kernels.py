"""One thread's GFLOP/s in each kernel and each rung of the ladder, beside the FMA peak and sgemm.

Usage: python tests/benchmarks/kernels.py CORPUS.txt

A multiply-add is two FLOPs. Padding, the sigmoid and sampling count as time but not as work.
"""

import argparse
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from harness import record
from jobs import SHARED, VARIANTS
from threadpoolctl import threadpool_limits

from w2v_notes import Word2Vec
from w2v_notes.engine.ladder import RUNGS
from w2v_notes.engine.learner import Epoch, Learner, Task
from w2v_notes.engine.run import open_site, starting_model
from w2v_notes.engine.simd import LANES, load, load_like, pointer, store, zeros
from w2v_notes.engine.window import Rows
from w2v_notes.support.jit import kernel


@kernel
def multiply_add(numbers, times):
    row = pointer(numbers, 0)
    totals, factor = load_like(zeros(12), row, 0), load(row, 0)
    for _ in range(times):
        totals = totals * factor + factor
    store(row, 0, totals)


def fma_peak():
    multiply_add(np.full(12 * LANES, 0.5, np.float32), 10**7)
    return 2 * 12 * LANES * 10**7


def sgemm(square=np.ones((1024, 1024), np.float32)):  # noqa: B008
    square @ square
    return 2 * 1024**3


@contextmanager
def chunk_trainer(corpus, options):
    """A function that trains the next chunk, with the engine or with a rung, and gives its FLOPs."""
    options = Word2Vec(**SHARED | options)._options
    with open_site(corpus, options, None, False, None) as site:
        model = starting_model(site, options, None, None)
        task = Task(options, model.counts, model.paths)
        learner = Learner(task, site._ids, *(Rows(matrix, matrix) for matrix in model.matrices))
        chunks, batch = cycle(Epoch(options, 0, 0).plan(site.size, task.longest_chunk)), learner._batch

        def train(rung=None):
            chunk = next(chunks)
            first, last = learner._sample(chunk)
            if rung:
                rung(batch, first, last, *model.matrices, chunk.rate)
            else:
                learner._descend(first, last, chunk.rate)
            contexts = np.maximum(batch.stops[first:last] - batch.starts[first:last] - 1, 0).astype(float)
            if options.loss == "softmax":
                return 6 * options.vector_size * len(model.words) * np.count_nonzero(contexts)
            decisions = np.diff(batch.offsets[first : last + 1])
            if options.architecture == "cbow":
                return options.vector_size * (6 * decisions @ (contexts > 0) + 2 * contexts.sum())
            return 6 * options.vector_size * (decisions @ contexts)

        yield train


def gigaflops(jobs, repeats):
    """Each job's median rate. The jobs take turns, and each returns the FLOPs it did."""
    rates = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            start = time.perf_counter()
            rates[name].append(job() / (time.perf_counter() - start) / 1e9)
    return {name: round(median(each), 1) for name, each in rates.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    for name, (_, options) in VARIANTS.items():
        with chunk_trainer(corpus, options) as train:
            record("kernels", {name: gigaflops({"kernel": train, "peak": fma_peak}, 100)})
    for architecture in ("skipgram", "cbow"):
        with chunk_trainer(
            corpus, {"architecture": architecture, "loss": "softmax", "max_vocab_size": 10_000}
        ) as train:
            record("kernels", {f"{architecture}-softmax": gigaflops({"kernel": train, "sgemm": sgemm}, 30)})
    with chunk_trainer(corpus, {}) as train:
        rungs = {name: lambda rung=rung: train(rung) for name, rung in RUNGS.items()}
        record("kernels", {"ladder": gigaflops({**rungs, "register tiles": train, "peak": fma_peak}, 15)})


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main()
