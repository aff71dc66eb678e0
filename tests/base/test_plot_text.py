"""Users' words stay readable text in every plot."""

import io
import itertools

import matplotlib.pyplot as plt
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.text import Text
from plot_examples import explanation, random_vectors

from w2v_notes.base import plot_text as labels
from w2v_notes.plots import loss_curve, word_map, word_weights

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("headless")]


PLOTS = {
    "word_map": lambda words, **options: word_map(random_vectors(words), **options),
    "loss_curve": lambda words, **options: loss_curve({word: [2, 1] for word in words}, **options),
    "word_weights": lambda words, **options: word_weights(explanation(words), **options),
}
every_plot = pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)


def drawn_texts(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    return {text.get_text() for text in ax.figure.findobj(Text)}


@every_plot
def test_markup_stays_text_on_the_given_axes(plot):
    words = ["$x$", r"$\nosuchcommand$", "<b>", "_hidden"]
    ax = plt.subplots()[1]
    assert plot(words, ax=ax) is ax and len(plt.get_fignums()) == 1
    assert drawn_texts(ax) >= set(words)


@every_plot
def test_hangul_without_a_font_gives_one_warning(plot, monkeypatch):
    monkeypatch.setattr(labels, "_installed_families", dict)
    with pytest.warns(UserWarning, match="fonts-noto-cjk") as caught:
        texts = drawn_texts(plot(["학교", "학생", "café"]))
    assert len(caught) == 1 and texts >= {r"\ud559\uad50", "café"}


@every_plot
def test_an_installed_font_supplies_missing_letters(plot):
    # Matplotlib ships a font with this letter, but its default font lacks it.
    assert "\u210a" in drawn_texts(plot(["\u210a", "g"]))


def font_with_hangul(path):
    """A font in which two syllables are squares, so that the test needs no CJK font to be installed."""
    square = TTGlyphPen(None)
    square.moveTo((0, 0)), square.lineTo((0, 800)), square.lineTo((800, 800)), square.closePath()
    font, names = FontBuilder(1000, isTTF=True), [".notdef", "syllable"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict.fromkeys(map(ord, "학교"), "syllable"))
    font.setupGlyf(dict.fromkeys(names, square.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Test Hangul", "styleName": "Regular"})
    font.setupOS2(), font.setupPost(), font.save(path)
    return str(path)


@every_plot
def test_hangul_is_drawn_in_a_font_that_has_it(plot, monkeypatch, tmp_path):
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [font_with_hangul(tmp_path / "test.ttf")])
    monkeypatch.setattr(labels, "_PREFERRED", ("Test Hangul",))
    monkeypatch.setattr(labels, "_installed_families", labels._installed_families.__wrapped__)
    ax = plot(["학교", "cat"])
    assert "학교" in drawn_texts(ax)  # A missing glyph would warn, which is an error here.
    label = next(text for text in ax.figure.findobj(Text) if text.get_text() == "학교")
    assert "Test Hangul" in label.get_fontfamily()


def test_labels_avoid_each_other():
    ax = word_map(random_vectors([f"word{i}" for i in range(200)], size=30))
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) == 50 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
