"""The explorer's script, in Chromium, against the library's own answers."""

import numpy as np
import pytest
from browser import needs_chromium, new_page

from w2v_notes import WordVectors
from w2v_notes.tutorial.explorer import Explorer, quantised

pytestmark = [pytest.mark.slow, needs_chromium]


def test_typing_gives_the_librarys_answers_and_stays_text():
    words = [f"w{number}" for number in range(50)]
    vectors = quantised(WordVectors(words, np.random.default_rng(0).normal(size=(50, 8))), size=40)
    with new_page(offline=True) as page:
        page.set_content(Explorer(vectors, "w0", ("w1", "w2", "w3"))._repr_html_())

        def shown_for(*typed):
            for box, word in zip(page.get_by_role("textbox").all(), typed, strict=True):
                box.fill(word)
            return page.locator("b").all_text_contents()

        for word, *analogy in np.reshape(words[:40], (10, 4)).tolist():
            expected = Explorer(vectors, word, analogy)
            assert shown_for(f" {word.upper()}", *analogy) == [expected.neighbours(), expected.answer()]
        assert shown_for("w45", "w1", "", "w3") == ["(this page has no vector for “w45”)", "…"]
        assert "<i>x</i>" in shown_for("<i>x</i>", "w1", "w2", "w3")[0]
        assert page.locator("i").count() == 0
