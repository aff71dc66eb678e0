"""SentenceEncoder.train: its kernel against chapter 19, and the encoder as a user meets it."""

import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import as_json, error, ok, write_lines
from folders import FIXTURES
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline

from w2v_notes import SentenceEncoder, SentenceIndex, TextClassifier
from w2v_notes.contrastive import training
from w2v_notes.contrastive.features import weigh_features
from w2v_notes.contrastive.pairs import cut_passages, draw_cuts, make_batch
from w2v_notes.contrastive.steps import StripedTable, select_rows
from w2v_notes.passage_vectors import feature_weights, table_loss, text_features, word_features

RNG = np.random.default_rng(0)
WORDS = ["".join(RNG.choice(list("abcdefghiklmnoprstu"), 7)) for _ in range(240)]
TOPICS = np.arange(400) % 4
TEXTS = [" ".join(RNG.choice(WORDS[60 * topic : 60 * topic + 60], 6)) for topic in TOPICS]


def train(texts=TEXTS, **options):
    return SentenceEncoder.train(texts, **{"vector_size": 32, "progress": False} | options)


@pytest.fixture(scope="module")
def encoder():
    return train()


def test_a_step_is_the_chapters():
    words = ["taxes", "taxi", "axes", "a", "schools", "school"]
    lines = [RNG.integers(6, size=RNG.integers(2, 9)) for _ in range(150)]  # More than one block of rows.
    ids = np.int32([word for line in lines for word in (*line, -1)])
    passages = cut_passages(ids)
    features = weigh_features(words, np.bincount(ids[ids >= 0]), passages)
    cuts = next(draw_cuts(passages, 150, RNG))
    batch = make_batch(ids, cuts, features.idf[:6])

    feature_idf = feature_weights([[words[word] for word in line] for line in lines])
    row_of = dict(
        zip([name for word in words for name in word_features(word)], features.shares.columns, strict=True)
    )
    X = np.zeros((2, 150, len(features.idf)))
    for pair, (start, span_start, span_stop, stop) in enumerate(zip(*cuts, strict=True)):
        sides = ids[span_start:span_stop], [*ids[start:span_start], *ids[span_stop:stop]]
        for side, text in enumerate(sides):
            for name, value in text_features([words[word] for word in text], feature_idf).items():
                X[side, pair, row_of[name]] = value

    with ThreadPoolExecutor(2) as pool:
        table = StripedTable(len(features.idf), 48, pool, threads=3)
        table.randomise(seed=0)
        before = table.rows(0)
        loss = table.step(select_rows(features.shares, batch.words), batch.texts, rate=0.01)
    plain_loss, gradient = table_loss(before.astype(float), *X)
    assert loss == pytest.approx(plain_loss, rel=1e-5) and abs(gradient).max() > 1
    assert_allclose((before - table.rows(0)) / 0.01, gradient, atol=1e-3)


def test_a_text_is_pooled_as_the_chapter_says(encoder):
    one, other = encoder.vectors_[WORDS[0]], encoder.vectors_[WORDS[1]]
    expected = (1 + np.log(3)) * one + other
    [row] = encoder.transform([[WORDS[0], WORDS[1], WORDS[0], WORDS[0]]])
    assert_allclose(row, expected / np.linalg.norm(expected), atol=1e-6)


def test_texts_of_one_subject_meet_though_they_share_no_word(encoder):
    index = SentenceIndex(encoder).add(TEXTS)
    without_it = [number for number, text in enumerate(TEXTS) if WORDS[0] not in text]
    assert {TOPICS[hit.id] for hit in index.search(WORDS[0], 10, among=without_it)} == {0}
    groups = make_pipeline(clone(encoder), KMeans(4, n_init=5, random_state=0)).fit_predict(TEXTS)
    assert adjusted_rand_score(TOPICS, groups) > 0.9
    classifier = TextClassifier(encoder).fit(TEXTS[:8], TOPICS[:8])
    assert classifier.score(TEXTS, TOPICS) > 0.9


def test_a_seed_gives_the_same_bits_from_any_source_on_any_threads(encoder, tmp_path):
    write_lines(tmp_path / "lines", TEXTS)
    others = [
        train(workers=1),
        train(iter(TEXTS), workers=3),
        train(tmp_path / "lines"),
        train(pd.DataFrame({"text": TEXTS, "other": 1}), column="text"),
        train(SentenceIndex().add(TEXTS)),
    ]
    for other in others:
        assert_array_equal(other.transform(TEXTS), encoder.transform(TEXTS))
    assert not np.allclose(train(seed=1).transform(TEXTS), encoder.transform(TEXTS))


def test_an_unseen_word_lands_by_its_spelling_and_a_file_keeps_it(encoder, tmp_path):
    texts = [WORDS[0], WORDS[0] + "s", "zzzz"]
    known, unseen, strange = encoder.transform(texts)
    assert known @ unseen > 0.7 and not strange.any()
    encoder.save(tmp_path / "file")
    for copy in (SentenceEncoder.load(tmp_path / "file"), pickle.loads(pickle.dumps(encoder))):
        assert_array_equal(copy.transform(texts), encoder.transform(texts))
        assert SentenceIndex(copy).add(TEXTS).search(TEXTS[0]) == SentenceIndex(encoder).add(TEXTS).search(
            TEXTS[0]
        )


def test_the_stored_encoder_gives_its_values():
    rows = SentenceEncoder.load(FIXTURES / "encoder-v4.safetensors").transform(["cats cats purr", "kitten"])
    assert_allclose(rows[:, :2], [[-0.1366, -0.0015], [-0.0737, 0.0777]], atol=1e-4)


def test_the_table_is_bounded(monkeypatch):
    monkeypatch.setattr(training, "MAX_WORDS", 50)
    monkeypatch.setattr("w2v_notes.contrastive.features.MAX_NGRAMS", 70)
    table, _ = training.train_table(training.Corpus.of(TEXTS), training.PassageOptions(16), progress=False)
    assert (len(table.matrix), len(table.builder.matrix)) == (50, 70)


@pytest.mark.parametrize(
    ("texts", "options", "problem"),
    [
        (TEXTS[:7], {}, "at least 8 texts"),
        (WORDS, {}, "two words or more"),
        ([], {}, "no sentence has a word"),
        (TEXTS, {"vector_size": 100}, "multiple of 16"),
        (TEXTS, {"epochs": 0}, "epochs"),
    ],
)
def test_what_cannot_be_trained_is_refused(texts, options, problem):
    with pytest.raises(ValueError, match=problem):
        train(texts, **options)


def test_ctrl_c_stops_it(encoder):
    threads = set(threading.enumerate())
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    if threading.current_thread() is not threading.main_thread():
        pytest.skip("only the main thread hears signals")
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        train(epochs=10**6)
    timer.join()
    assert set(threading.enumerate()) - threads == set()


def test_the_command_trains_and_trains_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("first", TEXTS[:40]), write_lines("more", TEXTS[40:80])
    ok("index first -o index --train")
    assert as_json(f"search index '{TEXTS[3]}' --by vectors")[0]["hits"][0]["id"] == 3
    ok("index index more -o index --train --seed 1")
    expected = SentenceIndex(SentenceEncoder.train(TEXTS[:80], seed=1, progress=False)).add(TEXTS[:80])
    assert_array_equal(SentenceIndex.load("index").vectors(), expected.vectors())
    ok("index index -o index --train")
    assert len(index := SentenceIndex.load("index")) == 80 and not np.allclose(
        index.vectors(), expected.vectors()
    )
    assert "at least 8 texts" in error("index - -o other --train", b"too few")
    assert "needs --train" in error("index first -o other --seed 1")


def test_a_trained_folder_is_still_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    for number, text in enumerate(TEXTS[:12]):
        Path(f"docs/{number}.txt").write_text(text)
    ok("index docs -o index --train")
    Path("docs/0.txt").unlink()
    for flags in ("", "--train"):
        ok(f"index docs -o index {flags}")
        assert SentenceIndex.load("index").vectors().shape == (11, 256)


@pytest.mark.parametrize(("passages", "steps"), [(100, 50), (5120, 100), (51_200, 600), (512_000, 3000)])
def test_the_default_steps_suit_the_collections_size(passages, steps):
    assert training.count_steps(passages, epochs=None) == steps
