"""`w2v-notes train`: every kind of corpus, every variant, and every way to go on or go wrong."""

import bz2
import gzip
import lzma
import os
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from command_line import SMALL, error, ok, run, warning, write_lines
from topic_corpus import VARIANTS, purity, same_vectors, small_model, topic_lines

from w2v_notes import Word2Vec, WordVectors

LINES = [line.replace("t0", "é0") for line in topic_lines(1500)]
TEXT = "".join(f"{line}\n" for line in LINES)
TRAIN = f"train corpus.txt -o v.safetensors {SMALL}"


@pytest.fixture(autouse=True)
def files():
    write_lines("corpus.txt", LINES)


@pytest.fixture(scope="module")
def model():
    return small_model().fit(LINES, progress=False)


def holds(vectors, path="v.safetensors"):
    saved = WordVectors.load(path)
    return saved.words == vectors.words and np.array_equal(saved.matrix, vectors.matrix)


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_every_variant_learns_the_topics(architecture, loss):
    assert ok(f"{TRAIN} --architecture {architecture} --loss {loss} --epochs 8") == ""
    assert purity(WordVectors.load("v.safetensors")) > 0.9


def test_every_option_reaches_the_model():
    options = {"architecture": "cbow", "loss": "negative", "vector_size": 9, "window": 2, "min_count": 2}
    options |= {"max_vocab_size": 90, "negative": 3, "ns_exponent": -0.5, "sample": 0.1, "epochs": 4}
    options |= {"alpha": 0.2, "workers": 2, "seed": 7, "tokenizer": "whitespace"}
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    ok(f"train corpus.txt -o v.bin --save-model m {flags} --deterministic")
    saved = Word2Vec.load("m")
    assert {name: getattr(saved, name) for name in options} == options and saved.deterministic


@pytest.mark.parametrize("kind", ["input", "output", "mean"])
def test_kind_and_format(model, kind):
    ok(f"train corpus.txt -o v.dat {SMALL} --kind {kind} --format glove")
    assert holds(model.vectors(kind), "v.dat")
    assert len(Path("v.dat").read_bytes().splitlines()) == len(model.vectors())


def test_progress_is_a_line_for_each_epoch_in_a_log(model):
    result = run(TRAIN)
    epochs = [f"Epoch {number} of 3: loss {loss:.4f}" for number, loss in enumerate(model.losses, 1)]
    assert result.err.splitlines()[-4:] == [*epochs, "Saved 96 vectors of 20 dimensions to v.safetensors"]
    assert result.out == "" and "\r" not in result.err


SAME_TEXT = {
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "blank lines, no last newline": TEXT.replace("\n", "\n\n").rstrip().encode(),
    "other blanks": TEXT.replace(" t1", "\tt1").replace(" t2", "\xa0t2").replace(" t3", "\u3000t3").encode(),
    "nfd": unicodedata.normalize("NFD", TEXT).encode(),
    "utf-16": TEXT.encode("utf-16"),
    "gz": gzip.compress(TEXT.encode()),
    "bz2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode(), preset=0),
}


@pytest.mark.parametrize("form", SAME_TEXT)
def test_other_forms_of_the_text(model, form):
    Path("corpus.txt").write_bytes(SAME_TEXT[form])
    ok(TRAIN)
    assert holds(model.vectors())


@pytest.mark.parametrize("corpus", ["parts", "parts/a parts/b", "parts/a -", "parts/a --seed 0 parts/b"])
def test_folders_files_and_standard_input(model, corpus):
    os.mkdir("parts")
    write_lines("parts/a", LINES[:700])
    write_lines("parts/b", LINES[700:])
    ok(f"train {corpus} -o v.safetensors {SMALL}", stdin=Path("parts/b").read_bytes())
    assert holds(model.vectors())


def test_one_long_line_is_all_trained():
    write_lines("corpus.txt", [" ".join([*LINES, *["last word"] * 5])])
    ok(f"{TRAIN} --kind output")
    vectors = WordVectors.load("v.safetensors")
    assert vectors.counts.sum() == 15_010 and vectors["last"].any()


def test_another_encoding_needs_its_flag():
    write_lines("corpus.txt", ["plain", *["이 영화 참 안 좋 다 10점"] * 5, *topic_lines(1500)], "cp949")
    assert "corpus.txt: line 2: not valid utf-8. Give the file's encoding with --encoding," in error(TRAIN)
    ok(f"{TRAIN} --encoding cp949")
    assert {"이", "좋", "10점"} < set(WordVectors.load("v.safetensors").words)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"each word comes once", "--min-count 5 times in the corpus; lower --min-count"),
        (bytes(range(256)) * 40, "binary file"),
        (gzip.compress(TEXT.encode())[:900], "cut short"),
    ],
    ids=["empty", "rare", "binary", "cut"],
)
def test_nothing_to_learn_from(content, cause):
    Path("corpus.txt").write_bytes(content)
    assert cause in error(TRAIN)


def test_warnings():
    write_lines("corpus.txt", [*LINES, "x" * 100_000])
    assert "skipped 1 token" in warning(TRAIN)
    assert "too little data" in (
        line := warning(f"{TRAIN} --alpha 1e-7 --max-vocab-size 50".replace("corpus.txt", "-"), TEXT.encode())
    )
    assert "--epochs" in line and "--alpha" in line


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--window 0", "--window must be between 1"),
        ("--vector-size -1", "--vector-size must be"),
        ("--loss hs", "--loss must be one of 'negative', 'hierarchical'"),
        ("--architecture skip-gram", "did you mean 'skipgram'"),
        ("--alpha nan", "--alpha must be"),
        ("--encoding klingon", "unknown encoding"),
        ("--kind both", "--kind must be one of"),
        ("--loss hierarchical --kind mean", 'use --kind "input"'),
        ("--format csv", "--format must be one of"),
        ("-o v.csv", "give --format"),
        ("-o missing/v.bin", "there is no folder missing"),
        ("--save-model missing/m", "there is no folder missing"),
        ("--checkpoint .", "it is a folder"),
        ("-o -", "standard output"),
        ("-o ./corpus.txt", "also an input"),
        ("--checkpoint corpus.txt", "also an input"),
        ("--save-model v.safetensors", "two things"),
        ("absent.txt", "no file or folder 'absent.txt'"),
        ("- -", "only once"),
        (".", "all of . is an input"),
        ("--continue-from corpus.txt", "use --initial-vectors"),
    ],
)
def test_mistakes_are_found_before_training(monkeypatch, flags, cause):
    monkeypatch.delattr(Word2Vec, "fit")
    assert cause in error(f"{TRAIN} {flags}")


def test_a_link_to_the_corpus_is_not_overwritten():
    os.symlink("corpus.txt", "soft.txt")
    os.link("corpus.txt", "hard.txt")
    assert all("also an input" in error(f"{TRAIN} -o {name}.txt") for name in ("soft", "hard"))


def test_divergence_and_size_name_their_flags(monkeypatch):
    assert "--alpha" in error(f"{TRAIN} --alpha 1e6")
    monkeypatch.setattr("w2v_notes.train.guards.MAX_SOFTMAX_WORDS", 10)
    assert 'set --max-vocab-size, or use --loss "negative"' in error(f"{TRAIN} --loss softmax")
    monkeypatch.setattr("w2v_notes.train.guards.memory_limit", lambda: 1000)
    assert "lower --vector-size, --max-vocab-size or --workers" in error(TRAIN)


def test_the_same_command_resumes_from_its_checkpoint(model):
    small_model().fit(LINES, progress=False, checkpoint="c", callback=lambda model: len(model.losses) == 2)
    log = run(f"{TRAIN} --checkpoint c").err
    assert "Epoch 3" in log and "Epoch 2" not in log and holds(model.vectors())
    assert "a run with --window 10, not 2" in error(f"{TRAIN} --checkpoint c --window 2")


def test_continuing_a_saved_model(model):
    model.save("m")
    write_lines("more.txt", more := topic_lines(800, topics=[1, 9]))
    expected = Word2Vec.load("m").update(more, epochs=2, progress=False)
    go_on = "train more.txt --continue-from m -o v.safetensors"
    assert "trained with --vector-size 20, which cannot change" in error(f"{go_on} --vector-size 30")
    assert "also an input" in error(f"{go_on} -o m")
    ok(f"{go_on} --save-model m --epochs 2 --window 10 --workers 2")
    assert holds(expected.vectors()) and same_vectors(Word2Vec.load("m"), expected)
    assert Word2Vec.load("m").workers == 2


def test_initial_vectors(model):
    model.vectors().save("start.bin")
    assert "pass --vector-size 20" in error(f"{TRAIN} --initial-vectors start.bin --vector-size 8")
    ok(f"{TRAIN} --initial-vectors start.bin")
    assert holds(small_model().fit(LINES, initial_vectors="start.bin", progress=False).vectors())


@pytest.mark.slow
def test_a_cluster_on_loopback():
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "protocol": "tcp://"}
    with distributed.LocalCluster(processes=False, dashboard_address=None, **settings) as cluster:
        result = run(f"{TRAIN} --epochs 6 --scheduler {cluster.scheduler_address}")
        assert result.status == 0, result.err
        assert cluster.scheduler.n_tasks > 0
    assert purity(WordVectors.load("v.safetensors")) > 0.9


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[dask]" in error(f"{TRAIN} --scheduler unused")


@pytest.mark.parametrize(("separator", "between"), [("tab", "\t"), (",", ", ")])
def test_a_row_of_cells_is_a_basket_of_items(separator, between):
    Path("baskets").write_text("whole milk|cereal\nbeer|crisps|salted nuts\n".replace("|", between) * 200)
    ok(f"train baskets --whole-line --separator {separator} --save-model model -o vectors")
    assert ok("expect model 'whole milk'").split()[0] == "cereal"


def test_a_basket_item_has_one_spelling_and_excels_sep_line_is_none():
    write_lines("baskets.csv", ["sep=;", *["café;whole milk", "cafe\u0301;whole\u00a0milk"] * 20])
    assert run("train baskets.csv -o items --whole-line --separator ';' --epochs 1").status == 0
    assert sorted(WordVectors.load("items").words) == ["café", "whole milk"]
