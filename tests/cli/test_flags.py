"""The `--model` flag that several commands share, and the static models that `distill` makes for it."""

from pathlib import Path

import numpy as np
import pytest
from command_line import as_json, error, ok, write_lines
from model2vec import StaticModel
from static_examples import LinearTeacher, static_folder

from w2v_notes import SentenceEncoder, sentences

LINES = ["The cats of w3.", "w1 w2 w4", "the cat", "w5 of w6", "학교 w7"]


@pytest.fixture(autouse=True)
def files():
    static_folder("static")
    write_lines("text", LINES)


@pytest.fixture
def teacher(monkeypatch):
    real = sentences.as_teacher
    monkeypatch.setattr(sentences, "as_teacher", lambda name, *options: real(LinearTeacher(), *options))


@pytest.mark.parametrize("arguments", ["--model static text text", "text --model=static text"])
def test_a_model_takes_the_place_of_the_vectors(arguments):
    ok(f"embed {arguments} -o rows.npy")
    expected = StaticModel.from_pretrained("static").encode(LINES * 2)
    np.testing.assert_allclose(np.load("rows.npy"), expected, atol=1e-6)


def test_flags_refit_a_model():
    write_lines("more", lines := [f"w{a} w{b}" for a in range(1, 5) for b in range(5, 8)])
    ok("embed --model static more -o rows.npy --components 1 --normalize")
    expected = SentenceEncoder.from_pretrained("static", components=1, normalize=True).fit_transform(lines)
    np.testing.assert_allclose(np.load("rows.npy"), expected, atol=1e-6)


def test_an_index_keeps_its_model():
    ok("index --model static text -o index")
    Path("static").rename("gone")
    assert as_json("search index 'CAT the' --topn 1")[0]["hits"][0]["text"] == "the cat"


def test_a_model_is_scored():
    write_lines("pairs", ["5\tthe cat\tcat the", "1\tw1 w2\tw3", "2\tw4\tw5 w6"])
    assert as_json("evaluate --model static --sts pairs")[0]["pearson"] > 0.5


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed --model ./missing text -o rows.npy", "no such folder: ./missing"),
        ("embed --model static text -o rows.npy --limit 3", "--limit is for word vectors"),
        ("distill ./missing text -o out", "no such folder: ./missing"),
        ("distill static text -o out --max-examples 0", "--max-examples must"),
        ("distill static text -o text", "text"),
        ("index --model static text -o static/model.safetensors --force", "all of static is an input"),
        ("embed --model static/other text -o rows.npy", "no such folder"),
        ("embed text text -o rows.npy --max-tokens 3", "needs --model"),
    ],
)
def test_errors(command, message):
    assert message in error(command)
    assert not Path("out").exists() and not Path("rows.npy").exists()


@pytest.mark.parametrize(("output", "opened"), [("out.safetensors", "{}"), ("static", "--model {}")])
def test_distilling_gives_the_librarys_encoder(teacher, output, opened):
    ok(f"distill teacher text -o {output} --vector-size 5 --seed 2")
    ok(f"embed {opened.format(output)} text -o rows.npy")
    expected = SentenceEncoder.distill("teacher", LINES, vector_size=5, seed=2, progress=False)
    np.testing.assert_allclose(np.load("rows.npy"), expected.transform(LINES), atol=1e-5)


def test_a_folder_of_other_files_is_refused_before_the_work():
    Path("project").mkdir()
    Path("project/config.json").write_text("{}")
    assert "is not a static model" in error("distill ./missing text -o project")
