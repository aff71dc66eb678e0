"""Encoding against a regex and gensim loop, and batched search against the bare matrix product.

    python tests/benchmarks/sentence_speed.py DATA [--sentences 1000000]

DATA is laid out as for sentence_quality.py. The text is STS-B's training sentences, repeated.
"""

import argparse
import re
import tracemalloc
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from harness import interleave, record
from sentence_quality import both_sides

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors
from w2v_notes.encoder.frequencies import relevant_counts
from w2v_notes.files.benchmarks import read_sentence_pairs
from w2v_notes.files.counts import read_counts
from w2v_notes.text.lookup import TokenRows

QUERIES, TOPN, BLOCK = 256, 10, 8192
WORD = re.compile(r"\w+")


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def gensim_loop(keyed, sentences):
    """Plain means, so gensim is spared the weights and the component."""
    out = np.zeros((len(sentences), keyed.vector_size), np.float32)
    for row, sentence in enumerate(sentences):
        if words := WORD.findall(sentence.lower()):
            out[row] = keyed.get_mean_vector(words, pre_normalize=False)
    return out


def measure_encoding(encoder, sentences, repeats):
    keyed = KeyedVectors(encoder.vectors.vector_size)
    keyed.add_vectors(list(encoder.vectors.words), np.array(encoder.vectors.matrix))
    means = SentenceEncoder(encoder.vectors, weighting="mean", components=0, tokenizer="words")
    np.testing.assert_allclose(
        means.transform(sentences[:500]), gensim_loop(keyed, sentences[:500]), atol=1e-5
    )
    one_thread = SentenceEncoder(**encoder.get_params() | {"workers": 1}).fit(sentences[:10_000])
    jobs = {
        "gensim": lambda: gensim_loop(keyed, sentences),
        "transform": lambda: encoder.transform(sentences),
        "transform_one_thread": lambda: one_thread.transform(sentences),
        "fit_transform": lambda: SentenceEncoder(**encoder.get_params()).fit_transform(sentences),
    }
    seconds = interleave(jobs, repeats)
    return {
        "seconds": {name: round(time, 3) for name, time in seconds.items()},
        "times_gensim": {name: round(seconds["gensim"] / seconds[name], 1) for name in list(jobs)[1:]},
        "fit_peak_mb": peak_megabytes(lambda: SentenceEncoder(**encoder.get_params()).fit(iter(sentences))),
    }


def product_in_blocks(queries, rows):
    scores = np.empty((len(queries), BLOCK), np.float32)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        np.matmul(queries, block.T, out=scores[:, : len(block)])


def measure_search(encoder, sentences, queries, repeats):
    """The bare product finds no top ten, and is timed both whole and in blocks. The faster one counts."""
    index = SentenceIndex(encoder).add(sentences)
    rows, query_rows = encoder.transform(sentences), encoder.transform(queries)
    index.search(queries[0], by="vectors")
    jobs = {
        "product_whole": lambda: query_rows @ rows.T,
        "product_in_blocks": lambda: product_in_blocks(query_rows, rows),
        "search_many": lambda: index.search_many(queries, topn=TOPN, by="vectors"),
        "one_query": lambda: index.search(queries[0], topn=TOPN, by="vectors"),
    }
    seconds = interleave(jobs, repeats)
    product = min(seconds["product_whole"], seconds["product_in_blocks"])
    return {
        "queries": len(queries),
        "topn": TOPN,
        "seconds": {name: round(time, 3) for name, time in seconds.items()},
        "times_the_product": round(seconds["search_many"] / product, 2),
        "peak_mb": {name: peak_megabytes(jobs[name]) for name in ("search_many", "product_whole")},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    data, repeats = arguments.data, arguments.repeats

    vectors = WordVectors.load(data / "vectors/glove-subset-300d.txt.xz")
    counts = relevant_counts(
        TokenRows(vectors.words, "words"), read_counts(data / "vectors/enwiki-counts.txt.xz")
    )
    train, test = (
        both_sides(read_sentence_pairs(data / f"sentences/stsb/{n}.tsv")) for n in ("train", "test")
    )
    encoder = SentenceEncoder(vectors, counts=counts, tokenizer="words").fit(train)
    sentences = list(islice(cycle(train), arguments.sentences))
    figures = {
        "sentences": len(sentences),
        "vector_size": vectors.vector_size,
        "encoding": measure_encoding(encoder, sentences, repeats),
        "search": measure_search(encoder, sentences, test[:: len(test) // QUERIES][:QUERIES], repeats),
    }
    record("sentence_speed", figures)


if __name__ == "__main__":
    main()
