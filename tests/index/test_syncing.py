"""Following a folder or a table, in the library and the command."""

import os
import shutil
from pathlib import Path

import pytest
from command_line import as_json, error, ok, run
from hypothesis import given
from hypothesis import strategies as st
from sentence_examples import word_vectors

from w2v_notes import SentenceIndex
from w2v_notes.documents import reading
from w2v_notes.documents.markup import markdown_passages
from w2v_notes.documents.passages import PASSAGE_LENGTH, passages
from w2v_notes.index.sources import Source

TABLE = {"column": "text", "id_column": "id"}


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    (tmp_path / "a").mkdir()
    monkeypatch.chdir(tmp_path / "a")
    Path("docs/api").mkdir(parents=True)
    Path("docs/a.md").write_text("# Cats\n\nThe cat purrs.\n\nDogs\n----\nThey bark.\n")
    Path("docs/api/B.TXT").write_text("\nA secretword.\n")


def held(index):
    return {each: index[each] for each in index}


LINES = st.sampled_from(
    ["", "# Title", "text", "  code", "```", "---", "word " * 150, "Long one. " * 400, "長" * 3000]
)


@given(st.lists(LINES, max_size=12))
def test_passages_lose_nothing_and_start_where_they_say(lines):
    found = list(passages(lines))
    assert "".join("".join(text for _, text in found).split()) == "".join("".join(lines).split())
    assert len(dict(found)) == len(found) and all(len(text) <= 2 * PASSAGE_LENGTH + 1 for _, text in found)
    for place, text in found:
        line, column = map(int, f"{place}:1".split(":")[:2])
        assert "\n".join(lines[line - 1 :])[column - 1 :].lstrip(" ").startswith(text)


def test_only_what_changed_is_touched():
    index = SentenceIndex().add(["mine"], ids=["docs/own.md:1"]).sync("docs")
    assert list(index) == ["docs/own.md:1", "docs/a.md:1", "docs/a.md:5", "docs/api/B.TXT:2"]
    index.save("index")
    Path("docs/a.md").write_text("# Cats\n\nThe cat purrs.\n\nDogs\n----\nThey howl.\n# New\nText")
    Path("docs/api/B.TXT").unlink()
    for spelling, counts in [("./docs/", (1, 1, 1, 1)), (Path("docs").resolve(), (0, 0, 0, 3))]:
        (index := SentenceIndex.load("index").sync(spelling)).save("index")
        assert index.last_sync == (*counts, {})
    assert held(index) == held(SentenceIndex().sync("docs")) | {"docs/own.md:1": "mine"}
    assert not any(word in Path("index").read_bytes() for word in (b"secretword", b"B.TXT", b"bark"))


def test_each_pattern_follows_its_own_files():
    index = SentenceIndex().sync("docs", include="*.md").sync("docs", include=["api/**/*.txt"])
    assert len(index.sync("docs", include="*.md")) == 3
    shutil.rmtree("docs/api")
    assert len(index.sync("docs", include="*.md")) == 2
    with pytest.raises(ValueError, match="include="):
        index.sync("docs", include="*.rst")


def test_binary_hidden_and_linked_files_are_skipped_and_counted():
    Path("outside.md").write_text("private")
    Path("docs/.git").mkdir()
    for name, content in {
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
        ".env": b"private",
        ".git/x": b"private",
    }.items():
        Path("docs", name).write_bytes(content)
    Path("docs/link.md").symlink_to("../outside.md"), Path("docs/up").symlink_to("..")
    index = SentenceIndex().sync("docs")
    assert len(index) == 3 and index.search("private") == []
    assert repr(index.last_sync).endswith("skipped 2 hidden, 2 link, 1 binary")


def test_a_file_in_another_encoding_loses_its_old_passages():
    index = SentenceIndex().sync("docs")
    Path("docs/a.md").write_bytes("café au lait".encode("latin-1"))
    with pytest.warns(UserWarning, match="encoding="):
        assert list(index.sync("docs")) == ["docs/api/B.TXT:2"]
    assert index.sync("docs", encoding="latin-1")["docs/a.md:1"] == "café au lait"


def test_a_missing_or_unreadable_folder_removes_nothing(monkeypatch):
    index, scandir = SentenceIndex().sync("docs"), os.scandir

    def refuse(path):
        if Path(path).name == "api":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(os, "scandir", refuse)
        index.sync("docs")
    os.rename("docs", "moved")
    with pytest.raises(FileNotFoundError):
        index.sync("docs")
    assert len(index) == 3


def test_a_source_may_move_but_another_of_its_name_is_refused():
    index = SentenceIndex().sync("docs")
    shutil.copytree("docs", "other/docs")
    os.chdir("other")
    with pytest.raises(ValueError, match="another 'docs'"):
        index.sync("docs")
    shutil.rmtree("../docs")
    assert index.sync("docs").last_sync == (0, 0, 0, 3, {})


@pytest.mark.parametrize("own", [99, "own"])
def test_a_table_is_followed_by_its_ids(own):
    Path("t.csv").write_text("id,text\n1,one\n2,two\n3,three\n")
    index = SentenceIndex().add(["mine"], ids=[own]).sync("t.csv", **TABLE)
    index.add(["mine now"], ids=[type(own)(3)])
    Path("t.csv").write_text("id,text\n4,four\n2,TWO\n")
    assert sorted(held(index.sync("t.csv", **TABLE)).values()) == ["TWO", "four", "mine", "mine now"]
    Path("u.csv").write_text("id,text\n4,other\n")
    with pytest.raises(ValueError, match=r"came from t\.csv"):
        index.sync("u.csv", **TABLE)


@pytest.mark.parametrize("command", ["index docs -o docs/index", "index v docs -o docs/index --components 0"])
def test_the_command_can_be_run_again(command):
    word_vectors().save("v")
    ok(command)
    Path("docs/a.md").write_text("# Cats\nThe cat sleeps.")
    assert "Added 0, replaced 1, removed 1, kept 1; skipped 1 binary" in run(command).err
    assert as_json("search docs/index sleep")[0]["hits"][0]["id"] == "docs/a.md:1"
    assert len(as_json("lookup docs/index")) == 2
    word_vectors(7).save("w")
    assert "made in another way" in error("index w docs -o docs/index")


def test_a_table_given_after_an_index_only_adds():
    flags = "-o index --column text --id-column id"
    for command, row, ids in [
        ("t.csv", "1,a", ["1"]),
        ("t.csv", "2,b", ["2"]),
        ("index t.csv", "3,c", ["2", "3"]),
    ]:
        Path("t.csv").write_text(f"id,text\n{row}\n")
        ok(f"index {command} {flags}")
        assert list(SentenceIndex.load("index")) == ids


def test_an_emptied_folder_is_still_followed():
    ok("index docs -o index")
    shutil.rmtree("docs")
    os.mkdir("docs")
    assert "--allow-empty" in error("index docs -o index")
    for flags in ("--allow-empty", ""):
        ok(f"index docs -o index {flags}")
        assert len(SentenceIndex.load("index")) == 0
    Path("docs/new.md").write_text("New")
    ok("index docs -o index")
    assert list(SentenceIndex.load("index")) == ["docs/new.md:1"]


def test_a_table_with_no_heading_removes_nothing():
    Path("t.csv").write_text("id,text\nA,one\n")
    index = SentenceIndex().sync("t.csv", **TABLE)
    Path("t.csv").write_text("")
    with pytest.raises(ValueError, match="empty"):
        index.sync("t.csv", **TABLE)
    Path("t.csv").write_text("id,text\n")
    with pytest.raises(ValueError, match="allow_empty=True"):
        index.sync("t.csv", **TABLE)
    assert held(index) == {"A": "one"}
    assert held(index.sync("t.csv", allow_empty=True, **TABLE)) == {}


def test_a_heading_inside_a_code_fence_starts_no_passage():
    lines = ["# Title", "```sh", "# a comment", "```", "# Next", "text"]
    assert [place for place, _ in markdown_passages(lines)] == ["1", "5"]


def test_passages_inside_one_long_line_follow_their_file():
    Path("docs/long.txt").write_text("Long one. " * 400)
    index = SentenceIndex().sync("docs")
    before = set(index)
    assert any(each.count(":") == 2 for each in before)
    assert set(index.sync("docs", include="*.md")) == before
    Path("docs/long.txt").unlink()
    assert len(index.sync("docs", include="*.md")) == 3


def test_a_removed_id_no_longer_belongs_to_its_source(tmp_path):
    Path("t.csv").write_text("id,text\nSECRET-7,one\nB,two\n")
    Path("u.csv").write_text("id,text\nSECRET-7,other\n")
    index = SentenceIndex().sync("t.csv", **TABLE).remove(["SECRET-7"])
    index.save("index")
    assert b"SECRET-7" not in Path("index").read_bytes()
    assert index.sync("u.csv", **TABLE)["SECRET-7"] == "other"


def test_two_folders_never_share_an_id():
    index = SentenceIndex().sync(".")
    before = held(index)
    Path("../b/docs").mkdir(parents=True, exist_ok=True)
    os.chdir("../b")
    Path("docs/a.md").write_text("Another text")
    with pytest.raises(ValueError, match="came from"):
        index.sync("docs")
    assert held(index) == before


def test_an_input_is_never_the_output():
    assert "also an input" in error("index docs -o docs/a.md --force")


def test_a_file_that_vanishes_while_the_folder_is_read_is_deleted(monkeypatch):
    index, reader_for = SentenceIndex().sync("docs"), reading.reader_for

    def delete_and_read(file, encoding):
        Path("docs/api/B.TXT").unlink(missing_ok=True)
        return reader_for(file, encoding)

    monkeypatch.setattr(reading, "reader_for", delete_and_read)
    assert list(index.sync("docs")) == ["docs/a.md:1", "docs/a.md:5"]


def test_a_file_comes_in_under_one_name():
    index = SentenceIndex().sync("docs/api")
    with pytest.raises(ValueError, match=r"B\.TXT from docs/api"):
        index.sync("docs")
    assert len(index.sync("docs", include="*.md")) == 3
    os.rename("docs", "manual")
    with pytest.warns(UserWarning, match="still has the texts of docs"):
        index.sync("manual")


def test_an_unchanged_file_is_not_parsed_again(monkeypatch):
    Path("docs/broken.ipynb").write_text("{")
    with pytest.warns(UserWarning, match="broken.ipynb"):
        SentenceIndex().sync("docs").save("index")
    parsed, parse = [], reading._parse
    monkeypatch.setattr(
        reading, "_parse", lambda *given, **more: parsed.append(given[1].name) or parse(*given, **more)
    )
    index = SentenceIndex.load("index")
    Path("docs/a.md").touch()
    with pytest.warns(UserWarning, match="broken.ipynb"):
        assert index.sync("docs").last_sync == (0, 0, 0, 3, {"docs/broken.ipynb": "damaged"})
    assert index.sync("docs", include="*.md").last_sync[:4] == (0, 0, 0, 2) and parsed == []

    Path("docs/broken.ipynb").unlink()
    before = os.stat("docs/api/B.TXT")
    Path("docs/api/B.TXT").write_text("\nA publicword.\n")
    os.utime("docs/api/B.TXT", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert index.sync("docs")["docs/api/B.TXT:2"] == "A publicword." and parsed == ["B.TXT"]


def test_a_passage_that_was_removed_or_replaced_by_hand_comes_back():
    index = SentenceIndex().sync("docs")
    whole = held(index)
    assert held(index.remove(["docs/a.md:5"]).sync("docs")) == whole
    assert held(index.add(["mine"], ids=["docs/a.md:1"]).sync("docs")) == whole


@pytest.mark.parametrize("pattern", ["api/*", "api", "./api/", "*.txt"])
def test_excluded_files_leave_the_index(pattern):
    index = SentenceIndex().sync("docs")
    assert list(index.sync("docs", include="*.md", exclude=pattern)) == ["docs/a.md:1", "docs/a.md:5"]
    assert "1 excluded" in run(f"index docs -o index --exclude '{pattern}'").err


@pytest.mark.parametrize("move", [shutil.copytree, shutil.move])
@pytest.mark.parametrize("index_file", ["index", "docs/index"])
@pytest.mark.parametrize("spelt", [str, os.path.abspath])
def test_an_index_moves_with_its_folder(move, index_file, spelt):
    ok(f"index {spelt('docs')} -o {index_file}")
    os.chdir("..")
    move("a", "b")
    os.chdir("b")
    Path("docs/api/B.TXT").write_text("New")
    ok(f"index {spelt('docs')} -o {index_file}")
    assert held(SentenceIndex.load(index_file)) == held(SentenceIndex().sync(spelt("docs")))


def test_an_index_that_moves_alone_does_not_take_another_folder_for_its_own():
    SentenceIndex().sync("docs").save("index")
    Path("../b/docs").mkdir(parents=True)
    Path("../b/docs/other.md").write_text("Other")
    shutil.move("index", "../b")
    os.chdir("../b")
    with pytest.raises(ValueError, match="another 'docs'"):
        SentenceIndex.load("index").sync("docs")
    assert SentenceIndex.load("index").sync("../a/docs").last_sync == (0, 0, 0, 3, {})


def test_an_index_with_no_stamps_reads_its_markup_anew():
    Path("docs/page.html").write_text("<p>K&#246;ln</p>")
    index = SentenceIndex().add(["<p>K&#246;ln</p>"], ids=["docs/page.html:1"])
    index._store.sources = {"docs": Source(os.path.realpath("docs"), frozenset(index))}  # As 0.2.0 left it.
    assert held(index.sync("docs")) == held(SentenceIndex().sync("docs"))
