"""One column of a table, however it was saved, wherever text is read."""

import csv
import gzip
import io
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from command_line import SMALL, as_json, error, ok
from hypothesis import given
from hypothesis import strategies as st
from sentence_examples import random_sentences, word_vectors
from topic_corpus import same_vectors, small_model, topic_lines

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors, tokenize
from w2v_notes.tables.columns import read_texts

TEXTS = ["Good, very good", 'He said "no"; twice', "two\nlines", "학교", "", "tab\there"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(texts, separator=",", heading=("id", "text", "label"), **dialect):
    out = io.StringIO()
    rows = [(number, text, number % 2) for number, text in enumerate(texts)]
    csv.writer(out, delimiter=separator, **dialect).writerows([heading, *rows] if heading else rows)
    return out.getvalue()


def column(content, name="text", encoding=None, separator=None):
    Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_texts("table", [name], encoding, separator))


SAVED = {
    "commas": table(TEXTS),
    "semicolons and a BOM": "\ufeff" + table(TEXTS, ";"),
    "tabs in UTF-16": table(TEXTS, "\t").encode("utf-16"),
    "bars": table(TEXTS, "|"),
    "all quoted": table(TEXTS, quoting=csv.QUOTE_ALL),
    "another case": table(TEXTS, heading=("ID", " Text", "Label")),
    "empty rows": "\r\n,,\r\n" + table(TEXTS).replace("\r\n3", "\r\n \r\n\r\n3") + "\r\n",
    "a title": "Reviews; spring\n\n" + table(TEXTS, ";"),
    "the column's name as a title": "Text,,\n" + table(TEXTS),
    "a separator line": "sep=;\n" + table(TEXTS, ";"),
    "gzip": gzip.compress(table(TEXTS).encode()),
    "pandas": pd.DataFrame({"text": TEXTS}).to_csv(),
    "one column from pandas": pd.DataFrame({"text": TEXTS}).to_csv(index=False),
    "Spark": table(TEXTS).replace('""no""', r"\"no\""),
    "Parquet": pd.DataFrame({"id": 1, "Text": TEXTS}).to_parquet(),
    "Arrow": pl.DataFrame({"id": 1, "text": TEXTS}).write_ipc(None).getvalue(),
    "JSON Lines": "\n\n".join(json.dumps({"id": 1, "Text": text}) for text in TEXTS),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_texts(way):
    assert column(SAVED[way]) == TEXTS


@pytest.mark.parametrize("separator", "\t,;")
def test_a_position_reads_a_table_with_no_heading(separator):
    assert column(table(TEXTS, separator, heading=None), 1) == TEXTS


def test_one_column_keeps_its_commas_and_a_long_document_is_whole():
    assert column("text\nGood, very good\nDull\n") == ["Good, very good", "Dull"]
    assert column(table(long := ["word, " * 50_000, "end"])) == long


def test_stray_quotation_marks_between_tabs_join_no_rows():
    texts = ['"Great film', "fine", 'so bad"', '"Yes" he said', '5" tall', '"never closed', "last"]
    assert column("".join(f"{number}\t{text}\n" for number, text in enumerate(texts)), 1) == texts


def test_json_values():
    values = ['["a", 7, 8.0]', "null", "NaN", "12", "1.10", "true"]
    lines = '{"id": 3}\n' * 220 + "".join(f'{{"text": {value}}}\n' for value in values)
    assert column(lines) == [*[None] * 220, ["a", "7", "8"], None, None, "12", "1.10", "true"]


@pytest.mark.parametrize(
    ("content", "name", "texts"),
    [
        ('text\ncat\n""\n\ndog\n', "text", ["cat", "", "dog"]),
        ("id,text\n1,cat\n,\n3,dog\n", "text", ["cat", "", "dog"]),
        ("1\tcat\n\t\n3\tdog\n", 1, ["cat", "", "dog"]),
        (",text\n0,text\n1,dog\n", "text", ["text", "dog"]),
        ("text\ncat\na, text, b\n", "text", ["cat", "a, text, b"]),
        ("Well, good\nDull\nFine\n", 0, ["Well, good", "Dull", "Fine"]),
        ('"' + "a;b\n" * 300 + '",1\ndog,2\n', 0, ["a;b\n" * 300, "dog"]),
        ("", "text", []),
    ],
    ids=range(8),
)
def test_no_row_is_lost_or_made(content, name, texts):
    assert column(content, name) == texts


@pytest.mark.parametrize(("separator", "text"), [(",", "blue mug"), (";", "gift")])
def test_a_separator_settles_what_splits_in_two_ways(separator, text):
    with pytest.raises(ValueError, match="separator="):
        column("1,blue mug,kitchen;gift\n", 1)
    assert column("1,blue mug,kitchen;gift\n", 1, separator=separator) == [text]


def test_several_columns_are_joined():
    frame = pd.DataFrame({"question": ["the cat", None], "id": [1, 2], "answer": ["of", "w1"]})
    frame.to_csv("a.csv"), frame.to_parquet("a.parquet"), word_vectors().save("v")
    for source in (frame, "a.csv", "a.parquet"):
        assert list(tokenize(source, column=["question", "answer"])) == [["the", "cat", "of"], ["w1"]]
    ok("index v a.csv --column question --column answer --separator , -o index")
    assert [row["text"] for row in as_json("lookup index")] == ["the cat of", "w1"]


def test_frames_and_columns_of_any_library():
    data, tokens = {"id": [7, 8, 9], "text": ["The cat", None, "1984"]}, [["the", "cat"], [], ["1984"]]
    mixed = pd.DataFrame(data | {"text": ["The cat", None, 1984]})
    for frame in (mixed, pl.DataFrame(data), pa.table(data), pa.record_batch(data)):
        alone = frame[["text"]] if frame is mixed else frame.select(["text"])
        assert (
            list(tokenize(frame, column="Text"))
            == list(tokenize(frame["text"]))
            == list(tokenize(alone))
            == tokens
        )
        index = SentenceIndex(SentenceEncoder(word_vectors(), components=0))
        assert index.add(frame, column="text", id_column="id")[9] == "1984"
        with pytest.raises(TypeError, match=r"column=.*'id', 'text'"):
            tokenize(frame)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("id,body\n1,a\n", "text", "no column 'text'; found 'id', 'body'"),
        ("id,text\n1,a\n2,b, c\n", "text", "line 3: expected 2 columns, but found 3"),
        ("id,text\n1,a\nmore of a\n", "text", "line 3: expected 2 columns, but found 1"),
        ('id,text\n1,"a\n2,b\n', "text", "line 2: a quotation mark"),
        ("Text,TEXT\na,b\n", "text", "2 columns are called"),
        ("1,a\n2,b\n", 2, "no column 2"),
        ("1,a\n2,b\n3,c, d\n", 0, "line 3: expected 2 columns.*separator="),
        ("id,kind,body\n1,mail,a\n2,text,b\n", "text", "no column 'text'; found 'id', 'kind', 'body'"),
        (",kind,body\n0,text,b\n", "text", "no column 'text'"),
        ("id;body\n1;a, text, b\n", "text", "no column 'text'"),
        ('# Reviews\n{"text": "a"}\n', "text", "line 1: expected one JSON object"),
        ('{"body": "a"}\n', "text", "found 'body'"),
        ('{"text": "a"}\n{"text": \n', "text", "line 2: expected one JSON object"),
        ('{"text": {"en": "a"}}\n', "text", "holds an object"),
        ('[{"text": "a"}]', "text", "JSON Lines"),
        ("id,text\n1,café\n".encode("latin-1"), "text", "^table: line 2: not valid utf-8"),
    ],
)
def test_a_faulty_table_names_the_cause(content, name, message):
    with pytest.raises(ValueError, match=message):
        column(content, name)


@given(
    st.lists(st.text('ab ,;\t"\n|', min_size=1).map(lambda text: f"x{text}"), max_size=6),
    st.sampled_from(",;"),
)
def test_whatever_csv_writes_is_read_back(texts, separator):
    assert column(table(texts, separator)) == texts


def test_training_on_a_column_is_training_on_its_texts():
    lines = topic_lines(600)
    Path("a.csv").write_text(table(lines, ";"))
    expected = small_model().fit(lines, progress=False)
    for source in ("a.csv", [Path("a.csv")], pd.DataFrame({"id": 1, "Text": lines})):
        assert same_vectors(small_model().fit(source, column="text", progress=False), expected)
    ok(f"train a.csv --column text -o v.safetensors {SMALL}")
    assert np.array_equal(WordVectors.load("v.safetensors").matrix, expected.vectors().matrix)
    expected.update(lines, progress=False)
    assert same_vectors(
        small_model().fit(lines, progress=False).update("a.csv", column="text", progress=False), expected
    )
    with pytest.raises(TypeError, match="column= is for a table"):
        small_model().fit(lines, column="text")


def test_sentences_come_from_a_column():
    texts = [text.replace(" ", "\n", 1) for text in random_sentences(60)]
    Path("a.csv").write_text(table(texts), encoding="cp949")
    reading = {"column": "text", "encoding": "cp949"}
    rows = SentenceEncoder(word_vectors()).fit_transform(texts)
    encoder = SentenceEncoder(word_vectors()).fit("a.csv", **reading)
    assert np.array_equal(encoder.transform("a.csv", **reading), rows)
    assert np.array_equal(encoder.fit_transform("a.csv", **reading), rows)
    assert encoder.coverage("a.csv", **reading) == encoder.coverage(texts)
    assert list(tokenize("a.csv", **reading)) == [text.split() for text in texts]
    assert SentenceIndex(encoder).add("a.csv", **reading)[7] == texts[7]
    word_vectors().save("v")
    ok("embed v - --column text --encoding cp949 --components 1 -o rows.npy", Path("a.csv").read_bytes())
    assert np.array_equal(np.load("rows.npy"), rows)
    ok("index v a.csv --column text --encoding cp949 -o index")
    [result] = as_json("search index - --column 1 --by vectors", table([texts[7]], heading=None).encode())
    assert result["hits"][0]["text"] == texts[7]
    assert "no column 'body'" in error("embed v a.csv --column body --encoding cp949 -o other.npy")


@pytest.mark.parametrize(
    ("name", "way"),
    [
        *(("a", way) for way in ("commas", "bars", "Parquet", "JSON Lines", "a title")),
        ("in/a.CSV", "one column from pandas"),
    ],
)
def test_a_table_without_a_column_is_refused(name, way):
    Path("in").mkdir(), word_vectors().save("v")
    Path(name).write_bytes(SAVED[way] if way == "Parquet" else SAVED[way].encode())
    with pytest.raises(ValueError, match=r"(?i)a table, with the columns.*'text'.*column="):
        small_model().fit(name.partition("/")[0], progress=False)
    assert "--column" in error(f"index v {name} -o index")


def test_baskets_are_no_table_and_any_file_can_be_read_as_lines():
    lines = [line.split() for line in topic_lines(600)]
    Path("uneven.tsv").write_text("\n".join("\t".join(line[: 2 + n % 9]) for n, line in enumerate(lines)))
    Path("even.tsv").write_text("\n".join(map("\t".join, lines)))
    ok(f"train uneven.tsv -o v {SMALL}")
    assert "--separator 'none'" in error(f"train even.tsv -o v {SMALL}")
    ok(f"train even.tsv -o v --separator none {SMALL}")


@pytest.mark.parametrize(("old", "new", "count"), [(" ", ", ", 1), (" ", "\t", -1), (" ", ",", -1)])
def test_plain_text_with_regular_separators_is_read(old, new, count):
    Path("a.txt").write_text("\n".join(line.replace(old, new, count) for line in topic_lines(600)))
    with warnings.catch_warnings(action="error"):
        assert len(small_model().fit("a.txt", progress=False).vectors()) == 96
