"""The tuned kernels against the chapters' plain functions, on the same samples."""

import os
import subprocess
import sys

import numpy as np
import pytest
from topic_corpus import VARIANTS

from w2v_notes.base.host import LANES, WIDTHS
from w2v_notes.hierarchical_softmax import hierarchical_loss, huffman_paths
from w2v_notes.negative_sampling import negative_sampling_loss
from w2v_notes.softmax import softmax_loss
from w2v_notes.text.counting import LINE_END
from w2v_notes.train import prefix_sums
from w2v_notes.train.options import TrainingOptions
from w2v_notes.train.sampling import Chunk
from w2v_notes.train.simd import aligned_copy
from w2v_notes.train.softmax import POSITIONS, SAME_WORD
from w2v_notes.train.trainer import ThreadView, TrainingThread
from w2v_notes.train.window import GROUP, REPEATS


class PlainTrainer:
    """Gradient descent in float64, with the chapters' losses, on the samples of a chunk."""

    def __init__(self, trainer, samples, inputs, outputs, rate):
        self.trainer, self.samples, self.V, self.U = trainer, samples, inputs.copy(), outputs.copy()
        self.rate, self.loss, self.predictions = rate, 0.0, 0

    def predict(self, v, target, position):
        if self.trainer.options.loss == "softmax":
            return softmax_loss(v, self.U, target)
        if self.trainer.options.loss == "hierarchical":
            return hierarchical_loss(v, self.U, *self.trainer.paths.of(int(target)))
        negatives = self.samples.rows[self.samples.offsets[position] + 1 : self.samples.offsets[position + 1]]
        return negative_sampling_loss(v, self.U, target, negatives)

    def step(self, examples, share=1):
        """One step down the summed loss of (position, words whose mean predicts, word predicted)."""
        grad_V, grad_U = np.zeros_like(self.V), np.zeros_like(self.U)
        for position, sources, target in examples:
            loss, grad_v, grad_outputs = self.predict(self.V[sources].mean(axis=0), target, position)
            np.add.at(grad_V, sources, grad_v / len(sources))
            grad_U += grad_outputs
            self.loss, self.predictions = self.loss + loss, self.predictions + 1
        self.V -= share * self.rate * grad_V
        self.U -= share * self.rate * grad_U

    def examples(self, i):
        samples, options = self.samples, self.trainer.options
        word = samples.tokens[i]
        context = [samples.tokens[j] for j in range(samples.starts[i], samples.stops[i]) if j != i]
        if options.architecture == "cbow":
            return [(i, context, word)] if context else []
        return [(i, [word], other) if options.loss == "softmax" else (i, [other], word) for other in context]

    def train_cbow_block(self, positions):
        """A token's row is read before the first window that could reach it, and written after the last."""
        tokens, reach, size = self.samples.tokens, self.trainer.options.reach, prefix_sums.GROUP
        read, waiting = {}, {}
        for group in (positions[at : at + size] for at in range(0, len(positions), size)):
            for j in range(max(group.start - reach, 0), group.stop + reach):
                read.setdefault(j, self.V[tokens[j]].copy())
            grad_U = np.zeros_like(self.U)
            for i in filter(self.examples, group):
                window = range(self.samples.starts[i], self.samples.stops[i])
                mean = np.mean([read[j] for j in window if j != i], axis=0)
                loss, grad_mean, grad_outputs = self.predict(mean, tokens[i], i)
                step = -self.rate * grad_mean / (len(window) - 1)
                waiting |= {j: waiting.get(j, 0) + step for j in window}
                self.V[tokens[i]] -= step  # The centre is not in its own context.
                grad_U += grad_outputs
                self.loss, self.predictions = self.loss + loss, self.predictions + 1
            self.U -= self.rate * grad_U
            for j in [j for j in waiting if j < group.stop - reach or group.stop == positions.stop]:
                self.V[tokens[j]] += waiting.pop(j)

    def train(self, positions):
        windows = [(self.samples.tokens[i], examples) for i in positions if (examples := self.examples(i))]
        if self.trainer.options.loss == "softmax":
            words, group = [], []
            for word, window in windows:
                if len(words) == POSITIONS or words.count(word) == SAME_WORD:
                    self.step(group)
                    words, group = [], []
                words, group = [*words, word], group + window
            self.step(group)
        elif self.trainer.is_cbow:
            for start in positions[:: prefix_sums.BLOCK]:
                self.train_cbow_block(positions[start : start + prefix_sums.BLOCK])
        else:
            for word, window in windows:
                size = 1 if sum(sources == [word] for _, sources, _ in window) >= REPEATS else GROUP
                for start in range(0, len(window), size):
                    self.step(window[start : start + size], min(1, 16 / len(window)))  # At the default rate.


@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
@pytest.mark.parametrize(
    ("vector_size", "window", "negative", "words"),
    [(1, 1, 1, 2), (7, 3, 4, 5), (100, 5, 5, 40), (33, 20, 6, 300), (301, 2, 15, 9), (129, 4, 25, 17)],
)
def test_kernel_takes_the_plain_steps(architecture, loss, vector_size, window, negative, words, monkeypatch):
    monkeypatch.setattr("w2v_notes.train.softmax.SLAB", 128)  # So that 300 words take several.
    length = 150 if architecture == "cbow" and loss != "softmax" else 100  # More than one of CBOW's blocks.
    random = np.random.default_rng(vector_size)
    corpus = random.integers(words, size=length).astype(np.int32)  # Few words, so windows repeat them.
    corpus[[3, 5, 60, -1]] = LINE_END
    corpus.flags.writeable = False
    counts = np.sort(random.zipf(1.5, words))[::-1]
    sizes = {"vector_size": vector_size, "window": window, "negative": negative}
    options = TrainingOptions(architecture=architecture, loss=loss, sample=0, **sizes)
    trainer = options.loss_record.trainer(
        options, counts, huffman_paths(counts) if loss == "hierarchical" else None
    )
    V, U = (
        random.normal(scale=vector_size**-0.5, size=(2, words, vector_size)).astype(np.float32).astype(float)
    )

    # As on several threads, the first rows are trained in a private copy.
    own = words if loss == "softmax" else words // 2
    views = [ThreadView(aligned_copy(matrix[:own]), aligned_copy(matrix)) for matrix in (V, U)]
    thread = TrainingThread(trainer, corpus, *views)
    rate = 5e-3 / (window * (negative + 1))  # The order of a window's updates adds terms in its square.
    thread.train(Chunk(0, len(corpus), key=7, rate=rate))
    plain = PlainTrainer(trainer, thread.samples, V, U, rate)
    plain.train(range(len(corpus)))

    assert thread.predictions == plain.predictions > 0
    assert thread.loss == pytest.approx(plain.loss, rel=1e-4)
    for view, before, expected in zip(views, (V, U), (plain.V, plain.U), strict=True):
        trained = np.vstack([view.own, view.shared[own:]])
        step = expected - before
        np.testing.assert_allclose(trained[:, :vector_size] - before, step, atol=0.01 * np.abs(step).max())
        assert not trained[:, vector_size:].any()


@pytest.mark.slow
@pytest.mark.parametrize("lanes", WIDTHS)
def test_kernels_are_right_at_every_width(lanes):
    # The plainest CPU has 16 registers, so between them the runs try both sets of tiles.
    cpu = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""} if lanes == 8 else {}
    if lanes == LANES and not cpu:
        pytest.skip("the other tests run at this width")
    command = [sys.executable, "-m", "pytest", "-q", "-o", "addopts=", __file__, "-k", "plain_steps"]
    environment = {**os.environ, **cpu, "W2V_NOTES_LANES": str(lanes)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
