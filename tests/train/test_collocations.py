"""Phrases against chapter 15, and through everything that reads text."""

import warnings
from collections import Counter

import numpy as np
import pytest
from command_line import SMALL, as_json, error, ok, warning, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from topic_corpus import same_vectors, small_model, topic_lines

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors
from w2v_notes.phrases import find_phrases, join_phrases
from w2v_notes.text import pairs, phrases
from w2v_notes.text.corpus import Corpus
from w2v_notes.text.counting import count_corpus
from w2v_notes.text.lookup import TokenRows
from w2v_notes.train.collocations import PhrasedText
from w2v_notes.train.options import TrainingOptions

NAMES = ["hong kong", "new york stock exchange", "rio de janeiro", "new york"]
LINES = [f"{line} {NAMES[int(line[1]) % 4]}" for line in topic_lines(1200)]
PIECES = st.sampled_from(["a b", "a b c", "d e f g", "a", "b", "c", "d", "e", "h", "i", "rare"])


def spelt(sentence, known):
    return ["_".join(unit) for unit in join_phrases(sentence, known)]


@settings(max_examples=60)
@given(st.lists(st.lists(PIECES, max_size=9), min_size=8, max_size=30), st.sampled_from([0.1, 0.35, 0.6]))
def test_learning_and_joining_agree_with_the_chapter(lines, threshold):
    sentences = [" ".join(["x", *line]).split() for line in lines]
    found = find_phrases(sentences, threshold)
    kept, before = found, None
    while kept != before:
        used = Counter(unit for sentence in sentences for unit in join_phrases(sentence, kept))
        kept, before = {phrase: found[phrase] for phrase in kept if used[phrase] >= 5}, kept
    expected = [spelt(sentence, kept) for sentence in sentences]
    with pytest.MonkeyPatch.context() as patch, count_corpus(Corpus.of(sentences)) as counted:
        patch.setattr(phrases, "_CHUNK", 7)  # So that pairs and phrases lie across the parts' ends.
        text = PhrasedText(counted, TrainingOptions(phrases=True, phrase_threshold=threshold), None)
        words, counts = text.frequent(5)
        ids = text.encode(words).tolist()
    assert text.scores == pytest.approx({"_".join(phrase): found[phrase] for phrase in kept})
    totals = Counter(token for sentence in expected for token in sentence)
    assert dict(zip(words, counts, strict=True)) == {word: n for word, n in totals.items() if n >= 5}
    lines = ([words.index(token) for token in sentence if token in words] for sentence in expected)
    assert ids == [each for line in lines if line for each in [*line, -1]]
    token_rows = TokenRows(keys := list({*totals, *text.scores}), "words", phrases=text.scores)
    batch = [*sentences[:4], *map(" ".join, sentences[4:])]
    assert [keys[row] for row in token_rows.encode(batch).ids] == [each for line in expected for each in line]


@pytest.fixture(scope="module")
def model():
    return small_model(phrases=True).fit(LINES, progress=False)


def test_phrases_are_saved_and_read_in_queries_and_sentences(model, tmp_path):
    model.save(tmp_path / "model"), model.vectors().save(tmp_path / "vectors")
    for vectors in (
        model.vectors(),
        WordVectors.load(tmp_path / "model"),
        WordVectors.load(tmp_path / "vectors"),
    ):
        assert {key for key, _ in vectors.phrases()} == {name.replace(" ", "_") for name in NAMES}
        assert np.array_equal(vectors['"New York"'], vectors["new_york"]) and "Hong  Kong" in vectors
        assert [near[:2] for near, _ in vectors.most_similar("Hong Kong", topn=3)] in (
            ["ho", "ko", topic] for topic in ("t0", "t4")
        )
    SentenceIndex(SentenceEncoder(vectors).fit(LINES)).add(LINES).save(tmp_path / "index")
    index = SentenceIndex.load(tmp_path / "index")
    tokens = [row.word for row in index.encoder.explain("New York Stock Exchange, New York stock")]
    assert tokens == ["new_york_stock_exchange", "new_york", "stock"]
    assert (
        index.search("Rio de Janeiro", by="vectors") == index.search(["rio_de_janeiro"], by="vectors") != []
    )
    assert list(dict(WordVectors.load(tmp_path / "vectors", limit=1).phrases())) == vectors.words[:1]


def test_an_update_keeps_the_phrases_and_learns_none(model, tmp_path):
    model.save(tmp_path / "model")
    more = [f"{line} san francisco" for line in topic_lines(1200, seed=1)] + ["t0w0 hong kong"]
    before, after = model.vectors(), Word2Vec.load(tmp_path / "model").update(more, progress=False).vectors()
    assert dict(after.phrases()) == dict(before.phrases())
    assert after.counts[after.index["hong_kong"]] == before.counts[before.index["hong_kong"]] + 1


def test_a_checkpoint_resumes_with_phrases_and_subwords(tmp_path):
    def fit(**job):
        return small_model(phrases=True, subwords=(3, 5)).fit(LINES, progress=False, **job)

    fit(checkpoint=tmp_path / "c", callback=lambda _: True)
    resumed = fit(checkpoint=tmp_path / "c")
    assert same_vectors(resumed, fit()) and len(resumed.vectors().phrases()) == 4


def test_a_phrase_that_the_text_spells_itself_is_the_same_word():
    vectors = small_model(phrases=True).fit(LINES + ["t0w0 hong_kong"] * 7, progress=False).vectors()
    assert vectors.counts[vectors.index["hong_kong"]] == sum("hong" in line for line in LINES) + 7


def test_too_many_pairs_forget_the_rarest(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 500)
    with pytest.warns(UserWarning, match="rare phrases may be missed"):
        assert "hong_kong" in small_model(phrases=True).fit(LINES, progress=False).vectors()


def test_other_peoples_phrases_are_joined_when_asked(tmp_path):
    vectors = WordVectors(["New_York", "hong_kong", "Hong_Kong_Island", "new", "york", "_"], np.eye(6))
    encoder = SentenceEncoder(vectors, weighting="mean", components=0, phrases=True)
    encoder.save(tmp_path / "encoder")
    for each in (encoder, SentenceEncoder.load(tmp_path / "encoder")):
        tokens = [row.word for row in each.explain("New York, Hong Kong, Hong Kong Island, new york")]
        assert tokens == ["New_York", "hong_kong", "Hong_Kong_Island", "new", "york"]
    assert not encoder.transform(["Hong", "Kong"]).any()
    assert [row.word for row in encoder.set_params(phrases=False).explain("New York")] == ["new", "york"]
    with warnings.catch_warnings(action="error"):
        assert vectors["New York", "Hong Kong"].argmax(axis=1).tolist() == [0, 1]


def test_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("text", LINES)
    ok(f"train text -o v --phrases --phrase-threshold 0.6 {SMALL}")
    assert as_json("phrases v --topn 1") == [{"phrase": "hong_kong", "score": pytest.approx(1)}]
    assert len(ok("phrases v").splitlines()) == 4 and ok("similar v 'Hong Kong'") == ok("similar v hong_kong")
    assert "cannot hold which words are phrases" in warning("convert v v.bin")
    assert "holds no phrases" in error("phrases v.bin")
    (
        ok("embed v text -o own.npy --weighting mean --components 0"),
        ok("embed v.bin text -o foreign.npy --weighting mean --components 0 --phrases"),
    )
    assert np.array_equal(np.load("own.npy"), np.load("foreign.npy"))


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", pytest.param("kiwi", marks=pytest.mark.slow)])
def test_no_phrase_crosses_punctuation(tokenizer):
    lines = [
        f"w{'abcdefgh'[n % 8]} thanks. regards w{'abcdefg'[n % 7]} hong kong w{'abcde'[n % 5]}"
        for n in range(300)
    ]
    vectors = (
        small_model(phrases=True, phrase_threshold=0.9, tokenizer=tokenizer)
        .fit(lines, progress=False)
        .vectors()
    )
    assert list(dict(vectors.phrases())) == ["hong_kong"]
    for text, tokens in {
        "hong kong": 1,
        "hong , kong": 2 + (tokenizer == "whitespace"),
        "hong (kong)": 2,
    }.items():
        assert len(SentenceEncoder(vectors).explain(text)) == tokens


def test_raw_text_among_token_lists_stops_at_punctuation_too():
    lines = [["t0w0", "t0w1"], *(f"thanks, regards {line}" for line in LINES)]
    vectors = small_model(phrases=True).fit(lines, progress=False).vectors()
    assert "thanks_regards" not in vectors and "hong_kong" in vectors
    encoder = SentenceEncoder(vectors, components=0)
    assert encoder.coverage([["hong", "kong"], "Hong-Kong", "Hong? Kong!"]).tokens == 4


@pytest.mark.parametrize(("score", "expected"), [(0.5, ["dry", "ice_cream"]), (0.9, ["dry_ice", "cream"])])
def test_the_stronger_of_two_phrases_wins(score, expected):
    scores = {"dry_ice": score, "ice_cream": 0.7}
    assert TokenRows(["dry", "cream", *scores], "words", phrases=scores).tokens("Dry ice cream") == expected


def test_a_word_that_occurs_only_in_phrases_is_found(model):
    vectors = model.vectors()
    assert vectors.counts[vectors.index["york"]] == sum("york" in line for line in LINES)
    hits = SentenceIndex(SentenceEncoder(vectors, a=1).fit(LINES)).add(LINES).search("Janeiro")
    assert len(hits) == 5 and all(hit.text.endswith("janeiro") for hit in hits)
    assert len(small_model(phrases=True, max_vocab_size=50).fit(LINES, progress=False).vectors()) == 50
