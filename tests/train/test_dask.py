"""Training on a real Dask cluster of processes on the loopback interface."""

import gzip
import logging
import os
import time
from importlib import import_module
from itertools import count
from unittest import mock

import pytest
from distributed import Client, LocalCluster
from distributed.core import Status
from topic_corpus import VARIANTS, purity, same_vectors, small_model, topic_lines

from w2v_notes.train import rounds, run
from w2v_notes.train.dask import Shards, cluster_log
from w2v_notes.train.exchange import ShardLostError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared_client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=3, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def client(shared_client):
    """An earlier test may have killed a worker, and a result depends on how many there are."""
    shared_client.wait_for_workers(3)
    return shared_client


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each third of the file has topics of its own, so a shard that is skipped shows."""
    path = tmp_path_factory.mktemp("cluster") / "corpus.txt"
    thirds = [topic_lines(2000, topics=[topic, topic + 1]) for topic in (0, 2, 4)]
    path.write_text("\n".join(line for third in thirds for line in third))
    return path


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_workers_train_every_shard(client, corpus, architecture, loss, monkeypatch):
    options = {"architecture": architecture, "loss": loss, "epochs": 2}
    alone = small_model(**options).fit(corpus, progress=False)
    monkeypatch.delattr(run, "count_corpus")  # The client must not read the text.
    model = small_model(**options).fit(corpus, client=client, progress=False)
    assert model.vectors().words == alone.vectors().words
    assert model.vectors().counts.tolist() == alone.vectors().counts.tolist()
    assert purity(model.vectors()) == 1
    assert model.losses[-1] == pytest.approx(alone.losses[-1], rel=0.1)
    assert not any(client.run(lambda: len(import_module("w2v_notes.train.dask_worker")._REGISTRY)).values())


def test_a_checkpoint_resumes_and_an_update_adds_words(client, corpus, tmp_path):
    def fit(**more):
        return small_model(deterministic=True, epochs=2).fit(corpus, client=client, progress=False, **more)

    fit(checkpoint=tmp_path / "c", callback=lambda _: True)
    with pytest.raises(ValueError, match="on 3 Dask workers, and this one has no cluster"):
        small_model(deterministic=True, epochs=2).fit(corpus, checkpoint=tmp_path / "c", progress=False)
    model = fit(checkpoint=tmp_path / "c")
    assert same_vectors(model, fit())
    (tmp_path / "more.txt").write_text("\n".join(topic_lines(2000, topics=[8, 9])))
    assert len(model.update(tmp_path / "more.txt", client=client, progress=False).vectors()) == 96


def test_subwords_phrases_and_whole_lines(client, corpus, tmp_path):
    (tmp_path / "text").write_text(corpus.read_text().replace("t0w1 ", "hong kong "))
    options = {"subwords": (2, 4), "phrases": True, "window": None, "epochs": 2}
    alone = small_model(**options).fit(tmp_path / "text", progress=False).vectors()
    vectors = small_model(**options).fit(tmp_path / "text", client=client, progress=False).vectors()
    assert vectors.phrases() == alone.phrases() == [("hong_kong", pytest.approx(1))]
    assert (vectors.words, vectors.counts.tolist()) == (alone.words, alone.counts.tolist())
    assert all(word.startswith("t3") for word, _ in vectors.most_similar("t3w99"))


def test_a_corpus_in_the_home_folder_is_found(client, corpus, monkeypatch):
    monkeypatch.setenv("HOME", str(corpus.parent))
    assert len(small_model(epochs=1).fit(f"~/{corpus.name}", client=client, progress=False).losses) == 1


def test_what_cannot_be_shared_out_is_said(client, corpus, tmp_path):
    with pytest.raises(TypeError, match="workers can read"):
        small_model().fit(["a cat"], client=client)
    with pytest.raises(TypeError, match="Client"):
        small_model().fit(corpus, client="a scheduler's address")
    with pytest.raises(OSError, match="absent"):
        small_model().fit(tmp_path / "absent", client=client)
    (tmp_path / "one.gz").write_bytes(gzip.compress(corpus.read_bytes()))
    with pytest.warns(UserWarning, match="only 1 of the 3 workers"):
        small_model(epochs=1).fit(tmp_path / "one.gz", client=client, progress=False)


def after_stretch(number, action):
    """Within the block, `action` is called after that stretch."""
    stretches = count(1)
    return mock.patch.object(cluster_log, "debug", lambda *_: next(stretches) == number and action())


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(rounds, "_MOST_ROUNDS_A_STRETCH", 4)


def fail_in_round(number, how):
    """A function that makes a worker call `how` in that round, once."""

    def install():  # Local, so that it is sent whole: workers cannot import this file.
        trainer = import_module("w2v_notes.train.rounds").ShardTrainer
        real = trainer._train_round

        def train_round(self, stretch, current, *more):
            if current == number:
                trainer._train_round = real
                how()
            real(self, stretch, current, *more)

        trainer._train_round = train_round

    return install


def test_one_workers_error_ends_the_run_and_the_cluster_trains_again(client, corpus):
    client.run(fail_in_round(5, lambda: 1 / 0), workers=sorted(client.nthreads())[:1])
    with pytest.raises(ZeroDivisionError):
        small_model().fit(corpus, client=client, progress=False)
    assert purity(small_model(epochs=2).fit(corpus, client=client, progress=False).vectors()) == 1


@pytest.mark.parametrize("trouble", ["one paused", "all paused", "busy"])
def test_a_paused_or_busy_worker_is_waited_for(client, corpus, trouble, caplog, short_stretches):
    def fit():
        return small_model(deterministic=True, epochs=1).fit(corpus, client=client, progress=False)

    def pause(dask_worker):  # Local, so that it is sent whole: workers cannot import this file.
        dask_worker.memory_manager.memory_pause_fraction = False  # Or Dask would resume it at once.
        dask_worker.status = Status.paused
        dask_worker.loop.call_later(3, setattr, dask_worker, "status", Status.running)

    def disturb():
        if trouble == "busy":
            others.extend(client.map(time.sleep, [2, 2], workers=first, pure=False, priority=10))
        else:
            client.run(pause, workers=first if trouble == "one paused" else None)

    undisturbed, first, others = fit(), sorted(client.nthreads())[:1], []
    with after_stretch(2, disturb):
        assert same_vectors(fit(), undisturbed)
    assert "lost" not in caplog.text


def test_an_adaptive_cluster_with_no_workers_trains_on_a_table(corpus, tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,text\n" + "".join(f"1,{line}\n" for line in corpus.read_text().splitlines())
    )
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster, set_as_default=False) as client:
        cluster.adapt(minimum=0, maximum=2, interval="200ms")
        # The pause after each epoch lets the cluster retire every worker.
        job = {"column": "text", "client": client, "callback": lambda _: time.sleep(2), "progress": False}
        assert purity(small_model(epochs=2).fit(tmp_path / "a.csv", **job).vectors()) == 1


def test_a_worker_that_dies_while_the_others_wait_changes_nothing(client, corpus, caplog, short_stretches):
    def fit():
        return small_model(deterministic=True, epochs=2).fit(corpus, client=client, progress=False)

    undisturbed = fit()
    client.run(fail_in_round(6, lambda: os._exit(1)), workers=sorted(client.nthreads())[:1])
    model = fit()
    assert "a worker was lost" in caplog.text
    assert same_vectors(model, undisturbed) and purity(model.vectors()) == 1


def test_the_model_is_collected_only_when_needed_and_a_death_replays_the_rest(client, corpus, monkeypatch):
    def fit(**more):
        return small_model(deterministic=True, epochs=3).fit(corpus, client=client, progress=False, **more)

    def train(shards, stretch, report):
        calls.append((stretch.epoch.number, stretch.is_collected))
        if len(calls) == 6:
            raise ShardLostError
        return real(shards, stretch, report)

    calls, real = [], Shards.train
    monkeypatch.setattr(Shards, "train", train)
    watched, unwatched = fit(callback=lambda model: None), fit()
    assert calls == [(0, True), (1, True), (2, True), *[(0, False), (1, False), (2, True)] * 2]
    assert same_vectors(watched, unwatched) and watched.losses == unwatched.losses
