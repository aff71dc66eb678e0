"""Quality and traffic when Dask workers share the training, all on this machine.

Usage: python tests/benchmarks/cluster.py CORPUS.txt WORDS_FOLDER [--workers 4 8]
"""

import argparse
import logging
import logging.handlers
import time
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from harness import record
from jobs import SAME_TOKENS, SHARED, quality

from w2v_notes import Word2Vec


def on_cluster(corpus, words, workers):
    log, rounds = logging.getLogger("w2v_notes.cluster"), logging.handlers.BufferingHandler(10**9)
    log.setLevel(logging.DEBUG)
    log.addHandler(rounds)
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=workers, **local) as cluster, Client(cluster) as client:
        model = Word2Vec(**SHARED, **SAME_TOKENS).fit(corpus, client=client, progress=False)
    log.removeHandler(rounds)
    tokens, up, down = (
        np.mean([each.args for each in rounds.buffer if each.levelno == logging.DEBUG], axis=0) / workers
    )
    per_worker = {"tokens": round(tokens), "bytes_up": round(up), "bytes_down": round(down)}
    return {**quality(model.vectors("input"), words), "rounds": len(rounds.buffer), "per_round": per_worker}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("--workers", type=int, nargs="+", default=[4, 8])
    given = parser.parse_args()
    record(
        "cluster",
        {
            "alone": quality(
                Word2Vec(**SHARED, **SAME_TOKENS).fit(given.corpus, progress=False).vectors("input"),
                given.words,
            )
        },
    )
    for workers in given.workers:
        start = time.perf_counter()
        figures = on_cluster(given.corpus, given.words, workers)
        record("cluster", {str(workers): figures | {"seconds": round(time.perf_counter() - start, 1)}})


if __name__ == "__main__":
    main()
