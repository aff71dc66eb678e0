"""Atomic saves, the container, and vectors in it."""

import os

import numpy as np
import pytest
from folders import FIXTURES
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from safetensors.numpy import load_file, save_file

from w2v_notes import WordVectors
from w2v_notes.base.strings import pack_strings
from w2v_notes.files.native import load_native, native_kind, save_native

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and permissions")


@pytest.fixture
def vectors():
    matrix = [[0.5, -1], [2, 0.25], [0, 3]]
    return WordVectors(["the", "학교", "new york"], matrix, counts=[9, 4, 1], tokenizer="whitespace")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "v.safetensors"


def content(vectors):
    counts = None if vectors.counts is None else vectors.counts.tolist()
    return vectors.words, vectors.matrix.tolist(), counts, vectors.tokenizer


@pytest.mark.parametrize("mmap", [False, True])
def test_version_1_opens(vectors, mmap):
    assert content(WordVectors.load(FIXTURES / "vectors-v1.safetensors", mmap=mmap)) == content(vectors)


def test_the_same_content_gives_the_same_bytes(vectors, path):
    vectors.save(path)
    WordVectors.load(FIXTURES / "vectors-v1.safetensors").save(again := path.with_name("again"))
    assert path.read_bytes() == again.read_bytes()


@pytest.mark.parametrize("mmap", [False, True])
def test_limit_and_tokenizer(vectors, path, mmap):
    vectors.save(path)
    loaded = WordVectors.load(path, limit=1, mmap=mmap, tokenizer="words")
    assert content(loaded) == (["the"], [[0.5, -1]], [9], "words")


def test_a_callable_tokenizer_is_asked_for_again(path):
    WordVectors(["CAT"], [[1]], tokenizer=lambda text: text.upper().split()).save(path)
    loaded = WordVectors.load(path)
    assert "CAT" in loaded and "cat" not in loaded
    with pytest.raises(ValueError, match="tokenizer="):
        loaded.tokenizer("a cat")
    with pytest.raises(KeyError, match="tokenizer="):
        loaded["cat"]
    assert "cat" in WordVectors.load(path, tokenizer=lambda text: text.upper().split())


@pytest.mark.parametrize(("loss", "expected"), [("negative", [[2, 3]]), ("hierarchical", [[1, 2]])])
@pytest.mark.parametrize("mmap", [False, True])
def test_a_saved_model_opens_as_its_vectors(path, loss, expected, mmap):
    inputs = np.float32([[1, 2], [5, 6]])
    held = {
        "words": pack_strings("ab"),
        "counts": np.int64([2, 1]),
        "inputs": inputs,
    }
    held["outputs"] = (inputs + 2)[: 1 if loss == "hierarchical" else 2]
    save_native(
        path, "word2vec", 1, held, {"settings": {"loss": loss, "vector_size": 2, "tokenizer": "words"}}
    )
    assert content(WordVectors.load(path, limit=1, mmap=mmap)) == (["a"], expected, [2], "words")


@settings(max_examples=60)
@given(st.lists(st.text(st.characters(exclude_categories=[])), min_size=1, unique=True), st.booleans())
def test_any_words_round_trip(tmp_path_factory, words, mmap):
    path = tmp_path_factory.mktemp("words") / "v"
    WordVectors(words, np.ones((len(words), 1))).save(path)
    assert WordVectors.load(path, mmap=mmap).words == words


any_array = arrays.arrays(
    st.sampled_from(["?", "u1", "i2", "i4", "u8", "f4", "f8"]), arrays.array_shapes(min_dims=0, min_side=0)
)


@settings(max_examples=60)
@given(st.dictionaries(st.text("abc", min_size=1), any_array, max_size=4), st.booleans())
def test_any_arrays_round_trip_and_safetensors_reads_them(tmp_path_factory, held, mmap):
    path = tmp_path_factory.mktemp("arrays") / "c"
    held = {name: array.T for name, array in held.items()}
    save_native(path, "test", 3, held, {"nested": [1, {"x": None}]})
    file = load_native(path, "test", 4, mmap=mmap)
    assert (file.version, file.metadata, native_kind(path)) == (3, {"nested": [1, {"x": None}]}, "test")
    for loaded in (file.arrays, load_file(path)):
        assert loaded.keys() == held.keys()
        for name, array in held.items():
            np.testing.assert_array_equal(loaded[name], array, strict=True)


def test_any_cut_or_changed_byte_is_refused(vectors, path):
    vectors.save(path)
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match=path.name):
                WordVectors.load(path)


GOOD = {"words": pack_strings("ab"), "matrix": np.eye(2, dtype=np.float32)}


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize(
    ("kind", "version", "held", "metadata", "message"),
    [
        ("vectors", 99, GOOD, {}, "version 99.*upgrade"),
        ("encoder", 1, GOOD, {}, "SentenceEncoder.load"),
        ("vectors", 1, GOOD, {"tokenizer": "mecab"}, "unknown tokenizer"),
        ("vectors", 1, {"words": GOOD["words"]}, {}, "no array 'matrix'"),
        ("vectors", 1, GOOD | {"matrix": np.eye(3, dtype=np.float32)}, {}, "damaged"),
        ("vectors", 1, GOOD | {"matrix": np.eye(2)}, {}, "float64"),
        ("vectors", 1, GOOD | {"counts": np.int64([1])}, {}, "'counts'"),
        ("vectors", 1, GOOD | {"words": GOOD["words"][:-1]}, {}, "unreadable"),
        ("word2vec", 1, GOOD, {}, "settings are unusable"),
    ],
)
def test_files_that_no_save_wrote(path, kind, version, held, metadata, message, mmap):
    save_native(path, kind, version, held, metadata)
    with pytest.raises(ValueError, match=message):
        WordVectors.load(path, mmap=mmap)


def test_another_programs_safetensors_file(path):
    save_file({"weight": np.eye(2)}, path)
    with pytest.raises(ValueError, match="another program"):
        WordVectors.load(path)


def test_a_mapped_file_can_be_saved_over(vectors, path):
    vectors.save(path)
    mapped = WordVectors.load(path, mmap=True)
    WordVectors(["x"], [[1]]).save(path)
    assert content(mapped) == content(vectors)


@posix_only
def test_permissions_and_links(vectors, path, tmp_path):
    (tmp_path / "plain").touch()
    vectors.save(path)
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    WordVectors(["x"], [[1]]).save(link)
    assert (
        link.is_symlink() and WordVectors.load(path).words == ["x"] and path.stat().st_mode & 0o777 == 0o600
    )
