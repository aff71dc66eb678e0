"""Search by words, and by both, against chapter 17's plain functions and against what users expect."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from folders import FIXTURES
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sentence_examples import WORDS, random_sentences, word_vectors

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors, bm25
from w2v_notes.base.cosine import unit
from w2v_notes.files.native import load_native, save_native

ENCODER = SentenceEncoder(word_vectors(), components=0)
SPELLINGS = (
    "a an the flow flows flowing overflow résumé resume 학교 학교에서 학생 zb9902 zb9903 aaaaa aaaaaa".split()
)
BAGS = st.lists(st.sampled_from(SPELLINGS), max_size=6)


def in_parts(texts, encoder=None):
    index, cut = SentenceIndex(encoder), 3 * len(texts) // 4
    return index.add(texts[:cut]).add(texts[cut:])


def every_score(index, query, **options):
    scores = np.zeros(len(index))
    for hit in index.search(query, len(index), **options):
        scores[hit.id] = hit.score
    return scores


@settings(max_examples=60)
@given(st.lists(BAGS, min_size=1, max_size=12).filter(any), BAGS.filter(len))
def test_words_score_as_the_chapter_says(texts, query):
    bags = list(map(Counter, texts))
    scores, shares = bm25.word_scores(query, bags)
    expected = np.tanh(scores + bm25.sole_bonus(query, shares, bags))
    assert_allclose(every_score(in_parts(texts), query), expected, atol=1e-6)


@pytest.mark.parametrize("query", [*random_sentences(5, seed=1), "cat rare7"])
def test_words_and_vectors_score_as_the_chapter_says(query):
    texts = [f"{text} rare{n}" for n, text in enumerate(random_sentences(60))]
    index, weights = in_parts(texts, ENCODER), [each.weight for each in ENCODER.explain(query)]
    rarest = max(each.weight for each in ENCODER.explain(WORDS))
    weight = bm25.vector_weight(None, sum(weights) / sum(each or rarest for each in weights))
    cosines = index.vectors() @ unit(ENCODER.transform([query])[0])
    expected = bm25.search_scores(query.split(), [Counter(text.split()) for text in texts], cosines, weight)
    assert_allclose(every_score(index, query), expected, atol=1e-6)


@pytest.mark.parametrize("by", ["words", "both"])
def test_a_score_depends_on_no_limit_filter_or_batch(by):
    index, queries = in_parts(random_sentences(4000), ENCODER), random_sentences(25, seed=2)
    everything, among = index.search_many(queries, 4000, by=by), range(0, 4000, 7)
    for topn in (1, 10):
        assert [index.search(query, topn, by=by) for query in queries] == [hits[:topn] for hits in everything]
        filtered = [[hit for hit in hits if hit.id % 7 == 0][:topn] for hits in everything]
        assert index.search_many(queries, topn, among=among, by=by) == filtered
    bar = everything[0][20].score
    assert index.search(queries[0], 4000, min_score=bar, by=by) == [
        h for h in everything[0] if h.score >= bar
    ]


@pytest.mark.parametrize("encoder", [None, ENCODER], ids=["words", "both"])
@pytest.mark.parametrize(
    ("query", "held", "rival"),
    [
        ("ZB9902", "ZB9902", "ZB9903"),
        ("the cat of w3 zb9902", "ZB9902", "the cat of w3 ZB9903"),
        ("inv-2024-001", "INV-2024-001", "INV-001-2024"),
        ("Johnson", "Johnson", "Johnsons Johnston"),
        ("100000", "100000", "1000000"),
        ("AB-1234", "https://x.com/tickets/AB-1234", "AB-12 1234"),
        ("12/03/2024", "12/03/2024", "03/12/2024"),
        ("99812", "SKU_99812_RED", "99813"),
        ("retry", "MAX_RETRY_COUNT", "retract"),
        ("C#", "C#", "C++"),
        ("C++", "C++, too", "C"),
    ],
)
def test_a_code_or_name_that_one_text_holds_comes_first(encoder, query, held, rival):
    long = f"{'w9 w8 ' * 200}{held}"
    assert (
        SentenceIndex(encoder).add([*random_sentences(50), rival, rival, long]).search(query)[0].text == long
    )


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("학교", "우리는 학교에서는 뛰지 않는다"),
        ("집을", "집에서 쉬었다"),
        ("차가", "차를 샀다"),
        ("먹었다", "밥을 먹었습니다"),
        ("東京", "東京に行く"),
        ("RESUME", "my résumé"),
        ("книга", "много книгами"),
        ("goverment", "the government"),
        ("TX4471", "error TX-4471"),
        ("QX-4471", "order QX4471"),
    ],
)
def test_endings_particles_and_slips_do_not_hide_a_word(query, text):
    assert SentenceIndex().add(["京都の東", "비가 온다", "other words", text]).search(query)[0].text == text


def test_an_exact_spelling_outranks_a_near_one():
    hits = SentenceIndex().add(["it flows", "it flow", "it flows", "it flow", "no"]).search("flow")
    assert [hit.id for hit in hits] == [1, 3, 0, 2] and hits[1].score > hits[2].score


def test_vectors_find_a_text_with_no_word_of_the_query():
    vectors = WordVectors(["dog", "puppy", "bank"], [[1, 0], [0.8, 0.6], [0.1, 1]], [3, 1, 2])
    index = SentenceIndex(SentenceEncoder(vectors, components=0)).add(["bank", "dog", "xyzzy"])
    assert [hit.text for hit in index.search("puppy")] == ["dog", "bank"]
    assert index.search("puppy", by="words") == index.search("plugh") == []
    mixed = index.search_many(["xyzzy", vectors["puppy"], None])
    assert [len(hits) for hits in mixed] == [1, 2, 0] and mixed[1] == index.search("puppy", by="vectors")


def test_the_quiz_tells_vectors_that_know_their_words_from_noise():
    rng, stems = np.random.default_rng(0), [f"{a}{b}rry" for a in "bcdfg" for b in "aeiou"]
    words, meanings = [*stems, *(f"{stem}s" for stem in stems)], rng.normal(size=(25, 50))
    assert bm25.quiz(words, np.tile(meanings, (2, 1)) + 100) == 1
    assert bm25.quiz(words, rng.normal(size=(50, 50))) < 0.2 and bm25.quiz(stems, meanings) is None


@pytest.mark.parametrize("by", ["words", "both", "vectors"])
def test_the_reasons_add_up_to_the_score(by):
    index = in_parts([*random_sentences(40), "the cats saw a cat, ZB9902"], ENCODER)
    for hit in index.search("cat zb9902 w3", 8, by=by):
        assert sum(each.score for each in index.explain("cat zb9902 w3", hit.id, by=by)) == pytest.approx(
            hit.score
        )
    assert [each[:3] for each in index.explain("cat", 40, by="words")] == [("query", "cat", "cats, cat")]


def test_an_index_of_words_alone_says_what_it_lacks():
    index = SentenceIndex()
    assert index.search("cat") == index.add(["", None]).search("cat") == [] and index.encoder is None
    for ask in (index.vectors, lambda: index.search("a", by="both"), lambda: index.search([0.5, 1])):
        with pytest.raises(ValueError, match="no encoder"):
            ask()
    with pytest.raises(ValueError, match="search_many"):
        index.search(["the cat", "a big dog"])
    with pytest.raises(ValueError, match="by must be"):
        index.search("cat", by="meaning")
    assert index.add([[7, 8]]).search([8])[0].id == 2


def test_searches_beside_changes_see_whole_states():
    index = SentenceIndex().add(["cat"] * 4, ids=list("abcd"))

    def change_and_search(n):
        index.add([f"cat {n}"] * 4, ids=list("abcd"))
        return len(hits := index.search("cat")), len({hit[1:] for hit in hits})

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(change_and_search, range(100))) == {(4, 1)}


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_saved_index_searches_by_words(version, tmp_path):
    index = SentenceIndex.load(FIXTURES / f"index-v{version}.safetensors", mmap=True)
    rebuilt = SentenceIndex().add([index[each] for each in index], ids=list(index))
    query = " ".join(index[each] for each in index)
    assert index.search(query, by="words") == rebuilt.search(query) != []


def test_a_saved_index_answers_without_reading_its_texts(tmp_path, monkeypatch):
    (index := SentenceIndex().add(random_sentences(50))).save(tmp_path / "index")
    monkeypatch.delattr("w2v_notes.index.segments.Segment.block")
    assert SentenceIndex.load(tmp_path / "index", mmap=True).search("cat") == index.search("cat") != []


def test_damaged_postings_never_crash(tmp_path):
    SentenceIndex().add(["a cat", "a dog"]).save(path := tmp_path / "index")
    file = load_native(path, "index", 4)
    save_native(path, "index", 4, file.arrays | {"starts.0": np.array([0, 9, 2, 4])}, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        SentenceIndex.load(path)
    save_native(path, "index", 4, file.arrays | {"holders.0": np.int32([0, 10**9, 0, 1])}, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        SentenceIndex.load(path).search("a")
