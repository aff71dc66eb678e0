"""Training as a user meets it: results, options, threads and refusals."""

import glob
import math
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from folders import TESTS
from topic_corpus import VARIANTS, purity, same_vectors, small_model, topic_lines

from w2v_notes import Word2Vec, WordVectors
from w2v_notes.train import guards, threads
from w2v_notes.train.checkpoint import digest

LINES = topic_lines(3000)


@pytest.fixture(scope="module")
def enough_for_four_threads():
    return topic_lines(20_000)


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_every_variant_learns_the_topics_without_a_warning(architecture, loss):
    with warnings.catch_warnings(action="error"):
        model = small_model(architecture=architecture, loss=loss).fit(LINES, progress=False)
    assert purity(model.vectors()) == 1
    assert len(model.losses) == 3 and model.losses[-1] < model.losses[0]
    if loss != "negative":  # A word is one of its topic's twelve, and no model can know more.
        assert model.losses[-1] == pytest.approx(math.log(12), abs=0.1)


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
@pytest.mark.parametrize("deterministic", [False, True])
def test_threads_learn_as_one_thread_does(
    enough_for_four_threads, architecture, loss, deterministic, monkeypatch
):
    monkeypatch.setattr(threads, "HOT_ROWS", 40)  # So that some rows are shared, and tiers differ.
    monkeypatch.setattr(threads, "_TIER_PER_THREAD", 4)
    # Merging copies adds noise in proportion to the rate, so the epoch compared is one with a low rate.
    options = {"architecture": architecture, "loss": loss, "epochs": 4, "deterministic": deterministic}
    one, four = (
        small_model(workers=n, **options).fit(enough_for_four_threads, progress=False) for n in (1, 4)
    )
    assert not same_vectors(one, four)
    assert purity(four.vectors()) == 1
    assert four.losses[-1] == pytest.approx(one.losses[-1], rel=0.05)


def test_the_default_rate_suits_a_wide_window():
    zipf = 1 / np.arange(1, 501)
    text = np.random.default_rng(0).choice(500, (300, 200), p=zipf / zipf.sum())
    wide = {"loss": "softmax", "window": 60, "epochs": 1}
    with pytest.raises(ValueError, match="diverged"):
        small_model(alpha=0.025, **wide).fit(text, progress=False)
    with warnings.catch_warnings(action="ignore"):
        model = small_model(**wide).fit(text, progress=False)
    assert model.losses[0] < math.log(len(model.vectors()))


def deterministic_digests():
    lines = topic_lines(15_000)
    models = [
        small_model(architecture=a, loss=b, workers=3, deterministic=True, epochs=1) for a, b in VARIANTS
    ]
    return [digest(model.fit(lines, progress=False).vectors().matrix) for model in models]


@pytest.mark.slow
def test_deterministic_threads_give_the_same_bytes_in_another_process():
    code = "from api.test_word2vec import deterministic_digests; print(*deterministic_digests())"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=TESTS, text=True)
    assert printed.split() == deterministic_digests()


def test_a_list_a_generator_and_a_file_give_the_same_vectors(tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(LINES))
    expected = small_model().fit(LINES, progress=False)
    for corpus in (iter(LINES), map(str.split, LINES), str(tmp_path / "corpus.txt"), tmp_path):
        assert same_vectors(small_model().fit(corpus, progress=False), expected)
    assert not same_vectors(small_model(seed=1).fit(LINES, progress=False), expected)


def test_the_end_of_a_very_long_line_is_trained():
    line = " ".join(topic_lines(4000, topics=[0, 1]) + topic_lines(300, topics=[2]))
    vectors = small_model().fit([line], progress=False).vectors()
    assert all(word.startswith("t2") for word, _ in vectors.most_similar("t2w0", topn=11))


def test_a_second_fit_starts_afresh():
    model = small_model().fit(topic_lines(500, topics=[9, 10]), progress=False).fit(LINES, progress=False)
    assert same_vectors(model, small_model().fit(LINES, progress=False)) and len(model.losses) == 3


def test_kinds_of_vectors_are_copies():
    model = small_model().fit(LINES, progress=False)
    inputs, outputs, mean = (model.vectors(kind).matrix for kind in ("input", "output", "mean"))
    assert np.array_equal(mean, (inputs + outputs) / 2) and np.array_equal(mean, model.vectors().matrix)
    edited = model.vectors("input")
    edited.matrix[:], edited.counts[:], edited.words[0] = 0, 0, "edited"
    fresh = model.vectors("input")
    assert np.array_equal(fresh.matrix, inputs) and fresh.counts.sum() == 30_000 and "edited" not in fresh
    with pytest.raises(ValueError, match="no output vector"):
        small_model(loss="hierarchical").fit(LINES, progress=False).vectors("mean")


def test_vocabulary_options_and_the_tokenizer_travel():
    lines = ["The cat, the dog. THE cat bird"] * 200 + ["rare words"]
    with warnings.catch_warnings(action="ignore"):
        vectors = small_model(max_vocab_size=3).fit(lines, progress=False).vectors()
        from_lists = small_model().fit([[1, 2, 3]] * 200, progress=False).vectors()
    assert (vectors.words, vectors.counts.tolist()) == (["the", "cat", "bird"], [600, 400, 200])
    assert (vectors.tokenizer, from_lists.tokenizer, from_lists.words) == ("words", None, ["1", "2", "3"])


def test_pickle_and_repr():
    model = small_model()
    assert "not trained" in repr(model) and model.losses == []
    copy = pickle.loads(pickle.dumps(model.fit(LINES, progress=False)))
    assert same_vectors(copy, model) and "96 words" in repr(copy) and copy.vector_size == 20
    with pytest.raises(AttributeError):
        model.epochs = 1


@pytest.mark.parametrize(
    ("option", "error", "message"),
    [
        ({"window": 0}, ValueError, "window must be between 1"),
        ({"vector_size": -1}, ValueError, "vector_size must be between 1"),
        ({"vector_size": 10**9}, ValueError, "65,536"),
        ({"loss": "hs"}, ValueError, "one of 'negative', 'hierarchical'"),
        ({"architecture": "skip-gram"}, ValueError, "mean 'skipgram'"),
        ({"sg": 1}, TypeError, 'architecture="skipgram"'),
        ({"size": 10}, TypeError, "vector_size="),
        ({"epoch": 1}, TypeError, "epochs="),
        ({"negative": 0}, ValueError, "negative must be"),
        ({"alpha": 0}, ValueError, "alpha must be a positive"),
        ({"sample": math.nan}, ValueError, "sample must be a finite"),
        ({"epochs": 1.5}, TypeError, "whole number"),
        ({"workers": 0}, ValueError, "workers must be"),
        ({"deterministic": "no"}, TypeError, "True or False"),
        ({"tokenizer": "word"}, ValueError, "mean 'words'"),
    ],
)
def test_a_bad_option_is_named(option, error, message):
    with pytest.raises(error, match=message):
        Word2Vec(**option)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (["a cat", "a dog"], "min_count=5"),
        (["word"] * 9, "fewer than two different words"),
        (["cat", "dog"] * 99, "share a line"),
        ([], "empty"),
        (glob.glob(str(Path(__file__).parent / "*.py")), "Path"),
    ],
)
def test_a_corpus_with_nothing_to_learn_is_refused(corpus, message):
    model = small_model()
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(corpus, progress=False)
    with pytest.raises(ValueError, match="not been trained"):
        model.vectors()


def test_two_short_lines_train_with_warnings():
    with pytest.warns(UserWarning, match="too little data"):
        model = Word2Vec(min_count=1).fit(["a cat", "a dog"], progress=False)
    assert model.vectors().words == ["a", "cat", "dog"] and model.vectors("output").matrix.any()


def test_vectors_that_all_point_one_way_are_warned_of():
    noise = np.random.default_rng(0).integers(300, size=(3000, 10))
    with pytest.warns(UserWarning, match="point one way.*epochs"):
        Word2Vec(sample=0, epochs=1, workers=1).fit(noise, progress=False)


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
@pytest.mark.parametrize("alpha", [20, 1e38])
def test_divergence_names_alpha_and_keeps_the_earlier_model(architecture, loss, alpha):
    model = small_model(architecture=architecture, loss=loss).fit(LINES, progress=False)
    before = pickle.loads(pickle.dumps(model))
    with warnings.catch_warnings(action="error"), pytest.raises(ValueError, match=r"diverged.*alpha"):
        model.update(LINES, alpha=alpha, progress=False)
    assert same_vectors(model, before) and model.losses == before.losses


def test_a_model_too_large_is_refused_before_it_is_made(monkeypatch):
    many_words = [list(range(60_000))]
    with pytest.raises(ValueError, match=r"softmax.*max_vocab_size"):
        Word2Vec(loss="softmax", min_count=1).fit(many_words, progress=False)
    assert guards.memory_limit() > 2**27
    monkeypatch.setattr(guards, "memory_limit", lambda: 2e9)
    with pytest.raises(ValueError, match=r"need 47.2 GB.*lower vector_size"):
        Word2Vec(vector_size=65_536, min_count=1).fit(many_words, progress=False)


def test_a_callback_sees_each_epoch_and_only_true_stops():
    seen = []

    def callback(model):
        seen.append(purity(model.vectors()))
        return True if len(seen) == 2 else 0.7

    assert len(small_model(epochs=9).fit(LINES, callback=callback, progress=False).losses) == len(seen) == 2


def test_initial_vectors_are_where_training_starts():
    start = WordVectors(["t0w0", "absent"], np.full((2, 20), 0.3))
    with warnings.catch_warnings(action="ignore"):
        vectors = small_model(alpha=1e-9).fit(LINES, initial_vectors=start, progress=False).vectors("input")
    np.testing.assert_allclose(vectors["t0w0"], 0.3)
    assert np.abs(vectors["t0w1"]).max() <= 1 / 20 and "absent" not in vectors
    with pytest.raises(ValueError, match="vector_size=20"):
        Word2Vec().fit(LINES, initial_vectors=start)
    with pytest.raises(ValueError, match="none of the corpus's words"):
        small_model().fit(LINES, initial_vectors=WordVectors(["x"], np.ones((1, 20))), progress=False)


def test_progress_goes_to_stderr(capsys):
    small_model().fit(LINES)
    captured = capsys.readouterr()
    assert captured.out == "" and "100%" in captured.err and "loss=" in captured.err
