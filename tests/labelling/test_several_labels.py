"""Several labels for a text, and weights for rare ones."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import as_json, ok, write_lines
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from topic_corpus import topic_lines

from w2v_notes import TextClassifier, classification
from w2v_notes.base.sparse import SparseRows
from w2v_notes.labelling.labels import label_sets
from w2v_notes.labelling.regression import LEAST_LABEL_ERROR, Examples

FIRSTS, SECONDS = (topic_lines(300, seed, topics=range(4)) for seed in (0, 1))
TEXTS = [f"{first} {second}" for first, second in zip(FIRSTS, SECONDS, strict=True)]
TAGS = [sorted({first[:2], second[:2]}) for first, second in zip(FIRSTS, SECONDS, strict=True)]


@pytest.fixture(scope="module")
def tagger():
    return TextClassifier().fit(TEXTS[:250], TAGS[:250])


def test_the_kernel_takes_the_chapters_weighted_steps():
    rng = np.random.default_rng(0)
    Z = np.c_[rng.random((12, 5)) / 3, np.full(12, 0.1)].astype(np.float32)
    Y, weights = rng.random((12, 4)) < 0.3, rng.uniform(0.1, 3, 12)
    rows = SparseRows(np.arange(0, 61, 5), np.tile(np.arange(5, dtype=np.int32), 12), Z[:, :5].ravel())
    labels = label_sets([np.flatnonzero(row).tolist() for row in Y])
    found = Examples(rows, Z[:, 5:].copy(), labels, weights, np.arange(12), (6, 4), True).train(
        np.arange(12), 0
    )

    W, half = np.zeros((6, 4)), weights.mean() / 2
    W[5] = np.log((weights @ Y + half) / (weights @ ~Y + half)) / 0.1
    visits, shares = classification.weighted_visits(weights)
    order = classification.shuffled_passes(len(visits), 0).ravel()
    for step, visit in enumerate(order):
        _, gradient = classification.multilabel_loss(W, Z[visits[visit]], Y[visits[visit]])
        matters = abs(gradient[5] / 0.1) > LEAST_LABEL_ERROR
        W -= classification.MULTILABEL_RATE * shares[visit] * (1 - step / len(order)) * gradient * matters
    assert_allclose(found, W, atol=1e-2)


def test_it_finds_every_label_of_a_text(tagger):
    assert list(map(sorted, tagger.predict(TEXTS[250:]))) == TAGS[250:]
    assert tagger.score(TEXTS[250:], TAGS[250:]) == 1 and tagger.held_out_.accuracy == 1
    assert_allclose(tagger.predict_proba(TEXTS[250:]).sum(axis=1), list(map(len, TAGS[250:])), atol=0.2)
    assert_allclose(tagger.predict_proba([""])[0, 0], np.mean(["t0" in tags for tags in TAGS[:250]]))


def test_it_gives_no_label_only_if_some_example_had_none(tagger):
    other = topic_lines(50, topics=[7])
    assert {len(tags) for tags in tagger.predict(other)} == {1}
    assert TextClassifier().fit(TEXTS + other, TAGS + [[]] * 50).predict(other[:2]) == [[], []]


@pytest.mark.parametrize(
    "container", [pd.Series, lambda lists: list(map(set, lists)), lambda lists: map(tuple, lists)]
)
def test_any_container_of_labels_gives_the_same_classifier(tagger, container):
    other = TextClassifier().fit(TEXTS[:250], container(TAGS[:250]))
    assert_array_equal(other.predict_proba(TEXTS), tagger.predict_proba(TEXTS))


@pytest.mark.parametrize("class_weight", ["balanced", {np.int64(1): 2}])
def test_the_labels_kind_and_the_weights_are_saved(tmp_path, class_weight):
    model = TextClassifier(class_weight=class_weight).fit(
        TEXTS, [[int(tag[1]) for tag in tags] for tags in TAGS]
    )
    model.save(tmp_path / "c")
    for copy in (TextClassifier.load(tmp_path / "c"), pickle.loads(pickle.dumps(model)), clone(model)):
        assert copy.class_weight == class_weight
    assert TextClassifier.load(tmp_path / "c").predict(TEXTS) == model.predict(TEXTS)


def test_the_commands_read_and_print_several_labels(tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = list(zip(TEXTS, TAGS, strict=True))[:250]
    write_lines("a.txt", [" ".join(f"__label__{tag}" for tag in tags) + f" {text}" for text, tags in pairs])
    write_lines("a.csv", ["text,tags", *(f"{text},{' | '.join(tags)}" for text, tags in pairs)])
    Path("new.txt").write_text("t0w1 t0w2 t0w3 t3w1 t3w2 t3w3\nt2w1 t2w2\n")
    for examples in ("a.txt", "a.csv --column text --label-column tags --label-separator '|'"):
        assert "Precision at 1" in ok(f"classify {examples} -o c")
        assert_array_equal(TextClassifier.load("c").predict_proba(TEXTS), tagger.predict_proba(TEXTS))
    assert sorted((row["id"], row["label"]) for row in as_json("predict c new.txt")) == [
        (0, "t0"),
        (0, "t3"),
        (1, "t2"),
    ]
    assert [row["id"] for row in as_json("predict c new.txt --topn 3")] == [0, 0, 0, 1, 1, 1]


def with_a_rare_word(count, seed):
    return [f"{line} refund" for line in topic_lines(count, seed)]


RARE_TEXTS, RARE_LABELS = topic_lines(1000) + with_a_rare_word(8, 1), ["usual"] * 1000 + ["rare"] * 8


def test_balanced_weights_find_a_rare_label():
    model = TextClassifier(class_weight="balanced").fit(RARE_TEXTS, RARE_LABELS)
    assert np.mean(model.predict(with_a_rare_word(200, 2)) == "rare") >= 0.9
    assert np.mean(model.predict(topic_lines(200, 3)) == "rare") <= 0.02


def test_class_and_sample_weights_are_one_thing():
    def probabilities(sample_weight=None, **options):
        return TextClassifier(**options).fit(RARE_TEXTS, RARE_LABELS, sample_weight).predict_proba(TEXTS)

    balanced = probabilities(class_weight="balanced")
    assert_allclose(probabilities([1] * 1000 + [125] * 8), balanced, atol=1e-4)
    assert_allclose(probabilities(class_weight={"rare": 125}), balanced, atol=1e-4)
    assert_allclose(probabilities([0.3] * 1008), probabilities(), atol=1e-4)


def test_a_weight_of_zero_leaves_a_text_out():
    labels = [text[:2] for text in FIRSTS]
    weighted = TextClassifier().fit([*FIRSTS, "t0w1 secret"], [*labels, "t3"], [1] * 300 + [0])
    assert_array_equal(
        weighted.predict_proba(TEXTS), TextClassifier().fit(FIRSTS, labels).predict_proba(TEXTS)
    )


@pytest.mark.parametrize(
    ("class_weight", "sample_weight", "message"),
    [
        ("auto", None, "balanced"),
        ({"c": 2}, None, "'c', which is no text's label"),
        (None, [1], "2 texts, but 1 weights"),
        (None, [1, -1], "not negative"),
        (None, [1, np.nan], "finite"),
        (None, [0, 0], "weight of 0"),
    ],
)
def test_bad_weights(class_weight, sample_weight, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(class_weight=class_weight).fit(["x", "y"], ["a", "b"], sample_weight)


def test_metadata_routing_passes_weights_to_fit():
    labels = np.array([text[:2] for text in FIRSTS])
    with config_context(enable_metadata_routing=True):
        model = TextClassifier().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        scores = cross_val_score(model, FIRSTS, labels, cv=2, params={"sample_weight": labels != "t0"})
    assert scores.mean() == pytest.approx(np.mean(labels != "t0"))
