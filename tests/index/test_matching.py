"""Matching and duplicates, against scikit-learn's TF-IDF and a full product."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from w2v_notes import SentenceIndex
from w2v_notes.index import matching
from w2v_notes.index.likeness import capped

WORDS = "mug Mugs blue 300ml 30ml café tea-pot 학교 x".split()
TEXTS = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=9
)
LONG = "Thank you for writing. We have received your payment, and will send the parcel by the next post. " * 3


def plain_scores(texts):
    rows = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True).fit_transform(texts)
    cosines = (rows @ rows.T).toarray()
    return np.array([[capped(cosines[i, j], a, b) for j, b in enumerate(texts)] for i, a in enumerate(texts)])


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.sampled_from([1, 3]))
def test_matches_are_the_best_of_the_full_product(held, asked, topn):
    scores = plain_scores(held + asked)[len(held) :, : len(held)]
    for hits, row in zip(SentenceIndex().add(held).match(asked, topn), scores, strict=True):
        assert_allclose([hit.score for hit in hits], np.sort(row[row > 0])[::-1][:topn], atol=1e-5)
        assert_allclose([hit.score for hit in hits], row[[hit.id for hit in hits]], atol=1e-5)


@settings(max_examples=40)
@given(TEXTS, st.sampled_from([0.3, 0.8, 0.95, 1]))
def test_each_copy_names_the_earliest_text_that_it_repeats(texts, threshold):
    reaches = np.tril(plain_scores(texts) >= threshold - 1e-6, -1)
    expected = {row: line.argmax() for row, line in enumerate(reaches) if line.any()}
    assert {row: first for first, row, _ in SentenceIndex().add(texts).duplicates(threshold)} == expected


def test_the_score_is_one_and_symmetric():
    one, other = "Sony PS-LX350H turntable", "Turntable, Sony PSLX350H"
    [[there]], [[back]] = SentenceIndex().add([one]).match([other]), SentenceIndex().add([other]).match([one])
    assert there.score == back.score == SentenceIndex().add([one, other]).duplicates(0.1)[0].score


@pytest.mark.parametrize(
    "pair",
    [
        "order QX4471|order QX4417",
        "order 12-A|order 12-B",
        "$1,200|$1,300",
        "$1.20|$120",
        "$5|€5",
        "5%|5",
        "-5|5",
        "from 10 to 20|from 20 to 10",
        "five dollars|nine dollars",
        "two thousand|two hundred thousand",
        "a million|a billion",
        "seven|seventy",
        "do charge us|do not charge us",
        "to Ann Lee|to Anne Lee",
        "to Ann|to Ann Lee",
        "to alice|to bob",
        "from alice to bob|from bob to alice",
        "김철수 님|김철호 님",
    ],
)
def test_texts_that_differ_in_a_detail_are_not_duplicates(pair):
    index = SentenceIndex().add([LONG + each for each in pair.split("|")])
    assert index.duplicates() == [] and index.duplicates(0.9) == [(0, 1, 0.94)]


@pytest.mark.parametrize(
    "pair",
    ["To Ann, QX1|TO ANN, qx1", "a  b\nc|a b c", "pay 20.|pay 20", "received|recieved", "café|cafe\u0301"],
)
def test_case_spacing_and_slips_make_no_new_text(pair):
    assert len(SentenceIndex().add([LONG + each for each in pair.split("|")]).duplicates()) == 1


def test_a_slip_is_a_better_match_than_another_code():
    index = SentenceIndex().add([f"{LONG} QX1000001 received", f"{LONG} QX1000000 recieved"])
    assert index.match([f"{LONG} QX1000000 received"])[0][0].id == 1


def test_copies_and_templates_cost_a_few_comparisons_each(monkeypatch):
    compared = []
    monkeypatch.setattr(matching, "capped", lambda *pair: compared.append(1) or capped(*pair))
    names = [f"{LONG} Mr A{a}{b}" for a in "abcdefghij" for b in "abcdefghij"]
    texts = ["same"] * 3000 + [f"{LONG} {n}" for n in range(300)] + names + names[-1:]
    found = {row: first for first, row, _ in SentenceIndex().add(texts).duplicates()}
    assert found == dict.fromkeys(range(1, 3000), 0) | {3400: 3399} and len(compared) < 3000 + 9 * 101


def test_empty_and_removed_texts_match_nothing():
    assert (
        SentenceIndex().match(["a"]) == [[]]
        and SentenceIndex().duplicates() == SentenceIndex().match([]) == []
    )
    index = (
        SentenceIndex().add(["", " ", "mug", "mug", "mug", "!!!", "!!!"], ids=list("abcdefg")).remove(["c"])
    )
    assert index.duplicates() == [("d", "e", 1), ("f", "g", 1)]
    assert index.match([None, "MUG", "mugs"], min_score=1) == [[], [("d", "mug", 1)], []]
