"""The evaluators against gensim's, and against cases worked by hand."""

import dataclasses

import numpy as np
import pytest
from peer import datapath, twin_vectors
from scipy import stats

from w2v_notes import SentenceEncoder, WordVectors
from w2v_notes.evaluation import analogies, sts, word_similarity
from w2v_notes.files.benchmarks import read_analogies, read_word_pairs

COMPASS = WordVectors(["east", "north", "between", "west", "void"], [[1, 0], [0, 1], [2, 1], [-3, 0], [0, 0]])


@pytest.fixture(scope="module")
def questions_file(tmp_path_factory):
    "Every section, and a tenth of the questions, which is as many as gensim answers quickly."
    with open(datapath("questions-words.txt")) as file:
        lines = [line for number, line in enumerate(file) if line.startswith(":") or number % 10 == 0]
    path = tmp_path_factory.mktemp("evaluation") / "questions.txt"
    path.write_text("".join(lines))
    return str(path)


@pytest.fixture(scope="module")
def twins(questions_file):
    "The same noisy vectors for us and for gensim. Some words are missing, and some have two spellings."
    rng = np.random.default_rng(0)
    table = {}
    for question in read_analogies(questions_file):
        offset = table.setdefault(question.section, rng.normal(size=20))
        for source, target in (question[1:3], question[3:]):
            table.setdefault(target, table.setdefault(source, rng.normal(size=20)) + offset)
    for name in ("wordsim353.tsv", "simlex999.txt"):
        table |= {
            w: rng.normal(size=20) for p in read_word_pairs(datapath(name)) for w in p[:2] if w not in table
        }
    table |= {word.swapcase(): table[word] for word in list(table)[::3]}
    words = rng.permutation(list(table))[:-150].tolist()
    matrix = np.float32([table[word] + 0.5 * rng.normal(size=20) for word in words])
    return twin_vectors(words, matrix)


@pytest.mark.parametrize("name", ["wordsim353.tsv", "simlex999.txt"])
def test_word_similarity_agrees_with_gensim(twins, name):
    ours = word_similarity(twins[0], datapath(name))
    pearson, spearman, unknown_percent = twins[1].evaluate_word_pairs(datapath(name))
    assert ours.pearson == pytest.approx(pearson.statistic, abs=1e-5)
    assert ours.spearman == pytest.approx(spearman.statistic, abs=1e-4)
    assert 0.5 < ours.coverage == pytest.approx(1 - unknown_percent / 100) != 1


@pytest.mark.parametrize("limit", [1800, 30_000])
def test_analogies_agree_with_gensim_in_every_section(twins, questions_file, limit):
    ours = analogies(twins[0], questions_file, restrict_vocab=limit)
    accuracy, sections = twins[1].evaluate_word_analogies(questions_file, restrict_vocab=limit)
    assert 0.2 < accuracy < 0.95 and ours.accuracy == pytest.approx(accuracy)
    assert {name: (part.correct, part.answered - part.correct) for name, part in ours.sections.items()} == {
        part["section"]: (len(part["correct"]), len(part["incorrect"])) for part in sections[:-1]
    }


def test_batches_do_not_change_the_answers(twins, questions_file):
    once = analogies(twins[0], questions_file)
    repeated = analogies(twins[0], read_analogies(questions_file) * 5, restrict_vocab=None)
    assert (repeated.correct, repeated.answered) == (5 * once.correct, 5 * once.answered)


def test_word_similarity_by_hand():
    pairs = [("EAST", "between", 9), ("east", "void", 5), ("east", "west", 1), ("east", "south", 3)]
    result = word_similarity(COMPASS, pairs)
    assert result.pearson == pytest.approx(stats.pearsonr([2 / 5**0.5, 0, -1], [9, 5, 1]).statistic)
    assert repr(result) == "Spearman 1.000, Pearson 0.999; covers 75.0% of 4 pairs"
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.pearson = 1


def test_decomposed_words_are_found():
    vectors = WordVectors(["café", "학교", "tea"], [[1, 0], [0, 1], [1, 0.1]])
    assert (
        word_similarity(vectors, [("cafe\u0301", "tea", 9), ("\u1112\u1161\u11a8교", "tea", 1)]).coverage == 1
    )


def test_a_section_with_no_known_word_has_no_accuracy():
    result = analogies(COMPASS, [("known", "west", "north", "east", "between"), ("unknown", *"wxyz")])
    assert (result.accuracy, result.coverage) == (1, 0.5)
    assert np.isnan(result.sections["unknown"].accuracy) and "unknown  no answers" in repr(result)


def test_a_given_word_is_never_the_answer():
    assert analogies(COMPASS, [("east", "north", "north", "east")], restrict_vocab=2).correct == 0


def test_sts_scores_every_pair_and_leaves_the_encoder_alone():
    encoder = SentenceEncoder(COMPASS, weighting="mean", components=0).fit(["east north", "west"])
    before = encoder.transform(["east north"])
    result = sts(encoder, [("East!", "east north", 4), ("east", "unheard of", 2), ("east", "west", 1)])
    assert result.pearson == pytest.approx(stats.pearsonr([0.5**0.5, 0, -1], [4, 2, 1]).statistic)
    assert (result.spearman, result.coverage) == pytest.approx((1, 2 / 3))
    assert np.array_equal(encoder.transform(["east north"]), before)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: word_similarity(COMPASS, [("a", "b", 1), ("c", "d", 2)]), ValueError, "cover 0 of 2 pairs"),
        (lambda: word_similarity(COMPASS, []), ValueError, "cover 0 of 0 pairs"),
        (
            lambda: word_similarity(COMPASS, [("east", "west", 1), ("east", "north", 1)]),
            ValueError,
            "same score",
        ),
        (lambda: word_similarity({"east": [1]}, []), TypeError, "expected WordVectors"),
        (lambda: word_similarity(COMPASS, "no such file.tsv"), OSError, "no such file"),
        (lambda: analogies(COMPASS, [(*"wxyz",)]), ValueError, "none of the 1 questions"),
        (lambda: analogies(COMPASS, []), ValueError, "none of the 0 questions"),
        (lambda: analogies(COMPASS, [], restrict_vocab=-1), ValueError, "restrict_vocab"),
        (lambda: sts(COMPASS, []), TypeError, "SentenceEncoder"),
    ],
)
def test_errors_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_benchmarks_words_are_found_as_a_querys_are():
    vectors = WordVectors(["new_york", "Paris", "tea"], [[1, 0], [1, 0.5], [0, 1]])
    pairs = [("New York", "paris", 9), ("new york", "TEA", 1), ("Paris", "tea", 3), ("C++", "tea", 2)]
    score = word_similarity(vectors, pairs)
    assert (score.coverage, score.spearman) == (0.75, pytest.approx(1))
