"""The default number of epochs follows the text, and then acts like any other."""

import pickle

import numpy as np
import pytest
from command_line import run, write_lines
from topic_corpus import same_vectors, small_model, topic_lines

from w2v_notes import Word2Vec
from w2v_notes.train.epochs import default_epochs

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
    assert (epochs[0], default_epochs(16_000_000)) == (100, 5)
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
