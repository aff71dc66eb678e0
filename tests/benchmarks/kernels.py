"""One thread's GFLOP/s in each kernel and each rung of the ladder, beside the FMA peak and sgemm.

Usage: python tests/benchmarks/kernels.py CORPUS.txt

A multiply-add is two FLOPs. Padding, the sigmoid and sampling count as time but not as work.
"""

import argparse
import time
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from harness import record
from jobs import SHARED, VARIANTS
from threadpoolctl import threadpool_limits

from w2v_notes.base.host import LANES
from w2v_notes.base.jit import kernel
from w2v_notes.text.corpus import Corpus
from w2v_notes.train.options import TrainingOptions
from w2v_notes.train.run import Run
from w2v_notes.train.sampling import Epoch
from w2v_notes.train.simd import load, load_like, pointer, store, zeros
from w2v_notes.train.trainer import ThreadView, TrainingThread
from w2v_notes.tutorial.ladder import RUNGS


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
    options = TrainingOptions(**SHARED | options)
    with Run(options).start(Corpus.of(corpus)) as (model, place):
        trainer = options.loss_record.trainer(options, model.counts, model.paths)
        thread = TrainingThread(
            trainer, place.ids, *(ThreadView(matrix, matrix) for matrix in model.matrices)
        )
        chunks, samples = cycle(Epoch(options, 0, 0).plan(place.size, trainer.longest_chunk)), thread.samples

        usual = getattr(trainer, "apart", None)

        def train(rung=None, reuses_noise=True):
            chunk, trainer.apart = next(chunks), usual if reuses_noise else trainer.longest_chunk
            first, last = thread.draw(chunk)
            if rung:
                rung(samples, first, last, *model.matrices, chunk.rate)
            else:
                trainer.descend(thread, first, last, chunk.rate)
            contexts = np.maximum(samples.stops[first:last] - samples.starts[first:last] - 1, 0).astype(float)
            if options.loss == "softmax":
                return 6 * options.vector_size * len(model.words) * np.count_nonzero(contexts)
            decisions = np.diff(samples.offsets[first : last + 1])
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


def ladder(corpus):
    with chunk_trainer(corpus, {}) as train:
        rungs = RUNGS | {"register tiles": None}
        jobs = {name: partial(train, rung, reuses_noise=False) for name, rung in rungs.items()}
        return gigaflops({**jobs, "reused noise": train, "peak": fma_peak}, 15)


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
    record("kernels", {"ladder": ladder(corpus)})


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main()
