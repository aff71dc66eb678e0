"""Search by words, and by both, against chapter 17's plain functions and against what users expect."""

import gc
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from folders import FIXTURES
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sentence_examples import random_sentences, word_vectors

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors, bm25
from w2v_notes.base.cosine import unit
from w2v_notes.files.native import load_native, save_native
from w2v_notes.ranking.terms import count_query, read_terms
from w2v_notes.text.bags import text_blocks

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


def plain_scores(query, texts, cosines=None, trust=1):
    bags = [Counter(bm25.terms(text)) for text in texts]
    scores = bm25.word_scores(bm25.query_counts(query), bags)
    if cosines is not None:
        scores = bm25.mixed_scores(scores, cosines, trust)
    keys = bm25.key_terms(query, Counter(term for bag in bags for term in bag))
    return bm25.with_key_terms(scores, keys, bags)


def test_bm25_has_the_values_that_a_pencil_gives():
    """N = 3 and the mean length is 4, so idf is log(4/1.5) = 0.98083 or log(4/2.5) = 0.47000.

    The lengths 2, 4 and 6 give k = 1.5 (0.25 + 0.75 length / 4) = 0.9375, 1.5 and 2.0625.
    """
    texts = ["red fox", "red red hen pen", "one two six ten old men"]
    first = (0.47000 * 1 / 1.9375 + 0.98083 * 1 / 1.9375) / 1.45083
    second = (0.47000 * 2 / 3.5) / 1.45083
    assert_allclose(every_score(SentenceIndex().add(texts), "red fox"), [first, second, 0], atol=1e-5)
    assert_allclose(plain_scores("red fox", texts), [0.51613, 0.18512, 0], atol=1e-5)


def test_the_mix_has_the_values_that_a_pencil_gives():
    """The standard deviations are 0.1 and 0.4, so β is a quarter."""
    words, cosines = np.array([0.2, 0]), np.array([-0.2, 0.6])
    assert_allclose(bm25.mixed_scores(words, cosines), [0.2 / 1.25, 0.15 / 1.25])
    assert_allclose(bm25.mixed_scores(0 * words, cosines), [0, 0.06 / 1.1])
    assert_allclose(bm25.mixed_scores(words, cosines / 10), [0.1, 0.03])


@settings(max_examples=60)
@given(st.lists(BAGS, min_size=1, max_size=12).filter(any), BAGS.filter(len))
def test_words_score_as_the_chapter_says(texts, query):
    texts, query = list(map(" ".join, texts)), " ".join(query)
    assert_allclose(every_score(in_parts(texts), query), plain_scores(query, texts), atol=1e-6)


@pytest.mark.parametrize("is_trained", [False, True])
@pytest.mark.parametrize("query", [*random_sentences(5, seed=1), "cat rare7"])
def test_words_and_vectors_score_as_the_chapter_says(query, is_trained):
    texts = [f"{text} rare{n}" for n, text in enumerate(random_sentences(60))]
    encoder = SentenceEncoder.train(texts, vector_size=16, progress=False) if is_trained else ENCODER
    index = in_parts(texts, encoder)
    cosines = index.vectors() @ unit(encoder.transform([query])[0])
    expected = plain_scores(query, texts, cosines, trust=1 if is_trained else 0.1)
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
        ("cat", "two cats"),
        ("upload", "maxUploadSize"),
        ("max upload size", "maxUploadSize"),
        ("email", "e-mail"),
        ("t-shirt", "tshirt"),
        ("usa", "U.S.A."),
        ("lodz", "Łódź"),
        ("oeuf", "œuf"),
        ("fuss", "Fuß"),
        ("usb", "ＵＳＢ"),
        ("profit", "proﬁt"),
        ("ユーザー", "ﾕｰｻﾞｰ"),
        ("كتاب", "كِتَاب"),
        ("احمد", "أحمد"),
        ("שלום", "שָׁלוֹם"),
    ],
)
def test_endings_particles_and_slips_do_not_hide_a_word(query, text):
    assert SentenceIndex().add(["京都の東", "비가 온다", "other words", text]).search(query)[0].text == text


@pytest.mark.parametrize("pair", ["किताब कातिब", "กิน กัน", "학교 학규"])
def test_vowels_that_are_not_optional_stay(pair):
    one, other = pair.split()
    assert bm25.terms(one) != bm25.terms(other)


@given(st.lists(st.text("aB1 .-'(İßé학東\u0301\u00a0+#", max_size=12), max_size=4))
def test_the_engines_terms_are_the_chapters(texts):
    terms, batches = read_terms(text_blocks(texts))
    found = [term for bags in batches for term in terms.words(bags.ids)]
    assert found == [term for text in texts for term in bm25.terms(text)]
    assert list(map(count_query, texts)) == list(map(bm25.query_counts, texts))


@pytest.mark.parametrize("encoder", [None, ENCODER], ids=["words", "both"])
@pytest.mark.parametrize(
    ("word", "similar"), [("policy", "Police report"), ("freeze", "Are transfers free?")]
)
def test_texts_with_the_word_come_before_a_similar_spelling(encoder, word, similar):
    hits = SentenceIndex(encoder).add([similar, *[f"{'w9 w8 ' * 30}{word}"] * 2]).search(word)
    assert [hit.id for hit in hits[:2]] == [1, 2]


def test_numbers_are_never_similar_and_units_may_be_apart():
    index = SentenceIndex().add(["order 100234", "Disk 32 GB", "Disk 16GB"])
    assert index.search("100235") == [] and index.search("disk 16 GB")[0].id == 2


def test_a_greeting_scores_far_below_a_question():
    faq = ["Can you help me?", "Is it more than a cold?", "How does it spread?", "Who is at risk?"]
    index = SentenceIndex().add(faq)
    real = index.search("who is most at risk")[0].score
    assert all(hit.score < real / 2 for word in ("hello", "thanks") for hit in index.search(word))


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


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_every_saved_index_searches_by_words(version, tmp_path):
    index = SentenceIndex.load(FIXTURES / f"index-v{version}.safetensors", mmap=True)
    rebuilt = SentenceIndex().add([index[each] for each in index], ids=list(index))
    query = " ".join(index[each] for each in index)
    assert index.search(query, by="words") == rebuilt.search(query) != []


def test_a_saved_index_answers_without_reading_its_texts(tmp_path, monkeypatch):
    (index := SentenceIndex().add(random_sentences(50))).save(tmp_path / "index")
    monkeypatch.delattr("w2v_notes.index.segments.Segment.block")
    assert SentenceIndex.load(tmp_path / "index", mmap=True).search("cat") == index.search("cat") != []


def test_a_file_depends_only_on_the_texts_that_remain(tmp_path):
    texts, ids = ["we shall meet the bank at dawn", "rob or not to rob"], ["a", "b"]
    index = SentenceIndex().add(["rob the bank at dawn"], ids=["gone"]).add(texts, ids=ids).remove(["gone"])
    never_had_it = SentenceIndex().add(texts, ids=ids)
    assert pickle.dumps(index) == pickle.dumps(never_had_it)
    index.save(tmp_path / "one"), never_had_it.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


@pytest.mark.parametrize("change", [lambda index: index.add(["more"]), lambda index: index.remove([0, 1])])
def test_damage_in_a_mapped_file_never_gets_a_valid_checksum(tmp_path, change):
    SentenceIndex().add(["a cat", "a dog", "the zebra"]).save(path := tmp_path / "index")
    path.write_bytes(path.read_bytes().replace(b"the zebra", b"the cobra"))
    with pytest.raises(ValueError, match="damaged"):
        change(SentenceIndex.load(path, mmap=True)).save(tmp_path / "copy")


def test_a_search_leaves_the_garbage_collector_as_it_was():
    index = SentenceIndex().add(["cat"])
    assert index.search("cat") and gc.isenabled()
    gc.disable()
    try:
        assert index.search("cat") and not gc.isenabled()
    finally:
        gc.enable()


def test_damaged_postings_never_crash(tmp_path):
    SentenceIndex().add(["a cat", "a dog"]).save(path := tmp_path / "index")
    file = load_native(path, "index", 5)
    save_native(path, "index", 5, file.arrays | {"starts": np.array([0, 9, 2, 4])}, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        SentenceIndex.load(path)
    save_native(path, "index", 5, file.arrays | {"postings": np.int32([0, 10**9, 0, 1])}, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        SentenceIndex.load(path).search("a")
