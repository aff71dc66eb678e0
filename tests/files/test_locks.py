"""Threads and processes that share an index, or a file's name, lose nothing."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from command_line import PROGRAM, write_lines
from sentence_examples import random_sentences, word_vectors

from w2v_notes import SentenceEncoder, SentenceIndex
from w2v_notes.files.atomic import atomic_path


def new_index():
    return SentenceIndex(SentenceEncoder(word_vectors(), components=0))


def texts_of(index):
    return sorted(hit.text for hit in index.search("the", topn=10**6, by="vectors"))


def test_threads_add_every_row():
    index, texts = new_index(), random_sentences(2500)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(index.add, (texts[at : at + 5] for at in range(0, 2500, 5))))
    assert texts_of(index) == sorted(texts)


def test_a_save_that_would_drop_anothers_rows_is_refused(tmp_path):
    new_index().add(["cat"]).save(path := tmp_path / "index")
    one, other = SentenceIndex.load(path), SentenceIndex.load(path)
    for text in ("of", "the"):
        one.add([text]).save(path)
    with pytest.raises(OSError, match="replaced since it was loaded"):
        other.add(["w1"]).save(path)
    other.save(tmp_path / "other")
    assert texts_of(SentenceIndex.load(path)) == ["cat", "of", "the"]


@pytest.mark.slow
def test_commands_that_add_to_one_file_take_turns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_index().add(["cat"]).save("index")
    write_lines("more.txt", random_sentences(20_000))
    jobs = [
        subprocess.Popen([*PROGRAM, *["index", "index", "more.txt", "-o", "index", "--quiet"]])
        for _ in range(3)
    ]
    assert [job.wait() for job in jobs] == [0, 0, 0] and len(SentenceIndex.load("index")) == 60_001


@pytest.mark.slow
def test_commands_that_make_one_index_lose_no_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        os.mkdir(name)
        write_lines(f"{name}/x.md", random_sentences(2000))
    jobs = [subprocess.Popen([*PROGRAM, "index", name, "-o", "index", "--quiet"]) for name in "abc"]
    assert [job.wait() for job in jobs] == [0, 0, 0]
    assert {each[0] for each in SentenceIndex.load("index")} == set("abc")


@pytest.mark.skipif(os.name != "posix", reason="Windows deletes no open file")
def test_another_users_lock_file_does_not_stop_a_save(tmp_path, monkeypatch):
    (lock := tmp_path / ".index.lock").touch()
    access = os.access
    monkeypatch.setattr(
        os, "access", lambda path, *more, **named: path != lock and access(path, *more, **named)
    )
    monkeypatch.setattr("filelock.FileLock.acquire", mock.Mock(side_effect=PermissionError))
    new_index().add(["cat"]).save(tmp_path / "index")
    assert list(SentenceIndex.load(tmp_path / "index")) == [0]


FORK = """
import os, signal, threading
from w2v_notes import SentenceIndex
index = SentenceIndex().add(["a cat"] * 9, ids=range(1, 10))
index.search("cat", among=[1])
def churn():
    while True:
        index.add(["a dog"] * 50, ids=range(10, 60)).search("dog", among=[10])
threading.Thread(target=churn, daemon=True).start()
for _ in range(30):
    if not (child := os.fork()):
        signal.alarm(20)
        os._exit(len(index.search("cat", among=[1])) != 1)
    if os.waitpid(child, 0)[1]:
        os._exit(1)
os._exit(0)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_beside_a_busy_thread_searches():
    assert subprocess.run([sys.executable, "-W", "ignore", "-c", FORK]).returncode == 0


def test_saves_to_one_name_take_turns_and_clear_what_a_killed_one_left(tmp_path):
    (tmp_path / ".partial-0123abcd-v[1]").write_text("half")
    (other := tmp_path / ".partial-0123abcd-another").touch()
    (path := tmp_path / "v[1]").write_text("0")

    def add_one(_):
        with atomic_path(path) as temporary:
            temporary.write_text(str(int(path.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(40)))
    assert set(tmp_path.iterdir()) == {other, path} and path.read_text() == "40"
