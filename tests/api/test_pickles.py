"""What any release pickled still works, and new pickles name nothing private."""

import io
import pickle
from copy import deepcopy

import numpy as np
import pytest
from folders import FIXTURES
from numpy.testing import assert_allclose
from topic_corpus import same_vectors, topic_lines

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors


@pytest.fixture
def old():
    return pickle.loads((FIXTURES / "objects-a79f1bf.pickle").read_bytes())


def test_models(old):
    saved = Word2Vec.load(FIXTURES / "word2vec-hierarchical-v1.safetensors")
    assert same_vectors(old["model"], saved) and old["untrained"].window == 3
    assert (old["model"].vectors().tokenizer, old["model_of_lists"].vectors().tokenizer) == ("words", None)
    assert len(old["model"].update(topic_lines(900, topics=[9]), progress=False).vectors()) == 36


def test_vectors(old):
    assert old["vectors"]["학교"].tolist() == [2, 0.25] and old["vectors"].tokenizer == "whitespace"
    with pytest.raises(KeyError, match="tokenizer="):
        old["vectors_of_a_function"]["cat"]


def test_encoder_index_and_results(old):
    encoder = SentenceEncoder.load(FIXTURES / "encoder-v1.safetensors")
    assert np.array_equal(old["encoder"].transform(["The cat, 학교"]), encoder.transform(["The cat, 학교"]))
    hits, explanation, coverage, correlation, accuracy = old["results"]
    assert (
        hits
        == old["index"].search("학교", by="vectors")
        == SentenceIndex.load(FIXTURES / "index-v1.safetensors").search("학교", by="vectors")
    )
    assert (explanation, coverage) == (encoder.explain("cat"), encoder.coverage(["cat"]))
    assert (correlation.pairs, accuracy.accuracy) == (3, 1)


@pytest.fixture(params=["as released", "pickled again"])
def second(request):
    objects = pickle.loads((FIXTURES / "objects-3fcaad6.pickle").read_bytes())
    return objects if request.param == "as released" else pickle.loads(pickle.dumps(objects))


def test_the_second_releases_models_and_vectors(second):
    expected = second["expected"]
    for vectors in (second["vectors"], second["subword_model"].vectors()):
        assert_allclose(vectors["t0w1x"], expected["built"], atol=1e-6)
        assert "new_york" in dict(vectors.phrases()) and vectors.counts.sum() > 2000
    model = second["function_model"]
    assert model.vectors().matrix.tolist() == expected["function_model"] and model.tokenizer == str.split
    assert "T9!" in model.update(["T9! t0w1"] * 9, progress=False).vectors().words
    assert second["untrained"].window is None and not second["untrained"].losses


def test_the_second_releases_encoders(second):
    texts = second["expected"]["texts"]
    for name in ("encoder", "static_encoder", "training_encoder"):
        assert_allclose(second[name].transform(texts), second["expected"][name], atol=1e-6)
    assert second["encoder"].vectors is second["vectors"] and second["encoder"].whiten
    assert isinstance(second["training_encoder"].vectors, Word2Vec)
    with pytest.raises(ValueError, match="not fitted"):
        second["unfitted_encoder"].transform(texts)


def test_the_second_releases_indexes_and_results(second):
    hits, pairs, explanation, coverage, correlation, accuracy = second["results"]
    texts, index = second["expected"]["texts"], second["index"]
    assert list(index) == ["a", "c", "d"] and second["loaded_index"]["007"] == "학교"
    assert index.search(texts[0], by="vectors") == [
        (*hit[:2], pytest.approx(hit.score, abs=1e-6)) for hit in hits
    ]
    assert second["numbered_index"].search("cats", by="words")[0].id == 2
    assert list(second["numbered_index"].add(["cat"])) == [0, 1, 2, 3]
    assert {pair.first_id for pair in pairs} <= set(index) and explanation[1].word == "new_york"
    assert (coverage.sentences, correlation.pairs, accuracy.questions) == (2, 3, 1)


@pytest.mark.parametrize("times_pickled_again", [0, 1])
def test_the_third_releases_objects(times_pickled_again):
    third = pickle.loads((FIXTURES / "objects-16c58da.pickle").read_bytes())
    third = pickle.loads(pickle.dumps(third)) if times_pickled_again else third
    expected, texts = third["expected"], third["expected"]["texts"]
    assert_allclose(third["model"].vectors().matrix, expected["model"])
    assert_allclose(third["encoder"].transform(texts), expected["encoder"], atol=1e-6)
    assert_allclose(third["classifier"].predict_proba(texts), expected["probabilities"], atol=1e-5)
    for index in (third["index"], third["word_index"]):
        first = next(iter(index))
        assert index.search(index[first])[0].text == index[first]


def named_in(value):
    found = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            found.add(name if module.startswith("w2v_notes") else None)
            return super().find_class(module, name)

    Reader(io.BytesIO(pickle.dumps(value))).load()
    return found - {None}


def test_a_pickle_names_only_the_public_classes(old, second):
    del old["results"], second["results"]
    assert named_in([old, second]) == {"Word2Vec", "WordVectors", "SentenceEncoder", "SentenceIndex"}


def test_a_pickle_from_a_later_version_says_to_upgrade(old, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(WordVectors, "_FORMAT", ("vectors", 99))
        pickled = pickle.dumps(old["vectors"])
    with pytest.raises(ValueError, match=r"version 99 .* upgrade"):
        pickle.loads(pickled)


def test_a_subclass_keeps_its_own_attributes_and_a_matrix_is_held_once():
    class Tagged(WordVectors):
        pass

    vectors = Tagged(list(map(str, range(100))), np.random.default_rng(0).random((100, 1000)), range(100))
    vectors._tag = "mine"
    assert (type(again := deepcopy(vectors)), again._tag, again.counts[7]) == (Tagged, "mine", 7)
    encoder = SentenceEncoder(WordVectors(vectors.words, vectors.matrix), weighting="mean", components=0)
    assert len(pickle.dumps(SentenceIndex(encoder))) < 1.1 * vectors.matrix.nbytes
