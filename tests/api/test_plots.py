"""What the plots draw, and that users' words stay readable text."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text
from plot_examples import explanation, random_vectors
from scipy.spatial.distance import pdist

from w2v_notes import WordVectors
from w2v_notes.plots import loss_curve, word_map, word_weights

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("headless")]


def drawn_texts(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    return {text.get_text() for text in ax.figure.findobj(Text)}


def test_a_map_of_plane_vectors_keeps_their_distances():
    vectors = random_vectors(list("abcdef"), size=2)
    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    assert np.allclose(pdist(word_map(vectors).collections[0].get_offsets()), pdist(unit), atol=1e-6)


@pytest.mark.parametrize("matrix", [[[1.0]], [[0, 0], [0, 0]], [[1, 2], [1, 2], [1, 2]]])
def test_a_map_with_no_spread(matrix):
    words = list("abc")[: len(matrix)]
    assert drawn_texts(word_map(WordVectors(words, matrix))) >= set(words)


def test_curves_and_bars_hold_the_values():
    assert loss_curve(np.array([3, 2.5])).lines[0].get_xydata().tolist() == [[1, 3], [2, 2.5]]
    ax = word_weights(explanation(["the", "cat", "the"]))
    assert [bar.get_width() for bar in ax.patches] == [0, 0.1, 0.2]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["the", "cat", "the"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: word_map(random_vectors(["a"]), "a b"), TypeError, "list of words"),
        (lambda: word_map(random_vectors(["a"]), ["zebra"]), KeyError, "zebra"),
        (lambda: word_map(random_vectors(["a"]), []), ValueError, "from 1 to 1,000 words"),
        (lambda: word_map(np.eye(2)), TypeError, "expected WordVectors"),
        (lambda: loss_curve([]), ValueError, "fit the model first"),
        (lambda: loss_curve({}), ValueError, "no losses"),
        (lambda: loss_curve([[1, 2], [3, 4]]), TypeError, "one number for each epoch"),
        (lambda: word_weights("a sentence"), TypeError, "encoder.explain"),
    ],
)
def test_errors_name_the_cause_and_leave_no_figure(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not plt.get_fignums()
