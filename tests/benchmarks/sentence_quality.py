"""Sentence similarity scores: the SIF reference values, and the best options as chosen on dev data.

    python tests/benchmarks/sentence_quality.py DATA [--own-vectors FILE]

DATA holds vectors/glove-subset-300d.txt.xz, vectors/enwiki-counts.txt.xz and, under sentences/, the
folders stsb, sick and sts14, with rows of `score TAB sentence TAB sentence`. FILE is the output of
`w2v-notes train enwiki-17m.txt -o FILE`. All scores are correlations × 100.
"""

import argparse
from itertools import product
from pathlib import Path
from statistics import mean

from harness import record

from w2v_notes import SentenceEncoder, WordVectors
from w2v_notes.encoder.frequencies import relevant_counts
from w2v_notes.evaluation import sts
from w2v_notes.files.benchmarks import read_sentence_pairs
from w2v_notes.files.counts import read_counts
from w2v_notes.text.lookup import TokenRows

BASELINES = {"mean": {"weighting": "mean", "components": 0}, "sif": {}}
# Pearson's r from a separate NumPy implementation, with the component fitted on the file being scored.
REFERENCE = {
    "mean": {"sts14": 58.4, "sick": 66.9, "stsb": 46.7},
    "sif": {"sts14": 72.1, "sick": 72.7, "stsb": 68.1},
}
TOLERANCE = 0.2
# Arora, Liang and Ma's GloVe+WR, on the full GloVe vectors, as other projects quote it.
PAPER = {"sts14": 68.5, "sick": 72.2}

WEIGHTS = [
    *({"weighting": name} for name in ("mean", "tfidf", "iterated")),
    *({"weighting": "sif", "a": a} for a in (1e-4, 1e-3, 1e-2)),
]
GRID = [
    {**weights, "components": components, "whiten": whiten}
    for weights, components, whiten in product(WEIGHTS, (0, 1, 5, 10, 20), (False, True))
]


def both_sides(pairs):
    return [sentence for pair in pairs for sentence in (pair.first, pair.second)]


def scores(encoder, pairs):
    result = sts(encoder, pairs)
    return {name: round(100 * getattr(result, name), 2) for name in ("pearson", "spearman", "coverage")}


def reference_scores(folder, source):
    """Each baseline, fitted on the file that it is scored on, as in the paper."""
    files = {"sts14": sorted(folder.glob("sts14/*.tsv"))}
    files |= {task: [folder / task / "test.tsv"] for task in ("sick", "stsb")}

    def pearson(path, options):
        pairs = read_sentence_pairs(path)
        return 100 * sts(SentenceEncoder(**source, **options).fit(both_sides(pairs)), pairs).pearson

    return {
        name: {
            task: round(mean(pearson(path, options) for path in paths), 2) for task, paths in files.items()
        }
        for name, options in BASELINES.items()
    }


def chosen_on_dev(folder, source):
    """Every fit is on train, and the choice is made on dev before the test file is opened."""
    train, dev = (
        both_sides(read_sentence_pairs(folder / "train.tsv")),
        read_sentence_pairs(folder / "dev.tsv"),
    )

    def encoder(options):
        return SentenceEncoder(**source, **options).fit(train)

    best = max(GRID, key=lambda options: sts(encoder(options), dev).pearson)
    test = read_sentence_pairs(folder / "test.tsv")
    return {
        "options": best,
        "dev": scores(encoder(best), dev),
        "test": scores(encoder(best), test),
        "baselines_on_test": {name: scores(encoder(options), test) for name, options in BASELINES.items()},
    }


def tuned_scores(folder, source):
    return {task: chosen_on_dev(folder / task, source) for task in ("stsb", "sick")}


def measure_glove(data):
    vectors = WordVectors.load(data / "vectors/glove-subset-300d.txt.xz")
    counts = relevant_counts(
        TokenRows(vectors.words, "words"), read_counts(data / "vectors/enwiki-counts.txt.xz")
    )
    source = {"vectors": vectors, "counts": counts, "tokenizer": "words"}
    measured = reference_scores(data / "sentences", source)
    gap = max(abs(measured[name][task] - r) for name, row in REFERENCE.items() for task, r in row.items())
    if gap > TOLERANCE:
        raise SystemExit(f"{measured} is {gap:.2f} from the reference values")
    return {
        "reference": {"measured": measured, "expected": REFERENCE, "paper": PAPER},
        "glove": tuned_scores(data / "sentences", source),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--own-vectors", type=Path, help="score these vectors instead of GloVe")
    arguments = parser.parse_args()
    if arguments.own_vectors:
        source = {"vectors": WordVectors.load(arguments.own_vectors)}
        figures = {"own": tuned_scores(arguments.data / "sentences", source)}
    else:
        figures = measure_glove(arguments.data)
    record("sentence_quality", {**figures, "option_sets_tried": len(GRID)})


if __name__ == "__main__":
    main()
