"""`w2v-notes similar`, `analogy`, `convert`, `evaluate` and `plot`."""

import gzip
import pickle
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from command_line import as_json, error, ok, run, warning, write_lines
from topic_corpus import small_model, topic_lines

from w2v_notes import SentenceEncoder, WordVectors
from w2v_notes.evaluation import sts
from w2v_notes.files.native import save_native

ROWS = ["man 1 0 0", "woman 0 1 0", "king 3 0 4", "queen 0 3 4", "café -1 0 0"]
VECTORS = WordVectors([row.split()[0] for row in ROWS], [[float(x) for x in row.split()[1:]] for row in ROWS])


@pytest.fixture(autouse=True)
def files():
    write_lines("v.txt", ["5 3", *ROWS])


def holds_the_vectors(path):
    saved = WordVectors.load(path)
    return saved.words == VECTORS.words and np.array_equal(saved.matrix, VECTORS.matrix)


def test_neighbours_and_analogies():
    assert ok("similar v.txt king --topn 2") == "queen\t0.6400\nman\t0.6000\n"
    assert as_json("similar v.txt KING --topn 1") == [{"word": "queen", "score": pytest.approx(0.64)}]
    assert ok("analogy v.txt man king woman").startswith("queen\t")
    assert ok("similar v.txt king --minus man woman") == ok("analogy v.txt man king woman")
    assert ok(f"similar v.txt {unicodedata.normalize('NFD', 'Café')}").endswith("man\t-1.0000\n")
    assert ok("similar v.txt man --limit 2") == "woman\t0.0000\n"


def test_an_unknown_word_is_shown_as_typed():
    assert error("similar v.txt quen").endswith("'quen' is not in the vocabulary; did you mean 'queen'?")
    assert "'limit=3' is not in the vocabulary" in error("similar v.txt limit=3")


def test_a_row_stays_a_row_whatever_the_word():
    WordVectors(["-x", "a\tb\n\x1b[2J"], [[1, 0], [1, 0]]).save("odd")
    assert run("similar odd --quiet -- -x").out == "a\\tb\\n\\x1b[2J\t1.0000\n"
    assert as_json("similar odd 'a\tb\n\x1b[2J'")[0]["word"] == "-x"


@pytest.mark.parametrize("target", ["n.safetensors", "n.bin", "n.vec", "n.bin.gz", "n.any --format glove"])
def test_converting_and_querying_every_format(target):
    ok(f"convert v.txt {target}")
    name = target.split()[0]
    assert holds_the_vectors(name) and ok(f"similar {name} king") == ok("similar v.txt king")


def test_projector_limit_tokenizer_and_mmap():
    for limit in (3, 2):
        ok(f"convert v.txt board --format projector --limit {limit}")
    assert Path("board/metadata.tsv").read_text() == "man\nwoman\n"
    assert np.loadtxt("board/vectors.tsv").tolist() == [[1, 0, 0], [0, 1, 0]]
    ok("convert v.txt n --tokenizer whitespace")
    assert WordVectors.load("n").tokenizer == "whitespace"
    assert ok("similar n king --mmap") == ok("similar v.txt king")
    assert "only native files" in error("similar v.txt king --mmap")
    assert "cannot record" in error("convert v.txt n.bin --tokenizer words")
    assert "also an input" in error("convert v.txt v.txt --limit 1")


def test_untidy_and_piped_files():
    untidy = "".join(row.replace(" 1", "\t1e-00") + " \r\n" for row in ROWS) + "\r\n"
    ok("convert - n", stdin=gzip.compress(untidy.encode("utf-8-sig")))
    assert holds_the_vectors("n")


def test_awkward_keys():
    write_lines("v.txt", [*ROWS, "man 9 9 9"])
    assert "'man'" in warning("convert v.txt n") and holds_the_vectors("n")
    write_lines("v.txt", ROWS, "latin-1")
    assert "--encoding" in warning("convert v.txt n")
    ok("convert v.txt n --encoding latin-1")
    assert holds_the_vectors("n")
    write_lines("v.txt", [*ROWS, "new york 6 0 8"])
    assert ok("similar v.txt 'new york' --topn 1") == "king\t1.0000\n"
    assert "cannot hold the word 'new york'" in error("convert v.txt n.bin")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"2 2\na 1 2\nb 1\n", "line 3"),
        (b"2 2\na 1 2\nb nan 1\n", "line 3"),
        (b"3 2\na 1 2\nb 1 2\n", "header"),
        (pickle.dumps({}), "pickle"),
        (b"PK\x03\x04" + bytes(40), "zip"),
        (b"\xba\x16O/" + bytes(40), "fastText"),
    ],
    ids=["short", "nan", "count", "pickle", "zip", "fasttext"],
)
def test_bad_files_are_named(content, cause):
    Path("bad").write_bytes(content)
    assert cause in error("convert bad n")


def test_a_file_from_the_future():
    save_native("new", "vectors", 99, {}, {})
    assert "upgrade" in error("similar new king")


PAIRS = ["king\tqueen\t9", "man\tking\t7", "man\twoman\t3", "man\tunicorn\t1"]


def test_word_scores_come_with_coverage():
    write_lines("pairs.tsv", PAIRS)
    write_lines(
        "pairs.csv", ["# rated", "word1,word2,score", *(p.replace("\t", ",") for p in PAIRS)], "utf-8-sig"
    )
    write_lines("questions", [": royal", "man king woman queen", ": other", "a b c d"])
    command = "evaluate v.txt --word-pairs pairs.tsv pairs.csv --analogies questions"
    tabs, commas, questions = as_json(command)
    assert (tabs["spearman"], tabs["coverage"]) == (pytest.approx(1), 0.75)
    assert commas == tabs | {"file": "pairs.csv"}
    assert (questions["accuracy"], questions["coverage"]) == (1, 0.5)
    assert questions["sections"]["other"]["accuracy"] is None
    assert "questions: accuracy 1.000; covers 50.0% of 2 questions\n" in ok(command)
    assert "scoring questions: none of" in error("evaluate v.txt --analogies questions --restrict-vocab 2")
    assert "nothing to score" in error("evaluate v.txt")
    assert "--whiten is for sentences" in error(f"{command} --whiten")


def test_sentence_scores():
    (vectors := small_model().fit(topic_lines(1500), progress=False).vectors()).save("v")
    lines, other = topic_lines(60, seed=1), topic_lines(60, seed=2)
    pairs = list(zip(lines[::2], lines[1::2], range(30), strict=True))
    write_lines("sts", [f"{score}\t{one}\t{two}" for one, two, score in pairs])
    write_lines("other", other)
    SentenceEncoder(vectors).fit(other).save("encoder")
    for source, fitted_on in [("v", lines), ("v --fit-on other", other), ("encoder", other)]:
        expected = sts(SentenceEncoder(vectors).fit(fitted_on), pairs)
        assert as_json(f"evaluate {source} --sts sts")[0]["pearson"] == pytest.approx(expected.pearson)


def test_plots():
    WordVectors(["$x_$", "<b>", "c"], np.eye(3)).save("odd")
    ok("plot words odd -o map.svg '$x_$' '<b>'")
    drawing = Path("map.svg").read_text()
    assert "&lt;b&gt;" in drawing and "<!-- c -->" not in drawing
    small_model().fit(topic_lines(1500), progress=False, checkpoint="checkpoint")
    ok("plot loss checkpoint -o loss.png")
    assert Path("loss.png").read_bytes().startswith(b"\x89PNG")
    assert "holds no losses" in error("plot loss v.txt -o loss.png")
    assert ".png, .svg or .pdf" in error("plot words v.txt -o map")
    assert "'zebra' is not in" in error("plot words v.txt king zebra -o map.svg")
