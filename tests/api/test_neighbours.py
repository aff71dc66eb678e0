"""Baskets: whole-line windows, and neighbours in batches, among some words, past unknown ones."""

import numpy as np
import pytest
from command_line import SMALL, as_json, error, ok, write_lines
from sentence_examples import WORDS, word_vectors
from topic_corpus import VARIANTS, purity, small_model, topic_lines

from w2v_notes import Word2Vec, WordVectors
from w2v_notes.base import nearest
from w2v_notes.train.threads import Threads

VECTORS = word_vectors()


@pytest.mark.parametrize("among", [None, [*WORDS[::3], "unknown", "CAT"], []])
@pytest.mark.parametrize("topn", [0, 3, 100])
def test_a_batch_gives_what_single_queries_do(among, topn, monkeypatch):
    monkeypatch.setattr(nearest, "_SCORES", 13 * 7), monkeypatch.setattr(nearest, "_QUERIES", 2)
    queries = ["cat", ["the", "w3", "nothing"], VECTORS["of"], ["nothing"], []]
    options = {"topn": topn, "among": among, "skip_unknown": True}
    found = VECTORS.most_similar_many(queries, **options)
    for query, best in zip(queries, found, strict=True):
        alone = VECTORS.most_similar(query, **options)
        assert best == alone
    assert found[3] == found[4] == VECTORS.most_similar_many([]) == []
    allowed = WORDS if among is None else [word.lower() for word in among]
    assert (
        list(dict(found[1]))
        == [w for w, _ in VECTORS.most_similar(["the", "w3"], topn=99) if w in allowed][:topn]
    )


def test_equal_words_tie_in_their_order_alone_and_in_a_batch():
    vectors = WordVectors([f"w{n}" for n in range(300)], np.tile(VECTORS.matrix[:3], (100, 1)))
    expected = [f"w{n}" for n in range(3, 18, 3)]
    for best in (vectors.most_similar("w0", topn=5), *vectors.most_similar_many(["w0"] * 3, topn=5)):
        assert [word for word, _ in best] == expected


def test_an_unknown_word_is_an_error_unless_it_is_skipped():
    with pytest.raises(KeyError, match="nothing"):
        VECTORS.most_similar_many([["cat", "nothing"]])
    with pytest.raises(TypeError, match="not one string"):
        VECTORS.most_similar("cat", among="the of")


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_with_no_window_every_word_of_a_line_predicts_every_other(architecture, loss, monkeypatch, tmp_path):
    counted, train_epoch = [], Threads.train_epoch
    monkeypatch.setattr(Threads, "train_epoch", lambda *job: counted.append(train_epoch(*job)) or counted[-1])
    lines = [*topic_lines(1500), " ".join(topic_lines(3, topics=[0]))]
    model = small_model(architecture=architecture, loss=loss, window=None).fit(lines, progress=False)
    assert counted[0][1] == (15_030 if architecture == "cbow" else 1500 * 10 * 9 + 30 * 29)
    model.save(tmp_path / "model")
    assert purity(model.vectors()) == 1 and Word2Vec.load(tmp_path / "model").window is None


def test_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("text", topic_lines(1500)), write_lines("stock", ["t1w1", "", "t2w2 ", "gone"])
    ok(f"train text -o v --whole-line {SMALL}")
    assert [row["word"] for row in as_json("similar v t2w1 gone --skip-unknown --among stock")] == [
        "t2w2",
        "t1w1",
    ]
    write_lines("long", [" ".join(topic_lines(1001))])
    assert "allows 10,000" in error("train long -o v --whole-line")
