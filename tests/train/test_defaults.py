"""The defaults follow the other options and the text, and saved runs keep their own."""

import pickle
import shutil

import numpy as np
import pytest
from command_line import run, write_lines
from folders import FIXTURES
from topic_corpus import purity, same_vectors, small_model, topic_lines

from w2v_notes import Word2Vec
from w2v_notes.train.defaults import default_epochs, subsampling_threshold
from w2v_notes.vocabulary import keep_probability

LINES = topic_lines(20_000)


def fit(lines=LINES, epochs=None, **job):
    return small_model(epochs=epochs, vector_size=8).fit(lines, progress=False, **job)


@pytest.fixture(scope="module")
def model():
    return fit()


def test_more_text_gets_fewer_epochs_but_more_steps():
    sizes = [10**power for power in range(4, 10)]
    epochs = list(map(default_epochs, sizes))
    steps = [size * each for size, each in zip(sizes, epochs, strict=True)]
    assert epochs == sorted(epochs, reverse=True) and steps == sorted(steps)
    assert epochs == [100, 47, 22, 10, 5, 5]
    assert (
        default_epochs(40_000, whole_line=1000)
        < default_epochs(40_000, whole_line=30)
        == default_epochs(40_000)
    )


def test_the_choice_is_shown_and_saved(model, tmp_path):
    assert Word2Vec().epochs is None and model.epochs == len(model.losses) == default_epochs(200_000)
    assert same_vectors(model, fit(epochs=model.epochs))
    model.save(tmp_path / "model")
    for copy in (Word2Vec.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.epochs == model.epochs
        assert copy.fit(LINES[:500], progress=False).epochs == 100


def test_it_resumes_unless_another_number_was_asked_for(model, tmp_path):
    fit(checkpoint=tmp_path / "c", callback=lambda so_far: len(so_far.losses) == 2)
    with pytest.raises(ValueError, match=f"epochs={model.epochs}, not 3"):
        fit(epochs=3, checkpoint=tmp_path / "c")
    assert same_vectors(fit(checkpoint=tmp_path / "c"), model)
    fit(epochs=5, checkpoint=tmp_path / "five")
    with pytest.raises(ValueError, match="epochs=5"):
        fit(checkpoint=tmp_path / "five")


def test_a_few_more_lines_are_not_trained_as_a_small_corpus(model):
    assert pickle.loads(pickle.dumps(model)).update(LINES[:50], progress=False).epochs == 1
    doubled = pickle.loads(pickle.dumps(model)).update(LINES, progress=False)
    assert doubled.epochs == round(default_epochs(400_000) / 2)
    assert fit(LINES[:500], initial_vectors=model.vectors()).epochs == 5


def test_a_few_more_baskets_leave_the_suggestions_as_good():
    rng = np.random.default_rng(0)

    def baskets(count):
        "Each has two items of one aisle, among three from anywhere."
        aisles = 4 * rng.integers(20, size=(count, 1)) + rng.random((count, 4)).argsort()[:, :2]
        return np.hstack([aisles, rng.integers(80, size=(count, 3))]).astype(str).tolist()

    def hit_rate(model):
        return np.mean([basket[0] in dict(model.predict(basket[1:])) for basket in held_out])

    held_out = baskets(500)
    model = Word2Vec(window=None, workers=1).fit(baskets(3000), progress=False)
    before = hit_rate(model)
    assert before > 0.4 and hit_rate(model.update(baskets(20), progress=False)) > before - 0.03


def test_the_command_shows_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("text", LINES[:300])
    assert "Epoch 100 of 100:" in run("train text -o v --vector-size 8").err


@pytest.mark.parametrize(
    ("options", "architecture", "window"),
    [
        ({}, "cbow", 10),
        ({"window": 3}, "cbow", 3),
        ({"architecture": "skipgram"}, "skipgram", 5),
        ({"subwords": (3, 6)}, "skipgram", 5),
        ({"loss": "hierarchical"}, "skipgram", 5),
        ({"window": None}, "skipgram", None),
        ({"window": None, "architecture": "cbow"}, "cbow", None),
    ],
)
def test_the_architecture_and_the_window_follow_the_other_options(options, architecture, window):
    model = Word2Vec(**options)
    assert (model.architecture, model.window) == (architecture, window)


def test_the_default_threshold_rises_only_to_keep_a_third_of_the_tokens():
    assert subsampling_threshold(None, 10**7 // np.arange(1, 100_000)) == 1e-4
    items = np.full(200, 500)
    assert 1 / 3 <= keep_probability(items, subsampling_threshold(None, items))[0] < 0.4
    assert subsampling_threshold(1e-4, items) == 1e-4


def test_a_run_that_began_under_the_earlier_defaults_keeps_them_through_every_restart(tmp_path):
    job = {"checkpoint": shutil.copy(FIXTURES / "word2vec-checkpoint-v2.safetensors", tmp_path)}
    lines, options = (
        topic_lines(3000, topics=[0, 1]),
        {"architecture": "cbow", "vector_size": 4, "workers": 1},
    )
    refused = Word2Vec(**options, window=10)
    with pytest.raises(ValueError, match="window=5, not 10"):
        refused.fit(lines, progress=False, **job)
    assert refused.sample is None
    Word2Vec(**options).fit(lines, progress=False, callback=lambda _: True, **job)
    model = Word2Vec(**options).fit(lines, progress=False, **job)
    assert (model.window, model.sample, model.alpha, len(model.losses)) == (5, 1e-3, 0.125, 100)
    assert purity(model.vectors()) == 1


def test_a_saved_model_keeps_the_rate_that_was_its_default():
    earlier = Word2Vec.load(FIXTURES / "word2vec-checkpoint-v2.safetensors")
    assert earlier.alpha == pickle.loads(pickle.dumps(earlier)).alpha == 0.125
    present = Word2Vec.load(FIXTURES / "word2vec-v3.safetensors")
    assert (present.architecture, present.window, present.sample, present.alpha) == ("cbow", 10, None, None)
    assert len(present.vectors()) == 24 and purity(present.vectors()) == 1
