"""Korean without Kiwi: words, subwords and jamo, beside counting characters.

    python tests/benchmarks/korean_subwords.py DATA [--only similarity reviews]

DATA is as for korean.py, with words/wordsim353-ko.csv. To classify reviews, every method reads the
training reviews and nothing else. For the similarity tests, the vectors read Wikipedia too.
"""

import argparse
from pathlib import Path

from harness import record
from jobs import CLASSIC
from korean import korsts, read_data
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from w2v_notes import SentenceEncoder, Word2Vec
from w2v_notes.evaluation import word_similarity

MODELS = {"words": {}, "subwords": {"subwords": (1, 4)}, "jamo": {"subwords": (1, 4), "jamo": True}}

# Chosen on a fifth of the training reviews.
WHOLE_LINE = MODELS["jamo"] | {"window": None, "min_count": 2}
REVIEW_MODELS = MODELS | {"whole_line": WHOLE_LINE, "longer": WHOLE_LINE | {"epochs": 15}}


def accuracy(features, texts, truth):
    pipeline = make_pipeline(*features, LogisticRegression(max_iter=1000))
    pipeline.fit(texts["reviews_train"], truth["reviews_train"])
    return round(100 * pipeline.score(texts["reviews_test"], truth["reviews_test"]), 1)


def similarity(data, texts, truth):
    for name, options in MODELS.items():
        model = Word2Vec(**CLASSIC | {"epochs": 5} | options).fit(
            texts["wikipedia"] + texts["reviews_train"], progress=False
        )
        pairs = word_similarity(vectors := model.vectors(), data / "words/wordsim353-ko.csv")
        words = {
            "wordsim": round(100 * pairs.spearman, 1),
            "wordsim_coverage": round(100 * pairs.coverage, 1),
        }
        yield name, words | korsts(SentenceEncoder(vectors), texts, truth)


def reviews(_data, texts, truth):
    for name, options in REVIEW_MODELS.items():
        vectors = (
            Word2Vec(**CLASSIC | {"epochs": 5} | options)
            .fit(texts["reviews_train"], progress=False)
            .vectors()
        )
        yield name, accuracy([SentenceEncoder(vectors), StandardScaler()], texts, truth)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    yield "characters", accuracy([characters], texts, truth)


def main():
    parts = {"similarity": similarity, "reviews": reviews}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    texts, truth = read_data(given.data)
    for name in given.only:
        record("korean_subwords", {name: dict(parts[name](given.data, texts, truth))})


if __name__ == "__main__":
    main()
