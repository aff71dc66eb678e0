"""SentenceEncoder gives the right vectors, whatever it is fed."""

import tracemalloc
import warnings
from itertools import cycle, islice
from pathlib import Path
from threading import get_ident

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sentence_examples import (
    COUNTS,
    WORDS,
    P,
    random_sentences,
    weighted_means,
    without_components,
    word_ids,
    word_vectors,
)
from sklearn.feature_extraction.text import TfidfVectorizer

from w2v_notes import SentenceEncoder, Word2Vec, WordVectors
from w2v_notes.sif import exact_weight, iterated_estimate

pytestmark = pytest.mark.filterwarnings("error")

VECTORS = word_vectors()
TRAIN, NEW = random_sentences(200), [*random_sentences(30, seed=1), "the xyzzy cat"]
SIF = 1e-3 / (1e-3 + P)
WEIGHTINGS = ["sif", "mean", "tfidf", "iterated"]


def weights_of(encoder, sentence):
    return [row.weight for row in encoder.explain(sentence)]


@pytest.mark.parametrize(("size", "components"), [(1, 0), (2, 1), (13, 0), (13, 1), (37, 5), (300, 10)])
@pytest.mark.parametrize(("weighting", "weights"), [("sif", SIF), ("mean", np.ones(len(WORDS)))])
def test_rows_match_plain_numpy(size, components, weighting, weights):
    vectors = word_vectors(size)
    rows = SentenceEncoder(vectors, weighting=weighting, components=components).fit(TRAIN).transform(NEW)
    fitted, new = (weighted_means(text, vectors.matrix, weights) for text in (TRAIN, NEW))
    assert rows.dtype == np.float32
    assert_allclose(rows, without_components(new, fitted, components), atol=2e-6)


@pytest.mark.parametrize("components", [0, 2])
def test_tfidf_from_a_generator_has_scikit_learns_weights(components):
    train = TRAIN * 25  # More than one batch.
    idf = TfidfVectorizer(vocabulary=WORDS).fit(train).idf_
    encoder = SentenceEncoder(VECTORS, weighting="tfidf", components=components)
    encoder.fit(sentence for sentence in [*train, "", "xyzzy"])
    fitted, new = (weighted_means(text, VECTORS.matrix, idf) for text in (TRAIN, NEW))
    assert_allclose(encoder.transform(NEW), without_components(new, fitted, components), atol=1e-5)


def test_iterated_weights_are_the_exact_gradients_at_the_fixed_point():
    encoder = SentenceEncoder(VECTORS, weighting="iterated", a=0.01, components=0)
    for sentence, row in zip(TRAIN[:30], encoder.transform(TRAIN[:30]), strict=True):
        ids = word_ids(sentence)
        v = VECTORS.matrix[ids].astype(float)
        weights = exact_weight(v @ iterated_estimate(v, P[ids], 0.01), P[ids], 0.01)
        assert_allclose(weights_of(encoder, sentence), weights, atol=1e-4)
        assert_allclose(row, weights @ v / len(ids), atol=1e-4)


def test_iterated_stays_finite_for_long_vectors_and_words_that_cancel():
    vectors = WordVectors(["up", "down", "far"], np.array([[1, 0], [-1, 0], [-1e6, 0]], np.float32))
    counts = {"far": 1}
    encoder = SentenceEncoder(vectors, weighting="iterated", components=0, counts=counts)
    assert_allclose(encoder.transform(["up down", "up far"]), [[0, 0], [(1 - 1e6) / 2, 0]])


def test_whitening_is_under_word_frequency():
    centred = VECTORS.matrix - P @ VECTORS.matrix
    white = centred @ np.linalg.cholesky(np.linalg.inv(centred.T * P @ centred))
    expected = weighted_means(NEW, white / np.linalg.norm(white, axis=1, keepdims=True), SIF)
    rows = SentenceEncoder(VECTORS, whiten=True, components=0).transform(NEW)
    assert_allclose(rows @ rows.T, expected @ expected.T, atol=1e-6)  # Equal but for a rotation.


def test_whitening_fewer_words_than_dimensions_adds_no_noise():
    rows = SentenceEncoder(word_vectors(100), whiten=True, components=0).transform(WORDS)
    assert np.linalg.matrix_rank(rows, tol=1e-5) == 59


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_a_row_has_the_same_bits_in_any_batch_on_any_threads(weighting):
    options = {"weighting": weighting, "components": 3, "whiten": True}
    text = TRAIN * 45
    rows = SentenceEncoder(word_vectors(37), workers=3, **options).fit_transform(iter(text))
    encoder = SentenceEncoder(word_vectors(37), workers=1, **options).fit(text)
    assert_array_equal(np.vstack([encoder.transform([s]) for s in TRAIN[:40]]), rows[:40])
    assert_array_equal(encoder.set_params(workers=2).transform(text[::-1]), rows[::-1])


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=9).map(" ".join), max_size=6))
def test_any_text_gives_the_mean_that_explain_describes(sentences):
    encoder = SentenceEncoder(word_vectors(tokenizer="words"), components=0)
    for sentence, row in zip(sentences, encoder.transform(sentences), strict=True):
        terms = [weight * VECTORS[word] for word, weight, known in encoder.explain(sentence) if known]
        assert_allclose(row, np.mean(terms, axis=0) if terms else 0, atol=1e-6)


@pytest.mark.parametrize("method", ["fit", "transform", "fit_transform", "coverage"])
@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ("the cat", r"\['the cat'\]"),
        (Path("text.txt"), "its lines"),
        (pd.DataFrame({"id": [1], "text": ["the cat"]}), "one column"),
        ({1: "the cat"}, "values"),
        (None, "iterable"),
        ([b"the cat"], "bytes"),
    ],
)
def test_things_that_are_not_sentences_get_the_fix(method, sentences, message):
    with pytest.raises(TypeError, match=message):
        getattr(SentenceEncoder(VECTORS, weighting="tfidf").fit(TRAIN), method)(sentences)


def test_every_kind_of_iterable_gives_the_same_rows():
    encoder = SentenceEncoder(VECTORS).fit(TRAIN)
    tokens = [sentence.split() for sentence in NEW]
    for text in (iter(NEW), np.array(NEW), pd.Series(NEW, index=range(len(NEW), 0, -1)), tokens):
        assert_array_equal(encoder.transform(text), encoder.transform(NEW))
    assert encoder.transform([]).shape == (0, 13)


@pytest.mark.parametrize("few", [[], ["", "xyzzy"], TRAIN[:1], TRAIN[:2], TRAIN[:9], TRAIN[:2] * 500])
def test_a_handful_of_sentences_leaves_the_component_in(few):
    with pytest.warns(UserWarning, match="left in.*10 different sentences"):
        encoder = SentenceEncoder(VECTORS).fit(few)
    assert len(encoder.components_) == 0
    assert_allclose(encoder.transform(NEW), weighted_means(NEW, VECTORS.matrix, SIF), atol=1e-6)


def test_sentences_of_two_words_leave_the_component_in():
    with pytest.warns(UserWarning, match="only 2 of 13 directions"):
        rows = SentenceEncoder(VECTORS).fit_transform(["the " * n + "cat" for n in range(30)])
    assert (rows @ rows.T > 0).all()


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_sentences_with_no_known_word_are_zero_and_do_not_affect_the_fit(weighting):
    blanks = ["", " ?! ", "xyzzy", None, float("nan"), pd.NA, []]
    encoder = SentenceEncoder(VECTORS, weighting=weighting)
    rows = encoder.fit_transform(blanks + TRAIN)
    assert_array_equal(rows[: len(blanks)], 0)
    assert_allclose(rows[len(blanks) :], encoder.fit_transform(TRAIN), atol=1e-6)


def test_coverage_counts_tokens_and_finds_empty_sentences():
    coverage = SentenceEncoder(VECTORS).coverage(iter(["the cat"] * 5000 + ["xyzzy", "a cat", None]))
    assert (coverage.tokens, coverage.known_tokens, coverage.empty) == (10003, 10001, [5000, 5002])
    assert (coverage.token_share, coverage.sentence_share) == (10001 / 10003, 5001 / 5003)
    assert "2 of 5,003 sentences" in repr(coverage)


def test_every_word_of_a_long_document_counts():
    document = "w1 " * 500_000 + "w2"
    vectors = WordVectors(["w1", "w2"], np.array([[0.1, 0], [0, 1]], np.float32))
    row = SentenceEncoder(vectors, weighting="mean", components=0).transform([document])[0]
    assert_allclose(row, np.array([50_000, 1]) / 500_001, rtol=1e-6)


@pytest.mark.parametrize("weighting", ["sif", "tfidf"])
def test_fitting_memory_does_not_grow(weighting):
    def peak(count):
        tracemalloc.start()
        SentenceEncoder(VECTORS, weighting=weighting, workers=1).fit(islice(cycle(TRAIN), count))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    SentenceEncoder(VECTORS, weighting=weighting).fit(TRAIN)  # Compiling takes memory too.
    assert peak(200_000) < 1.2 * peak(20_000)


def test_counts_divide_by_their_whole_total_and_an_uncounted_word_has_weight_one(tmp_path):
    (tmp_path / "counts.txt").write_text("the 60\ncat 10\nvectorless 30\n")
    mapping = {"the": 60, "cat": 10, "vectorless": 30}
    for counts in (mapping, pd.Series(mapping), tmp_path / "counts.txt", str(tmp_path / "counts.txt")):
        encoder = SentenceEncoder(VECTORS, a=0.1, counts=counts)
        assert_allclose(weights_of(encoder, "the cat of xyzzy"), [1 / 7, 1 / 2, 1, 0], rtol=1e-6)


@pytest.mark.parametrize("counts", [{}, {"the": 0}, {"the": -1, "of": 5}, {"the": np.nan}, {"the": "many"}])
def test_bad_counts_are_refused(counts):
    with pytest.raises((ValueError, TypeError), match="counts"):
        SentenceEncoder(VECTORS, counts=counts).fit(TRAIN)


def test_cased_vectors_try_a_word_as_written_then_lower_cased():
    vectors = WordVectors(["Apple", "apple", "pie"], np.eye(3, dtype=np.float32))
    encoder = SentenceEncoder(vectors, components=0, a=0.5, counts={"apple": 1, "other": 1})
    assert_allclose(encoder.transform(["Apple", "APPLE", "Pie!"]), np.diag([0.5, 0.5, 1]))


def test_the_tokenizer_comes_from_the_vectors_unless_one_is_given():
    vectors = word_vectors(tokenizer="whitespace")
    assert SentenceEncoder(vectors).coverage(["The cat."]).known_tokens == 0
    assert SentenceEncoder(vectors, tokenizer="words").coverage(["The cat."]).known_tokens == 2


def test_a_tokenizer_function_runs_in_the_callers_thread():
    threads = set()

    def split(text):
        threads.add(get_ident())
        return text.split()

    SentenceEncoder(VECTORS, tokenizer=split, workers=4).fit(TRAIN * 45).transform(TRAIN * 45)
    assert threads == {get_ident()}


def test_explain_shows_words_as_text():
    rows = SentenceEncoder(VECTORS).explain(["<b>", "$x$", "학교"])
    assert [(row.word, row.known) for row in rows] == [("<b>", False), ("$x$", False), ("학교", True)]
    page = rows._repr_html_()
    assert "&lt;b&gt;" in page and "학교" in page and "$x$" not in page


@pytest.mark.parametrize(
    "option",
    [
        {"weighting": "idf"},
        {"a": 0},
        {"components": -1},
        {"components": 13},
        {"whiten": "no"},
        {"counts": list(COUNTS)},
        {"tokenizer": "spaces"},
        {"workers": 0},
        {"vectors": {"cat": [1.0]}},
    ],
)
def test_bad_options_are_named_and_change_nothing(option):
    (name,) = option
    with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
        SentenceEncoder(**{"vectors": VECTORS, **option})
    encoder = SentenceEncoder(VECTORS).fit(TRAIN)
    with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
        encoder.set_params(**option)
    assert len(encoder.components_) == 1


def test_an_encoder_must_be_fitted_with_its_current_options():
    changed = SentenceEncoder(VECTORS).fit(TRAIN)
    changed.a = 0.5
    for encoder in (changed, SentenceEncoder(VECTORS, weighting="tfidf", components=0)):
        assert "not fitted" in repr(encoder) and not hasattr(encoder, "components_")
        with pytest.raises(ValueError, match=r"call fit\("):
            encoder.transform(NEW)


def test_a_failed_fit_keeps_the_last_one():
    encoder = SentenceEncoder(VECTORS, workers=2).fit(TRAIN)
    before = encoder.transform(NEW)
    with pytest.raises(TypeError, match="a sentence must be"):
        encoder.fit([*NEW * 300, object()])
    assert_array_equal(encoder.transform(NEW), before)


@pytest.mark.parametrize(("name", "value"), [("shape", (13, 60)), ("shape", (780,)), ("dtype", np.int32)])
def test_a_matrix_edited_after_the_fit_is_refused(name, value):
    vectors = word_vectors()
    encoder = SentenceEncoder(vectors).fit(TRAIN)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # NumPy 2.5 discourages it.
        setattr(vectors.matrix, name, value)
    with pytest.raises(ValueError, match="edited"):
        encoder.transform(NEW)


def test_explain_builds_its_tables_once(monkeypatch):
    encoder = SentenceEncoder(VECTORS)
    first = encoder.explain("the cat")
    with monkeypatch.context() as patch:
        patch.setattr("w2v_notes.sentences.fit_on_vectors", pytest.fail)
        patch.setattr("w2v_notes.sentences.TokenRows", pytest.fail)
        assert encoder.explain("the cat") == first and encoder.coverage(["cat"]).tokens == 1
    assert encoder.set_params(a=0.1).explain("the cat")[0].weight > first[0].weight


def test_setting_the_present_values_keeps_the_fit():
    for vectors in (VECTORS, Word2Vec(vector_size=2, sample=0, epochs=3)):
        encoder = SentenceEncoder(vectors, counts={"the": 6, "cat": 1}).fit(TRAIN)
        rows = encoder.transform(TRAIN)
        assert_array_equal(
            encoder.set_params(**encoder.get_params()).set_params(a=1e-3).transform(TRAIN), rows
        )
        assert not encoder.set_params(a=0.1).__sklearn_is_fitted__()
