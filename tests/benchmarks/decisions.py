"""Several labels for a text, beside a one-vs-rest SVM; and one-to-one matching, beside thresholds.

python tests/benchmarks/decisions.py labels DATA
python tests/benchmarks/decisions.py pairs DATA CORPUS
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
from harness import record
from joblib import parallel_config
from judged import collection
from labelling import svm
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from w2v_notes import SentenceIndex, TextClassifier
from w2v_notes.files.open import read_lines
from w2v_notes.labelling.labels import fasttext_examples


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def measure_labels(data):
    (texts, tags), (test_texts, test_tags) = (
        zip(*fasttext_examples(read_lines(data / f"labels/cooking/{part}.txt.xz")), strict=True)
        for part in ("train", "valid")
    )
    known, every = MultiLabelBinarizer().fit(tags), MultiLabelBinarizer().fit(tags + test_tags)

    def figures(scores, predicted, seconds):
        firsts = known.classes_[scores.argmax(axis=1)]
        at_one = np.mean([first in own for first, own in zip(firsts, test_tags, strict=True)])
        return [
            100 * at_one,
            100 * f1_score(*map(every.transform, (test_tags, predicted)), average="micro"),
            seconds,
        ]

    def ours(seed):
        model, seconds = timed(lambda: TextClassifier(seed=seed).fit(texts, tags))
        return figures(model.predict_proba(test_texts), model.predict(test_texts), seconds)

    TextClassifier().fit(texts[:50], tags[:50])  # Loads the compiled code.
    runs, rival = [ours(0)], svm()
    rival.steps[-1] = "each", OneVsRestClassifier(rival[-1], n_jobs=2)
    with parallel_config("threading"):
        _, seconds = timed(lambda: rival.fit(texts, known.transform(tags)))
    theirs = figures(
        rival.decision_function(test_texts), known.inverse_transform(rival.predict(test_texts)), seconds
    )
    runs += [ours(1), ours(2)]
    names = "precision_at_1", "micro_f1", "seconds"
    sides = {"svm": theirs, "ours": np.mean(runs, axis=0)}
    record(
        "decisions",
        {"labels": {side: dict(zip(names, np.round(row, 1), strict=True)) for side, row in sides.items()}},
    )


def pair_scores(found, right):
    hits = len(found & right)
    return [100 * hits / max(len(found), 1), 100 * hits / len(right), 200 * hits / (len(found) + len(right))]


def with_half_removed(texts, queries, judged, seed):
    rng = np.random.default_rng(seed)
    kept = {name: text for name, text in texts.items() if rng.random() < 0.5}
    index, right = (
        SentenceIndex().add(kept.values(), ids=list(kept)),
        {pair[:2] for pair in judged if pair[1] in kept},
    )

    def pairs(found, least=0):
        return {
            (name, hits[0].id)
            for name, hits in zip(queries, found, strict=True)
            if hits and hits[0].score >= least
        }

    firsts = index.match(queries.values())
    by_threshold = [pair_scores(pairs(firsts, least), right) for least in np.arange(0, 0.9, 0.02)]
    return {
        "The first match": by_threshold[0],
        "The best threshold": max(by_threshold, key=lambda row: row[2]),
        "`one_to_one=True`": pair_scores(pairs(index.match(queries.values(), one_to_one=True)), right),
    }


def measure_pairs(data, corpus):
    abt_buy = collection(data / "matching/abt-buy")
    runs = [with_half_removed(*abt_buy, seed) for seed in range(10)]
    rules = {rule: np.mean([run[rule] for run in runs], axis=0).round(1).tolist() for rule in runs[0]}
    with corpus.open(encoding="utf-8") as file:
        words = file.read(10**7).split()
    records = [" ".join(words[8 * at : 8 * at + 8]) for at in range(150_000)]
    others = [text[:9] + text[10:] for text in records[50_000:]]
    _, seconds = timed(
        lambda: SentenceIndex().add(records[:100_000]).match(others, one_to_one=True, progress=False)
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    record("decisions", {"pairs": {"rules": rules, "seconds": round(seconds, 1), "peak_mb": peak}})


if __name__ == "__main__":
    measures = {"labels": measure_labels, "pairs": measure_pairs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    given = parser.parse_args()
    measures[given.what](*given.paths)
