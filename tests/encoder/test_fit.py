"""A fitted encoder or index survives files and pickles, and fits into scikit-learn and Dask."""

import pickle
import subprocess
import sys

import dask.bag
import numpy as np
import pytest
from distributed import Client, LocalCluster
from folders import FIXTURES
from numpy.testing import assert_allclose, assert_array_equal
from sentence_examples import random_sentences, word_vectors
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline

from w2v_notes import SentenceEncoder, SentenceIndex
from w2v_notes.files.native import load_native, save_native

VECTORS, TRAIN, NEW = word_vectors(), random_sentences(200), random_sentences(30, seed=1)


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weighting": "tfidf", "components": 3},
        {"weighting": "iterated", "a": np.float32(0.5), "whiten": True},
    ],
)
def test_saving_and_pickling_keep_every_bit(tmp_path, options, mmap):
    encoder = SentenceEncoder(VECTORS, **options).fit(TRAIN)
    encoder.save(tmp_path / "encoder")
    loaded = SentenceEncoder.load(tmp_path / "encoder", mmap=mmap)
    for again in (loaded, pickle.loads(pickle.dumps(encoder)), pickle.loads(pickle.dumps(loaded))):
        assert_array_equal(again.transform(NEW), encoder.transform(NEW))
    assert_array_equal(loaded.fit_transform(NEW), encoder.fit_transform(NEW))


def test_a_saved_encoder_refits_without_its_count_file(tmp_path):
    counts = tmp_path / "counts.txt"
    counts.write_text("the 60\ncat 10\nvectorless 30\n")
    encoder = SentenceEncoder(word_vectors(counts=None), counts=counts).fit(TRAIN)
    expected = clone(encoder).fit_transform(NEW)
    counts.unlink()
    encoder.save(tmp_path / "encoder")
    loaded = SentenceEncoder.load(tmp_path / "encoder")
    assert loaded.vectors.counts is None
    assert_array_equal(loaded.fit_transform(NEW), expected)


def test_a_pickle_holds_the_matrix_once():
    vectors = word_vectors(1000)
    assert len(pickle.dumps(SentenceEncoder(vectors).fit(TRAIN))) < 1.2 * vectors.matrix.nbytes


@pytest.mark.parametrize("on_vectors", [False, True])
def test_a_tokenizer_function_is_asked_for_again(tmp_path, on_vectors):
    custom = {"tokenizer": lambda text: text.split("|")}
    encoder = SentenceEncoder(word_vectors(**custom)) if on_vectors else SentenceEncoder(VECTORS, **custom)
    expected = encoder.fit(map(str.split, TRAIN)).transform(["the|cat"])
    encoder.save(tmp_path / "encoder")
    SentenceEncoder.load(tmp_path / "encoder").save(tmp_path / "encoder")
    loaded = SentenceEncoder.load(tmp_path / "encoder")
    assert_array_equal(loaded.transform([["the", "cat"]]), expected)
    with pytest.raises(ValueError, match="tokenizer="):
        loaded.transform(["the|cat"])
    assert_array_equal(SentenceEncoder.load(tmp_path / "encoder", **custom).transform(["the|cat"]), expected)


def test_version_1_files_open():
    # "the", "cat" and "학교" are the axes; a = 0.1 and p = (0.6, 0.1, 0); the first axis is removed.
    encoder = SentenceEncoder.load(FIXTURES / "encoder-v1.safetensors")
    assert_allclose(encoder.transform(["The cat, 학교"]), [[0, 0.5 / 3, 1 / 3]], atol=1e-6)
    assert encoder.counts == {"the": 6, "cat": 1, "": 3}
    hits = SentenceIndex.load(FIXTURES / "index-v1.safetensors").search("학교", by="vectors")
    assert [(hit.id, hit.text) for hit in hits] == [(2, "the 학교"), (3, "cat 학교"), (0, "The cat")]
    assert_allclose([hit.score for hit in hits], [1, 2 / 5**0.5, 0], atol=1e-6)


def test_a_file_of_another_kind_is_named():
    with pytest.raises(ValueError, match=r"SentenceIndex\.load"):
        SentenceEncoder.load(FIXTURES / "index-v1.safetensors")
    with pytest.raises(ValueError, match=r"SentenceEncoder\.load"):
        SentenceIndex.load(FIXTURES / "encoder-v1.safetensors")


def test_a_file_whose_parts_disagree_is_refused(tmp_path):
    encoder = SentenceEncoder(VECTORS, whiten=False, counts={"the": 1}).fit(TRAIN)
    SentenceIndex(encoder).add(NEW).save(tmp_path / "index")
    file = load_native(tmp_path / "index", "index", 5)
    cut = [({**file.arrays, name: array[..., :-1]}, file.metadata) for name, array in file.arrays.items()]
    wrong = [(file.arrays, {**file.metadata, name: bad}) for name in file.metadata for bad in (0, [0], "x")]
    for arrays, metadata in cut + wrong:
        save_native(tmp_path / "edited", "index", 5, arrays, metadata)
        with pytest.raises(ValueError, match=r"damaged|unknown tokenizer"):
            SentenceIndex.load(tmp_path / "edited")


def test_grid_search_finds_the_weighting_that_sees_a_frequent_word():
    labels = [sentence.split().count("the") > 1 for sentence in TRAIN]
    pipeline = Pipeline(
        [("encode", SentenceEncoder(word_vectors(80))), ("classify", LogisticRegression(C=10))]
    )
    grid = {"encode__weighting": ["sif", "mean"], "encode__components": [0, 1]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(TRAIN, labels)
    assert search.best_params_["encode__weighting"] == "mean"
    assert search.score(TRAIN, labels) > 0.85
    assert "SentenceEncoder" in search.best_estimator_._repr_html_()


def test_a_clone_shares_the_vectors_but_not_the_fit():
    pipeline = make_pipeline(SentenceEncoder(VECTORS, a=0.5)).fit(TRAIN)
    assert_array_equal(pipeline.transform(NEW), pipeline[0].transform(NEW))
    twin = clone(pipeline)[0]
    assert twin.vectors is VECTORS and twin.a == 0.5 and not hasattr(twin, "components_")


def test_importing_needs_neither_scikit_learn_nor_dask():
    script = "import sys, w2v_notes.search; sys.exit(bool({'sklearn', 'dask'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.slow
def test_map_partitions_in_another_process():
    encoder = SentenceEncoder(VECTORS, workers=1).fit(TRAIN)
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster):
        rows = dask.bag.from_sequence(NEW, npartitions=4).map_partitions(encoder.transform).compute()
    assert_array_equal(rows, encoder.transform(NEW))
