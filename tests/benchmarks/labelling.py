"""TextClassifier beside TF-IDF with a linear SVM, and beside fastText.

python tests/benchmarks/labelling.py DATA CORPUS    # Needs fasttext-numpy2.
"""

import argparse
import re
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import interleave, record
from judged import labelled
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from w2v_notes import SentenceEncoder, TextClassifier
from w2v_notes.files.open import read_lines

SETS = {"BANKING77": "labels/banking77/{}", "TREC": "labels/trec/{}", "Korean reviews": "corpora/nsmc-{}"}


def svm():
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC())


class FastText:
    """Its starting rows are left partly unset on fewer than ten threads, so it gets ten."""

    def __init__(self, **options):
        self.options = options

    @staticmethod
    def tidy(text):
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    def fit(self, texts, labels):
        import fasttext

        order = np.random.default_rng(0).permutation(len(texts))
        with TemporaryDirectory() as folder:
            lines = (f"__label__{labels[at]} {self.tidy(texts[at])}\n" for at in order)
            (path := Path(folder, "examples")).write_text("".join(lines), encoding="utf-8")
            settings = {"wordNgrams": 2, "bucket": 200_000, "dim": 50, "thread": 10, "verbose": 0}
            self.model = fasttext.train_supervised(str(path), **settings, **self.options)
        return self

    def predict(self, texts):
        return [
            best[0].removeprefix("__label__") for best in self.model.predict(list(map(self.tidy, texts)))[0]
        ]


def accuracy(model, texts, labels):
    return 100 * np.mean(np.array(model.predict(texts)) == labels)


def tuned_fasttext(train, test):
    epochs = (2, 5) if len(train[0]) > 50_000 else (25, 100)
    grid = [
        {"epoch": epoch, "lr": rate, "minn": shortest, "maxn": longest}
        for epoch, rate, (shortest, longest) in product(epochs, (0.3, 1.0), [(0, 0), (2, 4)])
    ]
    scores = [accuracy(FastText(**options).fit(*train), *test) for options in grid]
    return grid[np.argmax(scores)], max(scores)


def compare(train, test):
    options, best = tuned_fasttext(train, test)
    models = {"svm": svm(), "fasttext": FastText(**options), "ours": TextClassifier()}
    seeds = [accuracy(TextClassifier(seed=seed).fit(*train), *test) for seed in range(3)]
    training = interleave({name: lambda model=model: model.fit(*train) for name, model in models.items()}, 3)
    predicting = interleave(
        {name: lambda model=model: model.predict(test[0]) for name, model in models.items()}, 5
    )
    scores = {"svm": accuracy(models["svm"], *test), "fasttext": best, "ours": np.mean(seeds)}
    figures = {
        name: {
            "accuracy": round(score, 2),
            "training": round(training[name], 3),
            "predicting": round(predicting[name], 4),
        }
        for name, score in scores.items()
    }
    return figures | {"fasttext_options": options}


def ten_examples(train, test, encoder):
    texts, labels = (np.array(each, object) for each in train)
    found = []
    for rng in map(np.random.default_rng, range(5)):
        some = np.concatenate(
            [rng.permutation(np.flatnonzero(labels == each))[:10] for each in np.unique(labels)]
        )
        models = svm(), TextClassifier(), TextClassifier(encoder)
        found.append([accuracy(model.fit(texts[some], labels[some]), *test) for model in models])
    return dict(zip(["svm", "ours", "with_table"], np.mean(found, axis=0).round(1).tolist(), strict=True))


def held_out_labels(train, test):
    (texts, labels), (test_texts, truth) = (map(np.array, each) for each in (train, test))
    known = np.random.default_rng(0).permutation(np.unique(labels))[20:]
    classifier = TextClassifier().fit(texts[np.isin(labels, known)], labels[np.isin(labels, known)])
    top, is_known = classifier.predict_proba(test_texts).max(axis=1), np.isin(truth, known)
    is_right, kept = classifier.predict(test_texts) == truth, top >= 0.8
    gaps = np.bincount((10 * top[is_known]).astype(int), (top - is_right)[is_known])
    figures = {
        "known_kept": kept[is_known].mean(),
        "kept_right": is_right[kept & is_known].mean(),
        "unknown_kept": kept[~is_known].mean(),
        "calibration_error": np.abs(gaps).sum() / is_known.sum(),
    }
    return {name: round(value, 3) for name, value in figures.items()}


def seconds_to_fit(texts, labels):
    start = time.perf_counter()
    TextClassifier().fit(texts, labels)
    return time.perf_counter() - start


def main(data, corpus):
    sets = {
        name: [labelled(data / f"{path.format(part)}.tsv.xz") for part in ("train", "test")]
        for name, path in SETS.items()
    }
    record("labelling", {"all_examples": {name: compare(*parts) for name, parts in sets.items()}})
    with TemporaryDirectory() as folder:
        TextClassifier().fit(*sets["BANKING77"][0]).save(path := Path(folder, "classifier"))
        megabytes = round(path.stat().st_size / 1e6, 1)
    texts, labels = sets["Korean reviews"][0]
    growth = round(seconds_to_fit(texts * 10, labels * 10) / seconds_to_fit(texts, labels), 1)
    table = SentenceEncoder.distill(
        "Xenova/all-MiniLM-L6-v2", read_lines(corpus), max_examples=30_000, progress=False
    )
    few = {name: ten_examples(*sets[name], table) for name in ("BANKING77", "TREC")}
    rest = {"megabytes": megabytes, "ten_times_the_rows": growth, "ten_examples": few}
    record("labelling", rest | {"held_out_labels": held_out_labels(*sets["BANKING77"])})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    main(**vars(parser.parse_args()))
