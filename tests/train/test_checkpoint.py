"""Saved models, resuming after a kill, and training on with more text."""

import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from folders import FIXTURES, TESTS
from topic_corpus import VARIANTS, purity, same_vectors, small_model, topic_lines

from w2v_notes import Word2Vec, WordVectors
from w2v_notes.files.native import load_native, save_native

LINES, MORE = topic_lines(2000), topic_lines(1500, seed=1, topics=[7, 8, 9])
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def start_python(code):
    preamble = "import os, signal; from topic_corpus import *\n"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", preamble + code], cwd=TESTS, text=True, **pipes)


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_a_loaded_model_trains_on_as_the_original_does(tmp_path, architecture, loss):
    model = small_model(architecture=architecture, loss=loss, window=3).fit(LINES, progress=False)
    model.save(tmp_path / "model")
    loaded = Word2Vec.load(tmp_path / "model")
    assert loaded.window == 3 and loaded.losses == model.losses
    assert np.array_equal(WordVectors.load(tmp_path / "model").matrix, model.vectors().matrix)
    assert same_vectors(loaded.update(MORE, progress=False), model.update(MORE, progress=False))


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_version_1_opens(loss):
    model = Word2Vec.load(FIXTURES / f"word2vec-{loss}-v1.safetensors")
    assert (model.loss, model.vector_size, len(model.losses)) == (loss, 4, 3)
    assert len(model.vectors()) == 24 and model.vectors().counts.sum() == 10_000
    assert purity(model.vectors()) == 1
    assert len(model.update(MORE, progress=False).vectors()) == 60


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    "options", [{"workers": 1}, {"workers": 2, "deterministic": True, "loss": "hierarchical"}]
)
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, options):
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    kill = "lambda model: len(model.losses) == 2 and os.kill(os.getpid(), signal.SIGKILL)"
    fit = f"fit(topic_lines(10_000), checkpoint={str(broken)!r}, callback={kill})"
    with start_python(f"small_model(epochs=5, **{options}).{fit}") as process:
        assert process.wait() == -signal.SIGKILL
    assert len(Word2Vec.load(broken).losses) == 2

    epochs_run, lines = [], topic_lines(10_000)
    small_model(epochs=5, **options).fit(lines, checkpoint=broken, callback=epochs_run.append, progress=False)
    small_model(epochs=5, **options).fit(lines, checkpoint=whole, progress=False)
    assert len(epochs_run) == 3 and broken.read_bytes() == whole.read_bytes()


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("deterministic", [False, True])
def test_ctrl_c_leaves_the_checkpoint_and_nothing_else(tmp_path, deterministic):
    model = f"small_model(epochs=10**6, workers=2, deterministic={deterministic})"
    fit = (
        f"fit(topic_lines(10_000), checkpoint={str(tmp_path / 'c')!r}, callback=lambda _: print(flush=True))"
    )
    with start_python(f"signal.signal(signal.SIGINT, signal.default_int_handler); {model}.{fit}") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    assert [path.name for path in tmp_path.iterdir()] == ["c"] and Word2Vec.load(tmp_path / "c").losses


def test_a_checkpoint_from_version_1_resumes(tmp_path):
    path, epochs_run = shutil.copy(FIXTURES / "word2vec-checkpoint-v1.safetensors", tmp_path), []
    model = small_model(vector_size=4)
    model.fit(topic_lines(1000, topics=[0, 1]), checkpoint=path, callback=epochs_run.append, progress=False)
    assert (len(epochs_run), len(model.losses), purity(model.vectors())) == (2, 3, 1)


def test_a_checkpoint_from_another_run_is_refused_and_kept(tmp_path):
    path = tmp_path / "checkpoint"
    model = small_model().fit(LINES, checkpoint=path, progress=False)
    saved = path.read_bytes()
    for train, message in [
        (lambda **more: small_model().fit(LINES[::-1], **more), "another corpus"),
        (lambda **more: small_model(window=2).fit(LINES, **more), "window=10, not 2"),
        (lambda **more: small_model().fit(LINES, initial_vectors=model.vectors(), **more), "other vectors"),
        (lambda **more: model.update(LINES, **more), "another corpus"),
    ]:
        with pytest.raises(ValueError, match=message):
            train(checkpoint=path, progress=False)
    assert path.read_bytes() == saved
    assert same_vectors(small_model().fit(LINES, checkpoint=path, progress=False), model)


@posix_only
def test_a_checkpoint_in_the_home_folder_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    small_model().fit(LINES, checkpoint="~/c", progress=False)
    with pytest.raises(ValueError, match="another corpus"):
        small_model().fit(LINES[::-1], checkpoint="~/c", progress=False)


def test_an_update_resumes_too(tmp_path):
    first, second, whole = (small_model().fit(LINES, progress=False) for _ in range(3))
    first.update(MORE, checkpoint=tmp_path / "c", callback=lambda _: True, progress=False)
    second.update(MORE, checkpoint=tmp_path / "c", progress=False)
    assert len(first.losses) == 4 and same_vectors(second, whole.update(MORE, progress=False))


def test_a_missing_folder_is_reported_before_the_corpus_is_read(tmp_path):
    lines = iter(LINES)
    with pytest.raises(OSError, match="missing"):
        small_model().fit(lines, checkpoint=tmp_path / "missing" / "checkpoint")
    assert next(lines) == LINES[0]


@pytest.mark.parametrize("loss", ["negative", "hierarchical", "softmax"])
@pytest.mark.parametrize("more", [MORE, MORE[:99] + ["lone t0w0"] * 9, LINES], ids=["topics", "one", "none"])
def test_update_merges_counts_and_keeps_old_vectors(loss, more):
    model = small_model(loss=loss).fit(LINES, progress=False)
    before, old = model.vectors(), model._model
    after = model.update(more, alpha=1e-12, epochs=1, progress=False).vectors()
    assert after.counts[after.index["t7w0"]] == " ".join(LINES + more).split().count("t7w0")
    assert after.counts.tolist() == sorted(after.counts, reverse=True)
    for word in before.words:
        np.testing.assert_allclose(after[word], before[word], atol=1e-6)
        if loss == "hierarchical":
            (nodes, turns), (new_nodes, new_turns) = (
                old.paths.of(before.index[word]),
                model._model.paths.of(after.index[word]),
            )
            trained = np.abs(model._model.outputs[new_nodes]).max(axis=1) > 1e-6  # New nodes start at zero.
            np.testing.assert_allclose(
                model._model.outputs[new_nodes[trained]], old.outputs[nodes], atol=1e-6
            )
            assert np.array_equal(new_turns[trained], turns)
    if loss == "hierarchical":
        assert (0.5 ** np.diff(model._model.paths.offsets)).sum() == 1


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_update_learns_new_words(loss):
    model = small_model(loss=loss).fit(LINES, progress=False).update(MORE, progress=False)
    assert len(model.vectors()) == 120 and purity(model.vectors()) == 1 and len(model.losses) == 6
    capped = small_model(max_vocab_size=100).fit(LINES, progress=False).update(MORE, progress=False)
    assert len(capped.vectors()) == 100


def test_a_tokenizer_function_is_asked_for_again(tmp_path):
    small_model(tokenizer=lambda text: text.split()).fit(LINES, progress=False).save(tmp_path / "model")
    with pytest.raises(ValueError, match="tokenizer="):
        Word2Vec.load(tmp_path / "model").update(MORE, progress=False)
    assert (
        "t9w0"
        in Word2Vec.load(tmp_path / "model", tokenizer=str.split).update(MORE, progress=False).vectors()
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda arrays, _: arrays.update(nodes=arrays["nodes"] + 10**6),
        lambda arrays, _: arrays.update(offsets=arrays["offsets"][::-1]),
        lambda arrays, _: arrays.update(outputs=arrays["outputs"][:-1]),
        lambda arrays, _: arrays.update(inputs=arrays["inputs"] * np.nan),
        lambda arrays, _: arrays.update(counts=-arrays["counts"]),
        lambda arrays, _: arrays.update(losses=arrays["losses"][:0]),
        lambda _, metadata: metadata["settings"].update(vector_size=5),
        lambda _, metadata: metadata["settings"].update(window=-1),
        lambda _, metadata: metadata.pop("run"),
    ],
)
def test_an_inconsistent_file_is_refused(tmp_path, edit):
    file = load_native(FIXTURES / "word2vec-hierarchical-v1.safetensors", "word2vec", 1)
    edit(file.arrays, file.metadata)
    save_native(tmp_path / "edited", "word2vec", 1, file.arrays, file.metadata)
    with pytest.raises(ValueError, match="damaged"):
        Word2Vec.load(tmp_path / "edited")
