"""`w2v-notes index --id-column`, `search`'s filters, `lookup`, `remove` and `duplicates`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from command_line import as_json, error, ok, run, warning, write_lines

from w2v_notes import SentenceIndex, WordVectors
from w2v_notes.cli.parser import parse
from w2v_notes.cli.searching import remove

TEXTS = {"007": "a dog", "7": "a puppy, wet", "=가": "=the bank\nlends", "D": "The dog!"}
TABLE = '\ufeffID;Text\r\n007;a dog\r\n7;a puppy, wet\r\n;\r\n=가;"=the bank\r\nlends"\r\nD;The dog!\r\n'
COLUMNS = "--column text --id-column id"


@pytest.fixture(autouse=True)
def files():
    WordVectors(["dog", "puppy", "bank"], [[1, 0], [0.8, 0.6], [0, 1]], [3, 1, 2], "words").save("v")
    ok(f"index v - -o index --weighting tfidf --components 0 {COLUMNS}", stdin=TABLE.encode())
    ok("index v - -o lines --components 0", stdin=b"dog\npuppy\nbank\n")


def held(name="index"):
    return {row["id"]: row["text"] for row in as_json(f"lookup {name}")}


def found(flags, name="index", stdin=b""):
    return [hit["id"] for hit in as_json(f"search {name} dog --by vectors {flags}", stdin)[0]["hits"]]


def test_lookup():
    assert held() == TEXTS and held("lines") == {0: "dog", 1: "puppy", 2: "bank"}
    assert ok("lookup index =가 --mmap 007") == "'=가\t'=the bank\\nlends\n007\ta dog\n"
    assert ok("lookup lines 2 --ids-from -", stdin=b" 0 \r\n\r\n") == "2\tbank\n0\tdog\n"
    assert as_json("lookup index --ids-from -") == []
    assert error("lookup index 7 8").endswith("error: the index has no id '8'")


def test_a_known_id_is_replaced():
    rows = b'{"id": 7, "text": "a bank"}\n{"id": "E", "text": ["dog", "bank"]}\n'
    assert "Added 1 line and replaced 1;" in run(f"index index - -o index {COLUMNS}", rows).err
    assert held() == TEXTS | {"7": "a bank", "E": "dog bank"}
    assert b"wet" not in Path("index").read_bytes()


def test_an_id_is_read_exactly_and_as_it_was_printed():
    odd = [" a", "a", "-5", "@x", '"q', "two\nlines", "'tis"]
    SentenceIndex(SentenceIndex.load("index").encoder).add(["dog"] * 7, ids=odd).save("odd")
    printed = [line.partition("\t")[0] for line in ok("lookup odd").splitlines()]
    for each, line in zip(odd, printed, strict=True):
        assert found("--among -", "odd", line.encode()) == [each]
        assert each in held("odd")
        ok("remove odd --ids-from -", line.encode())
        assert list(held("odd")) == odd[odd.index(each) + 1 :]


def test_ids_that_are_printed_alike_are_not_guessed_at():
    SentenceIndex(SentenceIndex.load("index").encoder).add(["dog"] * 2, ids=["-5", "'-5"]).save("odd")
    assert "printed alike" in error("remove odd --ids-from -", b"'-5")


def test_remove():
    before = SentenceIndex.load("index").vectors(["007", "D"])
    write_lines("gone.csv", ["why,id", "old,=가"], "utf-16")
    assert "Removed 2; index holds 2" in run("remove index 7 7 --ids-from gone.csv --id-column id").err
    assert list(held()) == ["007", "D"] and np.array_equal(SentenceIndex.load("index").vectors(), before)
    assert b"wet" not in Path("index").read_bytes()
    ok("remove index --ids-from -")
    ok("remove index 007 D")
    assert held() == {} and found("") == [] and ok("duplicates index") == ""


def test_a_removed_number_is_not_used_again():
    ok("remove lines 2")
    ok("index lines - -o lines", stdin=b"dog\n")
    assert list(held("lines")) == [0, 1, 3]


def test_removals_take_turns():
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(remove, [parse(["remove", "index", each, "--quiet"]) for each in ("007", "7", "D")]))
    assert list(held()) == ["=가"]


def test_search_filters():
    assert found("--min-score 0.5") == ["007", "D", "7"]
    assert found("--among -", stdin="7\n=가\n".encode()) == ["7", "=가"]
    assert found("--among - --id-column id --min-score 0.9", stdin=b"id,year\n7,2020\nD,2021\n") == ["D"]
    assert found("--among -", "lines", b"2\n1\n") == [1, 2]
    assert found("--among - --min-score 0.9", stdin=b"7\n") == found("--among -") == []
    write_lines("ids", ["id", "7"])
    assert "lacks 1 of the 2 ids in ids, such as 'id'" in warning("search index dog --among ids")


def test_duplicates():
    assert ok("duplicates index --by vectors") == "007\tD\t1.0000\ta dog\tThe dog!\n"
    texts = {"first_text": "dog", "second_text": "puppy"}
    pair = {"first_id": 0, "second_id": 1, "score": pytest.approx(0.8), **texts}
    assert as_json("duplicates lines --by vectors --threshold 0.7") == [pair]


@pytest.mark.parametrize(
    ("command", "stdin", "problem"),
    [
        ("remove index", "", "name the ids to remove"),
        ("remove index 7 8 9", "", "no id '8', nor 1 more"),
        ("remove lines 01", "", "'01' is not one"),
        ("remove v 1", "", "is not an index"),
        ("remove index 7 --id-column id", "", "--id-column is for a table of ids"),
        ("search lines dog --among -", "id\n1\n", "'id' is not one"),
        ("search index - --among -", "", "only once"),
        ("search index dog --min-score 80", "", "--min-score must be between -1 and 1"),
        ("duplicates index --threshold 95", "", "--threshold must be between 0 and 1"),
        ("index index - -o index", "dog\n", "--id-column"),
        ("index index - -o index --id-column id", "", "needs --column"),
        (f"index index - -o index {COLUMNS}", "id,text\n1,dog\n1,bank\n", "'1' is given 2 times"),
        (f"index index - -o index {COLUMNS}", "id,text\n1,dog\n,bank\n", "line 3: there is no id"),
        (f"index lines - -o lines {COLUMNS}", "id,text\n1,dog\n2,dog\n", "numbered its texts itself"),
    ],
)
def test_a_mistake_changes_nothing(command, stdin, problem):
    assert problem in error(command, stdin.encode())
