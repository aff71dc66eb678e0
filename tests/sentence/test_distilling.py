"""Distilling, from a teacher that a table can copy and from a real transformer."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from model2vec import StaticModel
from sentence_examples import random_sentences
from static_examples import TOKENS, LinearTeacher

from w2v_notes import SentenceEncoder
from w2v_notes.base.cosine import unit
from w2v_notes.files.hub import model_file
from w2v_notes.sentence.spans import sample_spans
from w2v_notes.sentence.teachers import as_teacher
from w2v_notes.tutorial.helpers import state_of_the_union

MINILM, UNSEEN = "Xenova/all-MiniLM-L6-v2", random_sentences(200, seed=1)


def distill(sentences, teacher=None, **options):
    return SentenceEncoder.distill(teacher or LinearTeacher(), sentences, **{"progress": False} | options)


def agreement(encoder, targets, texts):
    return np.sum(encoder.transform(texts) * unit(targets), axis=1).mean()


def test_more_sentences_come_closer_to_the_teacher():
    targets = LinearTeacher().encode(UNSEEN)
    few, many = (agreement(distill(random_sentences(n)), targets, UNSEEN) for n in (1, 3000))
    assert few + 0.1 < many and many > 0.9


def test_the_teacher_is_asked_a_bounded_number_of_times(capsys):
    teacher, endless = LinearTeacher(), (" ".join(random_sentences(20, seed)) for seed in range(50))
    distill(endless, teacher, max_examples=100, progress=True)
    assert len(TOKENS) + 90 < teacher.asked <= len(TOKENS) + 101
    assert "Examples" in capsys.readouterr().err


def test_spans_are_drawn_evenly():
    drawn = Counter(span for seed in range(600) for span in sample_spans("abcdef", 2, seed))
    assert all(160 < drawn[letter] < 240 for letter in "abcdef")


def test_a_narrower_table_keeps_the_cosines():
    wide, narrow = (distill(random_sentences(500), vector_size=n).transform(UNSEEN) for n in (None, 8))
    assert narrow.shape == (200, 8)
    assert np.corrcoef((wide @ wide.T).ravel(), (narrow @ narrow.T).ravel())[0, 1] > 0.95


def test_odd_sentences_give_a_finite_table():
    for sentences in (["."], [None, ["the", "cat"], "xyzzy", "\ud800 cat", "학교" * 5000]):
        assert distill(sentences).transform(["the cat"]).any()


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ([], {}, "nothing to distil"),
        (["xyzzy", None], {}, "nothing to distil"),
        ("the cat", {}, "put it in a list"),
        (["cat"], {"vector_size": 13}, "vector_size must be between 1 and 12"),
        (["cat"], {"max_examples": 0}, "max_examples must"),
        (["cat"], {"teacher": 3}, "teacher must be"),
    ],
)
def test_bad_input_is_refused(sentences, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        distill(sentences, **options)


@cache
def minilm_folder():
    if not (model_file(MINILM, "tokenizer.json") and (path := model_file(MINILM, "onnx/model.onnx"))):
        pytest.skip(f"the Hugging Face hub did not give {MINILM}")
    return path.parents[1]


@pytest.mark.slow
def test_a_teacher_in_a_folder_is_pooled_as_it_says(tmp_path):
    for name in ("tokenizer.json", "onnx"):
        (tmp_path / name).symlink_to(minilm_folder() / name)
    texts = ["A long sentence about a cat.", "Hello.", "word " * 1000, "A long sentence about a dog."]
    means = as_teacher(tmp_path, 2).embed(texts)
    np.testing.assert_allclose(means[3], as_teacher(tmp_path, 1).embed(texts[3:])[0], atol=1e-4)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert not np.allclose(as_teacher(tmp_path, 2).embed(texts), means, atol=0.1)


@pytest.mark.slow
def test_300_sentences_and_minilm_make_a_usable_encoder(tmp_path):
    minilm_folder()
    sentences = state_of_the_union()[-400:]
    encoder, unseen = distill(sentences[:300], MINILM), sentences[300:]
    assert agreement(encoder, as_teacher(MINILM, 2).embed(unseen), unseen) > 0.6
    texts = ["A puppy is barking.", "The dog makes a noise.", "Shares fell on Monday."]
    puppy, dog, shares = rows = encoder.transform(texts)
    assert puppy @ dog > puppy @ shares + 0.3
    encoder.save_pretrained(tmp_path)
    np.testing.assert_allclose(StaticModel.from_pretrained(tmp_path).encode(texts), rows, atol=1e-5)
