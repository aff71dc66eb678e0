"""What a gensim program does either works, or fails with what to write instead."""

import copy
import pickle
import unicodedata

import numpy as np
import peer
import pytest
from topic_corpus import same_vectors, small_model, topic_lines

from w2v_notes import SentenceEncoder, Word2Vec, WordVectors

LINES = topic_lines(1500)


def gensims_callback():
    return pytest.importorskip("gensim.models.callbacks").CallbackAny2Vec


@pytest.fixture(scope="module")
def model():
    return small_model().fit(LINES, progress=False)


@pytest.mark.parametrize(
    ("habit", "error", "advice"),
    [
        (lambda model: Word2Vec(LINES, vector_size=8), TypeError, "Word2Vec(...).fit(sentences)"),
        (lambda model: Word2Vec(shrink_windows=False), TypeError, "no option 'shrink_windows'"),
        (lambda model: Word2Vec(negative=0), ValueError, 'loss="hierarchical"'),
        (lambda model: model.wv, AttributeError, 'model.vectors("input")'),
        (lambda model: model.build_vocab(LINES), AttributeError, "update(corpus)"),
        (lambda model: model.fit(LINES, callback=gensims_callback()()), TypeError, "must be a function"),
        (
            lambda model: model.fit(LINES, initial_vectors=peer.models().KeyedVectors(20)),
            TypeError,
            "must be WordVectors",
        ),
        (lambda model: setattr(model, "alpha", 0.01), AttributeError, "read-only; pass alpha="),
        (lambda model: setattr(model, "colour", 2), AttributeError, "no attribute 'colour'"),
        (lambda model: model.vectors().key_to_index, AttributeError, "vectors.index"),
        (lambda model: model.vectors()[0], KeyError, "matrix[0]"),
        (lambda model: model.vectors().save_word2vec_format, AttributeError, "vectors.save("),
    ],
)
def test_the_error_says_what_to_write(model, habit, error, advice):
    with pytest.raises(error) as raised:
        habit(model)
    assert advice in str(raised.value)


def test_loading_a_foreign_file_as_a_model_points_to_the_vectors(tmp_path):
    (tmp_path / "gensim.model").write_bytes(pickle.dumps(peer.models().KeyedVectors(2)))
    with pytest.raises(ValueError, match=r"WordVectors\.load.*initial_vectors="):
        Word2Vec.load(tmp_path / "gensim.model")


def test_a_subclass_may_set_any_attribute_but_cannot_contradict_an_option():
    class Annotated(Word2Vec):
        def __init__(self, window):
            super().__init__(window=window)
            self.note, self.window = "mine", window

    model = Annotated(3)
    assert (copy.copy(model).note, model.window) == ("mine", 3)
    with pytest.raises(AttributeError, match="read-only"):
        model.window = 5


def test_gensims_reader_and_callback_work(model, tmp_path):
    epochs = []

    class Logger(gensims_callback()):
        def on_epoch_end(self, model):
            epochs.append(len(model.losses))

    (tmp_path / "corpus.txt").write_text("\n".join(LINES))
    reader = peer.models().word2vec.LineSentence(str(tmp_path / "corpus.txt"))
    ported = small_model().fit(reader, callback=Logger().on_epoch_end, progress=False)
    assert same_vectors(ported, model) and epochs == [1, 2, 3]


def test_a_loaded_model_takes_this_machines_options(model, tmp_path):
    model.save(path := tmp_path / "model")
    moved = Word2Vec.load(path, workers=2, deterministic=True)
    assert (moved.workers, moved.deterministic, moved.vector_size) == (2, True, 20)
    assert (Word2Vec.load(path).workers, Word2Vec.load(path, workers=-1).workers) == (1, None)
    with pytest.raises(ValueError, match="workers must be"):
        Word2Vec.load(path, workers=0)


def test_warnings_name_the_callers_line(tmp_path):
    (tmp_path / "twice.txt").write_text("cat 1 0\ncat 0 1\n")
    with pytest.warns(UserWarning) as notes:
        vectors = WordVectors.load(tmp_path / "twice.txt")
        SentenceEncoder(vectors, weighting="mean").fit(["cat"])
        WordVectors(["cat"], np.eye(1), tokenizer=str.split).save(tmp_path / "cat.vec")
    assert [note.filename for note in notes] == [__file__] * 3


@pytest.mark.parametrize("binary", [False, True])
def test_decomposed_keys_in_a_foreign_file_are_kept_and_found(tmp_path, binary):
    typed = ["café", "학교"]
    keys = [unicodedata.normalize("NFD", word) for word in typed]
    keyed = peer.models().KeyedVectors(2)
    keyed.add_vectors(keys, np.eye(2))
    keyed.save_word2vec_format(str(tmp_path / "vectors"), binary=binary)
    vectors = WordVectors.load(tmp_path / "vectors")
    assert vectors.words == keys != typed
    for spellings in (keys, typed, ["CAFÉ", "학교"]):
        assert np.array_equal(vectors[spellings], np.eye(2))
    assert vectors.most_similar("café") == [(keys[1], 0)]
