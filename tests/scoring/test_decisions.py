"""Scoring a classifier, and choosing a threshold."""

import numpy as np
import pytest
from command_line import as_json, error, ok, write_lines
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from w2v_notes import TextClassifier
from w2v_notes.evaluation import classification, thresholds
from w2v_notes.scoring.decisions import classification_score

SETS = st.sets(st.sampled_from("abcd"))


@given(st.lists(st.tuples(SETS, SETS), max_size=8))
def test_the_scores_are_scikit_learns(cases):
    truth, predicted = zip(*cases, ({"a"}, {"b"}), strict=True)
    score = classification_score(truth, predicted)
    matrices = list(map(MultiLabelBinarizer().fit(truth + predicted).transform, (truth, predicted)))
    expected = precision_recall_fscore_support(*matrices, zero_division=0)
    np.testing.assert_allclose([row[1:] for row in score.labels], np.transpose(expected))
    means = [f1_score(*matrices, average=average, zero_division=0) for average in ("micro", "macro")]
    assert score[:3] == pytest.approx([accuracy_score(*matrices), *means])


def test_confusions_come_commonest_first_and_labels_stay_text():
    classifier = TextClassifier().fit(["cat", "dog", "owl"], ["<c>", "d", "o"])
    score = classification(classifier, ["cat", "dog", "dog", "owl"], ["d", "<c>", "<c>", "o"])
    assert score.confusions == [("<c>", "d", 2), ("d", "<c>", 1)] and score.accuracy == 1 / 4
    assert "<c>" not in score._repr_html_() and "'<c>' taken for 'd': 2" in repr(score)


def test_the_command_scores_a_classifier_whose_labels_are_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TextClassifier().fit(["cat", "dog"], [1, 2]).save("c")
    write_lines("t.csv", ["text;team", "cat;1.0", "dog;2", "dog;3"])
    command = "evaluate c t.csv --column text --label-column team"
    [score] = as_json(command)
    assert score["accuracy"] == pytest.approx(2 / 3) and score["confusions"] == [
        {"label": "3", "predicted": "2", "texts": 1}
    ]
    assert ok(f"{command} --csv").splitlines()[:3:2] == [
        "label,precision,recall,f1,support",
        "2,0.5000,1.0000,0.6667,1",
    ]
    assert "name their file" in error("evaluate c")


@given(st.lists(st.tuples(st.sampled_from([None, -0.5, 0.1, 0.2, 1.0]), st.booleans()), min_size=1))
def test_each_threshold_counts_the_cases_that_reach_it(cases):
    curve = thresholds(*zip(*cases, strict=True))
    assert [row.threshold for row in curve] == sorted({score for score, _ in cases} - {None})
    for threshold, answered, right in curve:
        reached = [is_right for score, is_right in cases if score is not None and score >= threshold]
        assert (answered, right) == pytest.approx((len(reached) / len(cases), np.mean(reached)))


@pytest.mark.parametrize(
    ("scores", "correct"), [([], []), ([0.1], [True, False]), ([0.1], ["yes"]), ([0.1], [0.5])]
)
def test_thresholds_refuses_what_is_not_a_score_and_an_answer_for_each_case(scores, correct):
    with pytest.raises(ValueError, match="for each case"):
        thresholds(scores, correct)
