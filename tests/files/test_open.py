"""Every parser of ours on damaged files: a value or an error that names the file, never a crash or a hang."""

import warnings
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from w2v_notes import WordVectors
from w2v_notes.files import open as opening
from w2v_notes.files.benchmarks import read_analogies, read_sentence_pairs, read_word_pairs
from w2v_notes.files.counts import read_counts
from w2v_notes.tables.columns import read_texts


def texts_in(path, column):
    return list(read_texts(path, [column]))


PARSERS = {
    "text": (WordVectors.load, b"3 2\nthe 0.5 1e-3\nnew york -2 3.\n\xed\x95\x99 .1 0\n"),
    "glove": (WordVectors.load, b'"the" 0.5 1e-3\n"a" -2 3.\n"b" .1 0\n'),
    "binary": (WordVectors.load, b"2 2\nthe \0\0\0?\0\0\x80?\ncat \0\0\x80?\0\0\0?\n"),
    "counts": (read_counts, b'word,count\nthe,70\n"new york",3\n'),
    "word pairs": (read_word_pairs, b"# Rated\nword1;word2;score\ntiger;cat;7,35\nbook;paper;#N/A\n"),
    "sentence pairs": (read_sentence_pairs, b'4.5\tA "cat".\tA dog.\n1\tOne.\tTwo.\n'),
    "analogies": (read_analogies, b": royal\nman woman king queen\na b c d\n"),
    "named column": (partial(texts_in, column="text"), b'id,text\n1,"a,\nb"\n2,c\n'),
    "position": (partial(texts_in, column=1), b'1\t"a\n2\tb"\n3\tc\n'),
    "json": (partial(texts_in, column="text"), b'{"text": "a"}\n{"text": ["b", 1]}\n'),
}
INSERTS = st.binary(max_size=3) | st.sampled_from(
    [b"\n", b'"', b" ", b"\t", b",", b"\r", b"9" * 30, b"nan", b"\0"]
)
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3) | st.just(99), INSERTS), min_size=1, max_size=3
)


@pytest.mark.parametrize("kind", PARSERS)
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damage=DAMAGE)
def test_a_damaged_file_gives_a_value_or_a_named_error(tmp_path, kind, damage):
    read, content = PARSERS[kind]
    for place, cut, insert in damage:
        at = int(place * len(content))
        content = content[:at] + insert + content[at + cut :]
    (path := tmp_path / "damaged").write_bytes(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = read(path)
    except ValueError as error:
        assert str(error).startswith(str(path))
    else:
        assert len(value) <= len(content.splitlines()) + (kind == "binary")


@pytest.mark.parametrize("read", [read_counts, read_word_pairs, read_analogies, partial(texts_in, column=0)])
def test_an_endless_line_is_refused_at_its_limit(read, monkeypatch):
    blocks = iter([b"a 1\n", *[b"x" * 2**18] * 8192])  # 2 GB.
    monkeypatch.setattr(opening, "read_bytes", lambda *_: blocks)
    with pytest.raises(ValueError, match="huge: line 2: longer than the limit"):
        read("huge")
    assert len(list(blocks)) > 7900
