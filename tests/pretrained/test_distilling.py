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
from w2v_notes.files.hub import ModelFolder
from w2v_notes.pretrained.spans import sample_spans
from w2v_notes.pretrained.teachers import as_teacher
from w2v_notes.tutorial.helpers import state_of_the_union

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MINILM, UNSEEN = "Xenova/all-MiniLM-L6-v2", random_sentences(200, seed=1)


def distill(sentences, teacher=None, **options):
    return SentenceEncoder.distill(teacher or LinearTeacher(), sentences, **{"progress": False} | options)


def agreement(encoder, targets, texts):
    return np.sum(encoder.transform(texts) * unit(targets), axis=1).mean()


def test_more_sentences_come_closer_to_the_teacher():
    targets = LinearTeacher().encode(UNSEEN)
    few, many = (agreement(distill(random_sentences(n), max_examples=n), targets, UNSEEN) for n in (1, 3000))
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
    pytest.importorskip("onnxruntime")
    try:
        (model := ModelFolder.of(MINILM)).fetch("tokenizer.json", "onnx/model.onnx")
        ModelFolder.of(BASE)
    except FileNotFoundError:
        pytest.skip(f"the Hugging Face hub did not give {MINILM}")
    return model.path


@pytest.fixture
def bare(tmp_path):
    """The network and its tokenizer, with no word on how to pool."""
    for name in ("tokenizer.json", "onnx"):
        (tmp_path / name).symlink_to(minilm_folder() / name)
    (tmp_path / "1_Pooling").mkdir()
    return tmp_path


@pytest.mark.slow
def test_a_teacher_is_pooled_as_it_or_its_base_model_says(bare):
    texts = ["A long sentence about a cat.", "Hello.", "word " * 1000, "A long sentence about a dog."]
    with pytest.raises(ValueError, match="give pooling="):
        as_teacher(bare, 2)
    means, firsts = (as_teacher(bare, 2, pooling).embed(texts) for pooling in ("mean", "cls"))
    assert not np.allclose(means, firsts, atol=0.1)
    np.testing.assert_allclose(means[3], as_teacher(MINILM, 1).embed(texts[3:])[0], atol=1e-4)
    (bare / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true, "include_prompt": true}')
    np.testing.assert_allclose(as_teacher(bare, 2).embed(texts), firsts, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "content", "step"),
    [
        ("1_Pooling/config.json", '{"pooling_mode": "weightedmean"}', "weightedmean"),
        (
            "1_Pooling/config.json",
            '{"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true}',
            "max",
        ),
        (
            "modules.json",
            '[{"type": "models.Pooling", "path": "1_Pooling"}, {"type": "models.Dense"}]',
            "Dense",
        ),
        (
            "config_sentence_transformers.json",
            '{"prompts": {"q": "q: "}, "default_prompt_name": "q"}',
            "prompt",
        ),
    ],
)
def test_a_step_that_we_do_not_run_is_refused(bare, file, content, step):
    (bare / "1_Pooling/config.json").write_text('{"pooling_mode": "mean"}')
    (bare / file).write_text(content)
    with pytest.raises(ValueError, match=f"{step}.*SentenceTransformer"):
        as_teacher(bare, 1)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["학교에 갑니다", "Я иду в школу", "わたしは学校に行きます"])
def test_a_teacher_that_cannot_read_the_script_is_refused(text):
    minilm_folder()
    with pytest.raises(ValueError, match="multilingual"):
        distill([text, "OK"], MINILM)


def test_the_encoder_keeps_no_counts_of_its_text(tmp_path):
    distill(random_sentences(50)).save(tmp_path / "encoder")
    assert SentenceEncoder.load(tmp_path / "encoder").vectors.counts is None


@pytest.mark.slow
def test_a_few_questions_on_one_subject_make_a_usable_encoder(tmp_path):
    minilm_folder()
    starts = ["What is", "How do I avoid", "Where can I get", "How can I change", "Should I worry about"]
    topics = ["the virus", "a vaccine", "the infection", "a fever", "the epidemic", "a covid test"]
    questions, unseen = (
        [f"{start} {topic}?" for start in starts for topic in topics],
        state_of_the_union()[-100:],
    )
    encoder = distill(questions, MINILM)
    assert agreement(encoder, as_teacher(MINILM, 2).embed(unseen), unseen) > 0.6
    texts = ["How do I avoid the flu?", "What is the cheapest phone plan?", "Where can I get a bus ticket?"]
    rows = encoder.transform(texts)
    related, *unrelated = (rows @ encoder.transform(questions).T).max(axis=1)
    assert max(unrelated) < 0.4 < 0.6 < related
    encoder.save_pretrained(tmp_path)
    np.testing.assert_allclose(StaticModel.from_pretrained(tmp_path).encode(texts), rows, atol=1e-5)
