"""Matching and duplicates, against scikit-learn's TF-IDF and a full product."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from w2v_notes import SentenceIndex
from w2v_notes.bm25 import terms
from w2v_notes.matching import matcher
from w2v_notes.sameness import duplicate_key, match_score, mutual_best, tfidf_cosines

WORDS = "mug Mugs blue 300ml 30ml café tea-pot 학교 x".split()
TEXTS = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=9
)
LONG = "Thank you for writing. We have received your payment, and will send the parcel by the next post. " * 3


def plain_scores(texts):
    cosines = tfidf_cosines(texts)
    return np.array(
        [[match_score(a, b, cosines[i, j]) for j, b in enumerate(texts)] for i, a in enumerate(texts)]
    )


def test_the_chapters_cosine_is_scikit_learns_on_the_same_terms():
    texts = ["Blue mugs, 300ml", "mug mug (blue)", "Tea-pot 학교"]
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    rows = vectorizer.fit_transform([" ".join(terms(text)) for text in texts])
    assert_allclose(tfidf_cosines(texts), (rows @ rows.T).toarray(), atol=1e-6)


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
        "paid|unpaid",
        "activate|deactivate",
        "employer|employee",
        "5 mg|5 mcg",
        "type AB-|type AB",
        "anna@x.org|hanna@x.org",
        "received|recieved",
        "1.5|15",
        "C++|C#",
        "10²|102",
        "año|ano",
    ],
)
def test_texts_that_differ_in_a_detail_are_not_duplicates(pair):
    index = SentenceIndex().add([LONG + each for each in pair.split("|")])
    assert index.duplicates() == [] and index.duplicates(0.9) == [(0, 1, 0.94)]


@pytest.mark.parametrize(
    "pair",
    [
        "To Ann, QX1|TO ANN, qx1",
        "a  b\nc|a b c",
        "pay 20.|pay 20",
        "café|cafe\u0301",
        "Norland Tools, Inc.|Norland Tools Inc",
        "Where is my parcel?|Where is my parcel",
        "it’s here|it's here",
    ],
)
def test_case_spacing_and_punctuation_make_no_new_text(pair):
    assert SentenceIndex().add(pair.split("|")).duplicates() == [(0, 1, 1)]


def test_names_match_whatever_their_accents_and_stops():
    index = SentenceIndex().add(["Miller AG", "Cafe Zoo", "Ibex Inc", "Müller AG", "Café Zoë", "IBM"])
    assert [hits[0].id for hits in index.match(["Muller AG", "Cafe Zoe", "I.B.M."])] == [3, 4, 5]


def test_default_duplicates_compare_no_pairs(monkeypatch):
    monkeypatch.delattr(matcher, "CountedList")
    texts = ["same"] * 300 + [f"{LONG} {n}" for n in range(300)]
    assert SentenceIndex().add(texts).duplicates() == [(0, row, 1) for row in range(1, 300)]


def test_the_index_is_counted_once_until_it_changes(monkeypatch):
    monkeypatch.setattr(matcher, "CountedList", counting := mock.Mock(wraps=matcher.CountedList))
    index = SentenceIndex().add(["blue mug", "tea pot"])
    assert [index.match([text])[0][0].id for text in ("mugs", "pots")] == [0, 1] and counting.call_count == 1
    assert index.add(["red pan"]).match(["pans"])[0][0].id == 2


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


def test_a_copy_points_to_the_earliest_text_that_it_repeats():
    texts = [LONG + "paid", LONG + "unpaid", LONG + "unpaid", "other words", "Other words!"]
    pairs = SentenceIndex().add(texts).duplicates(threshold=0.8)
    assert sorted(pairs) == [(0, 1, 0.94), (0, 2, 0.94), (3, 4, 1.0)]


@settings(max_examples=40)
@given(TEXTS, TEXTS)
def test_one_to_one_gives_the_chapters_mutual_best_matches(held, others):
    held, others = (list({duplicate_key(text): text for text in texts}.values()) for texts in (held, others))
    scores = tfidf_cosines(others + held)[: len(others), len(others) :]
    for side in (scores, scores.T):
        assume((np.sum(side > side.max(axis=0) - 1e-5, axis=0)[side.any(axis=0)] == 1).all())  # No ties.
    found = SentenceIndex().add(held).match(others, one_to_one=True)
    assert [(at, hit.id) for at, hits in enumerate(found) for hit in hits] == mutual_best(scores)


def test_one_to_one_pairs_copies_in_order_and_leaves_the_spare_ones():
    index = SentenceIndex().add(["Blue mug", "blue mug", "tea pot 1", "", "plate"])
    found = index.match(
        ["blue mugs", "Blue mugs", "blue mugs!", "", "tea pot 2", "tea pot 1"], one_to_one=True
    )
    assert [[hit.id for hit in hits] for hits in found] == [[0], [1], [], [], [], [2]]
    assert index.match(["blue mugs"], one_to_one=True, min_score=0.95) == [[]]
    assert SentenceIndex().match(["mug"], one_to_one=True) == [[]] and index.match([], one_to_one=True) == []
    with pytest.raises(ValueError, match="topn"):
        index.match(["mug"], 2, one_to_one=True)
