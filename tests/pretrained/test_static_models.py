"""Static models give their own vectors here, and ours give the same vectors there."""

import errno
import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from folders import FIXTURES
from model2vec import StaticModel
from safetensors.numpy import save, save_file
from sentence_examples import random_sentences, word_vectors
from static_examples import TABLE, TEXTS, TOKENS, static_folder, word_pieces

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors

SENTENCES = random_sentences(200)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return static_folder(tmp_path_factory.mktemp("static"), normalize=True)


@pytest.mark.parametrize(
    "options",
    [
        {"normalize": True},
        {"normalize": False, "max_length": None},
        {"table": TABLE.astype(np.float16)},
        {"table": TABLE[:5], "token_mapping": np.arange(len(TOKENS)) % 5, "weights": TABLE[:, 0] ** 2},
    ],
)
def test_a_model2vec_folder_gives_its_own_vectors(options, tmp_path):
    encoder = SentenceEncoder.from_pretrained(static_folder(tmp_path, **options))
    expected = StaticModel.from_pretrained(tmp_path).encode(TEXTS, max_length=None)
    np.testing.assert_allclose(encoder.transform(TEXTS), expected, atol=2e-3)


def test_every_word_counts_unless_a_cut_is_asked_for(folder):
    texts = ["cat " * 600 + end * 600 for end in ("the ", "of ")]
    whole, cut = (SentenceEncoder.from_pretrained(folder, max_tokens=each) for each in (None, 512))
    assert np.dot(*whole.transform(texts)) < 0.9 and whole.coverage(texts).tokens == 2400
    np.testing.assert_allclose(
        cut.transform(texts), StaticModel.from_pretrained(folder).encode(texts), atol=1e-5
    )


def test_bfloat16_is_read(tmp_path):
    halves = (TABLE.view("<u4") >> 16).astype("<u2")
    content = save({"embeddings": halves})
    size = int.from_bytes(content[:8], "little")
    header = content[8 : 8 + size].replace(b"U16", b"BF16")
    static_folder(tmp_path).joinpath("model.safetensors").write_bytes(
        len(header).to_bytes(8, "little") + header + content[8 + size :]
    )
    np.testing.assert_allclose(SentenceEncoder.from_pretrained(tmp_path).vectors.matrix, TABLE, rtol=2**-7)


def test_a_prompt_or_a_cut_of_dimensions_is_never_ignored(tmp_path):
    settings = static_folder(tmp_path) / "config_sentence_transformers.json"
    whole = SentenceEncoder.from_pretrained(tmp_path)
    settings.write_text('{"truncate_dim": 5, "prompts": {"query": "q: "}}')
    assert np.array_equal(
        SentenceEncoder.from_pretrained(tmp_path).transform(TEXTS), whole.transform(TEXTS)[:, :5]
    )
    settings.write_text('{"prompts": {"query": "q: "}, "default_prompt_name": "query"}')
    with pytest.raises(ValueError, match="prompt 'q: '"):
        SentenceEncoder.from_pretrained(tmp_path)
    whole.save_pretrained(tmp_path)
    assert not settings.exists()


def test_a_transformer_is_sent_to_distill(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ValueError, match="run `distill`"):
        SentenceEncoder.from_pretrained(tmp_path)


def test_a_reader_beside_a_save_gets_one_whole_model(tmp_path):
    encoders = [
        SentenceEncoder(WordVectors(words, np.eye(2)), weighting="mean", components=0)
        for words in (["a", "b"], ["b", "a"])
    ]
    encoders[1].vectors.matrix *= 2
    encoders[0].save_pretrained(tmp_path)
    with ThreadPoolExecutor(1) as pool:
        saves = pool.map(lambda turn: encoders[turn % 2].save_pretrained(tmp_path), range(30))
        rows = {tuple(SentenceEncoder.from_pretrained(tmp_path).transform(["a"])[0]) for _ in range(30)}
        list(saves)
    assert rows <= {(1, 0), (0, 2)}


def test_a_full_disk_names_the_folder_and_a_retry_works(folder, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    encoder = SentenceEncoder.from_pretrained(folder)
    with monkeypatch.context() as patch, pytest.raises(OSError, match=f"No space.*{tmp_path.name}"):
        patch.setattr("pathlib.Path.write_bytes", fail)
        encoder.save_pretrained(tmp_path)
    assert not list(tmp_path.iterdir())
    encoder.save_pretrained(tmp_path)


def test_characters_of_a_script_without_spaces_are_carried_over(tmp_path):
    vectors = WordVectors(["学", "校", "นี้", "a"], np.eye(4), tokenizer="words")
    (encoder := SentenceEncoder(vectors, weighting="mean", components=0)).save_pretrained(tmp_path)
    texts = ["去学校a", "วันนี้"]
    np.testing.assert_allclose(StaticModel.from_pretrained(tmp_path).encode(texts), encoder.transform(texts))


def test_sentence_transformers_layout_keeps_the_unknown_token_and_the_whole_text(tmp_path):
    (inner := tmp_path / "0_StaticEmbedding").mkdir()
    save_file({"embedding.weight": TABLE}, inner / "model.safetensors")
    word_pieces().save(str(inner / "tokenizer.json"))
    module = {"idx": 0, "path": inner.name, "type": "sentence_transformers.models.StaticEmbedding"}
    (tmp_path / "modules.json").write_text(json.dumps([module]))
    (tmp_path / "config_sentence_transformers.json").write_text('{"__version__": {}}')
    texts = list(filter(None, TEXTS))
    expected = [TABLE[each.ids].mean(axis=0) for each in word_pieces().encode_batch(texts)]
    np.testing.assert_allclose(
        SentenceEncoder.from_pretrained(tmp_path).transform(texts), expected, atol=1e-4
    )


def test_explain_coverage_and_fit_work_on_pieces(folder):
    encoder = SentenceEncoder.from_pretrained(folder)
    rows = encoder.explain("Cats xyzzy")
    assert [(row.word, row.known) for row in rows] == [("cat", True), ("##s", True), ("xyzzy", False)]
    assert rows[0].weight == pytest.approx(np.linalg.norm(TABLE[TOKENS.index("cat")]))
    assert encoder.coverage([*TEXTS[:4], None]).empty == [2, 3, 4]
    assert np.array_equal(encoder.transform([["the", "cats"]]), encoder.transform(["the cats"]))
    fitted = SentenceEncoder.from_pretrained(folder, components=1).fit(SENTENCES)
    assert np.abs(fitted.transform(SENTENCES) @ fitted.components_.T).max() < 1e-5


@pytest.mark.parametrize("options", [{}, {"tokenizer": "whitespace"}])
def test_files_and_pickles_hold_the_tokenizer(folder, tmp_path, options):
    encoder = SentenceEncoder.from_pretrained(folder, **options)
    encoder.save(tmp_path / "encoder")
    SentenceIndex(encoder).add(SENTENCES).save(tmp_path / "index")
    copies = SentenceEncoder.load(tmp_path / "encoder"), SentenceIndex.load(tmp_path / "index").encoder
    for copy in (*copies, pickle.loads(pickle.dumps(encoder))):
        assert np.array_equal(copy.fit(SENTENCES).transform(TEXTS), encoder.transform(TEXTS))


def test_version_3_files_open(folder):
    expected = SentenceEncoder.from_pretrained(folder, max_tokens=512).transform(TEXTS)
    vectors = WordVectors.load(FIXTURES / "vectors-v3.safetensors")
    from_vectors = SentenceEncoder(vectors, weighting="mean", components=0, normalize=True)
    for encoder in (from_vectors, SentenceEncoder.load(FIXTURES / "encoder-v3.safetensors")):
        np.testing.assert_allclose(encoder.transform(TEXTS), expected, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tokenizer", ["words", "whitespace", None])
@pytest.mark.parametrize("options", [{}, {"whiten": True, "normalize": True}, {"weighting": "tfidf"}])
def test_a_word_encoder_gives_the_same_vectors_in_model2vec(tokenizer, options, tmp_path):
    encoder = SentenceEncoder(word_vectors(tokenizer=tokenizer), **options).fit(SENTENCES)
    encoder.save_pretrained(tmp_path / "new" / "folder")
    texts, saved = TEXTS + SENTENCES, StaticModel.from_pretrained(tmp_path / "new" / "folder")
    np.testing.assert_allclose(saved.encode(texts), encoder.transform(texts), atol=1e-4)


def test_what_cannot_be_carried_over_is_named(tmp_path):
    for options, name in [({"weighting": "iterated"}, "iterated"), ({"tokenizer": str.split}, "callable")]:
        with pytest.raises(ValueError, match=name):
            SentenceEncoder(word_vectors(), components=0, **options).save_pretrained(tmp_path / "a")
    assert not (tmp_path / "a").exists()
    encoder = SentenceEncoder(Word2Vec(subwords=(2, 3), vector_size=8, sample=0)).fit(SENTENCES)
    mixed = SentenceEncoder(WordVectors(["oil", "Gas"], np.eye(2)), weighting="mean", components=0)
    for each, name in ((encoder, "subwords"), (mixed, "lower case")):
        with pytest.raises(ValueError, match=f"{name}.*exact=False"):
            each.save_pretrained(tmp_path)
        each.save_pretrained(tmp_path, exact=False)


def test_another_models_files_are_not_replaced(folder, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(FileExistsError):
        SentenceEncoder.from_pretrained(folder).save_pretrained(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def distill(name):
    pytest.importorskip("onnxruntime")
    return SentenceEncoder.distill(name, ["a"])


@pytest.mark.parametrize("load", [SentenceEncoder.from_pretrained, distill])
def test_a_missing_model_or_network_gets_one_line(load, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in ("nobody/nothing", tmp_path / "absent", tmp_path):
        with pytest.raises((OSError, ValueError)) as error:
            load(name)
        assert str(name) in str(error.value) and "\n" not in str(error.value)


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ImportError, match=r"\[pretrained\]"):
        SentenceEncoder.from_pretrained(folder)
