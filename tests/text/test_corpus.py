"""Every kind of corpus gives the right tokens, or an error that names the cause."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import tracemalloc
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_notes.files import open as opening
from w2v_notes.files.open import read_lines
from w2v_notes.text import blocks, counting
from w2v_notes.text.corpus import Corpus, split_corpus
from w2v_notes.text.counting import count_corpus
from w2v_notes.text.lookup import TokenRows
from w2v_notes.text.tokenizers import MAX_TOKEN_BYTES, as_tokenizer

CLEAN = "The café is open\n이 영화 참 안 좋 다 10점\nहिन्दी the end\n"
TOKENS = [line.split() for line in CLEAN.lower().splitlines()]


def decode(ids, words):
    lines = np.split(ids, np.flatnonzero(ids == -1) + 1)
    assert len(lines.pop()) == 0
    return [[words[word] for word in line[:-1]] for line in lines]


def read(corpus, tokenizer="words", encoding=None, workers=1, may_be_empty=False):
    """The corpus as the trainer will see it, after checking the counts against it."""
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.of(corpus, tokenizer, encoding)
    with count_corpus(corpus, workers, may_be_empty=may_be_empty) as text:
        words, counts = text.frequent(1)
        lines = decode(text.encode(words), words)
    assert dict(zip(words, counts, strict=True)) == Counter(word for line in lines for word in line)
    return lines


@pytest.fixture
def write(tmp_path):
    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def shrink_blocks(patch, size):
    patch.setattr(opening, "BLOCK_BYTES", size)
    patch.setattr(blocks, "BLOCK_BYTES", size)
    patch.setattr(blocks, "_SLICE", size)
    patch.setattr(counting, "_CHUNK", size)


SAVED_FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n\n"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(" ", "\t"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "ideographic spaces": CLEAN.replace(" ", "\u3000"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "gzip": gzip.compress(CLEAN.encode()),
    "two gzip members": gzip.compress(CLEAN.encode()[:8]) + gzip.compress(CLEAN.encode()[8:]),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_as_the_clean_file(write, form):
    path = write(SAVED_FORMS[form])
    assert read(path) == read(str(path)) == TOKENS
    as_written = [line.split() for line in CLEAN.splitlines()]
    assert read(path, "whitespace") == read(path, str.split) == as_written


def test_a_suffix_is_not_believed(write):
    assert read(write(CLEAN, "corpus.gz")) == read(write(SAVED_FORMS["gzip"], "corpus.xz")) == TOKENS


def test_nfd(write):
    assert read(write(unicodedata.normalize("NFD", CLEAN))) == TOKENS


def test_strings_generators_and_open_files(write):
    lines = CLEAN.splitlines()
    assert read(["a cat", "a dog"]) == [["a", "cat"], ["a", "dog"]]
    with write(CLEAN).open(encoding="utf-8") as stream:
        for corpus in (lines, iter(lines), map(str.upper, lines), np.array(lines), stream, TOKENS):
            assert read(corpus) == TOKENS


def test_a_string_is_one_sentence_whatever_it_holds():
    assert read(["a\nb\r\nc", "d"]) == [["a", "b", "c"], ["d"]]


def test_folders_and_lists_of_files(write, tmp_path):
    names = ["a.txt", "b/inner.gz", "c.txt"]
    first, second, third = CLEAN.splitlines()
    paths = list(map(write, [first, gzip.compress(second.encode()), third.encode("utf-16")], names))
    write(b"\0\0\0\1", ".DS_Store")
    write("hidden", ".ipynb_checkpoints/a.txt")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert read(tmp_path) == read(paths) == read(iter(paths)) == TOKENS


@pytest.mark.parametrize("form", ["clean", "gzip", "utf-16"])
def test_standard_input(write, monkeypatch, form):
    reading, writing = os.pipe()
    os.write(writing, write(SAVED_FORMS[form]).read_bytes())
    os.close(writing)
    with open(reading) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert read("-") == TOKENS


@pytest.mark.parametrize(("encoding", "word"), [("cp949", "영화"), ("latin-1", "café")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_other_encodings(write, monkeypatch, encoding, word, line_end):
    shrink_blocks(monkeypatch, 16)
    path = write((f"ab{line_end}" * 50 + f"the {word}").encode(encoding))
    assert read(path, encoding=encoding) == [["ab"]] * 50 + [["the", word]]
    with pytest.raises(ValueError, match=r"corpus\.txt: line 51: not valid utf-8.*encoding="):
        read(path, workers=2)


def test_utf16_without_a_mark(write):
    path = write(CLEAN.encode("utf-16-le"))
    assert read(path, encoding="utf-16-le") == TOKENS
    for encoding in (None, "utf-16"):
        with pytest.raises(ValueError, match="encoding='utf-16-le'"):
            read(path, encoding=encoding)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encoding(write, encoding):
    with pytest.raises(ValueError, match="unknown encoding"):
        read(write(CLEAN), encoding=encoding)


def test_token_lists_are_taken_as_they_are():
    sentences = [["New York", "a\nb", "\0", "\udcff", "É!"], ["New York"]]
    assert read(sentences) == sentences


def test_ids_and_missing_values():
    expected = [["1", "20"], ["3", "1"]]
    assert read([[1, 20], None, (np.int64(3), "1"), float("nan"), []]) == expected
    assert read(np.array([[1, 20], [3, 1]])) == read(np.array([[1, 20, np.nan], [3, 1, np.nan]])) == expected
    assert read(pd.Series([[1, 20], None, [3, None, "", 1]])) == expected
    for dtype in (object, "str", "string"):
        assert read(pd.Series([None, "1 20", np.nan, "3 1"], dtype=dtype)) == expected
    assert read(["1 20", [3, 1], "1, 20", {"b", "a"}]) == [*expected, ["1", "20"], ["a", "b"]]


def test_a_generator_may_reuse_its_list():
    def walks():
        walk = ["a", "a"]
        for walk[1] in "xyz":
            yield walk

    assert read(walks()) == [["a", "x"], ["a", "y"], ["a", "z"]]


@pytest.mark.parametrize(("corpus", "kept"), [([None, ["a", "b"]], None), ([["a", "b"], "c"], "words")])
def test_only_raw_text_has_a_tokenizer(corpus, kept):
    with count_corpus(Corpus.of(corpus)) as text:
        assert text.tokenizer.name == kept


def test_encode_drops_other_words_and_the_lines_they_empty():
    with count_corpus(Corpus.of(["x", "a x b", "x y", "b a a"])) as text:
        ids = text.encode(["b", "absent", "a"])
        assert ids.tolist() == [2, 0, -1, 0, 2, 2, -1]
        assert ids.dtype == np.int32 and not ids.flags.writeable
        assert text.encode(["y"]).tolist() == [0, -1]
        assert text.encode([]).tolist() == []
        assert text.frequent(3)[0] == ["x", "a"]


def test_strings_that_name_files(write):
    names = [str(write(CLEAN, name)) for name in ("a.txt", "b.txt")]
    for corpus in (names, iter(names)):
        with pytest.raises(ValueError, match="pass Paths"):
            read(corpus)
    assert read([*names, "a b"], "whitespace") == [names[:1], names[1:], ["a", "b"]]


@pytest.mark.parametrize(
    ("corpus", "error", "message"),
    [
        ([["a whole sentence"], ["hello"], ["and another"]], ValueError, "have not been split"),
        ([], ValueError, "empty"),
        (["", "?!", None], ValueError, "empty"),
        (["x" * 2000], ValueError, "longer than 1,000 bytes"),
        ("no-such-file.txt", FileNotFoundError, "no-such-file"),
        ([Path("no-such-file.txt")], FileNotFoundError, "no-such-file"),
        ("some text to train on. " * 50, FileNotFoundError, "list of sentences"),
        ("texts/*.txt", FileNotFoundError, "glob"),
        (b"some text", TypeError, "bytes"),
        ([b"some text"], TypeError, "bytes"),
        ([[b"some", b"text"]], TypeError, "bytes"),
        ([[["too", "deep"]]], TypeError, "not list"),
        ([[0.5, 1.5]], TypeError, "not float"),
        ([1, 2, 3], TypeError, "not int"),
        ([{"text": "a b"}], TypeError, "not dict"),
        ({"id": "a b"}, TypeError, r"values\(\)"),
        (pd.DataFrame({"id": [1], "text": ["a b"]}), TypeError, "column"),
        (None, TypeError, "NoneType"),
        ([Path(__file__), "a b"], TypeError, "mixes"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_mistaken_corpora(corpus, error, message):
    with pytest.raises(error, match=message):
        read(corpus)


def test_empty_files_and_folders(write, tmp_path):
    with pytest.raises(ValueError, match="folder has no files"):
        read(tmp_path)
    for content in (b"", b"\n \n", gzip.compress(b""), bz2.compress(b"")):
        with pytest.raises(ValueError, match=r"corpus\.txt has no words"):
            read(write(content))


def test_binary_files(write):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as contents:
        contents.writestr("a.txt", CLEAN)
    with pytest.raises(ValueError, match="zip archive"):
        read(write(archive.getvalue()))
    with pytest.raises(ValueError, match="pickle"):
        read(write(pickle.dumps(TOKENS, 4)), encoding="latin-1")
    for content in (np.random.default_rng(0).bytes(5000), bytes(100)):
        with pytest.raises(ValueError, match="binary file"):
            read(write(content), encoding="latin-1")
    assert read(write(CLEAN * 5 + "stray\0nul"))[-1] == ["stray", "nul"]


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_damaged_compressed_files(write, module):
    packed = module.compress(" ".join(map(str, range(50_000))).encode())
    middle = len(packed) // 2
    for damaged in (packed[:middle], packed[:middle] + bytes(8) + packed[middle + 8 :]):
        with pytest.raises(ValueError, match=r"corpus\.txt: the file is damaged"):
            read(write(damaged))


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_long_tokens_are_skipped_and_counted(write, tokenizer):
    longest = "x" * MAX_TOKEN_BYTES
    path = write(f"a {longest} {longest}x b\n{longest}y\nc {'한' * 900_000} d")
    with pytest.warns(UserWarning, match="skipped 3 token") as caught:
        assert read(path, tokenizer) == [["a", longest, "b"], ["c", "d"]]
    assert len(caught) == 1


@given(
    st.lists(st.text("abΣİ한😀\u0301\u0338=,  \xa0", max_size=40), min_size=1, max_size=5),
    st.sampled_from(["words", "whitespace"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(4, 30),
)
def test_any_chunking_of_any_source_agrees_with_plain_python(lines, tokenizer, line_end, size):
    lines = ["first", *lines]
    expected = list(filter(None, map(as_tokenizer(tokenizer).split, lines)))
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        shrink_blocks(patch, size)
        path = Path(folder, "corpus.txt")
        path.write_bytes(line_end.join([*lines, ""]).encode())
        assert list(read_lines(path)) == lines
        assert read(path, tokenizer, workers=3) == read(lines, tokenizer) == read(expected) == expected


@pytest.mark.parametrize("separator", [" ", "，"])
def test_one_long_line_is_read_whole_in_bounded_memory(write, monkeypatch, separator):
    shrink_blocks(monkeypatch, 1 << 15)
    unit = f"{'a' * 30}{separator}{'b' * 30}{separator}"
    path = write(unit * 100_000)  # Over 6 MB
    read([unit])  # Compiling allocates too.
    tracemalloc.start()
    with count_corpus(Corpus.of(path)) as text:
        ids = text.encode(text.frequent(1)[0])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert np.array_equal(ids, [0, 1] * 100_000 + [-1])
    assert peak < 3e6


@pytest.mark.parametrize(("limit", "value"), [("MAX_DISTINCT_WORDS", 64), ("MAX_DISTINCT_BYTES", 400)])
def test_an_endless_tail_of_rare_words_is_pruned(monkeypatch, limit, value):
    monkeypatch.setattr(counting, "MAX_DISTINCT_WORDS", 1000)
    monkeypatch.setattr(counting, limit, value)
    lines = [[f"w{rank}" for rank in line] for line in np.random.default_rng(0).zipf(1.3, (600, 6))]
    lines = [[f"line{number // 200}", *line] for number, line in enumerate(lines)]
    results = []
    for size, workers in ((1 << 19, 1), (100, 3)):
        shrink_blocks(monkeypatch, size)
        with (
            pytest.warns(UserWarning, match="counts of rare words may be low") as caught,
            count_corpus(Corpus.of(lines), workers) as text,
        ):
            words, counts = text.frequent(1)
            results.append(decode(text.encode(words), words))
        assert len(caught) == 1 and len(words) <= value
        assert dict(zip(words, counts, strict=True)) == Counter(w for line in results[-1] for w in line)
    assert results[0] == results[1]
    # A word keeps its last occurrences, each in its own place, and a common word keeps them all.
    left, expected = dict(zip(words, counts, strict=True)), []
    for line in reversed(lines):
        expected.insert(0, [])
        for word in reversed(line):
            if left.get(word):
                left[word] -= 1
                expected[0].insert(0, word)
    assert results[0] == list(filter(None, expected))
    assert counts[words.index("w1")] == sum(line.count("w1") for line in lines)


def test_an_interrupt_leaves_no_thread_or_file(monkeypatch, tmp_path):
    def interrupted():
        yield from ["a b c"] * 500
        assert list(tmp_path.iterdir()) == []
        raise KeyboardInterrupt

    shrink_blocks(monkeypatch, 64)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        read(interrupted(), workers=3)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("read_corpus")]


def test_a_full_temporary_disk_is_an_error():
    pytest.importorskip("resource")
    read(["a b"])  # So that the child finds the kernels in the cache.
    script = """
import resource
from w2v_notes.text.corpus import Corpus
from w2v_notes.text.counting import count_corpus
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
with count_corpus(Corpus.of(["a b c"] * 200_000), 2):
    pass
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 1
    assert "OSError" in result.stderr and "set TMPDIR" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("n", [1, 2, 7, 5000])
def test_shards_hold_every_line_once(write, tmp_path, line_end, n):
    write("\ufeff" + CLEAN.replace("\n", line_end) * 20, "a.txt")
    write(SAVED_FORMS["gzip"], "b.txt")
    write("", "c.txt")
    write(SAVED_FORMS["utf-16"], "d.txt")
    shards = pickle.loads(pickle.dumps(split_corpus(Corpus.of(tmp_path), n)))
    assert min(n, 60) <= len(shards) <= n
    assert [line for shard in shards for line in read(shard, may_be_empty=True)] == TOKENS * 22


def test_one_long_line_is_shared_evenly(write):
    words = [f"한{number}" for number in range(20_000)]
    shards = split_corpus(Corpus.of(write(" ".join(words))), 4)
    sizes = [part.stop - part.start for shard in shards for part in shard.source]
    assert len(sizes) == 4 and max(sizes) - min(sizes) < 30
    assert [word for shard in shards for word in read(shard)[0]] == words


def test_shards_keep_the_encoding_and_the_line_numbers(write):
    path = write(("a b\n" * 99 + "café\n").encode("latin-1"))
    (whole,) = split_corpus(Corpus.of(path, encoding="latin-1"), 2)
    assert read(whole)[-1] == ["café"]
    with pytest.raises(ValueError, match="line 100:"):
        read(split_corpus(Corpus.of(path), 2)[1])


def test_only_files_can_be_shared(write):
    with pytest.raises(ValueError, match="not a regular file"):
        split_corpus(Corpus.of("-"), 2)
    with pytest.raises(ValueError, match="empty"):
        split_corpus(Corpus.of(write("")), 2)


def test_korean_morphemes(write):
    pytest.importorskip("kiwipiepy")
    lines = ["학생이 학교에 갔다!", "...", unicodedata.normalize("NFD", "Python은 좋다.")]
    expected = [["학생", "이", "학교", "에", "가", "었", "다"], ["python", "은", "좋", "다"]]
    assert read(write("\n".join(lines)), "kiwi", workers=2) == read(lines, "kiwi") == expected
    ids, offsets, _ = TokenRows(["은", "python"], "kiwi").encode([None, lines[2], "\ud800"])
    assert (ids.tolist(), offsets.tolist()) == ([1, 0, -1, -1], [0, 0, 4, 4])
    assert as_tokenizer("kiwi").split("학교에 " * 1500) == ["학교", "에"] * 1500


def test_the_line_of_a_bad_byte_deep_in_a_block(write):
    with pytest.raises(ValueError, match="line 30001:"):
        list(read_lines(write("한 글\r\n".encode() * 30_000 + b"caf\xe9\n")))
