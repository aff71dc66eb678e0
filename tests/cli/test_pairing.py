"""Commands from a table to a table: `match`, `duplicates`, `search --queries` and `evaluate --relevant`."""

import csv
import io

import pytest
from command_line import as_json, error, ok, write_lines

COLUMNS = "--column name --id-column sku"


@pytest.fixture(autouse=True)
def files():
    write_lines("a.csv", ["sku,name", "007,blue mug", '-2,"=pan, ""big""', 'one"', "3,", "4,BLUE MUG"])
    write_lines("b.csv", ["code;title", "x;Mug (blue)", "y;big pan"])
    ok(f"index a.csv -o index {COLUMNS}")


def table(command):
    return list(csv.DictReader(io.StringIO(ok(f"{command} --csv"))))


def test_match_keeps_every_row_and_both_ids():
    rows = table(f"match a.csv b.csv {COLUMNS} --other-column title --other-id-column code")
    assert [(row["id"], row["match_id"]) for row in rows] == [
        ("007", "x"),
        ("'-2", "y"),
        ("3", ""),
        ("4", "x"),
    ]
    assert rows[1]["text"] == '\'=pan, "big"\none'
    assert [row["match_id"] for row in as_json("match b.csv index --column title")] == ["007", "-2"]
    assert "no column 'name'" in error(f"match a.csv b.csv {COLUMNS}")


def test_duplicates_of_a_table_or_its_index():
    [row] = table(f"duplicates a.csv {COLUMNS}")
    assert [row] == table("duplicates index") and (row["first_id"], row["second_id"]) == ("007", "4")
    assert "no encoder" in error("duplicates index --by vectors")


def test_a_table_of_queries_keeps_its_ids():
    rows = table(
        "search index --queries b.csv --column title --id-column code --topn 1 --explain --min-score 0"
    )
    assert [(row["query_id"], row["id"], row["words"]) for row in rows] == [
        ("x", "007", "mug, blue"),
        ("y", "'-2", "big, pan"),
    ]
    assert table("search index zzz --min-score 0.5") == [{"query": "zzz", "id": "", "score": "", "text": ""}]
    assert "either" in error("search index")


def test_two_files_of_text_are_not_taken_for_vectors():
    write_lines("one", ["room 101", "route 66"]), write_lines("baskets", ["1 2 3", "4 5 6"])
    for first in ("one", "baskets"):
        ok(f"index {first} one -o {first}.index")
        assert len(as_json(f"lookup {first}.index")) == 4


@pytest.mark.parametrize(
    "judged",
    [
        ["x\t4\t1", "y\t-2\t2", "y\t007\t0"],
        ["x 0 4 1", "y 0 -2 2"],
        ["Judged by us", "Query-ID;Corpus-ID;Score", "x;4;1", "", "y;-2;1,5"],
        ["x,4", "y,-2"],
        ['{"qid": "x", "doc": 4}', '{"qid": "y", "doc": -2}'],
    ],
)
def test_an_index_is_scored_on_judged_queries(judged):
    write_lines("judged", judged)
    [score] = as_json("evaluate index --queries b.csv --column title --id-column code --relevant judged")
    assert (score["task"], score["recall"], score["queries"]) == ("search by words", 1, 2)
    assert score["ndcg"] == pytest.approx((0.6309 + 1) / 2, abs=1e-4)  # The first answer is second.


@pytest.mark.parametrize(
    ("judged", "problem"), [("q,4", "no query has"), ("x,99", "holds none"), ("x,4,high", "line 1: the gain")]
)
def test_judgements_that_do_not_fit_are_refused(judged, problem):
    write_lines("judged", [judged])
    assert problem in error(
        "evaluate index --queries b.csv --column title --id-column code --relevant judged"
    )
