"""By vectors, SentenceIndex finds exactly what brute force finds; and its ids and files."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from functools import partialmethod

import numpy as np
import pandas as pd
import pytest
from folders import FIXTURES, TESTS
from numpy.testing import assert_allclose
from sentence_examples import random_sentences, word_vectors

import w2v_notes
from w2v_notes import SentenceEncoder, WordVectors
from w2v_notes.files.native import load_native, save_native

TEXT, QUERIES = random_sentences(700), random_sentences(20, seed=1)


class SentenceIndex(w2v_notes.SentenceIndex):
    search = partialmethod(w2v_notes.SentenceIndex.search, by="vectors")
    search_many = partialmethod(w2v_notes.SentenceIndex.search_many, by="vectors")
    duplicates = partialmethod(w2v_notes.SentenceIndex.duplicates, by="vectors")


@pytest.fixture
def encoder():
    return SentenceEncoder(word_vectors(37)).fit(TEXT)


def unit(rows):
    return rows / np.linalg.norm(rows.astype(float), axis=1, keepdims=True)


@pytest.mark.parametrize("topn", [1, 7, 700, 10**12])
def test_hits_are_the_largest_cosines(encoder, topn):
    cosines = unit(encoder.transform(QUERIES)) @ unit(encoder.transform(TEXT)).T
    for hits, row in zip(SentenceIndex(encoder).add(TEXT).search_many(QUERIES, topn), cosines, strict=True):
        ids, texts, scores = map(list, zip(*hits, strict=True))
        assert_allclose(scores, np.sort(row)[::-1][:topn], atol=1e-6)
        assert_allclose(scores, row[ids], atol=1e-6)
        assert texts == [TEXT[i] for i in ids] and len(set(ids)) == len(ids)


def test_copies_tie_in_order_of_id_alone_or_in_any_batch(encoder):
    copies = ["w5 w9 cat 학교"] * 3
    index = SentenceIndex(encoder).add(TEXT * 4 + copies).add(copies + TEXT).add(copies)
    queries = [copies[0], *QUERIES] * 51  # More than one block of queries, and of rows.
    batched = index.search_many(iter(queries), topn=8)
    assert [hit.id for hit in batched[0]] == [*range(2800, 2806), 3506, 3507]
    assert len({hit.score for hit in batched[0]}) == 1
    assert batched == [index.search(query, topn=8) for query in queries[:21]] * 51


def test_sentences_with_no_known_word_keep_their_id_and_are_never_hits(encoder):
    index = SentenceIndex(encoder)
    assert index.search("cat") == []
    index.add(["", "xyzzy", None, iter(["the", "cat"]), "w3"])
    assert len(index) == 5
    assert [(hit.id, hit.text) for hit in index.search("the cat")] == [(3, "the cat"), (4, "w3")]
    assert [len(hits) for hits in index.search_many(["xyzzy", "cat", None])] == [0, 2, 0]


def test_adding_later_changes_no_earlier_row_or_id(encoder):
    index = SentenceIndex(encoder).add(TEXT[:300])
    before = index.search("cat w7", topn=300)
    for sentence in TEXT[300:400]:
        index.add([sentence])
    index.add(iter(TEXT[400:])).add([])
    after = index.search("cat w7", topn=700)
    assert [hit for hit in after if hit.id < 300] == before
    assert after == SentenceIndex(encoder).add(TEXT).search("cat w7", topn=700)


def test_refitting_the_encoder_leaves_the_index_alone(encoder):
    index = SentenceIndex(encoder).add(TEXT)
    before = index.search_many(QUERIES)
    encoder.set_params(weighting="mean").fit(QUERIES)
    index.encoder.fit(QUERIES)
    assert index.search_many(QUERIES) == before


def test_a_failed_add_adds_nothing(encoder):
    index = SentenceIndex(encoder).add(TEXT)
    with pytest.raises(TypeError, match="a sentence must be"):
        index.add([*TEXT * 50, object()])
    assert len(index) == len(TEXT)


@pytest.mark.parametrize("mmap", [False, True])
def test_a_saved_index_can_be_searched_added_to_and_saved_over(encoder, tmp_path, mmap):
    odd = "cat <b>\n\0 \ud800 $x$ 학교"
    SentenceIndex(encoder).save(tmp_path / "index")
    for part in (TEXT, [odd]):
        SentenceIndex.load(tmp_path / "index", mmap=mmap).add(part).save(tmp_path / "index")
    loaded = SentenceIndex.load(tmp_path / "index", mmap=mmap)
    expected = SentenceIndex(encoder).add([*TEXT, odd]).search_many([odd, *QUERIES])
    for index in (loaded, deepcopy(loaded)):
        assert index.search_many([odd, *QUERIES]) == expected
    assert (700, odd) in [hit[:2] for hit in expected[0]]
    assert b"<b>" not in expected[0]._repr_html_().encode()


def test_searching_a_mapped_index_holds_neither_the_rows_nor_all_scores(tmp_path):
    index = SentenceIndex(SentenceEncoder(word_vectors(128)).fit(TEXT)).add(TEXT * 100)
    index.save(tmp_path / "index")
    expected = index.search_many(QUERIES * 6)
    tracemalloc.start()
    found = SentenceIndex.load(tmp_path / "index", mmap=True).search_many(QUERIES * 6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == expected
    assert peak < 12e6  # The rows take 36 MB, and the scores would take 34 MB.


def test_misuse_is_explained(encoder):
    with pytest.raises(ValueError, match=r"call fit\("):
        SentenceIndex(SentenceEncoder(word_vectors()))
    with pytest.raises(TypeError, match="fitted SentenceEncoder"):
        SentenceIndex(word_vectors())
    index = SentenceIndex(encoder)
    for method in (index.add, index.search_many):
        with pytest.raises(TypeError, match=r"\['the cat'\]"):
            method("the cat")
    with pytest.raises(ValueError, match="topn"):
        index.search("cat", topn=0)


def test_a_list_of_queries_is_not_silently_one_query(encoder):
    index = SentenceIndex(encoder).add(TEXT)
    with pytest.raises(ValueError, match="search_many"):
        index.search(["the cat", "cat of w3"])
    assert index.search(["the", "cat"]) == index.search("the cat")


@pytest.mark.parametrize("spell", [int, "document-{}".format], ids=["numbers", "strings"])
def test_ids_may_come_in_any_container_and_span_segments(encoder, spell):
    texts, ids = TEXT * 100, [spell(7 * n) for n in range(70_000)]
    index = SentenceIndex(encoder).add(iter(texts), ids=np.array(ids)).remove(ids[:40_000:2])
    assert [index[ids[n]] for n in (1, 32_769, 69_999)] == [texts[n] for n in (1, 32_769, 69_999)]
    among = [*ids[::3], spell(1)]
    wanted = set(among)
    expected = [hit for hit in index.search("cat w7", 2000) if hit.id in wanted][:150]
    assert len(expected) == 150 and {type(hit.id) for hit in expected} == {type(ids[0])}
    for container in (list, tuple, set, iter, np.array, pd.Series, pd.Index, pd.array, dict.fromkeys):
        assert index.search("cat w7", 150, among=container(among)) == expected
    assert index.search_many(["cat w7"] * 9, 150, among=among) == [expected] * 9
    assert index.search("cat w7", among=[]) == []


@pytest.mark.parametrize(
    ("ids", "problem"),
    [
        (["a"], "2 sentences, but 1 ids"),
        (["a", "b", "c"], "2 sentences, but 3 ids"),
        (["a", "a"], "'a' is given 2 times"),
        (["a", ""], "position 1 is empty"),
        (["a", 1], "found 'a', 1"),
        (["a", None], "found 'a', None"),
        (pd.array([1, None]), "all strings or all"),
        ([1, 2.5], "found 1, 2.5"),
        ([1, 2**63], "give larger ones as strings"),
        (np.array([True, False]), "found False"),
        ([1, 2], "ids are strings, not whole numbers"),
        ("ab", r"try \['ab'\]"),
        ({"a", "b"}, "no order"),
        (pd.DataFrame({"a": [1, 2], "b": [3, 4]}), "one column of ids"),
        (None, "ids are strings"),
    ],
)
def test_bad_ids_change_nothing(encoder, ids, problem):
    index = SentenceIndex(encoder).add(["cat"], ids=["a"])
    with pytest.raises((TypeError, ValueError), match=problem):
        index.add(["the", "of"], ids=ids)
    assert list(index) == ["a"] and index["a"] == "cat"


@pytest.mark.parametrize("ids", [["a", "a\0b", "a longer one", " "], ["a", "가", "é"], [2**63 - 1, 0]])
def test_an_array_of_ids_is_its_list(encoder, ids):
    index = SentenceIndex(encoder).add(TEXT[: len(ids)], ids=np.array(ids))
    assert list(index) == ids and [index[each] for each in ids] == TEXT[: len(ids)]
    assert list(index.add(["cat"], ids=np.array(ids)[:1])) == [*ids[1:], ids[0]]
    assert list(index.remove(np.array(ids)[::-1])) == []


def test_unknown_ids(encoder):
    index = SentenceIndex(encoder).add(TEXT[:3])
    for ask in (index.remove, index.vectors):
        with pytest.raises(KeyError, match="no id 3, nor 1 more"):
            ask([0, 3, -1])
    with pytest.raises(KeyError, match="ids are whole numbers"):
        index["0"]
    with pytest.raises(TypeError, match="ids are whole numbers"):
        index.search("cat", among=["0"])
    assert list(index) == [0, 1, 2] and np.int32(2) in index and None not in index


def test_a_vector_finds_what_its_text_finds(encoder):
    index, rows = SentenceIndex(encoder).add(TEXT), encoder.transform(QUERIES)
    expected = [[hit.id for hit in hits] for hits in index.search_many(QUERIES)]
    for queries in (rows, rows.astype(float) * 1e-60, rows.tolist(), [rows[0], *QUERIES[1:]]):
        assert [[hit.id for hit in hits] for hits in index.search_many(queries)] == expected
    assert index.search(rows[:1]) == index.search(rows[0]) and index.search(rows[0] * 0) == []
    assert index.search(index.vectors([9]), min_score=1)[0].text == TEXT[9]
    for bad in (rows[0, 1:], rows[:2], rows[0] * np.nan):
        with pytest.raises(ValueError, match="37 finite numbers"):
            index.search(bad)


def test_whole_numbers_are_tokens():
    encoder = SentenceEncoder(WordVectors(["0", "1", "2"], [[1, 0], [0, 1], [1, 1]], [3, 2, 1]), components=0)
    index = SentenceIndex(encoder).add([[0], [1], [2]])
    for query in ([1, 1], np.array([1, 1]), [1.0], np.array([1, np.nan]), pd.Series([1, 1])):
        assert index.search(query)[0].id == 1
    assert index.search(np.ones(2))[0].id == 1
    assert index.search(np.ones(2, np.float32))[0].id == index.search(np.ones(2, np.int8))[0].id == 2


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int64, float])
def test_a_quantised_query_is_a_vector(encoder, kind):
    index, [row] = SentenceIndex(encoder).add(TEXT), encoder.transform(["cat w3"])
    rounded = np.round(127 * row / np.abs(row).max())
    expected, vectors = index.search(np.float32(rounded)), encoder.vectors_
    assert index.search(rounded.astype(kind)) == index.search(rounded.astype(kind).tolist()) == expected != []
    assert vectors.most_similar(rounded.astype(kind)) == vectors.most_similar(np.float32(rounded))


def test_a_frames_own_labels_are_never_counted_over(encoder):
    frame = pd.DataFrame({"text": ["cat", "the", "of", "w1"], "keep": [False, True, False, True]})
    for rows, options in ((frame[frame.keep], {"column": "text"}), (frame["text"][::-1], {})):
        with pytest.raises(ValueError, match="ids="):
            SentenceIndex(encoder).add(rows, **options)
        index = SentenceIndex(encoder).add(rows, ids=rows.index, **options)
        assert all(frame.loc[each, "text"] == index[each] for each in index)
    chunks = SentenceIndex(encoder).add(frame[:2], column="text").add(frame[2:], column="text")
    assert [chunks[each] for each in frame.index] == frame["text"].tolist()


def test_a_tables_ids_never_replace_rows_that_the_index_numbered(encoder, tmp_path):
    SentenceIndex(encoder).add(["cat", "the", "of"]).remove([0]).save(tmp_path / "index")
    for index in map(SentenceIndex.load, (tmp_path / "index", FIXTURES / "index-v1.safetensors")):
        with pytest.raises(ValueError, match="numbered its texts itself"):
            index.add(pd.DataFrame({"id": [1], "text": ["w1"]}), column="text", id_column="id")
        assert index.add(["w1"], ids=[1])[1] == "w1"


@pytest.mark.parametrize("later", ['{"id": 12.0, "text": "of"}', "id,text\n12.0,of\n,\n", "id,text\n12 ,of"])
def test_a_whole_number_is_one_id_however_it_is_written(encoder, tmp_path, later):
    index, path = SentenceIndex(encoder), tmp_path / "table"
    for content in ('{"id": 12, "text": "cat"}', later):
        path.write_text(content)
        index.add(path, column="text", id_column="id")
    assert {each: index[each] for each in index} == {"12": "of"}
    path.write_text(f"id,text\n1.0,cat\n1.10,the\n{2**63},of")
    assert list(index.add(path, column="text", id_column="id")) == ["12", "1.0", "1.10", str(2**63)]


def test_min_score_keeps_a_hit_with_just_that_score(encoder):
    index = SentenceIndex(encoder).add(TEXT)
    hits = index.search("cat w7", 700)
    assert index.search("cat w7", 700, min_score=hits[20].score) == [
        h for h in hits if h.score >= hits[20].score
    ]
    with pytest.raises(ValueError, match="min_score must be between -1 and 1"):
        index.search("cat", min_score=80)


def test_duplicates(encoder):
    index = SentenceIndex(encoder).add(["cat w1", "?", "w9", "w1 cat", "!"], ids=list("edcba"))
    assert index.duplicates(1) == [("e", "b", pytest.approx(1))]
    assert "<th>second_id</th>" in index.duplicates()._repr_html_()
    for threshold in (0, 95):
        with pytest.raises(ValueError, match="threshold must be"):
            index.duplicates(threshold)


def test_ids_from_a_table(encoder, tmp_path):
    (path := tmp_path / "a.csv").write_text('Notes;\nText;ID\ncat;007\n"the\nof"; 8 \n')
    reading = {"column": "text", "id_column": "id"}
    index = SentenceIndex(encoder).add(path, **reading)
    assert {each: index[each] for each in index} == {"007": "cat", "8": "the\nof"}
    numbered = SentenceIndex(encoder).add(pd.DataFrame({"id": [8, 3], "text": ["w1", None]}), **reading)
    with pytest.raises(ValueError, match="'007' is not one"):
        numbered.add(path, **reading)
    path.write_text('{"id": 8, "text": "w2"}\n')
    assert list(numbered.add(path, **reading)) == [3, 8] and numbered[8] == "w2"
    path.write_text("w3\t3\n")
    assert numbered.add(path, column=0, id_column=1)[3] == "w3"
    for content, options, problem in [
        ("id,text\n1,cat\n,of\n", reading, "a.csv: line 3: there is no id"),
        ("key,text\n1,cat\n", reading, "no column 'id'; found 'key', 'text'"),
        ("1,cat\n", {"column": 1, "id_column": "id"}, "no column 'id'"),
        ("1,cat\n", {"column": 1, "id_column": 2}, "no column 2"),
        ("", {"id_column": "id"}, "needs column="),
        ("", {"ids": [1], **reading}, "not both"),
    ]:
        path.write_text(content)
        with pytest.raises(ValueError, match=problem):
            index.add(path, **options)


def test_a_file_remembers_that_an_id_has_been_used(encoder, tmp_path):
    SentenceIndex(encoder).add(TEXT[:2]).add(TEXT[:2], ids=[2, 3]).remove([3]).save(tmp_path / "index")
    assert list(SentenceIndex.load(tmp_path / "index").add(["cat"])) == [0, 1, 2, 4]


def test_the_fixtures_keep_their_ids():
    for version in (1, 2):
        index = SentenceIndex.load(TESTS / f"fixtures/index-v{version}.safetensors")
        count = len(index)
        assert list(index.remove([0]).add([index[1]])) == list(range(1, count + 1))
    index = SentenceIndex.load(TESTS / "fixtures/index-v3.safetensors")
    assert [(each, index[each]) for each in index] == [("007", "학교"), ("가-1", "cat 학교")]
    assert index.search("cat") == [("가-1", "cat 학교", pytest.approx(0.6)), ("007", "학교", 0)]


@pytest.mark.parametrize("change", [{"id_offsets.0": np.array([0, 99, 10])}, {"ids.0": np.arange(2)}])
def test_damaged_ids_are_refused(tmp_path, change):
    file = load_native(TESTS / "fixtures/index-v3.safetensors", "index", 3)
    save_native(tmp_path / "index", "index", 3, file.arrays | change, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        SentenceIndex.load(tmp_path / "index")


def test_a_copy_changes_alone(encoder):
    index = SentenceIndex(encoder).add(TEXT[:2], ids=["a", "b"])
    other = copy(index).remove(["a"]).add(["cat"], ids=["c"])
    assert (list(index), list(other)) == (["a", "b"], ["b", "c"])


def test_a_search_never_sees_half_of_a_replacement(encoder):
    ids = [f"id{n}" for n in range(10)]
    index = SentenceIndex(encoder).add(TEXT[:10], ids=ids)

    def replace_and_search(n):
        index.add([TEXT[n]] * 10, ids=ids).add(["cat"], ids=[str(n)]).remove([str(n)])
        hits = index.search("cat", 20, among=ids)
        return [hit.id for hit in hits], len({hit.text for hit in hits})

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(replace_and_search, range(200))) == [(ids, 1)] * 200
    assert list(index) == ids
