"""What a second thread gains, what determinism costs, and whether quality holds on many threads.

Usage: python tests/benchmarks/threads.py CORPUS.txt WORDS_FOLDER [--part speed|quality] [--only VARIANT ...]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path

from harness import interleave, record
from jobs import SAME_TOKENS, SHARED, VARIANTS, quality

from w2v_notes import Word2Vec
from w2v_notes.text.corpus import Corpus
from w2v_notes.train.options import TrainingOptions
from w2v_notes.train.run import Run
from w2v_notes.train.sampling import Epoch
from w2v_notes.train.simd import aligned_copy
from w2v_notes.train.threads import Threads

TIMED = {"one": {"workers": 1}, "two": {}, "two_deterministic": {"deterministic": True}}
SCORED = {
    "two_deterministic": {"deterministic": True},
    "sixteen": {"workers": 16},
    "sixteen_deterministic": {"workers": 16, "deterministic": True},
}


def speed(corpus, options, repeats):
    """The median seconds of half an epoch in each mode, and of two unrelated one-thread runs at once."""
    with Run(TrainingOptions(**SHARED | options)).start(Corpus.of(corpus)) as (model, whole):
        half, other = whole.ids[: whole.size // 2], copy(model)
        other.inputs, other.outputs = map(aligned_copy, model.matrices)
        modes = {name: TrainingOptions(**SHARED | options | mode) for name, mode in TIMED.items()}
        places = {name: Threads(half, chosen) for name, chosen in modes.items()}

        def epoch(name, model=model):
            trainer = modes[name].loss_record.trainer(modes[name], model.counts, model.paths)
            places[name].train_epoch(trainer, model.matrices, Epoch(modes[name], 0, 0), lambda _: None)

        def unrelated():
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(partial(epoch, "one"), [model, other]))

        jobs = {name: partial(epoch, name) for name in TIMED}
        interleave(jobs, 1)  # Loads the compiled code.
        seconds = interleave(jobs | {"two_unrelated": unrelated}, repeats)
    return {"tokens": len(half)} | {name: round(value, 3) for name, value in seconds.items()}


def scores(corpus, words, options):
    models = {name: Word2Vec(**SHARED | SAME_TOKENS | options | mode) for name, mode in SCORED.items()}
    return {
        name: quality(model.fit(corpus, progress=False).vectors("input"), words)
        for name, model in models.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("--part", nargs="+", choices=["speed", "quality"], default=["speed", "quality"])
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    for name in given.only:
        options = VARIANTS[name][1]
        if "speed" in given.part:
            record("thread_speed", {name: speed(given.corpus, options, given.repeats)})
        if "quality" in given.part:
            record("thread_quality", {name: scores(given.corpus, given.words, options)})


if __name__ == "__main__":
    main()
