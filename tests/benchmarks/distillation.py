"""The quality and time of distilling, and the speed of a static model beside model2vec.

    python tests/benchmarks/distillation.py quality DATA CORPUS
    python tests/benchmarks/distillation.py prior DATA CORPUS
    python tests/benchmarks/distillation.py speed DATA

DATA is laid out as for sentence_quality.py, and CORPUS is general text, a paragraph to a line.
"""

import argparse
import resource
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from harness import interleave, record
from model2vec import StaticModel
from sentence_quality import both_sides

from w2v_notes import SentenceEncoder
from w2v_notes.base.cosine import unit
from w2v_notes.evaluation import sts
from w2v_notes.files.benchmarks import read_sentence_pairs
from w2v_notes.pretrained.distilling import first_guess, token_frequencies
from w2v_notes.pretrained.spans import sample_spans
from w2v_notes.pretrained.teachers import as_teacher
from w2v_notes.text.lookup import TokenRows

TEACHER, GENERAL_SPANS = "Xenova/all-MiniLM-L6-v2", 100_000


def pairs(data, name):
    return read_sentence_pairs(data / f"sentences/{name}.tsv")


def unseen_training_sentences(data):
    """STS-B's training sentences, less any that a dev or test pair holds, whatever its case and spacing."""

    def letters(sentence):
        return "".join(filter(str.isalnum, sentence.lower()))

    held_out = {letters(each) for name in ("dev", "test") for each in both_sides(pairs(data, f"stsb/{name}"))}
    return [
        each for each in dict.fromkeys(both_sides(pairs(data, "stsb/train"))) if letters(each) not in held_out
    ]


def scores(encoder, data):
    names = ("stsb/dev", "stsb/test", "sick/test")
    return {name.replace("/", "_"): round(100 * sts(encoder, pairs(data, name)).pearson, 1) for name in names}


def distil_and_score(sentences, data, **options):
    start = time.perf_counter()
    encoder = SentenceEncoder.distill(TEACHER, sentences, progress=False, **options)
    figures = {"seconds": round(time.perf_counter() - start)} | scores(encoder, data)
    print(figures, flush=True)
    return figures


def measure_quality(data, corpus):
    training = unseen_training_sentences(data)
    with corpus.open(encoding="utf-8") as lines:
        general = distil_and_score(lines, data, max_examples=GENERAL_SPANS)
        lines.seek(0)
        mixed = sample_spans(lines, GENERAL_SPANS, seed=0) + training
    quality = {
        "Distilled on 300 STS-B training sentences": distil_and_score(Random(0).sample(training, 300), data),
        "Distilled on Wikipedia": general,
        "Distilled on Wikipedia and STS-B's training sentences": distil_and_score(mixed, data),
        "The teacher, all-MiniLM-L6-v2": scores(
            SimpleNamespace(transform=as_teacher(TEACHER, 2).embed), data
        ),
    }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    record("distillation", {"quality": quality, "training_sentences": len(training), "peak_mb": peak})


def measure_prior(data, corpus):
    """The table that the fit starts from, with its tokens counted in the same Wikipedia spans."""
    teacher = as_teacher(TEACHER, 2)
    spellings = teacher.tokenizer.spellings()
    rows = TokenRows(teacher.tokenizer.vocabulary(), teacher.tokenizer)
    with corpus.open(encoding="utf-8") as lines:
        ids, _, _ = rows.known(sample_spans(lines, GENERAL_SPANS, seed=0))
    frequencies = token_frequencies(np.bincount(ids, minlength=len(spellings)))
    table = first_guess(spellings, unit(teacher.embed(spellings)), frequencies)

    def transform(sentences):
        ids, offsets, _ = rows.known(sentences)
        return np.array([table[each].sum(axis=0) for each in np.split(ids, offsets[1:-1])])

    found = scores(SimpleNamespace(transform=transform), data)
    record("distillation", {"baselines": {"The prior alone": found}})


def measure_speed(data, count=1_000_000):
    training = both_sides(pairs(data, "stsb/train"))
    sentences = list(islice(cycle(training), count))
    with TemporaryDirectory() as folder:
        SentenceEncoder.distill(TEACHER, training[:300], vector_size=256, progress=False).save_pretrained(
            folder
        )
        ours, theirs = SentenceEncoder.from_pretrained(folder), StaticModel.from_pretrained(folder)
    np.testing.assert_allclose(ours.transform(training), theirs.encode(training), atol=1e-5)
    jobs = {"transform": lambda: ours.transform(sentences), "model2vec": lambda: theirs.encode(sentences)}
    seconds = interleave(jobs, repeats=3)
    speed = {name: round(time, 2) for name, time in seconds.items()}
    ratio = round(seconds["model2vec"] / seconds["transform"], 2)
    record("distillation", {"speed": {"sentences": count, "seconds": speed, "times_model2vec": ratio}})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["quality", "prior", "speed"])
    parser.add_argument("paths", type=Path, nargs="+")
    arguments = parser.parse_args()
    measures = {"quality": measure_quality, "prior": measure_prior, "speed": measure_speed}
    measures[arguments.what](*arguments.paths)


if __name__ == "__main__":
    main()
