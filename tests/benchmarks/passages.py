"""Vectors trained for passages: their cost beside MiniLM's, and their worth outside English search.

python tests/benchmarks/passages.py speed DATA CORPUS
python tests/benchmarks/passages.py elsewhere DATA CORPUS
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from harness import interleave, record
from judged import COLLECTIONS, collection, labelled
from rivals import minilm, untrained
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from w2v_notes import SentenceEncoder, SentenceIndex
from w2v_notes.evaluation import retrieval
from w2v_notes.files.benchmarks import read_sentence_pairs
from w2v_notes.files.open import read_lines


def train_and_embed(texts):
    return SentenceEncoder.train(texts, progress=False).transform(texts)


def beside_minilm(texts, embed):
    seconds = interleave({"ours": lambda: train_and_embed(texts), "minilm": lambda: embed(texts)}, repeats=1)
    return {"texts": len(texts)} | {name: round(each, 2) for name, each in seconds.items()}


def timed(corpus, count):
    """In a process of its own, so that the peak is this job's."""
    words = (word for line in read_lines(corpus) for word in line.split())
    texts = [" ".join(islice(words, 40)) for _ in range(count)]
    train_and_embed(texts[:20])
    start = time.perf_counter()
    train_and_embed(texts)
    seconds = time.perf_counter() - start
    return {
        "seconds": round(seconds, 1),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000,
    }


def measure_speed(data, corpus):
    growth = {}
    for count in (20_000, 200_000):
        with ProcessPoolExecutor(1, get_context("forkserver")) as process:
            growth[count] = process.submit(timed, corpus, count).result()
    texts = {name: list(collection(data / "search" / name)[0].values()) for name in COLLECTIONS}
    embed = minilm()
    train_and_embed(texts["cisi"][:20])
    record(
        "passages", {"growth": growth, "speed": {name: beside_minilm(texts[name], embed) for name in texts}}
    )


def embedders(texts):
    tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    return {
        "TF-IDF": TfidfVectorizer(sublinear_tf=True).fit(texts).transform,
        "Character TF-IDF": tfidf.fit(texts).transform,
        "Untrained": untrained(texts).transform,
        "Trained": SentenceEncoder.train(texts, progress=False).transform,
    }


def clustering(path):
    """The normalised mutual information of k-means' groups with the labels, as the mean of three runs."""
    texts, labels = labelled(path)

    def score(embed):
        rows = embed(texts)
        runs = [KMeans(len(set(labels)), random_state=seed).fit_predict(rows) for seed in range(3)]
        return np.mean([normalized_mutual_info_score(labels, groups) for groups in runs])

    return {name: round(100 * score(embed), 1) for name, embed in embedders(texts).items()}


def similarity(path, corpus):
    firsts, seconds, ratings = zip(*read_sentence_pairs(path), strict=True)

    def score(embed):
        products = normalize(embed(firsts)) @ normalize(embed(seconds)).T
        return np.corrcoef(products.diagonal(), ratings)[0, 1]

    texts = list(islice(read_lines(corpus), 20_000))
    return {name: round(100 * score(embed), 1) for name, embed in embedders(texts).items()}


def korean_search(data):
    """Two searches made from other data: for a paraphrase, and for the paragraph that lost six words."""
    pairs = [
        row for path in sorted((data / "sentences/korsts").glob("*.tsv")) for row in read_sentence_pairs(path)
    ]
    sentences = list(dict.fromkeys(second for _, second, _ in pairs))
    place = {sentence: number for number, sentence in enumerate(sentences)}
    paraphrases = [
        (first, place[second]) for first, second, rating in pairs if rating >= 4 and first not in place
    ]

    lines = map(str.split, read_lines(data / "corpora/kowiki-4m.txt.xz"))
    paragraphs = list(islice((words for words in lines if 40 < len(words) < 200), 4000))
    rests = [" ".join(words[:15] + words[21:]) for words in paragraphs]
    spans = [(" ".join(words[15:21]), number) for number, words in enumerate(paragraphs)]

    def scores(texts, asked):
        index = SentenceIndex(SentenceEncoder.train(texts, progress=False)).add(texts)
        queries = {number: query for number, (query, _) in enumerate(asked)}
        judged = [(number, answer, 1) for number, (_, answer) in enumerate(asked)]
        return {by: round(100 * score.ndcg, 1) for by, score in retrieval(index, queries, judged).items()}

    return {"KorSTS paraphrases": scores(sentences, paraphrases), "Korean Wikipedia": scores(rests, spans)}


def measure_elsewhere(data, corpus):
    tasks = {
        "k-means on BANKING77's requests": clustering(data / "labels/banking77/train.tsv.xz"),
        "k-means on TREC's types of question": clustering(data / "labels/trec/train.tsv.xz"),
        "STS-B, after training on Wikipedia": similarity(data / "sentences/stsb/test.tsv", corpus),
    }
    record("passages", {"elsewhere": tasks, "korean": korean_search(data)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    measures = {"speed": measure_speed, "elsewhere": measure_elsewhere}
    parser.add_argument("what", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    given = parser.parse_args()
    measures[given.what](given.data, given.corpus)
