"""What is read of each kind of document, and what is said of those that cannot be read."""

import gzip
import json
import sys
import zipfile
from pathlib import Path

import pytest
from command_line import as_json, ok, run
from office_files import write_pdf, write_word, write_workbook

from w2v_notes import SentenceIndex
from w2v_notes.documents import formats


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts_of(name, content=None):
    if content is not None:
        Path(name).write_text(content, "utf-8")
    index = SentenceIndex().sync(name)
    return {each.removeprefix(f"{name}:"): index[each] for each in index}


def test_a_pdf_is_read_by_page():
    write_pdf("a.pdf", [["First page,", "two lines."], [], ["Köln"]])
    assert texts_of("a.pdf") == {"page1:1": "First page,\ntwo lines.", "page3:1": "Köln"}


def test_a_word_file_is_cut_at_its_headings_and_has_its_tables():
    write_word("a.docx", {"One": "1 < 2 & more", "Two": "학교"}, table=[["Item", "Price"], ["Tea", "3"]])
    assert texts_of("a.docx") == {
        "paragraph1": "One\n1 < 2 & more",
        "paragraph3": "Two\n학교\nItem Price\nTea 3",
    }


def test_a_workbook_among_documents_is_read_by_sheet_and_row():
    write_workbook("a.xlsx", hidden=["pay"], open=[[], ["lost card", 7]], pay=[["private"]])
    assert texts_of("a.xlsx") == {"sheet2:2": "lost card 7"}


def test_a_notebook_gives_its_markdown_and_code():
    picture = {"data": {"image/png": "iVBORw0KGgo" * 500}}
    cells = [
        {"cell_type": "markdown", "source": ["# Title\n", "![](data:image/png;base64,AAAA) *Text*"]},
        {"cell_type": "code", "source": "# Draw\nplot(x)", "outputs": [picture]},
    ]
    assert texts_of("a.ipynb", json.dumps({"cells": cells})) == {
        "cell1:1": "Title\nText",
        "cell2:1": "# Draw\nplot(x)",
    }


@pytest.mark.parametrize(
    ("html", "texts"),
    [
        ("<table class=x><tr><td>K&#246;ln<td>Bonn<tr><td>Ulm</table>", ["Köln Bonn\nUlm"]),
        (
            "<script>a < b</script><style>p {}</style><!-- no --><p>un<b>believ</b>able<br>end",
            ["unbelievable end"],
        ),
        ("<nav>Home</nav><p hidden>no<p>yes<div style='display: none'><p>no</div><img alt=no>", ["yes"]),
        ("<h1>A</h1>one<h2><a>B</a></h2>two", ["A\none", "B\ntwo"]),
        ('<svg><path d="M0 0"/><text>Left</text><text>Right</text></svg>', ["Left\nRight"]),
    ],
)
def test_html_gives_the_visible_text(html, texts):
    assert list(texts_of("a.HTML", html).values()) == texts


def test_a_place_in_html_is_its_line_and_column():
    assert list(texts_of("a.html", "<html>\n<h1>A</h1>one <h1>B</h1>two")) == ["2:5", "2:19"]


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("---\ntitle: Hidden\n---\nBody", {"4": "Body"}),
        ("````\n```\n````\n# Next\ntext", {"2": "```", "4": "Next\ntext"}),
        ("```a``` is code\n\nNext\n====\ntext", {"1": "a is code", "3": "Next\ntext"}),
        ("A [link](http://x.org) <!-- note --> and `a<b`", {"1": "A link and a<b"}),
        ("| a | b |\n|---|---|\n| 1 | 2 |", {"1": "a b\n1 2"}),
    ],
)
def test_markdown_follows_commonmark(markdown, texts):
    assert texts_of("a.md", markdown) == texts


def test_other_text_has_no_markup():
    source = "Title\n~~~\n\n# not a heading\n\n[a](b)"
    assert texts_of("a.rst", source) == {"1": source}


def test_a_private_key_in_a_document_keeps_it_out():
    key = "-----BEGIN PRIVATE KEY-----\n" + "A" * 64
    Path("key.md").write_text(key), Path("a.md").write_text("Text")
    assert SentenceIndex().sync(".").last_sync.skipped == {"key.md": "secret"}


def test_each_bad_file_is_named_with_its_cause_and_stops_no_other(monkeypatch):
    monkeypatch.setattr(formats, "MAX_UNPACKED_BYTES", 1 << 20)
    Path("good.txt").write_text("Text")
    write_pdf("scan.pdf", [[]])
    write_pdf("locked.pdf", [["Text"]], password="secret")
    Path("cut.pdf").write_bytes(Path("scan.pdf").read_bytes()[:200])
    Path("cut.docx").write_bytes(b"PK\x03\x04...")
    Path("locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    Path("long.txt.gz").write_bytes(gzip.compress(b"word " * 10**6))
    with zipfile.ZipFile("long.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (formats.MAX_WORD_BYTES + 2**20))
    Path("logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    Path("~$open.docx").write_bytes(b"\x05Owner")

    said = run("index . -o ../index").err
    for files, cause in {
        "scan.pdf": "no text",
        "locked.docx, locked.pdf": "password",
        "cut.docx, cut.pdf": "damaged",
        "long.docx, long.txt.gz": "too large",
        "logo.png": "binary",
    }.items():
        assert f"{files} ({cause})" in said
    assert list(SentenceIndex.load("../index")) == ["good.txt:1"]


def test_a_missing_extra_is_named_and_its_files_come_in_once_it_is_there(monkeypatch):
    write_pdf("a.pdf", [["Text"]]), Path("b.txt").write_text("Text")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pypdfium2", None)
        with pytest.warns(UserWarning, match=r'a\.pdf \(missing extra\).*pip install "\.\[documents\]"'):
            index = SentenceIndex().sync(".")
    assert index.sync(".").last_sync.added == 1


def test_the_command_indexes_documents_that_are_named_alone():
    write_pdf("a.pdf", [["Cats purr."]]), write_word("b.docx", {"Dogs": "They bark."})
    ok("index a.pdf b.docx -o index")
    assert as_json("search index bark")[0]["hits"][0]["id"] == "b.docx:paragraph1"
