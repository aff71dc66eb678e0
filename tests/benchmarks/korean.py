"""Korean sentence vectors: mean against SIF, and space-separated words against Kiwi's morphemes.

    python tests/benchmarks/korean.py DATA --scratch FOLDER

DATA holds corpora/kowiki-4m.txt.xz, corpora/nsmc-{train,test}.tsv.xz (`label TAB review`) and
sentences/korsts/{train,test}.tsv. Word vectors are trained with gensim's settings for skip-gram, on
Wikipedia and the training reviews. Nothing is tuned. Kiwi is slow, so each text's tokens are kept in FOLDER
for the next run.
"""

import argparse
import hashlib
from pathlib import Path

import numpy as np
from harness import record
from jobs import CLASSIC

import w2v_notes
from w2v_notes.evaluation import sts
from w2v_notes.files.atomic import atomic_path
from w2v_notes.files.benchmarks import read_sentence_pairs
from w2v_notes.files.open import read_lines
from w2v_notes.text.tokenizers import as_tokenizer

TOKENIZERS = {"words": "words", "morphemes": "kiwi"}
METHODS = {"mean": {"weighting": "mean", "components": 0}, "sif": {}, "sif_whitened": {"whiten": True}}
NEIGHBOURS = 15


def read_data(data):
    """The texts by name, and the labels or scores of those that have them."""
    texts, truth = {"wikipedia": list(read_lines(data / "corpora/kowiki-4m.txt.xz"))}, {}
    for split in ("train", "test"):
        rows = [line.split("\t", 1) for line in read_lines(data / f"corpora/nsmc-{split}.tsv.xz")]
        texts[f"reviews_{split}"] = [review for _, review in rows]
        truth[f"reviews_{split}"] = np.array([int(label) for label, _ in rows])
        pairs = read_sentence_pairs(data / f"sentences/korsts/{split}.tsv")
        texts[f"korsts_{split}"] = [sentence for pair in pairs for sentence in (pair.first, pair.second)]
        truth[f"korsts_{split}"] = [pair.score for pair in pairs]
    return texts, truth


def tokenised(texts, tokenizer, scratch):
    """Each text as its tokens with spaces between, which the "whitespace" tokenizer reads back unchanged."""
    digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
    path = scratch / f"{tokenizer}-{digest}.txt"
    if not path.exists():
        lines = "".join(" ".join(tokens) + "\n" for tokens in as_tokenizer(tokenizer).split_many(texts))
        with atomic_path(path) as temporary:
            temporary.write_text(lines, encoding="utf-8")
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def korsts(encoder, texts, truth):
    test = texts["korsts_test"]
    pairs = zip(test[::2], test[1::2], truth["korsts_test"], strict=True)
    result = sts(encoder.fit(texts["korsts_train"]), list(pairs))
    return {
        "korsts_pearson": round(100 * result.pearson, 1),
        "korsts_spearman": round(100 * result.spearman, 1),
    }


def sentiment(encoder, texts, truth):
    """The nearest training reviews vote. A test review with no known word counts as wrong."""
    index = w2v_notes.SentenceIndex(encoder.fit(texts["reviews_train"])).add(texts["reviews_train"])
    neighbours = index.search_many(texts["reviews_test"], topn=NEIGHBOURS, by="vectors")
    votes = [
        truth["reviews_train"][[hit.id for hit in hits]].mean() > 0.5 if hits else -1 for hits in neighbours
    ]
    return {"sentiment_accuracy": round(100 * np.mean(votes == truth["reviews_test"]), 1)}


def measure(texts, truth):
    model = w2v_notes.Word2Vec(**CLASSIC, tokenizer="whitespace", epochs=5).fit(
        texts["wikipedia"] + texts["reviews_train"]
    )
    vectors = model.vectors()
    figures = {"vocabulary": len(vectors)}
    for task in ("korsts", "reviews"):
        coverage = w2v_notes.SentenceEncoder(vectors).coverage(texts[f"{task}_test"])
        figures[f"{task}_tokens_known"] = round(100 * coverage.token_share, 1)
        figures[f"{task}_sentences_covered"] = round(100 * coverage.sentence_share, 1)
    for method, options in METHODS.items():
        encoder = w2v_notes.SentenceEncoder(vectors, **options)
        figures[method] = korsts(encoder, texts, truth) | sentiment(encoder, texts, truth)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scratch", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    texts, truth = read_data(arguments.data)
    figures = {"neighbours": NEIGHBOURS}
    for unit, tokenizer in TOKENIZERS.items():
        tokens = {name: tokenised(lines, tokenizer, arguments.scratch) for name, lines in texts.items()}
        figures[unit] = measure(tokens, truth)
    record("korean", figures)


if __name__ == "__main__":
    main()
