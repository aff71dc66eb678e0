"""`w2v-notes embed` and `index`, and a plain `search` of what they made."""

import gzip
import os
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from command_line import as_json, error, ok, run, warning, write_lines
from topic_corpus import topic_lines

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors

WORDS = [f"t{topic}w{word}" for word in range(12) for topic in range(8)]
MATRIX = np.random.default_rng(0).normal(size=(96, 64))
VECTORS = WordVectors(WORDS, MATRIX, np.arange(96, 0, -1), "words")
LINES, OTHER = topic_lines(40), topic_lines(30, seed=1)


@pytest.fixture(autouse=True)
def files():
    VECTORS.save("v")
    write_lines("text", LINES)
    write_lines("other", OTHER)


def saved_rows_are(expected):
    rows = np.load("rows.npy")
    return (
        rows.dtype == np.float32 and rows.shape == expected.shape and np.allclose(rows, expected, atol=1e-6)
    )


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {"components": 0}),
        ("--components 1", {}),
        ("--weighting tfidf --components 2", {"weighting": "tfidf", "components": 2}),
        ("--a 0.1 --components 0 --whiten", {"a": 0.1, "components": 0, "whiten": True}),
    ],
)
@pytest.mark.parametrize("source", ["text", "-"])
def test_rows_are_the_encoders(flags, options, source):
    ok(f"embed v {source} -o rows.npy {flags}", stdin=gzip.compress(Path("text").read_bytes()))
    assert saved_rows_are(SentenceEncoder(VECTORS, **options).fit_transform(LINES))


@pytest.mark.parametrize("source", ["text", "-"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_rows_line_up_with_lines(source, end):
    lines = [LINES[0], "", "unknown", "t1w1\u2028t2w2\x0c\x85t3w3", *topic_lines(9000), "t1w1 " * 50_000, " "]
    Path("text").write_bytes(content := end.join(lines).encode("utf-16"))
    line = warning(f"embed v {source} -o rows.npy", stdin=content)
    assert "no known word in 3 of 9,006 lines (the first is line 2)" in line
    assert saved_rows_are(SentenceEncoder(VECTORS, components=0).transform(lines))
    assert not np.load("rows.npy")[[1, 2, -1]].any()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read_once():
    os.mkfifo("pipe")
    threading.Thread(target=write_lines, args=("pipe", LINES), daemon=True).start()
    ok("embed v pipe other -o rows.npy")
    assert saved_rows_are(SentenceEncoder(VECTORS, components=0).transform(LINES + OTHER))


def test_embedding_streams():
    write_lines("long", ["t1w1 t2w2"] * 150_000)
    ok("embed v text -o rows.npy --save-encoder encoder")
    tracemalloc.start()
    try:
        ok("embed encoder long -o rows.npy --workers 1")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.load("rows.npy", mmap_mode="r").shape == (150_000, 64)
    assert peak < os.path.getsize("rows.npy") / 4


def test_a_fit_from_elsewhere_is_kept():
    expected = SentenceEncoder(VECTORS).fit(OTHER).transform(LINES)
    ok("embed v text -o rows.npy --fit-on other --save-encoder encoder")
    assert saved_rows_are(expected)
    ok("index v other -o index --fit-on other")
    for source in ("encoder", "index"):
        ok(f"embed {source} - -o rows.npy", stdin=LINES[3].encode())
        assert saved_rows_are(expected[3:4])
        assert "--components cannot change" in error(f"embed {source} text -o rows.npy --components 0")
        assert ok(f"similar {source} t1w1") == ok("similar v t1w1")
    ok("embed encoder - -o rows.npy")
    assert saved_rows_are(expected[:0])


def test_a_late_error_leaves_the_earlier_file():
    ok("embed v text -o rows.npy")
    Path("late").write_bytes(b"t1w1\n" * 100_000 + b"caf\xe9\n")
    assert "late: line 100001" in error("embed v late -o rows.npy --components 0")
    assert "end the name in .npy" in error("embed v text -o rows.csv")
    assert "--components must be less" in error("embed v text -o rows.npy --components 64")


def test_a_handful_of_sentences():
    assert "pass --components 0" in warning("embed v - -o rows.npy --components 1", stdin=b"t1w1\nt2w2\n")
    assert saved_rows_are(SentenceEncoder(VECTORS, components=0).transform(["t1w1", "t2w2"]))


def test_foreign_vectors():
    WordVectors(sorted(WORDS), VECTORS[sorted(WORDS)]).save("sorted.txt")
    assert "pass --counts or --fit-on" in error("embed sorted.txt text -o rows.npy")
    ok("embed sorted.txt text -o rows.npy --save-encoder encoder")
    assert saved_rows_are(SentenceEncoder(WordVectors.load("sorted.txt"), components=0).fit_transform(LINES))
    write_lines("counts", [f"{word} {count}" for word, count in zip(WORDS, VECTORS.counts, strict=True)])
    write_lines("text", [line.upper() for line in LINES])
    ok("embed sorted.txt text -o rows.npy --counts counts")
    assert saved_rows_are(SentenceEncoder(VECTORS, components=0).transform(LINES))


def test_encoding_is_the_texts():
    write_lines("v.txt", ["café 1 0", "thé 0 1"])
    write_lines("text", ["thé", "café"], "latin-1")
    command = "embed v.txt text -o rows.npy --weighting mean --components 0 --encoding latin-1"
    ok(command)
    assert np.load("rows.npy").tolist() == [[0, 1], [1, 0]]
    write_lines("v.txt", ["café 1 0", "tea 0 1"], "latin-1")
    assert "w2v-notes convert --encoding" in run(command).err


def test_search_gives_the_librarys_hits():
    write_lines("text", lines := ["", *LINES])
    ok("index v text -o index")
    hits = SentenceIndex(SentenceEncoder(VECTORS, components=0)).add(lines).search(LINES[4])
    assert as_json(f"search index '{LINES[4]}'") == [
        {"query": LINES[4], "hits": [hit._asdict() for hit in hits]}
    ]
    assert ok(f"search index --by vectors --topn 1 '{LINES[4]}' --mmap") == f"5\t1.0000\t{LINES[4]}\n"
    both = ok("search index - --by vectors --topn 1", stdin="\r\n".join(LINES[:2]).encode())
    assert both == "".join(f"# {lines[n]}\n{n}\t1.0000\t{lines[n]}\n" for n in (1, 2))
    assert "no hits, for the query 'zebra'" in warning("search index zebra")


def test_adding_keeps_earlier_rows_and_ids():
    ok("index v text -o index")
    before = as_json(f"search index '{LINES[7]}' --by vectors --topn 1")
    ok("index index - -o index", stdin=Path("other").read_bytes())
    assert as_json(f"search index '{LINES[7]}' --by vectors --topn 1")[0]["hits"] == [
        pytest.approx(before[0]["hits"][0])
    ]
    assert ok(f"search index '{OTHER[2]}' --by vectors --topn 1") == f"42\t1.0000\t{OTHER[2]}\n"
    assert "--whiten cannot change" in error("index index other -o index --whiten")


def test_index_mistakes():
    assert "also an input" in error("index v text -o v")
    assert "is not an index" in error("search v t1w1")
    assert "nothing to index" in error("index v - -o index --components 0")
    assert "--components is for an encoder" in error("index text -o index --components 0")


def test_a_sentence_gets_the_same_row_in_every_run():
    (narrow := WordVectors(WORDS, MATRIX[:, :16] + 1, VECTORS.counts, "words")).save("narrow")
    expected = SentenceEncoder(narrow, whiten=True, components=0).transform(LINES)
    for count in (40, 12, 1):
        ok("embed narrow - -o rows.npy", stdin="\n".join(LINES[:count]).encode())
        assert saved_rows_are(expected[:count])
    ok("index narrow - -o index", stdin="\n".join(OTHER[:12]).encode())
    ok("embed index text -o rows.npy")
    assert saved_rows_are(expected)
