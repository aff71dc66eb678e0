"""Which of a folder's files reach an index."""

import os
from pathlib import Path

import pytest
from command_line import run

from w2v_notes import SentenceIndex

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nnot a real one\n"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def files_in(path, **options):
    return {each.partition(":")[0] for each in SentenceIndex().sync(path, **options)}


@pytest.fixture
def project():
    write({".gitignore": "prod.cfg\nnode_modules\n*.log\n", "sub/.gitignore": "!keep.log\n"})
    write(dict.fromkeys(["a.md", "prod.cfg", "node_modules/x/b.md", "sub/keep.log", "sub/other.log"], "text"))
    write({"id_rsa": "text", "server.pem": "text", "backup.txt": KEY})


def test_ignored_files_and_private_keys_stay_out_and_are_counted(project):
    assert files_in(".") == {"a.md", "sub/keep.log"}
    assert repr(SentenceIndex().sync(".").last_sync).endswith("2 hidden, 3 secret, 3 ignored")


@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        ("*.md", {"a.md"}),
        ("*", {"a.md", "sub/keep.log"}),
        ("prod.cfg", {"prod.cfg"}),
        ("*.pem", {"server.pem"}),
        ("backup.txt", {"backup.txt"}),
        ("node_modules/*", {"node_modules/x/b.md"}),
    ],
)
def test_only_a_pattern_that_names_them_brings_them_in(project, pattern, files):
    assert files_in(".", include=pattern) == files


def test_the_repository_above_counts_unless_it_ignores_the_folder_itself(project):
    os.mkdir(".git")
    assert files_in("sub") == {"sub/keep.log"}
    assert files_in("node_modules") == {"node_modules/x/b.md"}


def test_a_file_that_becomes_ignored_loses_its_passages():
    write({"a.md": "text", "b.md": "private"})
    index = SentenceIndex().sync(".")
    write({".gitignore": "b.md"})
    assert list(index.sync(".")) == ["a.md:1"]


def test_only_the_folders_own_files_are_read(tmp_path, monkeypatch):
    write({"home/x.md": "private", "docs/~/x.md": "tilde", "docs/-": "dash"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    os.chdir("docs")
    index = SentenceIndex().sync(".")
    assert {index[each] for each in index} == {"tilde", "dash"}


def test_a_folder_of_tables_follows_no_link_out():
    write({"outside.csv": "text\nprivate\n", "tables/a.csv": "text\nours\n"})
    Path("tables/b.csv").symlink_to("../outside.csv")
    assert "a link out of its folder" in run("index tables --column text -o index").err
    index = SentenceIndex.load("index")
    assert [index[each] for each in index] == ["ours"]


def test_an_encoding_garbles_no_file_that_is_valid_utf8():
    Path("a.txt").write_bytes("café".encode())
    Path("b.txt").write_bytes("café".encode("cp1252"))
    index = SentenceIndex().sync(".", encoding="cp1252")
    assert [index[each] for each in index] == ["café", "café"]


def test_the_repositorys_private_ignore_file_counts_too():
    write({".git/info/exclude": "diary.md\n", "diary.md": "text", "a.md": "text"})
    assert files_in(".") == {"a.md"}
