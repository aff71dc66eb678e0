"""Excel workbooks, wherever a table is read."""

import datetime
from pathlib import Path

import openpyxl
import pytest
from command_line import as_json, error, ok
from office_files import write_workbook

from w2v_notes import SentenceIndex, Word2Vec, tokenize
from w2v_notes.files.benchmarks import read_word_pairs

TICKETS = [["ID", "Text"], ["007", 'Lost card,\n"please" help'], [12, 1984], [13, datetime.date(2020, 1, 2)]]
TEXTS = {"007": 'Lost card,\n"please" help', "12": "1984", "13": "2020-01-02"}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path):
    index = SentenceIndex().sync(path, column="text", id_column="id")
    return {each: index[each] for each in index}


@pytest.mark.parametrize(
    "rows",
    [TICKETS, [["Our tickets"], [], *TICKETS, []], [[None, *row] for row in [TICKETS[0], [], *TICKETS[1:]]]],
)
def test_a_sheet_is_a_table(rows):
    write_workbook("t.xlsx", hidden=["lists"], open=rows, lists=[["a"]])
    assert read("t.xlsx") == TEXTS


def test_several_filled_sheets_need_a_name():
    write_workbook("t.xlsx", Open=TICKETS, Closed=[["id", "text"], [1, "Lost card"]])
    with pytest.raises(ValueError, match=r"'Open', 'Closed'; name one, as in 't\.xlsx#Open'"):
        read("t.xlsx")
    with pytest.raises(ValueError, match="no sheet 'Other'"):
        read("t.xlsx#Other")
    assert read("t.xlsx#open") == TEXTS
    flags = "--column text --id-column id"
    assert as_json(f"match 't.xlsx#Closed' 't.xlsx#Open' {flags}")[0]["match_id"] == "007"
    ok(f"index 't.xlsx#Open' {flags} -o index")
    assert "also an input" in error(f"index 't.xlsx#Open' {flags} -o t.xlsx --force")


def test_other_readers_of_tables_take_workbooks():
    write_workbook("pairs.xlsx", pairs=[["cat", "dog", 7.5], ["cat", "tax", 1]])
    assert [tuple(pair) for pair in read_word_pairs("pairs.xlsx")] == [("cat", "dog", 7.5), ("cat", "tax", 1)]
    write_workbook("one.xlsx", only=[["text"], ["Good, very good"]])
    assert list(tokenize(Path("one.xlsx"), column="text")) == [["good", "very", "good"]]
    with pytest.raises(ValueError, match="this is a table, with the columns 'text'"):
        Word2Vec().fit("one.xlsx")


def test_a_stray_far_cell_and_a_damaged_file_are_refused():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save("far.xlsx")
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read("far.xlsx")
    Path("cut.xlsx").write_bytes(Path("far.xlsx").read_bytes()[:500])
    with pytest.raises(ValueError, match=r"cut\.xlsx: this workbook is damaged"):
        read("cut.xlsx")
