"""Benchmark files in their ordinary spellings read alike, and the rest are refused by line."""

import csv
import gzip
import io
import warnings

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from w2v_notes import SentenceEncoder, WordVectors
from w2v_notes.evaluation import sts, word_similarity
from w2v_notes.files.benchmarks import read_analogies, read_sentence_pairs, read_word_pairs

PAIRS = [("tiger", "cat", 7.35), ("사랑", "café", 10.0), ("1990", "null", -0.5)]
CLEAN = "tiger\tcat\t7.35\n사랑\tcafé\t10\n1990\tnull\t-0.5\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("benchmarks") / "test.txt"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", " , "),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace("\n", "\t\t\r\n\t\t\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        '# A "title\n#Word 1\tWord 2\tHuman (mean)\n\n' + CLEAN + "# old\tnew\t1.5\n",
        "\ufeffword 1,word 2,kor_score\n" + CLEAN.replace("\t", ","),
        "7.35\ttiger\tcat\n1e1\t사랑\tcafé\n−.5\t1990\tnull\n",
        ",word2,SimLex999,word1,SD\n0,cat,7.35,tiger,1\n1,café,10,사랑,2\n2,null,-0.5,1990,3\n",
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=range(13),
)
def test_spellings_of_a_pair_file_read_alike(saved, content):
    assert read_word_pairs(saved(content)) == PAIRS


@pytest.mark.parametrize("line", ["My benchmark", "left\tright\thow alike"])
def test_an_unrecognised_first_line_is_skipped(saved, line):
    assert read_word_pairs(saved(f"{line}\n{CLEAN}")) == PAIRS


@pytest.mark.parametrize("first", ["#nlp is fun", "# of cats"])
def test_a_scored_row_that_starts_with_a_hash_is_data(saved, first):
    assert read_sentence_pairs(saved(f"# Rated in 2020\n{first}\tit is\t4\n")) == [(first, "it is", 4)]


def test_pairs_are_read_like_any_table(saved, tmp_path):
    pairs = [("two\nlines", 'a "b"', 1.5), ("c", "d", 2)]
    frame = pd.DataFrame(pairs, columns=["sentence1", "sentence2", "score"])
    for content in (frame.to_csv(), frame.to_csv(header=False, index=False), frame.to_parquet()):
        assert read_sentence_pairs(saved(content)) == pairs
    assert read_sentence_pairs(saved(frame.to_json(orient="records", lines=True))) == pairs
    assert read_word_pairs(saved("a:b:1\n"), separator=":") == [("a", "b", 1)]


def test_stray_quotation_marks_in_a_tab_file_are_text(saved):
    path = saved('1\t"Then he left.\tHe came.\n2\t"Yes"\tHe said so."\n')
    assert read_sentence_pairs(path) == [('"Then he left.', "He came.", 1), ("Yes", 'He said so."', 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "a\tb\n", "line 4: expected 3 columns, found 2"),
        (CLEAN + "a\tb\t1\t2\n", "line 4: expected 3 columns, found 4"),
        (CLEAN + "a\tb\tnan\n", "line 4: the score 'nan' is not a number"),
        (CLEAN + "a\tb\t1e999\n", "line 4: the score"),
        (CLEAN + "a\t\t1\n", "line 4: one side of the pair is empty"),
        ("old\tnew\tN/A\n" + CLEAN, "line 1: the score 'N/A'"),
        ("old\tnew\t\n" + CLEAN, "line 1: the score ''"),
        ("a,b,7,35\n", "line 1: found 4 columns"),
        ("1\t2\t3\n4\t5\t6\n", "more than one column holds numbers; add a header"),
        ('"two,b,1\nc,d,2\n', "line 1: a quotation mark"),
        ("old\tnew\t8.x\n" + CLEAN, "line 1: the score '8.x'"),
        ("", "no line with two texts and a score"),
    ],
)
def test_a_bad_pair_file_is_refused(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_word_pairs(saved(content))


def test_another_encoding_needs_the_option(saved):
    path = saved("사랑,학교,3\n".encode("cp949"))
    assert read_word_pairs(path, "cp949") == [("사랑", "학교", 3)]
    with pytest.raises(ValueError, match="encoding="):
        read_word_pairs(path)


def test_rows_in_memory():
    assert read_word_pairs(iter(PAIRS)) == read_word_pairs(pd.DataFrame(PAIRS)) == PAIRS
    assert read_word_pairs([(1, 2, 3)]) == [("1", "2", 3)]
    assert read_sentence_pairs([(4, "a b", ["c"])]) == [("a b", ["c"], 4)]
    assert read_analogies([(*"wxyz",), ("s", *"wxyz")]) == [("questions", *"wxyz"), ("s", *"wxyz")]
    for rows in (["abc"], [("a", "b")], [("a", "b", "1")], [("a", "b", float("nan"))], [7]):
        with pytest.raises(ValueError, match="row 0"):
            read_word_pairs(rows)
    with pytest.raises(TypeError, match="a path or rows"):
        read_analogies(None)


@pytest.mark.parametrize("separator", [" ", "\t", ",", "; "])
def test_analogies_with_any_separator(saved, separator):
    rows = ["# Mine", ": big city", "a b c d", "", ":faces", ":) :( glad sad"]
    path = saved("\r\n".join(row.replace(" ", separator) if row.count(" ") == 3 else row for row in rows))
    assert read_analogies(path) == [("big city", *"abcd"), ("faces", ":)", ":(", "glad", "sad")]


def test_analogies_under_a_header(saved):
    assert read_analogies(saved("word1,word2,word3,target\nw,x,y,z\n")) == [("questions", *"wxyz")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (": s\nw x y z\nw x y\n", "line 3: expected four words, found 3"),
        ("A four word title\n: s\nw x y z\n", "line 1: start this line with #"),
        (": s\n", "no line with four words"),
    ],
)
def test_a_bad_analogy_file_is_refused(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_analogies(saved(content))


sentences = st.text("ab학 ,;|\"'#1.", max_size=12).map(lambda text: f"x{text}".strip())
scores = st.floats(-100, 100)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(sentences, sentences, scores), min_size=1, max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.permutations(range(3)),
    st.booleans(),
)
def test_what_the_csv_module_writes_is_read_back(saved, pairs, separator, quoting, order, header):
    if not header and order.index(0) > order.index(1):  # Only a header can say that the texts are swapped.
        order = range(3)
    rows = [("sentence1", "sentence2", "score")] * header + pairs
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([row[i] for i in order] for row in rows)
    assert read_sentence_pairs(saved(text.getvalue())) == pairs


@settings(max_examples=150)
@given(st.text('ab1.#:"\t,; \n', max_size=12), st.integers(0, 3))
def test_no_inserted_line_changes_or_hides_the_others(saved, junk, position):
    lines = (CLEAN * 2).splitlines()
    lines.insert(position, junk)
    with warnings.catch_warnings(action="ignore"):
        try:
            pairs = read_word_pairs(saved("\n".join(lines)))
        except ValueError as error:
            assert ": line " in str(error)
        else:
            assert [pair for pair in pairs if pair in PAIRS] == PAIRS * 2


@pytest.mark.parametrize("first", ["", "0\t1\t2\n"])
@pytest.mark.parametrize("at", [0, 2])
def test_a_missing_score_counts_as_skipped_and_pandas_heading_as_a_heading(tmp_path, first, at):
    rows = ["5\tcat\tcat", "1\tcat\tdog", "3\tcat\tpet"]
    rows.insert(at, "#N/A\tdog\tpet")
    (tmp_path / "pairs").write_text(first + "\n".join(rows))
    vectors = WordVectors(["cat", "dog", "pet"], [[1, 0], [0, 1], [1, 1]])
    for score, scored in (
        (word_similarity, vectors),
        (sts, SentenceEncoder(vectors, weighting="mean", components=0)),
    ):
        result = score(scored, tmp_path / "pairs")
        assert (result.pairs, result.coverage, result.spearman) == (4, 0.75, pytest.approx(1))
