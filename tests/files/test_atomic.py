"""A save replaces the whole file or nothing."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext, suppress

import pytest

from w2v_notes import WordVectors
from w2v_notes.files.atomic import atomic_files, atomic_path, check_writable, settled

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and permissions")


@pytest.fixture
def vectors():
    matrix = [[0.5, -1], [2, 0.25], [0, 3]]
    return WordVectors(["the", "학교", "new york"], matrix, counts=[9, 4, 1], tokenizer="whitespace")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "v.safetensors"


@posix_only
def test_places_that_cannot_be_saved_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, message in {"none/v.bin": "no folder", ".": "is a folder", "pipe": "not a file"}.items():
        with pytest.raises(OSError, match=message):
            check_writable(tmp_path / name)
    check_writable(tmp_path / "new")
    assert os.listdir(tmp_path) == ["pipe"]


def test_an_interrupted_save_leaves_nothing(path):
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert not os.listdir(path.parent)


# Past a file size limit, a write fails as on a full disk. If its signal is not ignored, the process dies.
SAVE_UNDER_A_LIMIT = """
import resource, signal, sys
import numpy as np
from w2v_notes import WordVectors

vectors = WordVectors(range(1000), np.ones((1000, 100)))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
for path in sys.argv[1:-1]:
    try:
        vectors.save(path)
    except OSError as error:
        print(error.filename, flush=True)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
vectors.save(sys.argv[-1])
"""


@posix_only
def test_a_full_disk_or_a_kill_leaves_the_earlier_file_whole(vectors, tmp_path):
    paths = [tmp_path / name for name in ("full.safetensors", "full.bin", "killed.safetensors")]
    for path in paths:
        path.write_bytes(b"earlier")
    run = subprocess.run([sys.executable, "-c", SAVE_UNDER_A_LIMIT, *paths], capture_output=True, text=True)
    assert run.returncode == -signal.SIGXFSZ
    assert run.stdout.splitlines() == [str(path) for path in paths[:2]]
    assert [path.read_bytes() for path in paths] == [b"earlier"] * 3
    [partial] = tmp_path.glob(".partial-*")
    assert partial.name.endswith("killed.safetensors") and partial.stat().st_size == 100_000
    vectors.save(paths[-1])
    assert set(tmp_path.iterdir()) == set(paths)


def test_a_file_that_windows_holds_open_gets_a_reason(vectors, path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PermissionError, match="open or mapped"):
        vectors.save(path)
    assert not os.listdir(path.parent)


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("steps", range(5))
def test_files_in_a_folder_are_all_old_or_all_new(tmp_path, monkeypatch, steps, is_killed):
    names, real, calls = ["a", "b", "stale"], os.replace, []
    for name in [*names, "mine"]:
        (tmp_path / name).write_text("old")

    def replace(*paths):
        calls.append(paths)
        if len(calls) == steps + 1 or (is_killed and len(calls) > steps):
            raise KeyboardInterrupt
        real(*paths)

    def contents():
        return {path.name: path.read_text() for path in tmp_path.glob("[!.]*")}

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(os, "replace", replace)
        with atomic_files(tmp_path, names) as temporary:
            (temporary / "a").write_text("new"), (temporary / "b").write_text("new")
    assert len({contents()[name] for name in names if name in contents()}) <= 1  # As another library sees it.
    old, new = dict.fromkeys([*names, "mine"], "old"), {"a": "new", "b": "new", "mine": "old"}
    with settled(tmp_path, names) if is_killed else nullcontext():
        assert contents() == (new if steps else old)
    assert len(os.listdir(tmp_path)) == len(contents())
