"""Speed, quality and traffic when Dask workers share the training, all on this machine.

Usage: python tests/benchmarks/cluster.py CORPUS.txt [WORDS_FOLDER] [--workers 1 2 4 8] [--repeats 3]

Without WORDS_FOLDER it times one thread against two workers. With it, it scores the vectors and measures the
exchange, once for each of `--repeats` seeds. One worker means one thread and no cluster.
"""

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import interleave, record
from jobs import SAME_TOKENS, SHARED, local_cluster, quality, run_job, write_head

from w2v_notes import Word2Vec


def speed(corpus, repeats):
    """Whole jobs, in turn. The cluster's includes starting its scheduler and workers."""
    sides = {"one_thread": ("ours", 1), "two_workers": ("cluster", 2)}
    runs = {name: [] for name in sides}
    with TemporaryDirectory() as folder:
        output = Path(folder, "vectors")
        run_job("cluster", write_head(corpus, Path(folder, "head"), 10**5), output, {})  # Compiles.
        for _ in range(repeats):
            for name, (side, workers) in sides.items():
                runs[name].append(run_job(side, corpus, output, {"workers": workers})["seconds"])
    one, two = map(statistics.median, runs.values())
    return {"one_thread": one, "two_workers": two, "speedup": round(one / two, 2), "each_run_seconds": runs}


def speed_once_started(corpus, repeats):
    """`fit` alone, in turn, on a cluster that is running and has trained before."""
    with local_cluster(2) as client:
        model = Word2Vec(**SHARED | {"workers": 1}, **SAME_TOKENS)
        jobs = {
            "one_thread": lambda: model.fit(corpus, progress=False),
            "two_workers": lambda: model.fit(corpus, client=client, progress=False),
        }
        interleave(jobs, 1)
        one, two = (round(seconds, 2) for seconds in interleave(jobs, repeats).values())
    return {"one_thread": one, "two_workers": two, "speedup": round(one / two, 2)}


def install_meters(dask_worker):
    """Have this worker add up its rounds, tokens and bytes, and its CPU time outside the training kernels."""
    from w2v_notes.train.exchange import Exchange
    from w2v_notes.train.rounds import ShardTrainer
    from w2v_notes.train.trainer import TrainingThread

    meters = dask_worker.meters = Counter()

    def meter(owner, name, clock, amounts):
        def metered(self, first, *more):
            start, result = clock(), method(self, first, *more)
            meters.update(amounts(self, first, clock() - start))
            return result

        method = getattr(owner, name)
        setattr(owner, name, metered)

    def sent(exchange, moves, _seconds):  # All but its own part goes out twice: as a question and an answer.
        return {"rounds": 1, "bytes": 2 * moves.nbytes * (1 - 1 / exchange.count)}

    def trained(_thread, chunk, seconds):
        return {"tokens": chunk.stop - chunk.start, "seconds": -seconds}

    meter(Exchange, "start", time.thread_time, sent)
    meter(TrainingThread, "train", time.thread_time, trained)
    meter(ShardTrainer, "train", time.process_time, lambda _shard, _stretch, seconds: {"seconds": seconds})


def scored(corpus, words, seed, client=None):
    model = Word2Vec(**SHARED | {"workers": 1}, **SAME_TOKENS, seed=seed)
    return quality(model.fit(corpus, client=client, progress=False).vectors("input"), words)


def averaged(runs):
    means = {test: round(statistics.mean(run[test] for run in runs), 4) for test in runs[0]}
    return means | {"each_run_analogies": [run["analogies"] for run in runs]}


def on_cluster(corpus, words, workers, seeds):
    with local_cluster(workers) as client:
        client.run(install_meters)
        scores = averaged([scored(corpus, words, seed, client) for seed in seeds])
        totals = sum(client.run(lambda dask_worker: dask_worker.meters).values(), Counter())
    rounds = totals["rounds"]
    per_round = {name: round(totals[name] / rounds) for name in ("tokens", "bytes")}
    per_round["cpu_seconds"] = round(totals["seconds"] / rounds, 5)
    return scores | {"rounds": rounds // (workers * len(seeds)), "per_round": per_round}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path, nargs="?")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4, 8])
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    if given.words is None:
        parts = (speed, speed_once_started)
        return record("cluster", {part.__name__: part(given.corpus, given.repeats) for part in parts})
    seeds = range(1, given.repeats + 1)
    for workers in given.workers:
        if workers == 1:
            figures = {"alone": averaged([scored(given.corpus, given.words, seed) for seed in seeds])}
        else:
            figures = {str(workers): on_cluster(given.corpus, given.words, workers, seeds)}
        record("cluster", figures)


if __name__ == "__main__":
    main()
