"""The word2vec, GloVe and projector formats: real files, faulty files, and exchange with gensim."""

import bz2
import gzip
import io
import lzma
import pickle
import re
import sys
import tarfile
import tracemalloc
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from peer import datapath, models

from w2v_notes import WordVectors
from w2v_notes.base.checks import MAX_DIMENSIONS
from w2v_notes.files import word2vec_reader
from w2v_notes.files.vector_table import MAX_KEY_BYTES

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["the", "학교", "1990"]
MATRIX = np.float32([[0.5, -1.25, 1e-5], [2, 0.1, -3], [0, 7, 0.25]])
GLOVE = "the 0.5 -1.25 0.00001\n학교 2 0.1 -3\n1990 0 7 0.25\n"
TEXT = "3 3\n" + GLOVE


def binary(keys=None, matrix=MATRIX, header=b"3 3\n", end=b"\n"):
    keys = keys or [word.encode() for word in WORDS]
    return header + b"".join(key + b" " + row.tobytes() + end for key, row in zip(keys, matrix, strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="module")
def load(folder):
    def load(content, **options):
        (folder / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return WordVectors.load(folder / "file", **options)

    return load


def assert_holds(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    assert vectors.matrix.shape == matrix.shape and vectors.matrix.tobytes() == matrix.tobytes()


# Reading

CLEAN = {"text": TEXT.encode(), "glove": GLOVE.encode(), "c": binary(), "gensim": binary(end=b"")}
RESPELT = {
    "trailing space": lambda text: text.replace("\n", " \n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: "  " + text.replace(" ", "   ").replace("\n", "\n  "),
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n") + " \n\t\n",
    "no final newline": str.rstrip,
    "exponents": lambda text: (
        text.replace("0.00001", "1e-05").replace("0.25", "+2.5E-1").replace("0.5", ".5")
    ),
    "many digits": lambda text: text.replace("0.1", "0.1" + "0" * 40 + "1"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "every field quoted": lambda text: re.sub(r"[^ \n]+", r'"\g<0>"', text),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("kind", CLEAN)
def test_the_format_is_found_from_the_content(load, kind, pack):
    loaded = load(pack(CLEAN[kind]))
    assert_holds(loaded)
    assert loaded.counts is None and loaded.tokenizer is None


@pytest.mark.parametrize("how", RESPELT)
@pytest.mark.parametrize("text", [TEXT, GLOVE], ids=["text", "glove"])
def test_ordinary_other_spellings(load, text, how):
    assert_holds(load(RESPELT[how](text)))


@pytest.mark.parametrize("kind", CLEAN)
def test_limit(load, kind):
    assert_holds(load(CLEAN[kind][:-7], limit=2), WORDS[:2], MATRIX[:2])
    assert_holds(load(CLEAN[kind], limit=99))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(binary())))
    assert_holds(WordVectors.load("-"))


@pytest.mark.parametrize(
    "key", ["new york", ". . .", "a\u00a0b", "\u00a0", "\x85", "\u3000", "\f", "nan", "#"]
)
@pytest.mark.parametrize("text", [TEXT, GLOVE], ids=["text", "glove"])
def test_odd_keys(load, text, key):
    assert_holds(load(text.replace("the", key)), [key, *WORDS[1:]])


@pytest.mark.parametrize("key", ["route 66", ""])
@pytest.mark.parametrize("header", ["3 2\n", ""])
def test_odd_keys_load_where_they_cannot_be_a_number_too_many(load, header, key):
    assert load(f"{header}cat 0.5 1.5\n{key} 0.25 2.0\ndog 1 2\n").words == ["cat", key, "dog"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1.5 2.5 3.5\ncat 1.5 2.5 3.5 9.5\nb 1.5 2.5 3.5\n", "line 2: expected a word and 3 numbers"),
        ("3 2\na 1 2\nb 3 4\ncat 1 2 3\n", "line 4: expected a word and 2 numbers"),
        ("word 0 1 2\n" + GLOVE, "row 1 .* heading"),
        ("\t0\t1\t2\n" + GLOVE, "row 1 .* heading"),
        ("the 70\ncat 3\n", "row 1 .* counts"),
    ],
)
def test_what_is_no_vector_is_refused_with_its_row(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


def test_the_first_of_a_repeated_word_wins(load):
    with pytest.warns(UserWarning, match="2 row.s. repeat.*'a'") as caught:
        assert_holds(load("a 1\na 2.5\nb 3\na 4\nc 5\n"), list("abc"), np.float32([[1], [3], [5]]))
    assert len(caught) == 1 and caught[0].filename == __file__


def test_words_cut_inside_a_character(load):
    keys = [b"the", "학교".encode()[:-1], "학생".encode()[:-1]]
    with pytest.warns(UserWarning, match="2 word.*encoding="):
        assert_holds(load(binary(keys)), ["the", r"학\xea\xb5", r"학\xec\x83"])


def test_keys_in_another_encoding(load):
    for content in (TEXT.encode("cp949"), binary([word.encode("cp949") for word in WORDS])):
        assert_holds(load(content, encoding="cp949"))
        with pytest.warns(UserWarning, match="encoding="):
            assert np.array_equal(load(content).matrix, MATRIX)
    assert_holds(load(TEXT.encode("utf-16-be"), encoding="utf-16-be"))


def archive(kind):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as file:
            file.writestr("v.txt", TEXT)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as file:
            file.addfile(tarfile.TarInfo("v.txt"))
    return buffer.getvalue()


FAULTY = {
    "short row": (TEXT.replace(" -3", ""), "line 3: expected a word and 3 numbers, but found 2 after '학교'"),
    "short first row": (GLOVE.replace(" -1.25", ""), "line 1: .* found 2"),
    "after blank lines": (TEXT.replace("\n", "\n\n").replace(" -3", ""), "line 5"),
    "not a number": (TEXT.replace("0.1", "0_1"), "line 3: .* after '0_1'"),
    "nan": (TEXT.replace("0.1", "nan"), "line 3: the vector of '학교' holds 'nan'"),
    "overflow": (GLOVE.replace("0.1", "1e39"), "line 2: .*'1e39'"),
    "too few rows": ("4 3\n" + GLOVE, "row 4 is missing"),
    "too many rows": ("2 3\n" + GLOVE, "line 4: the header gives 2 rows"),
    "too few dimensions": ("3 2\n" + GLOVE, "line 2: expected a word and 2 numbers"),
    "too many dimensions": ("3 4\n" + GLOVE, "line 2: .* found 3"),
    "cut text": (TEXT[:-6], "line 4"),
    "only a header": ("3 3\n", "row 1 is missing"),
    "empty": ("\n", "empty"),
    "prose": ("It was a dark night.\n", "not a file of word vectors"),
    "commas": (GLOVE.replace(" ", ","), "separated by spaces or tabs"),
    "decimal commas": (TEXT.replace(".", ","), "decimal point"),
    "no words": ("0.5\t1.5\n0.25\t2.0\n", "no words"),
    "cut binary": (binary()[:-3], "row 3 is missing"),
    "long binary": (binary(header=b"2 3\n"), "row 3: the header gives 2 rows"),
    "narrow binary": (binary(header=b"3 2\n"), "row 2: .* not the 2 float32"),
    "float64 binary": (binary(matrix=MATRIX.astype(float)), "row 2: .* not the 3 float32"),
    "binary nan": (
        binary(matrix=np.where(MATRIX == 7, np.nan, MATRIX)),
        "row 3: the vector of '1990' holds NaN",
    ),
    "cut gzip": (gzip.compress(TEXT.encode())[:-9], "cut short"),
    "zip": (archive("zip"), "zip archive.*Unzip"),
    "tar": (archive("tar"), "tar archive"),
    "web page": ("<!DOCTYPE html>\n<title>404</title>", "not a file of word vectors.*DOCTYPE"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_faulty_files_are_refused_with_the_cause(load, fault):
    content, message = FAULTY[fault]
    with pytest.raises(ValueError, match=f"file.*{message}"):
        load(content)


def test_nothing_is_unpickled(load, folder):
    class Trace:
        def __reduce__(self):
            return Path.touch, (folder / "unpickled",)

    with pytest.raises(ValueError, match=r"pickle.*save_word2vec_format"):
        load(pickle.dumps(Trace()))
    assert not (folder / "unpickled").exists()


def test_only_plain_native_files_can_be_mapped(load, folder):
    with pytest.raises(ValueError, match=r"save it once as \.safetensors"):
        load(TEXT, mmap=True)
    load(TEXT).save(folder / "native")
    with pytest.raises(ValueError, match="safetensors file, compressed"):
        load(gzip.compress((folder / "native").read_bytes()))


PAST_THE_LIMITS = {
    "claimed text": (b"2000000000 3\n" + GLOVE.encode(), "row 4 is missing"),
    "claimed binary": (binary(header=b"2000000000 3\n"), "row 4 is missing"),
    "words": (b"2147483647 3\n", "2,147,483,646"),
    "dimensions": (b"1 65537\n", "65,536 dimensions"),
    "headerless dimensions": (b"a" + b" 1" * 70_000, "65,536 dimensions"),
    "text key": (b"a 1\n" + b"k" * (MAX_KEY_BYTES + 1) + b" 1\n", "line 2: the word is longer than 65,536"),
    "endless line": (b"a 1\n" * 60, "line 61: the line is longer"),
    "endless key": (binary(header=b"4 3\n"), "row 4: the word is longer"),
}


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_refusals_past_the_limits_take_little_memory(load, case):
    content, message = PAST_THE_LIMITS[case]
    if case.startswith("endless"):  # Followed by a gigabyte with no blank in it.
        content = gzip.compress(content) + gzip.compress(b"k" * 2**20) * 1000
    load(TEXT), load(binary())  # Compile first.
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            load(content)
        assert tracemalloc.get_traced_memory()[1] < 80e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("format", ["text", "binary", "glove"])
def test_the_limits_themselves_are_allowed(folder, format):
    words = ["k" * MAX_KEY_BYTES, "b"]
    matrix = np.random.default_rng(0).standard_normal((2, MAX_DIMENSIONS), np.float32)
    WordVectors(words, matrix).save(folder / "wide", format=format)
    assert_holds(WordVectors.load(folder / "wide"), words, matrix)


@pytest.mark.parametrize("format", ["text", "binary", "glove"])
def test_rows_that_straddle_blocks(folder, load, monkeypatch, format):
    monkeypatch.setattr(word2vec_reader, "_READ_BYTES", 37)
    words, matrix = [f"w{row}" for row in range(500)], np.random.default_rng(1).random((500, 5), np.float32)
    WordVectors(words, matrix).save(folder / "v", format=format)
    content = (folder / "v").read_bytes()
    assert_holds(load(content), words, matrix)
    assert_holds(load(gzip.compress(content), limit=321), words[:321], matrix[:321])
    with pytest.raises(
        ValueError, match={"text": "line 501", "binary": "row 500", "glove": "line 500"}[format]
    ):
        load(content[:-15])


decimals = st.from_regex(
    r"[+-]?([0-9]{1,25}\.?[0-9]{0,25}|\.[0-9]{1,50})([eE]-[0-9]{1,3}|e\+?[0-9])?", fullmatch=True
)


@given(st.lists(decimals | st.sampled_from(["16777217", "1.00000005960464477539", "7e-46"]), min_size=1))
def test_numbers_are_read_as_python_reads_them(load, numbers):
    content = f"{len(numbers)} 1\n" + "".join(f"w{row} {number}\n" for row, number in enumerate(numbers))
    assert load(content).matrix.tobytes() == np.float32([float(number) for number in numbers]).tobytes()


@settings(max_examples=200)
@given(st.sampled_from(list(CLEAN.values())), st.integers(0, 70), st.integers(0, 5), st.binary(max_size=5))
def test_a_damaged_file_gives_valid_vectors_or_a_value_error(load, content, at, removed, inserted):
    loaded = None
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        loaded = load(content[:at] + inserted + content[at + removed :])
    if loaded is not None:
        assert len(set(loaded.words)) == len(loaded.matrix) > 0 and np.isfinite(loaded.matrix).all()


# gensim


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("crime-and-punishment.vec", {}),
        ("lee_fasttext.vec", {}),
        ("pang_lee_polarity_fasttext.vec", {"encoding": "cp1252"}),
        ("toy-model.vec", {}),
        ("word2vec_pre_kv_c", {}),
        ("high_precision.kv.txt", {}),
        ("test_glove.txt", {"no_header": True}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("poincare_vectors.bin", {"binary": True}),
        ("high_precision.kv.bin", {"binary": True}),
    ],
)
def test_gensims_test_data(name, options):
    peer = models().KeyedVectors.load_word2vec_format(datapath(name), **options)
    assert_holds(
        WordVectors.load(datapath(name), encoding=options.get("encoding")), peer.index_to_key, peer.vectors
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("word2vec_3.3", "pickle"),
        ("word2vec_old_sep.syn1neg.npy", "NumPy array"),
        ("pretrained.vec", "row 2 is missing"),  # Its header gives three rows, and it has one.
    ],
)
def test_gensims_other_files_are_named(name, message):
    with pytest.raises(ValueError, match=message):
        WordVectors.load(datapath(name))


@pytest.mark.parametrize("format", ["text", "binary", "glove"])
def test_exchange_with_gensim_keeps_every_bit(folder, format):
    bits = np.random.default_rng(2).integers(2**32, size=(400, 50), dtype=np.uint32).view(np.float32)
    words, matrix = [f"낱말{row}" for row in range(400)], np.where(np.isfinite(bits), bits, np.float32(-0.0))
    path, is_binary = str(folder / "exchange"), format == "binary"
    WordVectors(words, matrix).save(path, format=format)
    peer = models().KeyedVectors.load_word2vec_format(path, binary=is_binary, no_header=format == "glove")
    assert peer.index_to_key == words and peer.vectors.tobytes() == matrix.tobytes()
    peer.save_word2vec_format(path, binary=is_binary, write_header=format != "glove")
    assert_holds(WordVectors.load(path), words, matrix)


# Writing


def test_what_is_written(folder):
    vectors = WordVectors(WORDS, MATRIX)
    vectors.save(folder / "v.vec")
    assert (folder / "v.vec").read_text(
        "utf-8"
    ) == "3 3\nthe 0.5 -1.25 0.00001\n학교 2.0 0.1 -3.0\n1990 0.0 7.0 0.25\n"
    for suffix, unpack in {
        "": bytes,
        ".gz": gzip.decompress,
        ".bz2": bz2.decompress,
        ".xz": lzma.decompress,
    }.items():
        vectors.save(folder / f"v.bin{suffix}")
        vectors.save(folder / f"again.bin{suffix}")
        assert unpack((folder / f"v.bin{suffix}").read_bytes()) == binary()
        assert (folder / f"again.bin{suffix}").read_bytes() == (folder / f"v.bin{suffix}").read_bytes()


@st.composite
def tables(draw):
    word = st.text(min_size=1, max_size=5) | st.text("a1. \t-e", max_size=4)
    words = draw(st.lists(word, min_size=1, max_size=4, unique=True))
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    return words, draw(arrays(np.float32, (len(words), draw(st.integers(1, 4))), elements=numbers))


@settings(max_examples=200)
@given(tables(), st.sampled_from(["text", "binary", "glove"]))
def test_an_export_reads_back_exactly_or_is_refused(folder, table, format):
    try:
        with warnings.catch_warnings(action="ignore"):
            WordVectors(*table).save(folder / "v", format=format)
    except ValueError as error:
        assert "cannot hold the word" in str(error)
    else:
        assert_holds(WordVectors.load(folder / "v"), *table)


@pytest.mark.parametrize(
    ("format", "word"),
    [
        ("binary", "new york"),
        ("binary", "k" * (MAX_KEY_BYTES + 1)),
        ("text", "two\nlines"),
        ("text", "route 66"),
        ("text", "\ud800"),
        ("glove", " padded"),
        ("glove", "0.5"),
        ("projector", "a\tb"),
    ],
    ids=range(8),
)
def test_an_export_that_cannot_hold_a_word_says_so(tmp_path, format, word):
    with pytest.raises(ValueError, match=f"the {format} format cannot hold the word"):
        WordVectors([word], [[1]]).save(tmp_path / "v", format=format)
    assert not list(tmp_path.iterdir())


def test_text_holds_keys_with_spaces(folder):
    WordVectors(["new york"], [[1]]).save(folder / "v.txt")
    assert WordVectors.load(folder / "v.txt").words == ["new york"]


def test_saves_that_are_refused(tmp_path):
    vectors = WordVectors(WORDS, MATRIX.copy())
    for name, message in {"v.csv": "cannot write a .csv", "v.safetensors.gz": "never compressed"}.items():
        with pytest.raises(ValueError, match=message):
            vectors.save(tmp_path / name)
    with pytest.raises(ValueError, match="did you mean 'glove'"):
        vectors.save(tmp_path / "v", format="GloVe")
    vectors.matrix[1, 1] = np.inf
    with pytest.raises(ValueError, match="'학교' holds"):
        vectors.save(tmp_path / "v.txt")


@pytest.mark.parametrize(
    ("counts", "labels"),
    [(None, "the\n학교\n1990\n"), ([9, 4, 1], "word\tcount\nthe\t9\n학교\t4\n1990\t1\n")],
)
def test_projector(tmp_path, counts, labels):
    WordVectors(WORDS, MATRIX, counts).save(tmp_path / "board", format="projector")
    assert np.array_equal(np.loadtxt(tmp_path / "board/vectors.tsv", np.float32, delimiter="\t"), MATRIX)
    assert (tmp_path / "board/metadata.tsv").read_text("utf-8") == labels
    assert 'tensor_path: "vectors.tsv"' in (tmp_path / "board/projector_config.pbtxt").read_text()


@pytest.mark.parametrize(
    ("limit", "words"), [(None, ["a", "b", "<unk>"]), (2, ["a", "b"]), (3, ["a", "b", "<unk>"])]
)
def test_gloves_header_does_not_count_its_unknown_word(tmp_path, limit, words):
    (tmp_path / "v").write_text("2 2\na 0.1 0.2\nb 0.3 0.4\n<unk> 0.2 0.3\n")
    assert WordVectors.load(tmp_path / "v", limit=limit).words == words


@pytest.mark.parametrize(
    "content",
    [
        '"the" 0.5 2\n"a""" 1 0.25\n',
        '0\tthe\t0.5\t2\n1\ta"\t1\t0.25\n',
        '"1" "the" 0.5 2\n"2" "a\\"" 1 0.25\n',
    ],
)
def test_what_r_and_pandas_put_round_a_key_is_dropped(tmp_path, content):
    (tmp_path / "v").write_text(content)
    vectors = WordVectors.load(tmp_path / "v")
    assert vectors.words == ["the", 'a"'] and vectors.matrix.tolist() == [[0.5, 2], [1, 0.25]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("word,x,y\nthe,0.1,0.2\n", "looks like CSV"), ('"V1" "V2"\n"the" 0.1 0.2\n', "heading")],
)
def test_a_table_with_a_heading_is_named(tmp_path, content, cause):
    (tmp_path / "v").write_text(content)
    with pytest.raises(ValueError, match=cause):
        WordVectors.load(tmp_path / "v")


@pytest.mark.parametrize("name", ["v.bin", "v.txt.gz", "v.safetensors"])
def test_a_member_of_a_zip_loads_and_stays_open(tmp_path, name):
    WordVectors(["a", "b"], np.eye(2)).save(tmp_path / name)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(tmp_path / name, name)
    with zipfile.ZipFile(tmp_path / "all.zip") as archive, archive.open(name) as member:
        assert WordVectors.load(member).matrix.tolist() == [[1, 0], [0, 1]] and not member.closed
    with pytest.raises(TypeError, match="'rb'"):
        WordVectors.load(io.StringIO("a 1 0"))
