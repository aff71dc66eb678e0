"""What a second thread gains, what determinism costs, and whether quality holds on many threads.

Usage: python tests/benchmarks/threads.py CORPUS.txt WORDS_FOLDER [--part speed|quality] [--only VARIANT ...]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import interleave, record
from jobs import SAME_TOKENS, SHARED, VARIANTS, quality

from w2v_notes import Word2Vec
from w2v_notes.engine.learner import Epoch, Task
from w2v_notes.engine.run import open_site, starting_model
from w2v_notes.engine.threads import train_epoch

TIMED = {"one": {"workers": 1}, "two": {}, "two_deterministic": {"deterministic": True}}
SCORED = {
    "two_deterministic": {"deterministic": True},
    "sixteen": {"workers": 16},
    "sixteen_deterministic": {"workers": 16, "deterministic": True},
}


def speed(corpus, options, repeats):
    """The median seconds of half an epoch in each mode, and of two unrelated one-thread runs at once."""
    default = Word2Vec(**SHARED | options)._options
    with open_site(corpus, default, None, False, None) as site:
        model, other = (starting_model(site, default, None, None) for _ in range(2))

        def epoch(mode, model=model, ids=site._ids[: site.size // 2]):
            chosen = Word2Vec(**SHARED | options | mode)._options
            task = Task(chosen, model.counts, model.paths)
            train_epoch(task, ids, model.matrices, Epoch(chosen, 0, 0), lambda _: None)

        def unrelated():
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(partial(epoch, TIMED["one"]), [model, other]))

        for mode in TIMED.values():
            epoch(mode, ids=site._ids[:200_000])  # Loads the compiled code.
        jobs = {name: partial(epoch, mode) for name, mode in TIMED.items()}
        seconds = interleave(jobs | {"two_unrelated": unrelated}, repeats)
    return {"tokens": site.size // 2} | {name: round(value, 3) for name, value in seconds.items()}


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
    parser.add_argument(
        "--only", nargs="+", choices=VARIANTS, default=[n for n in VARIANTS if "300" not in n]
    )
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
