"""Whole training jobs, from a text file to saved vectors, each in a process of its own.

Run as a script this is one job: python jobs.py {ours,cluster,gensim} CORPUS OUTPUT OPTIONS_AS_JSON
"""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

CLASSIC = {"architecture": "skipgram", "window": 5, "sample": 1e-3}  # gensim's settings, with `sg=1`.
# What both sides train with, unless a variant says otherwise.
SHARED = CLASSIC | {
    "vector_size": 100,
    "min_count": 5,
    "negative": 5,
    "epochs": 5,
    "workers": 2,
}
SAME_TOKENS = {"tokenizer": "whitespace"}  # As gensim reads a file, so both sides get one vocabulary.
VARIANTS = {
    "skipgram-negative": ("Skip-gram, negative sampling", {}),
    "cbow-negative": ("CBOW, negative sampling", {"architecture": "cbow"}),
    "skipgram-hierarchical": ("Skip-gram, hierarchical softmax", {"loss": "hierarchical"}),
    "cbow-hierarchical": ("CBOW, hierarchical softmax", {"architecture": "cbow", "loss": "hierarchical"}),
}


def train_ours(corpus, output, options, client=None):
    from w2v_notes import Word2Vec

    model = Word2Vec(**options, **SAME_TOKENS).fit(corpus, client=client, progress=False)
    model.vectors("input").save(output)
    print("saved", flush=True)
    model.vectors().save(f"{output}.default")


def local_cluster(workers):
    """A client of new one-thread workers on this machine, with Dask's default settings."""
    from distributed import Client

    return Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def train_on_cluster(corpus, output, options):
    with local_cluster(options["workers"]) as client:
        train_ours(corpus, output, options, client)


def gensim_model(corpus, options):
    from gensim.models import FastText
    from gensim.models.word2vec import LineSentence, Word2Vec

    cbow, tree = options.pop("architecture", "") == "cbow", options.pop("loss", "") == "hierarchical"
    options = {"sg": not cbow, "alpha": 0.05 if cbow else 0.025} | options
    if tree:
        options |= {"hs": 1, "negative": 0}
    text = (
        {"corpus_file": corpus}
        if options.pop("mode") == "corpus_file"
        else {"sentences": LineSentence(corpus)}
    )
    if lengths := options.pop("subwords", None):
        return FastText(**text, **options, min_n=lengths[0], max_n=lengths[1])
    return Word2Vec(**text, **options)


def train_gensim(corpus, output, options):
    gensim_model(corpus, options).wv.save(output)
    print("saved", flush=True)


def anonymous_megabytes(pid):
    """Resident memory that no file backs. Linux only; 0 elsewhere."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith(("RssAnon", "RssShmem"))) / 1024


def run_job(side, corpus, output, options, environment=None):
    """The seconds from starting Python to saved vectors, and the peak memory until then."""
    command = [sys.executable, __file__, side, corpus, output, json.dumps(SHARED | options)]
    saved, samples = threading.Event(), [0]

    def watch():
        while not saved.wait(0.02):
            samples.append(anonymous_megabytes(process.pid))

    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        threading.Thread(target=watch, daemon=True).start()
        process.stdout.readline()
        seconds = time.perf_counter() - start
        saved.set()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"seconds": round(seconds, 2), "megabytes": round(max(samples))}


def quality(vectors, folder):
    """Scores on the three word benchmarks in `folder`."""
    from w2v_notes.evaluation import analogies, word_similarity

    pairs = {
        name: word_similarity(vectors, folder / f"{name}.txt").spearman
        for name in ("wordsim353", "simlex999")
    }
    scores = {"analogies": analogies(vectors, folder / "questions-words.txt").accuracy, **pairs}
    return {name: round(score, 4) for name, score in scores.items()}


def write_head(corpus, path, size):
    """Copy the first `size` bytes or so of `corpus`, in whole lines."""
    with open(corpus, "rb") as file:
        path.write_bytes(file.read(size) + file.readline(2**20))
    return path


if __name__ == "__main__":
    sides = {"ours": train_ours, "cluster": train_on_cluster, "gensim": train_gensim}
    sides[sys.argv[1]](*sys.argv[2:4], json.loads(sys.argv[4]))
