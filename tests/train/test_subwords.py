"""Subword training against chapter 14, and through everything that a model can do."""

import pickle
from collections import Counter

import numpy as np
import pytest
from command_line import SMALL, as_json, error, ok, warning, write_lines
from folders import TESTS
from topic_corpus import purity, same_vectors, small_model, topic_lines

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors
from w2v_notes.base.ngrams import NgramScheme
from w2v_notes.evaluation import word_similarity
from w2v_notes.files.native import load_native, save_native
from w2v_notes.hierarchical_softmax import hierarchical_loss, huffman_paths
from w2v_notes.negative_sampling import negative_sampling_loss
from w2v_notes.subwords import ngram_hash, ngrams
from w2v_notes.text.counting import LINE_END
from w2v_notes.text.subwords import SubwordRows, assign_rows
from w2v_notes.train.options import ARCHITECTURES, TrainingOptions
from w2v_notes.train.sampling import Chunk
from w2v_notes.train.simd import aligned_copy
from w2v_notes.train.subwords import BLOCK, MOST_STEPS, SubwordTrainer
from w2v_notes.train.trainer import ThreadView, TrainingThread

VARIANTS = [(architecture, loss) for architecture in ARCHITECTURES for loss in ("negative", "hierarchical")]
LINES = topic_lines(1500)
WORDS = ["walk", "walked", "walking", "talked", "banana", "a", "zoo", "학교", "학교는"]


def subword_model(**options):
    return small_model(**{"subwords": (2, 4), **options})


@pytest.fixture(scope="module")
def vectors():
    return subword_model().fit(LINES, progress=False).vectors()


def plain_steps(trainer, samples, lists, V, U, rate):
    """fastText's table, with a row for every word and bucket, stepped by the chapters' gradients."""
    V, U, total, cbow = V.astype(float), U.astype(float), 0, trainer.is_cbow
    for start in range(0, 100, BLOCK):
        means = np.array([V[rows].mean(axis=0) for rows in lists])
        block, steps = range(start, min(start + BLOCK, 100)), np.zeros_like(means)
        for i in block:
            context = [samples.tokens[j] for j in range(samples.starts[i], samples.stops[i]) if j != i]
            for sources in ([context] if cbow else [[word] for word in context]) if context else []:
                h, word = (means + steps)[sources].mean(axis=0), int(samples.tokens[i])
                if trainer.paths:
                    loss, grad_h, grad_U = hierarchical_loss(h, U, *trainer.paths.of(word))
                else:
                    noise = samples.rows[samples.offsets[i] + 1 : samples.offsets[i + 1]]
                    loss, grad_h, grad_U = negative_sampling_loss(h, U, word, noise)
                step = rate if cbow else rate * min(1, 16 / len(context))  # A wide window is damped.
                np.add.at(steps, sources, -step * grad_h / len(sources))
                U, total = U - step * grad_U, total + loss
        reached = set(samples.tokens[min(samples.starts[block]) : max(samples.stops[block])]) - {LINE_END}
        users = Counter(row for word in reached for row in lists[word])
        for word in reached:
            for row in lists[word]:
                V[row] += steps[word] * min(1, MOST_STEPS / users[row])
    return np.array([V[rows].mean(axis=0) for rows in lists]), U, total


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
@pytest.mark.parametrize(("size", "window", "buckets"), [(7, 2, 40), (100, 5, 5000), (130, 20, 300)])
def test_the_kernel_takes_the_steps_of_fasttexts_whole_table(architecture, loss, size, window, buckets):
    random, counts = np.random.default_rng(size), np.arange(len(WORDS), 0, -1)
    ids = random.integers(len(WORDS), size=100).astype(np.int32)
    ids[[3, 60, -1]] = LINE_END
    ids.flags.writeable = False
    options = TrainingOptions(architecture, loss, size, window, sample=0)
    token_rows = SubwordRows(WORDS, None, *assign_rows(WORDS, counts, NgramScheme(2, 4, buckets)))
    plain = options.loss_record.trainer(
        options, counts, huffman_paths(counts) if loss == "hierarchical" else None
    )
    inputs, outputs = (aligned_copy(random.normal(0, size**-0.5, (n, size))) for n in (token_rows.count, 9))
    lists = [
        [w, *(9 + ngram_hash(each) % buckets for each in ngrams(word, 2, 4))] for w, word in enumerate(WORDS)
    ]
    V, U = inputs[np.append(token_rows.own, token_rows.buckets.rows(np.arange(buckets)))], outputs.copy()
    before, rate = token_rows.word_vectors(inputs), 1e-3
    np.testing.assert_allclose(before, [V[rows].mean(axis=0) for rows in lists], atol=1e-6)

    view = ThreadView(aligned_copy(inputs[:5]), inputs)  # As on several threads.
    thread = TrainingThread(
        SubwordTrainer(plain, token_rows.parts()), ids, view, ThreadView(outputs, outputs)
    )
    thread.train(Chunk(0, 100, key=7, rate=rate))
    inputs[:5] = view.own
    means, plain_U, total = plain_steps(plain, thread.samples, lists, V, U, rate)
    assert thread.loss == pytest.approx(total, rel=1e-3)  # The kernel scores a window's pairs at once.
    for trained, expected, start in ((token_rows.word_vectors(inputs), means, before), (outputs, plain_U, U)):
        np.testing.assert_allclose(trained, expected, atol=0.01 * np.abs(expected - start).max())


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
@pytest.mark.parametrize("threads", [{}, {"workers": 2}, {"workers": 2, "deterministic": True}])
def test_an_unseen_word_lands_in_its_topic(architecture, loss, threads):
    lines = topic_lines(10_000) if threads else LINES
    model = subword_model(architecture=architecture, loss=loss, epochs=2, **threads).fit(
        lines, progress=False
    )
    vectors = model.vectors()
    assert purity(vectors) == 1 and "t3w99" not in vectors and len(vectors) == 96
    assert all(word.startswith("t3") for word, _ in vectors.most_similar("T3W99!"))


@pytest.mark.slow
@pytest.mark.parametrize("window", [5, None])
def test_ids_that_share_nearly_every_ngram_train(window):
    random = np.random.default_rng(0)
    lines = [
        [f"product_item_{t:03}{w:02}" for w in random.integers(30, size=20)]
        for t in random.integers(50, size=5000)
    ]
    vectors = Word2Vec(subwords=(3, 6), window=window, workers=1).fit(lines, progress=False).vectors()
    assert all(vectors.most_similar(word, topn=1)[0][0][:-2] == word[:-2] for word in vectors.words[::20])


@pytest.mark.parametrize("threads", [{}, {"workers": 2, "deterministic": True}])
def test_a_checkpoint_resumes_to_the_same_bytes(tmp_path, threads):
    def fit(**job):
        return subword_model(epochs=2, **threads).fit(topic_lines(10_000), progress=False, **job)

    fit(checkpoint=tmp_path / "c", callback=lambda _: True)
    assert same_vectors(fit(checkpoint=tmp_path / "c"), fit())
    with pytest.raises(ValueError, match=r"subwords=\[2, 4\], not None"):
        plain = small_model(architecture="skipgram", epochs=2, **threads)
        plain.fit(topic_lines(10_000), checkpoint=tmp_path / "c", progress=False)


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_an_update_keeps_old_and_built_vectors_and_learns_new_words(loss):
    model = subword_model(loss=loss).fit(LINES, progress=False)
    before, more = model.vectors(), [f"{line} t1w100" for line in topic_lines(900, topics=[8, 9])]
    after = model.update(more, alpha=1e-12, progress=False).vectors()
    np.testing.assert_allclose(after[before.words], before.matrix, atol=1e-6)
    assert after.similarity("t1w100", "t1w10") > 0.9
    assert purity(model.update(topic_lines(2500, topics=range(10)), progress=False).vectors()) > 0.95


def test_initial_vectors_are_where_the_words_start():
    start = WordVectors(["t0w0", "t0w1"], np.random.default_rng(0).normal(size=(2, 20)))
    model = subword_model(subwords=(4, 6), alpha=1e-12)
    with pytest.warns(UserWarning, match="hardly moved"):
        model.fit(LINES, initial_vectors=start, progress=False)
    np.testing.assert_allclose(model.vectors()[start.words], start.matrix, atol=1e-4)


def test_jamo_join_syllables_that_share_letters():
    lines = [line.replace("t0w", "갔다").replace("t1w", "먹다") for line in LINES]
    with pytest.raises(KeyError):
        subword_model(subwords=(1, 4)).fit(lines, progress=False).vectors()["간"]
    vectors = subword_model(subwords=(1, 4), jamo=True).fit(lines, progress=False).vectors()
    assert vectors.most_similar("간")[0][0].startswith("갔다")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subwords": True}, r"such as \(3, 6\)"),
        ({"subwords": (4, 3)}, "subwords must be between 4"),
        ({"subwords": (3, 6), "loss": "softmax"}, "subwords= needs"),
        ({"jamo": True}, "without subwords="),
        ({"phrase_threshold": 0.7}, "without phrases="),
        ({"phrases": True, "phrase_threshold": 10}, "between -1 and 1"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Word2Vec(**options)


@pytest.mark.parametrize("weighting", ["mean", "sif", "tfidf", "iterated"])
@pytest.mark.parametrize("whiten", [False, True])
def test_a_built_word_counts_as_the_rarest_known_one(vectors, weighting, whiten, tmp_path):
    encoder = SentenceEncoder(vectors, weighting=weighting, whiten=whiten).fit([*LINES[:99], "t1w77 t1w1"])
    sentences = ["t3w99 T3w1 zzz", "t2w2", "T4w55", "zzz", ["T4W55"]]
    rows = encoder.transform(sentences)
    assert all(
        np.array_equal(encoder.transform([each])[0], row) for each, row in zip(sentences, rows, strict=True)
    )
    assert not rows[3].any() and np.array_equal(rows[2], rows[4])
    coverage = encoder.coverage(sentences)
    assert (coverage.tokens, coverage.known_tokens, coverage.built_tokens, coverage.empty) == (7, 2, 3, [3])
    built, known, unknown = encoder.explain(sentences[0])
    assert (built.known, known.known, unknown.known, unknown.weight) == (False, True, False, 0)
    assert built.weight >= known.weight or weighting == "iterated"
    SentenceIndex(encoder).add(LINES[:99]).save(tmp_path / "index")
    index = SentenceIndex.load(tmp_path / "index", mmap=True)
    assert np.array_equal(index.encoder.transform(sentences), rows)
    # Whitening a few topics in 20 dimensions mostly enlarges noise.
    assert whiten or index.search("t4w55")[0].text.startswith("t4")


def test_a_sentence_is_the_mean_of_known_and_built_vectors(vectors):
    [row] = SentenceEncoder(vectors, weighting="mean", components=0).transform(["t3w99 t2w2 zzz"])
    np.testing.assert_allclose(row, vectors["t3w99", "t2w2"].mean(axis=0), atol=1e-6)


def test_a_built_word_is_whitened_as_a_known_one_with_its_vector_would_be(vectors):
    listed = WordVectors([*vectors.words, "t3w99"], vectors[[*vectors.words, "t3w99"]], [*vectors.counts, 0])
    options = {"weighting": "mean", "components": 0, "whiten": True}
    built, known = (SentenceEncoder(each, **options).transform(["t3w99 t1w1"]) for each in (vectors, listed))
    np.testing.assert_allclose(built, known, atol=1e-5)


def test_the_files_of_version_2_hold_what_they_did():
    def load(kind, name):
        return kind.load(TESTS / "fixtures" / f"{name}-v2.safetensors")

    model, encoder, index = (
        load(Word2Vec, "word2vec"),
        load(SentenceEncoder, "encoder"),
        load(SentenceIndex, "index"),
    )
    assert (model.subwords, model.buckets, model.phrases, model.window) == ((3, 3), 1000, True, None)
    expected = [[-0.915531, 1.386489, 0.199471, 0.908371], [-2.471628, 0.934611, -0.354361, 2.07397]]
    for vectors in (model.vectors(), load(WordVectors, "vectors"), encoder.vectors):
        assert vectors.phrases() == [("hong_kong", 1), ("new_york", 1)]
        np.testing.assert_allclose(vectors["t1w99", "New York"], expected, atol=1e-5)
    row = [[-0.003356, -0.016618, 0.009775, -0.006761]]
    np.testing.assert_allclose(encoder.transform(["t1w99 New York"]), row, atol=1e-5)
    assert index.search("t1w99 New York", by="vectors")[0] == (2, "t1w99", pytest.approx(0.95145, abs=1e-3))


def test_word_pairs_are_scored_with_built_words(vectors):
    result = word_similarity(
        vectors, [("t1w1", "t1w99", 9), ("t1w1", "t2w1", 1), ("t1w1", "zzz", 5), ("t5w88", "t1w1", 1)]
    )
    assert (result.coverage, result.built) == (0.75, 0.5) and result.pearson > 0.8 and "built" in repr(result)


def test_every_way_of_keeping_vectors_keeps_the_ngrams(tmp_path):
    model = subword_model().fit(LINES, progress=False)
    model.save(tmp_path / "model"), (vectors := model.vectors()).save(tmp_path / "vectors")
    copies = [
        WordVectors.load(tmp_path / name, **how)
        for name in ("model", "vectors")
        for how in ({}, {"mmap": True})
    ]
    copies += [pickle.loads(pickle.dumps(vectors)), pickle.loads(pickle.dumps(model)).vectors()]
    copies += [Word2Vec.load(tmp_path / "model", tokenizer="whitespace").vectors(), vectors.align(vectors)]
    for copy in copies:
        np.testing.assert_allclose(copy["t3w99", "t1w1"], vectors["t3w99", "t1w1"], atol=1e-5)
    assert np.array_equal(WordVectors.load(tmp_path / "vectors", limit=3)["t3w99"], vectors["t3w99"])
    with pytest.warns(UserWarning, match="binary format cannot hold the n-grams"):
        vectors.save(tmp_path / "v.bin")


@pytest.mark.parametrize("kind", [WordVectors, Word2Vec, SentenceEncoder, SentenceIndex])
def test_rows_that_point_outside_a_file_are_refused(kind, tmp_path):
    name = {WordVectors: "vectors", Word2Vec: "word2vec", SentenceEncoder: "encoder"}.get(kind, "index")
    file = load_native(TESTS / "fixtures" / f"{name}-v2.safetensors", name, 2)
    for array in {"bucket_rows", "own_rows", "phrase_rows"} & set(file.arrays):
        for wrong in (-1, 10**8):
            save_native(
                tmp_path / "f",
                name,
                2,
                file.arrays | {array: np.full_like(file.arrays[array], wrong)},
                file.metadata,
            )
            with pytest.raises(ValueError, match="damaged"):
                kind.load(tmp_path / "f")


def test_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("text", LINES)
    ok(f"train text -o v --subwords 2 4 --buckets 9999 --save-model m {SMALL}")
    assert as_json("similar v t3w99")[0]["word"].startswith("t3")
    ok("train text -o v --continue-from m --subwords 2 4")
    assert "cannot change" in error("train text -o v --continue-from m --subwords 3 4")
    assert "--jamo has no effect without --subwords" in error("train text -o v --jamo")
    ok("index v text -o index")
    assert as_json("search index t5w77")[0]["hits"][0]["text"].startswith("t5")
    assert "cannot hold the n-grams" in warning("convert v v.txt")


def test_long_words_are_hashed_in_batches_or_refused(monkeypatch):
    counts = np.arange(len(WORDS), 0, -1)

    def parts():
        return SubwordRows(WORDS, None, *assign_rows(WORDS, counts, NgramScheme(2, 4, 300))).parts()

    whole = parts()
    monkeypatch.setattr("w2v_notes.base.ngrams._BATCH_LETTERS", 7)
    assert all(map(np.array_equal, parts(), whole))
    monkeypatch.setattr("w2v_notes.train.guards.memory_limit", lambda: 10**6)
    with pytest.raises(ValueError, match=r"n-grams need .* GB"):
        Word2Vec(subwords=(3, 6), min_count=1).fit([[f"{n:0990}" for n in range(50)]], progress=False)
