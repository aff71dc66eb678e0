"""TextClassifier against chapter 18's plain functions, as a user meets it, and from the command line."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import as_json, error, ok, write_lines
from folders import FIXTURES
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from topic_corpus import small_model, topic_lines

from w2v_notes import SentenceEncoder, TextClassifier, WordVectors, classification
from w2v_notes.files.native import load_native, save_native
from w2v_notes.labelling.calibration import best_factor
from w2v_notes.labelling.features import NGRAM_SCALE, Counts, Features, feature_hashes
from w2v_notes.labelling.labels import label_sets
from w2v_notes.labelling.regression import Examples

TEXTS = topic_lines(90, topics=range(3))
LABELS = [text[:2] for text in TEXTS]
SOME_TEXTS = st.lists(st.text("ab É학😀,\n\0", max_size=12), min_size=1, max_size=5)


def plain_row(text, training_texts):
    """The chapter's features of `text`, by their hashes."""
    row = {}
    for read, scale in [(classification.words_and_pairs, 1), (classification.character_runs, NGRAM_SCALE)]:
        frequencies = Counter(name for each in training_texts for name in set(read(each)))
        for name, value in classification.features(read(text), frequencies, len(training_texts)).items():
            spelling = name.encode() + b"\xfe"
            [hashed] = feature_hashes(spelling, b"") if scale == 1 else feature_hashes(b"", spelling)
            if name in frequencies:
                row[hashed] = scale * value
    return row


@settings(max_examples=60)
@given(SOME_TEXTS.filter(lambda texts: "a" in texts[0]), SOME_TEXTS)
def test_features_are_the_chapters(texts, new):
    features = Features.learn(Counts(texts), 10**6)
    starts, columns, values = features.rows(Counts(texts + new))
    for text, start, stop in zip(texts + new, starts, starts[1:], strict=False):
        found = dict(zip(features.hashes[columns[start:stop]], values[start:stop], strict=True))
        assert found == pytest.approx(plain_row(text, texts), abs=1e-5)


def test_past_the_limit_the_commonest_features_are_kept():
    common = Counts(["cat"]).hashes
    features = Features.learn(Counts(["cat dog", "cat owl", "cat"]), limit=len(common))
    assert set(features.hashes) == set(common)


def test_calibration_is_the_chapters():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(500, 3))
    labels = (0.6 * logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    expected = classification.calibration_factor(logits, labels)
    assert 0.45 < expected < 0.75
    assert best_factor(logits, np.eye(3)[labels], np.ones(500)) == pytest.approx(expected, rel=0.02)


def test_a_vector_counts_in_predicting_as_it_did_in_training():
    """With one text for each label nothing is calibrated, so the chapter gives the very probabilities."""
    vectors = WordVectors(["dog", "puppy", "bank"], [[1, 0], [0.8, 0.6], [0, 1]], [1] * 3)
    classifier = TextClassifier(SentenceEncoder(vectors, components=0)).fit(["dog", "bank"], [0, 1])
    own_length = np.hypot(1, NGRAM_SCALE)
    Z = np.array([[own_length, 0, 0.1, 0.7, 0], [0, own_length, 0.1, 0, 0.7]])
    logits = np.array([0, 0, 0.1, 0.7 * 0.8, 0.7 * 0.6]) @ classification.train_labels(Z, np.array([0, 1]))
    assert_allclose(
        classifier.predict_proba(["puppy"])[0], classification.label_probabilities(logits), atol=2e-3
    )


def test_score_weighs_the_texts():
    classifier = TextClassifier().fit(["cat", "dog"], [0, 1])
    assert classifier.score(["cat", "dog"], [0, 0], sample_weight=[3, 1]) == 0.75


def test_copies_stay_in_one_fold():
    texts = topic_lines(300, topics=[0])
    labels = np.random.default_rng(0).integers(2, size=300).tolist()  # Nothing can predict these.
    assert TextClassifier().fit(texts * 2, labels * 2).held_out_.accuracy < 0.62


def test_a_file_spells_no_example_and_keeps_no_order(tmp_path):
    classifier = TextClassifier().fit(["Joanna Whitford 4111111111111111", "other words"], [0, 1])
    classifier.save(tmp_path / "file")
    for content in ((tmp_path / "file").read_bytes(), pickle.dumps(classifier)):
        assert b"whit" not in content and b"4111" not in content
    hashes = load_native(tmp_path / "file", "classifier", 2).arrays["feature_hashes"]
    assert (hashes[:-1] < hashes[1:]).all()


def test_it_scores_with_metadata_routing():
    with config_context(enable_metadata_routing=True):
        assert cross_val_score(make_pipeline(TextClassifier()), TEXTS, LABELS, error_score="raise").min() == 1


def test_labels_as_people_write_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert TextClassifier().fit(["a", "b", "c"], ["1", "1.0", "0"]).classes_.tolist() == ["0", "1"]
    ok("classify - -o model", "__label__New\u00a0York big\n__label__Rome old".encode())
    assert TextClassifier.load("model").classes_.tolist() == ["New\u00a0York", "Rome"]
    assert "a blank must end" in error(
        "classify - -o model", b"__label__pos,good film\n__label__neg,bad film"
    )
    with pytest.raises(ValueError, match="measurements"):
        TextClassifier().fit(TEXTS[:60], np.random.default_rng(0).random(60))


def test_the_kernel_takes_the_chapters_steps():
    counts = Counts(TEXTS[:20])
    features = Features.learn(counts, limit=50)
    rows = features.rows(counts)
    dense, labels = np.random.default_rng(0).random((20, 2), np.float32), np.arange(20) % 3
    Z = np.zeros((20, 50))
    Z[np.repeat(np.arange(20), np.diff(rows.starts)), rows.columns] = rows.values
    examples = Examples(
        rows, dense, label_sets(labels[:, None].tolist()), np.ones(20), counts.signatures(), (52, 3)
    )
    W = examples.train(np.arange(20), seed=4)
    assert len(features.idf) == 51 and abs(W).max() > 1
    assert_allclose(W, classification.train_labels(np.hstack([Z, dense]), labels, seed=4), atol=1e-2)


def test_probabilities_are_calibrated_when_labels_are_noisy():
    texts, rng = topic_lines(4000, topics=range(2)), np.random.default_rng(0)
    labels = [(text[1] == "1") != (rng.random() < 0.2) for text in texts]
    classifier = TextClassifier().fit(texts[:2000], labels[:2000])
    accuracy, logs = (
        classifier.score(texts[2000:], labels[2000:]),
        np.log(classifier.predict_proba(texts[2000:])),
    )
    losses = [
        log_loss(labels[2000:], classification.label_probabilities(factor * logs)) for factor in (0.7, 1, 1.4)
    ]
    assert np.argmin(losses) == 1  # Neither more doubt nor less would do better.
    assert classifier.held_out_ == pytest.approx((accuracy, 0.5, 1000), abs=0.05)


def test_a_seed_repeats_and_a_text_gets_one_row_in_any_batch():
    one, same, other = (TextClassifier(seed=seed).fit(iter(TEXTS), iter(LABELS)) for seed in (1, 1, 2))
    rows = one.predict_proba(TEXTS * 60)
    assert np.array_equal(rows[:90], same.predict_proba(TEXTS)) and np.array_equal(
        rows[-1:], one.predict_proba(TEXTS[-1:])
    )
    assert not np.array_equal(rows[:90], other.predict_proba(TEXTS))


@pytest.mark.parametrize(
    "labels",
    [
        ["007", "7"],
        [3, -1],
        [True, False],
        [0.5, 2.0],
        np.uint8([9, 2]),
        [2**70, 1],
        pd.Categorical(["가", "=b"]),
    ],
    ids=repr,
)
def test_labels_keep_their_type(labels, tmp_path):
    (classifier := TextClassifier().fit(["cat", "dog"], labels)).save(tmp_path / "file")
    expected = np.asarray(labels).tolist()
    for each in (classifier, TextClassifier.load(tmp_path / "file"), pickle.loads(pickle.dumps(classifier))):
        predicted = each.predict(["cats", "dogs"])
        assert [(type(label), label) for label in predicted.tolist()] == [(type(x), x) for x in expected]
        assert predicted.dtype == classifier.classes_.dtype


def test_rare_labels_and_empty_texts_work():
    classifier = TextClassifier().fit([*TEXTS, "zebra", "", None], [*LABELS, "rare", "t0", "t0"])
    commonest = Counter([*LABELS, "t0", "t0"]).most_common(1)[0][0]
    assert classifier.predict(["zebra", "", None, "☃"]).tolist() == ["rare", *[commonest] * 3]
    assert classifier.predict([]).shape == (0,) and classifier.predict_proba([]).shape == (0, 4)


@pytest.mark.parametrize(
    ("texts", "labels", "problem"),
    [
        (["a", "b"], ["x", "x"], "only 'x'"),
        (["a", "b"], ["x"], "2 texts, but 1 labels"),
        (["a", "b"], ["x", None], "position 1 has no label"),
        (["a", "b"], pd.Series([np.nan, 1]), "position 0 has no label"),
        (["a", "b"], ["x", " "], "position 1 has no label"),
        (["a", "b"], [["x", "y"], "x"], "one label, or all a list"),
        (["a", "b"], np.eye(2), "matrix of 0 and 1"),
        (["a", "b"], ["1", 1], "int and str"),
        (["a", "b"], "xy", "must be a list"),
        ("ab", ["x", "y"], "put it in a list"),
        (["", " "], ["x", "y"], "every text is empty"),
        (["a"] * 10_001, range(10_001), "10,000 different labels"),
    ],
)
def test_bad_examples_are_refused_and_the_old_fit_stays(texts, labels, problem):
    classifier = TextClassifier().fit(["cat", "dog"], [0, 1])
    with pytest.raises((TypeError, ValueError), match=problem):
        classifier.fit(texts, labels)
    assert classifier.predict(["dog"]) == [1]


def test_an_encoder_labels_words_that_no_example_has(tmp_path):
    vectors = WordVectors(["dog", "puppy", "bank", "money"], [[1, 0], [1, 0.2], [0, 1], [0.2, 1]], [1] * 4)
    TextClassifier(SentenceEncoder(vectors, components=0)).fit(["dog", "bank"], ["pet", "cash"]).save(
        tmp_path / "file"
    )
    for classifier in map(TextClassifier.load, (tmp_path / "file", *FIXTURES.glob("classifier-*"))):
        assert classifier.predict(["puppy", "money"]).tolist() == ["pet", "cash"]
        assert classifier.explain("puppy")[0].word == "(vector)"


def test_votes_add_up_to_the_log_odds():
    classifier = TextClassifier().fit(["good film", "bad film"] * 3, ["yes", "no"] * 3)
    votes, (no, yes) = (
        classifier.explain("Good, good film!"),
        classifier.predict_proba(["Good, good film!"])[0],
    )
    assert votes[0].word == "good" and classifier.explain("good", "no")[0].weight < 0
    assert 2 * sum(weight for _, weight in votes) == pytest.approx(np.log(yes / no), abs=0.05)


def test_scikit_learn_can_search_it_in_a_pipeline():
    frame = pd.DataFrame({"text": TEXTS, "other": 1})
    pipeline = make_pipeline(
        make_column_transformer(("passthrough", ["text"])), TextClassifier(SentenceEncoder(small_model()))
    )
    grid = {"textclassifier__encoder__weighting": ["sif", "mean"], "textclassifier__seed": [1]}
    with pytest.warns(UserWarning, match="too little data"):
        assert GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(frame, LABELS).best_score_ == 1
    assert cross_val_predict(TextClassifier(), TEXTS, LABELS, method="predict_proba").shape == (90, 3)


def test_a_file_whose_parts_disagree_is_refused(tmp_path):
    TextClassifier().fit(TEXTS, LABELS).save(path := tmp_path / "file")
    file = load_native(path, "classifier", 2)
    cut = [(file.arrays | {name: array[:-1]}, file.metadata) for name, array in file.arrays.items()]
    for arrays, metadata in cut + [(file.arrays, file.metadata | {name: "x"}) for name in file.metadata]:
        save_native(path, "classifier", 2, arrays, metadata)
        with pytest.raises(ValueError, match="damaged"):
            TextClassifier.load(path)


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("lines", [f"__label__{label} {text}" for text, label in zip(TEXTS, LABELS, strict=True)])
    write_lines(
        "t.csv", ["Text;Team", *(f"{text}; {label}" for text, label in zip(TEXTS, LABELS, strict=True)), ";"]
    )
    printed = ok("classify lines -o one")
    assert (
        "90 held-out examples: 100.0%" in printed and f"{max(Counter(LABELS).values()) / 90:.1%}" in printed
    )
    assert ok("classify t.csv -o other --column text --label-column team") == printed
    assert Path("one").read_bytes() == Path("other").read_bytes()
    rows = as_json("predict one --min-probability 0.6", stdin=f"{TEXTS[0]}\n\n__label__x {TEXTS[1]}".encode())
    assert [row["label"] for row in rows] == [LABELS[0], None, LABELS[1]]
    assert len(ok("predict one t.csv --column text --csv --explain").splitlines()) == 92
    for flags, stdin, problem in [
        ("", "text,team\nx,a", "--label-column"),
        ("--column text --label-column team", "text,team\nx,a\ny,", "line 3: this text has no label"),
        ("", "__label__a x", "only 'a'"),
    ]:
        assert problem in error(f"classify - -o one {flags}", stdin.encode())
    assert "something else" in error("classify lines -o t.csv")


def test_the_command_takes_a_label_in_one_spelling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_text("__label__café hot\n__label__cafe\u0301 black\n__label__tea green\n", "utf-8")
    ok("classify a -o model")
    assert TextClassifier.load("model").classes_.tolist() == ["café", "tea"]
    Path("b").write_text("__label__TEA mint\n")
    assert "'tea' and 'TEA'" in error("classify a b -o model")


def test_a_few_right_answers_do_not_make_it_certain():
    logits, labels = np.tile([2.0, 0], (8, 1)), np.zeros(8, int)
    top = classification.label_probabilities(best_factor(logits, np.eye(2)[labels], np.ones(8)) * logits[0])[
        0
    ]
    assert top == pytest.approx(0.95, abs=0.005)  # A tenth of the truth is spread over both labels.
