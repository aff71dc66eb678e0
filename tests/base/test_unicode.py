"""Normal forms agree with Python's, which never gets a long run of marks to sort."""

import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from w2v_notes import SentenceEncoder, WordVectors, tokenize
from w2v_notes.base.unicode import compose, decompose


@given(st.text("ae\u0301\u0316한\u1112\u1161😀= ", max_size=12))
def test_ordinary_text_is_normalised_as_usual(text):
    text = f"a{text}" * 300
    assert (compose(text), decompose(text)) == tuple(
        unicodedata.normalize(form, text) for form in ("NFC", "NFD")
    )


def test_a_long_run_of_marks_is_sorted_in_pieces(monkeypatch):
    lengths, real, text = [], unicodedata.normalize, "cat a" + "\u0301\u0316" * 5000
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, piece: lengths.append(len(piece)) or real(form, piece)
    )
    vectors = WordVectors(["cat"], [[1.0, 2.0]], [1], "words")
    assert next(tokenize([text]))[0] == "cat" and text not in vectors
    assert SentenceEncoder(vectors, components=0).transform([text]).any()
    assert 0 < max(lengths) < 300
