"""Time, memory and quality of whole training jobs, against gensim.

Usage: python tests/benchmarks/training.py CORPUS.txt WORDS_FOLDER [--only VARIANT ...]

The folder holds questions-words.txt, wordsim353.txt and simlex999.txt. Our job runs before and after
each of gensim's, and gensim gets whichever of its two input modes is faster on the corpus's first 20 MB.
"""

import argparse
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from gensim.models import KeyedVectors
from harness import record
from jobs import SHARED, VARIANTS, gensim_model, quality, run_job, write_head

from w2v_notes import WordVectors

VARIANTS = VARIANTS | {
    "cbow-wide": ("CBOW, negative sampling, window 10", {"architecture": "cbow", "window": 10})
}


def summary(runs):
    means = {name: round(mean(run[name] for run in runs), 4) for name in runs[0]}
    return means | {"each_run_seconds": [run["seconds"] for run in runs]}


def seconds_by_mode(head):
    """gensim's best time in each input mode, with CBOW, for which reading the input matters most."""
    options = SHARED | {"architecture": "cbow", "epochs": 1}
    seconds = {"iterable": [], "corpus_file": []}
    for mode in [*seconds] * 2:
        seconds[mode].append(gensim_model(str(head), options | {"mode": mode}).total_train_time)
    return {mode: round(min(times), 2) for mode, times in seconds.items()}


def compare(corpus, words, options, repeats, mode, scratch):
    output = scratch / "vectors"
    head = write_head(corpus, scratch / "head.txt", 4_000_000)
    run_job("ours", head, output, options)  # Fills the compile cache.

    def ours():
        return run_job("ours", corpus, output, options) | quality(WordVectors.load(output), words)

    def gensim():
        measured = run_job("gensim", corpus, scratch / "gensim", options | {"mode": mode})
        vectors = KeyedVectors.load(str(scratch / "gensim"))
        return measured | quality(WordVectors(vectors.index_to_key, vectors.vectors), words)

    runs = [ours()]
    for _ in range(repeats):
        runs += [gensim(), ours()]
    result = {"ours": summary(runs[::2]), "gensim": summary(runs[1::2]) | {"mode": mode}}
    speedup = round(result["gensim"]["seconds"] / result["ours"]["seconds"], 2)
    return result | {
        "speedup": speedup,
        "default_vectors": quality(WordVectors.load(f"{output}.default"), words),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--epochs", type=int, default=SHARED["epochs"])
    parser.add_argument("--repeats", type=int, default=1)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        modes = seconds_by_mode(write_head(given.corpus, Path(scratch, "head.txt"), 20_000_000))
    mode = min(modes, key=modes.get)
    print(f"gensim's seconds by input mode: {modes}")
    for name in given.only:
        label, options = VARIANTS[name]
        with TemporaryDirectory() as scratch:
            result = compare(
                given.corpus,
                given.words,
                options | {"epochs": given.epochs},
                given.repeats,
                mode,
                Path(scratch),
            )
        record("training", {name: {"label": label, "epochs": given.epochs, **result}})


if __name__ == "__main__":
    main()
