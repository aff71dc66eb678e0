"""Hits as a person sees them, in Jupyter and in a terminal."""

import pickle

import pytest
from command_line import as_json, ok
from hypothesis import given
from hypothesis import strategies as st

from w2v_notes import SentenceIndex
from w2v_notes.ranking.excerpts import EXCERPT_LENGTH, excerpt

LONG = (
    "The start has insulin alone. "
    + "The filler goes on. " * 40
    + "The <b>prices</b> of\ninsulin \x1b[2J fell. "
)
TEXTS = [LONG + "The end. " * 40, *["The other text."] * 20]


@given(st.lists(st.sampled_from(["cat", "dog,", "東京都", "x" * 300, "\n"]), max_size=200))
def test_an_excerpt_is_a_short_stretch_of_the_text_with_a_match_if_there_is_one(words):
    pieces = excerpt(" ".join(words), {"dog": 1.0})
    shown = "".join(text for text, _ in pieces).strip("… ")
    assert len(shown) <= EXCERPT_LENGTH and shown in " ".join(" ".join(words).split())
    assert {text for text, is_match in pieces if is_match} == {"dog,"} & set(words)


def test_jupyter_marks_the_words_that_matter_and_escapes_the_rest():
    hits = SentenceIndex().add(TEXTS).search("the price of insulin", topn=1)
    html = hits._repr_html_()
    assert "<mark>&lt;b&gt;prices&lt;/b&gt;</mark>" in html and "<mark>insulin</mark>" in html
    assert "<mark>The" not in html and "The start" not in html
    assert hits[0].text == TEXTS[0] and pickle.loads(pickle.dumps(hits)) == hits
    assert b"other text" not in pickle.dumps(hits)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_few_lines_and_a_pipe_the_whole_text(tmp_path, monkeypatch, no_color):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_COLOR", no_color)
    SentenceIndex().add(TEXTS).save("index")
    assert ok("search index 'insulin prices'").count("The filler") == 40
    monkeypatch.setattr("w2v_notes.cli.searching.is_terminal", lambda: True)
    shown = ok("search index 'insulin prices'")
    assert len(shown.splitlines()) <= 5 and "\\x1b[2J" in shown and "\\n" not in shown
    assert ("\x1b[1minsulin\x1b[0m" in shown) != bool(no_color)
    assert as_json("search index insulin")[0]["hits"][0]["text"] == TEXTS[0]
