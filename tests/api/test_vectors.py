"""WordVectors in memory: construction, look-up, and queries against gensim's."""

import pickle
import tracemalloc
import unicodedata

import numpy as np
import pytest
from peer import twin_vectors

from w2v_notes import WordVectors


@pytest.fixture(scope="module")
def pair():
    words = [f"w{row}" for row in range(300)]
    matrix = np.random.default_rng(0).normal(size=(300, 13)).astype(np.float32)
    return twin_vectors(words, matrix)


def vectors_of(words, **options):
    return WordVectors(words, np.arange(1, 2 * len(words) + 1).reshape(-1, 2), **options)


@pytest.mark.parametrize(
    "query",
    [
        {"positive": "w1"},
        {"positive": ["w1", "w2"], "negative": ["w3"], "topn": 25},
        {"negative": "w7"},
        {"positive": [("w1", 0.2), ("w2", -3.0)], "negative": [("w3", 2.0)]},
        {"positive": np.linspace(-1, 2, 13, dtype=np.float32)},
        {"positive": ["w5", np.linspace(-1, 2, 13, dtype=np.float32)]},
        {"positive": "w100", "restrict_vocab": 20},
        {"positive": "w1", "topn": 1000},
        {"positive": "w1", "topn": 0},
    ],
)
def test_most_similar_agrees_with_gensim(pair, query):
    ours, theirs = (vectors.most_similar(**query) for vectors in pair)
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [score for _, score in ours] == pytest.approx([score for _, score in theirs], abs=1e-6)


def test_other_queries_agree_with_gensim(pair):
    ours, peer = pair
    assert ours.most_similar("w1", topn=None) == pytest.approx(peer.most_similar("w1", topn=None), abs=1e-6)
    assert ours.similarity("w1", "w2") == pytest.approx(peer.similarity("w1", "w2"), abs=1e-6)
    for start in range(0, 100, 5):
        assert ours.doesnt_match(ours.words[start : start + 5]) == peer.doesnt_match(
            ours.words[start : start + 5]
        )


def test_ties_zero_rows_and_extreme_values():
    vectors = WordVectors(list("abcde"), [[3e38, 0], [0, 0], [1e-40, 0], [2, 0], [-1, 0]])
    assert vectors.most_similar("a") == [("c", 1), ("d", 1), ("b", 0), ("e", -1)]
    assert vectors.most_similar("a", topn=1) == [("c", 1)]
    assert vectors.similarity("a", "b") == 0


def test_queries_see_edits_and_survive_bad_ones():
    vectors = WordVectors(list("abc"), [[1, 0], [1, 1], [0, 1]])
    assert vectors.most_similar("a")[0][0] == "b"
    vectors["a"][:] = 0  # A copy.
    vectors.matrix[2] = [50, 0]
    assert vectors.most_similar("a")[0] == ("c", 1)
    vectors.matrix = vectors.matrix[:2]
    with pytest.raises(ValueError, match="one row for each"):
        vectors.most_similar("a")


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ({}, ValueError, "needs a word"),
        ({"positive": "w1", "negative": "w1"}, ValueError, "zero vector"),
        ({"positive": np.ones(12)}, ValueError, "13 finite numbers"),
        ({"positive": np.full(13, np.nan)}, ValueError, "13 finite numbers"),
        ({"positive": [("w1", "w2")]}, TypeError, "weight"),
        ({"positive": [0.5]}, TypeError, "a word must be"),
        ({"positive": "w1", "topn": -1}, ValueError, "topn"),
        ({"positive": "w1", "restrict_vocab": 0}, ValueError, "restrict_vocab"),
    ],
)
def test_bad_queries(pair, query, error, message):
    with pytest.raises(error, match=message):
        pair[0].most_similar(**query)


def test_doesnt_match_wants_a_list_of_known_words(pair):
    with pytest.raises(TypeError, match="split"):
        pair[0].doesnt_match("w1 w2 w3")
    with pytest.raises(KeyError, match="zebra"):
        pair[0].doesnt_match(["w1", "w2", "zebra"])


@pytest.mark.parametrize(
    ("tokenizer", "typed", "found"),
    [
        ("words", "BANK", "bank"),
        ("words", " bank. ", "bank"),
        ("words", unicodedata.normalize("NFD", "Café"), "café"),
        ("words", "bank café", None),
        ("whitespace", "Bank", None),
        ("whitespace", unicodedata.normalize("NFD", "café"), "café"),
        (None, "Paris", "Paris"),
        (None, "PARIS", "paris"),
        (None, "학교", unicodedata.normalize("NFD", "학교")),
        (None, "bank++", None),
        (None, 42, "42"),
        (None, 0, None),
        (lambda text: [text.removesuffix("s")], "banks", "bank"),
    ],
)
def test_words_are_read_through_the_tokenizer(tokenizer, typed, found):
    words = ["bank", "café", "paris", "Paris", unicodedata.normalize("NFD", "학교"), "42"]
    vectors = vectors_of(words, tokenizer=tokenizer)
    assert (typed in vectors) == (found is not None)
    if found:
        assert np.array_equal(vectors[typed], vectors.matrix[words.index(found)])
        assert found not in dict(vectors.most_similar(typed))
    else:
        with pytest.raises(KeyError, match="not in the vocabulary"):
            vectors[typed]


def test_an_unknown_word_gets_close_spellings():
    vectors = vectors_of(["government", "Paris", "cat"], tokenizer="whitespace")
    with pytest.raises(KeyError, match="did you mean 'government'"):
        vectors["goverment"]
    with pytest.raises(KeyError, match="did you mean 'Paris'"):
        vectors.similarity("cat", "PARIS")
    assert None not in vectors and "" not in vectors


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("ab", np.eye(2)), TypeError, "must be a list"),
        (({"a", "b"}, np.eye(2)), TypeError, "order"),
        ((["a", "a"], np.eye(2)), ValueError, "'a' is listed 2 times"),
        ((["a", None], np.eye(2)), TypeError, "NoneType"),
        ((["a"], np.eye(2)), ValueError, "one row for each"),
        ((["a"], [["x"]]), TypeError, "real numbers"),
        ((["a", "b"], [[1], [1e39]]), ValueError, "'b' holds"),
        (([], np.empty((0, 2))), ValueError, "number of words"),
        ((["a"], np.empty((1, 0))), ValueError, "dimensions"),
        ((["a"], np.zeros((1, 65_537))), ValueError, "65,536"),
        ((["a"], [[1]], [1, 2]), ValueError, "counts"),
        ((["a"], [[1]], [-1]), ValueError, "counts"),
        ((["a"], [[1]], [0.5]), ValueError, "counts"),
        ((["a"], [[1]], {"a": 1}), TypeError, "counts"),
        ((["a"], [[1]], None, "word"), ValueError, "did you mean 'words'"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        WordVectors(*arguments)


def test_pickling():
    vectors = vectors_of(["a", "b"], counts=[2, 1], tokenizer=str.split)
    copy = pickle.loads(pickle.dumps(vectors))
    assert (list(copy), copy.counts.tolist(), copy.tokenizer) == (["a", "b"], [2, 1], str.split)
    assert copy[["b", "a"]].tolist() == [[3, 4], [1, 2]]


def test_html_shows_words_as_text():
    html = vectors_of(["<b>", "$x$", "학교"])._repr_html_()
    assert "<b>" not in html
    assert all(f"<code>{shown}</code>" in html for shown in ("&lt;b&gt;", "$x$", "학교"))


def test_saving_mapping_and_querying_never_copy_the_matrix(tmp_path):
    matrix = np.random.default_rng(0).standard_normal((4000, 2000), np.float32)
    vectors = WordVectors(range(4000), matrix)
    expected = vectors.most_similar(7)
    tracemalloc.start()
    try:
        vectors.save(tmp_path / "v.safetensors")
        mapped = WordVectors.load(tmp_path / "v.safetensors", mmap=True)
        found = mapped.most_similar(7)
        first = WordVectors.load(tmp_path / "v.safetensors", limit=10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found == expected and not mapped.matrix.flags.writeable and first.matrix.flags.writeable
    assert peak < matrix.nbytes / 10
