"""One reading of text for corpora, queries, keys and counts."""

import unicodedata
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from folders import TESTS
from hypothesis import given, settings
from hypothesis import strategies as st
from topic_corpus import small_model

from w2v_notes import SentenceEncoder, SentenceIndex, WordVectors, tokenize
from w2v_notes.text.lookup import TokenRows
from w2v_notes.text.tokenizers import is_sentence_mark, is_word_character

nfd = partial(unicodedata.normalize, "NFD")


def encoder_of(words, tokenizer=None, **options):
    vectors = WordVectors(words, np.eye(len(words)), tokenizer=tokenizer)
    return SentenceEncoder(vectors, **{"weighting": "mean", "components": 0} | options)


def known(encoder, sentence):
    return [row.word for row in encoder.explain(sentence) if row.known]


@pytest.mark.parametrize("tokenizer", [None, "words"])
@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("I don't, you don’t.", ["i", "don't", "don't"]),
        ('"X-ray" (C++), c.', ["x-ray", "c++", "c"]),
        ("i😀😀 ❤️", ["i", "😀", "😀", "❤"]),
        ("u.s., -5 or 5", ["u.s.", "-5", "5"]),
        ("c-ray, . ,", ["c", "ray"]),
        ("c.", ["c"]),
        ("co\xadop-ray c\u200cray", ["coop", "ray", "c", "ray"]),
    ],
)
def test_a_token_is_tried_whole_and_then_in_parts(tokenizer, sentence, words):
    keys = "i don't don t x-ray x ray c++ c c. 😀 ❤ u.s. -5 5 coop . ,".split()
    encoder = encoder_of(keys, tokenizer)
    assert known(encoder, sentence) == words
    expected = encoder.transform([words])
    assert np.array_equal(encoder.transform(["😀", sentence, ""])[1:2], expected)
    assert np.array_equal(encoder.transform([["i"], sentence])[1:], expected)


def plain_tokens(text, keys):
    """The rule of the whole-tokens notebook, for text that is clean and in lower case."""
    for stretch in text.split():
        core = stretch.strip("".join(filter(is_sentence_mark, stretch)))
        stop = core + "." if core + "." in stretch[stretch.index(core) :][: len(core) + 1] else None
        has_content = any(is_word_character(each) or each == "😀" for each in core)
        if whole := has_content and next((each for each in (core, stop) if each in keys), None):
            yield whole
        else:
            parts = "".join(each if is_word_character(each) else f" {each} " for each in core).split()
            yield from (
                part for part in parts if is_word_character(part[0]) or (part == "😀" and part in keys)
            )


@settings(max_examples=300)
@given(
    st.lists(st.text("ab가 .'(-+😀", max_size=9), max_size=3),
    st.sets(st.text("ab가.'-+😀", min_size=1, max_size=2)),
)
def test_the_compiled_rule_agrees_with_plain_python(texts, keys):
    words = sorted(keys)
    expected = [
        [words.index(each) if each in keys else -1 for each in plain_tokens(text, keys)] for text in texts
    ]
    ids, offsets, _ = TokenRows(words, "words").encode(texts)
    assert [part.tolist() for part in np.split(ids, offsets[1:])[:-1]] == expected


@pytest.mark.parametrize("typed", ["C++", "-5", "c#"])
def test_a_query_that_loses_a_sign_is_another_word(typed):
    with pytest.raises(KeyError, match="not in the vocabulary"):
        WordVectors(["c", "5"], np.eye(2), tokenizer="words").most_similar(typed)
    assert typed not in WordVectors(["c", "5"], np.eye(2))
    with warnings.catch_warnings(action="error"):
        assert '"C!"' in WordVectors(["c", "5"], np.eye(2), tokenizer="words")


def test_spellings_that_look_alike_are_one_word():
    lines = ["İyi iyi co\xadoperate cooperate می\u200cخواهم one\u200btwo"] * 400
    vectors = small_model().fit(lines, progress=False).vectors()
    assert dict(zip(vectors.words, vectors.counts, strict=True)) == {
        "iyi": 800,
        "cooperate": 800,
        "میخواهم": 400,
        "one": 400,
        "two": 400,
    }
    assert all(word in vectors for word in lines[0].split()[:5])
    assert known(SentenceEncoder(vectors, components=0), lines[0]) == next(tokenize(lines))


@pytest.mark.parametrize("tokenizer", [None, "words"])
def test_vocabularies_from_the_first_release_still_find_their_words(tokenizer):
    encoder = encoder_of(["iyi", "i\u0307yi", "i\u0307z", "co", "operate"], tokenizer)
    assert known(encoder, "İyi iyi İz iz co\xadoperate") == [
        "i\u0307yi",
        "iyi",
        "i\u0307z",
        "i\u0307z",
        "co",
        "operate",
    ]
    assert [encoder.vectors[word].argmax() for word in ("İyi", "iyi", "İz", "iz")] == [1, 0, 2, 2]


def test_a_saved_encoder_reads_as_it_did(tmp_path):
    old = SentenceEncoder.load(TESTS / "fixtures" / "encoder-v1.safetensors")
    word = max(old.vectors.words, key=len)
    divided = f"{word[:1]}\xad{word[1:]}"
    old.save(tmp_path / "again")
    assert word not in known(old, divided) + known(SentenceEncoder.load(tmp_path / "again"), divided)
    encoder_of(["x-ray", "ray"]).save(tmp_path / "new")
    assert known(SentenceEncoder.load(tmp_path / "new"), "x-ray") == ["x-ray"]


@pytest.mark.parametrize("tokenizer", [None, "words", "whitespace", str.split])
@pytest.mark.parametrize("spell_keys", [str, nfd])
@pytest.mark.parametrize(
    "sentence", ["café 학교", nfd("café 학교"), ["café", "학교"], nfd("café 학교").split()]
)
def test_composed_and_decomposed_text_meet(tokenizer, spell_keys, sentence):
    encoder = encoder_of(spell_keys("café 학교").split(), tokenizer)
    assert encoder.transform([sentence]).tolist() == [[0.5, 0.5]]


def test_counts_are_read_through_the_tokenizer_and_add_up(tmp_path):
    (tmp_path / "counts").write_text("the 54000\nThe 6000\nI 9000\nX-ray 500\nelse 30000\n")
    encoder = encoder_of(["the", "i", "x", "ray"], weighting="sif", counts=tmp_path / "counts")
    expected = [1e-3 / (1e-3 + p) for p in (0.6, 0.09, 0.005, 0.005)]
    assert [row.weight for row in encoder.explain("the i x ray")] == pytest.approx(expected)


@pytest.mark.parametrize("key", ["house_NOUN", "/c/en/house", "house|NOUN"])
def test_the_error_suggests_a_tagged_key(key):
    with pytest.raises(KeyError, match=f"did you mean '{key}'".replace("|", "[|]")):
        WordVectors(["horse", "house_of_cards", key], np.eye(3))["House"]


def test_one_column_of_an_array_or_a_frame_is_its_sentences():
    encoder, frame = encoder_of(["good", "teachers"]), pd.DataFrame({"text": ["good teachers", None, "Good"]})
    for given_column in (frame[["text"]].to_numpy(), frame[["text"]]):
        assert encoder.transform(given_column).tolist() == [[0.5, 0.5], [0, 0], [1, 0]]
        assert SentenceIndex(encoder).add(given_column).search("good")[0].text == "Good"


@pytest.mark.parametrize(
    "rows", [[("A", "good teachers")], [["good teachers"]], np.array([["a", "good teachers"]])]
)
def test_a_tables_rows_are_refused(rows):
    index = SentenceIndex(encoder := encoder_of(["a", "good", "teachers"]))
    for call in (index.add, encoder.transform, encoder.fit, encoder.fit_transform):
        with pytest.raises(ValueError, match="'good teachers' has not been split"):
            call(rows)
    assert len(index) == 0
    assert encoder_of(["whole milk", "bread"]).transform([("bread", "rye bread")]).any()


@pytest.mark.parametrize(
    "letters", ["我 们 今 天 去 学 校", "わ た し は 学 生", "วั น นี้ อ า ก า ศ ดี", "用 python3 写"]
)
def test_a_script_without_spaces_is_split_into_characters(letters):
    tokens, text = letters.split(), letters.replace(" ", "")
    assert next(tokenize([text + "。"])) == tokens
    vectors = small_model(epochs=20).fit([text] * 200, progress=False).vectors()
    assert set(vectors) == set(tokens)
    assert [row.word for row in SentenceEncoder(vectors).explain(text) if row.known] == tokens


def test_text_that_is_already_split_keeps_its_words():
    vectors = small_model(epochs=20).fit(lines := ["我们 今天 去 学校"] * 200, progress=False).vectors()
    assert set(vectors) == set(next(tokenize(lines))) == set(lines[0].split())
    assert [row.word for row in SentenceEncoder(vectors).explain("学校，去吧")] == ["学校", "去", "吧"]


def test_a_long_line_with_no_blank_or_punctuation_is_all_counted():
    vectors = small_model(epochs=1).fit(["我们去学校" * 60_000], progress=False).vectors()
    assert vectors.counts.tolist() == [60_000] * 5


@pytest.mark.parametrize("key", ["‼️", "↔️", "⤴️", "⁉", "◼️", "〰️"])
def test_emoji_of_any_category_are_found(key):
    assert [row.word for row in encoder_of([key, "a"]).explain(f"a{key} {key}, a")] == ["a", key, key, "a"]
