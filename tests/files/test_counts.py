"""Count files, as people save them."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_notes.encoder.frequencies import relevant_counts, word_frequencies
from w2v_notes.files.counts import read_counts
from w2v_notes.text.lookup import TokenRows


def read(folder, content, **options):
    (folder / "counts").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_counts(folder / "counts", **options)


@pytest.mark.parametrize(
    "content",
    [
        "the 1200\n학교 7\nnew york 3\n",
        "\ufeffthe\t1200 \r\n\r\n학교\t7\r\nnew york\t3",
        "# Wikipedia, 2017\nword count\nthe 1200.0\n학교 7.0\nnew york 3.0\n",
        'Word,Frequency\nthe,1200\n"학교","7"\nnew york, 3\n,\n',
        "count,word\n1200,the\n7,학교\n3,new york\n",
        ",word,count\n0,the,1200\n1,학교,7\n2,new york,3\n",
        ",0,1\n0,the,1200\n1,학교,7\n2,new york,3\n",
        ",count\nthe,1200\n학교,7\nnew york,3\n",
        '"","Var1","Freq"\n"1","the",1.2e+03\n"2","학교",7\n"3","new york",3e+00\n',
        '"word" "n"\n"1" "the" 1200\n"2" "학교" 7\n"3" "new york" 3\n',
        "Counts\nword,count,share\nthe,1200,0.9\n학교,7,0.1\nnew york,3,0\n",
        "the;1200\n학교;7\nnew york;3\n",
        "   1200 the\n      7 학교\n      3 new york\n",
        "the 1000\n학교 7\nnew york 3\nthe 200\n",
        "the 1200\r학교 7\rnew york 3\r".encode("utf-16"),
        gzip.compress("the 1200\n학교 7\nnew york 3\n".encode(), mtime=0),
    ],
)
def test_ordinary_ways_to_save_counts(tmp_path, content):
    assert list(read(tmp_path, content).items()) == [("the", 1200), ("학교", 7), ("new york", 3)]


def test_punctuation_and_numbers_are_words(tmp_path):
    expected = {",": 9, "#": 8, '"a"': 7, "1990": 6, "count": 5, "a,": 4}
    assert read(tmp_path, "".join(f"{word} {count}\n" for word, count in expected.items())) == expected
    assert read(tmp_path, "#\t9\nroute 66\t5\n") == {"#": 9, "route 66": 5}
    assert read(tmp_path, "17 300\n4 200\n") == {"17": 300, "4": 200}
    assert read(tmp_path, '",",9\n"""",8\n') == {",": 9, '"': 8}


@pytest.mark.parametrize("count", ["1,234", "1.234", "1.000", "1 000", "12 34", "-5", "", "n/a", "9" * 30])
@pytest.mark.parametrize("before", ["", "a 1\nb 2\n"])
def test_a_doubtful_count_is_refused_with_its_line(tmp_path, before, count):
    cause = f"line {before.count(chr(10)) + 1}: expected `word count`" if before or count else "no counts"
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, f"{before}the {count}")


def test_empty_and_wrongly_encoded_files(tmp_path):
    with pytest.raises(ValueError, match="no counts"):
        read(tmp_path, "word count\n")
    with pytest.raises(ValueError, match="encoding="):
        read(tmp_path, "학교 7".encode("cp949"))
    assert read(tmp_path, "학교 7".encode("cp949"), encoding="cp949") == {"학교": 7}


def test_a_path_may_start_from_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert read(tmp_path, "the 7") == read_counts("~/counts") == {"the": 7}


def test_an_empty_word_does_not_get_the_counts_of_words_with_no_vector():
    words = ["", "cat"]
    counts, total = word_frequencies(
        words, None, relevant_counts(TokenRows(words, None), {"cat": 1, "vectorless": 9})
    )
    assert (counts.tolist(), total) == ([0, 1], 10)


words = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1)


@given(st.dictionaries(words, st.integers(1, 10**17), min_size=1), st.sampled_from(" \t"))
def test_any_counts_round_trip(tmp_path_factory, counts, separator):
    content = "".join(f"{word}{separator}{count}\n" for word, count in counts.items())
    assert read(tmp_path_factory.mktemp("counts"), content) == counts
