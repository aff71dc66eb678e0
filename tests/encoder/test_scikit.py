"""The encoder among scikit-learn's tools."""

import sys

import numpy as np
import pandas as pd
import pytest
from sentence_examples import random_sentences, word_vectors
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec
from w2v_notes.evaluation import sts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # The text is far too small to train on.
SENTENCES = random_sentences(200)
MODEL = Word2Vec(vector_size=8, min_count=1, sample=0, workers=1)


def test_a_frame_comes_out_with_names_and_the_index():
    frame = pd.DataFrame({"text": SENTENCES, "stars": range(200)}, index=range(400, 200, -1))
    columns = make_column_transformer((SentenceEncoder(word_vectors()), "text"), remainder="passthrough")
    result = clone(columns.set_output(transform="pandas")).fit_transform(frame)
    assert result.index.equals(frame.index) and result.columns[0] == "sentenceencoder__sentenceencoder0"
    assert np.array_equal(result.iloc[:, :-1], SentenceEncoder(word_vectors()).fit_transform(SENTENCES))


def test_the_index_and_scores_take_an_encoder_that_gives_frames():
    plain = SentenceEncoder(word_vectors()).fit(SENTENCES)
    framed = clone(plain).set_output(transform="pandas").fit(SENTENCES)
    pairs = list(zip(SENTENCES[:9], SENTENCES[9:], range(9), strict=False))
    assert sts(framed, pairs) == sts(plain, pairs)
    assert SentenceIndex(framed).add(SENTENCES).search("cat") == SentenceIndex(plain).add(SENTENCES).search(
        "cat"
    )


@pytest.mark.parametrize("use", [lambda e: e.transform(["cat"]), SentenceEncoder.get_feature_names_out])
@pytest.mark.parametrize("vectors", [word_vectors(), MODEL])
def test_not_fitted_is_scikit_learns_error_where_it_is_installed(vectors, use, monkeypatch):
    with pytest.raises(NotFittedError):
        use(SentenceEncoder(vectors))
    monkeypatch.setitem(sys.modules, "sklearn.exceptions", None)
    with pytest.raises(ValueError, match="call fit"):
        use(SentenceEncoder(vectors))


def test_fit_trains_a_copy_of_an_untrained_model(tmp_path):
    encoder = SentenceEncoder(MODEL, components=0)
    rows = encoder.fit_transform(iter(SENTENCES))
    by_hand = Word2Vec(vector_size=8, min_count=1, sample=0, workers=1).fit(SENTENCES, progress=False)
    assert np.array_equal(rows, SentenceEncoder(by_hand.vectors(), components=0).transform(SENTENCES))
    assert encoder.vectors is MODEL and not MODEL.losses and "cat" in encoder.vectors_
    with pytest.raises(ValueError, match="empty"):
        encoder.fit([])
    encoder.save(tmp_path / "encoder")
    assert np.array_equal(SentenceEncoder.load(tmp_path / "encoder").transform(SENTENCES), rows)
    assert SentenceIndex(encoder).add(SENTENCES).search(SENTENCES[0], by="vectors")[0].score == pytest.approx(
        1
    )
    assert not hasattr(encoder.set_params(vectors__window=2), "vectors_")
    with pytest.raises(TypeError, match=r"model\.vectors\(\)"):
        SentenceEncoder(by_hand)


def test_the_encoders_tokenizer_reads_the_training_text():
    encoder = SentenceEncoder(MODEL, tokenizer="whitespace").fit([each.upper() for each in SENTENCES])
    assert "CAT" in encoder.vectors_.words


def test_one_grid_search_tunes_the_model_and_the_encoder():
    grid = {"sentenceencoder__vectors__vector_size": [4, 6], "sentenceencoder__components": [0, 1]}
    search = GridSearchCV(
        make_pipeline(SentenceEncoder(MODEL), LogisticRegression()), grid, cv=2, error_score="raise"
    )
    best = search.fit(SENTENCES, ["cat" in each for each in SENTENCES]).best_estimator_[0]
    assert best.vectors_.vector_size == search.best_params_["sentenceencoder__vectors__vector_size"]
    with pytest.raises(ValueError, match="did you mean 'vectors__window'"):
        best.set_params(vectors__windw=2)
