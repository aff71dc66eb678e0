"""A new loss needs one record, and nothing else in the engine."""

import math

import pytest
from command_line import SMALL, ok, write_lines
from topic_corpus import purity, topic_lines

from w2v_notes import Word2Vec, WordVectors
from w2v_notes.train.decisions import NoiseTrainer
from w2v_notes.train.losses import LOSSES, Loss
from w2v_notes.train.sampling import noise_table


class UniformNoiseTrainer(NoiseTrainer):
    def __init__(self, options, counts, paths):
        super().__init__(options, counts, paths)
        self.noise = noise_table(counts**0 / len(counts))


def test_one_record_adds_a_loss_to_the_library_and_the_command(monkeypatch, tmp_path):
    rates = {"skipgram": 0.03, "cbow": 0.1}
    monkeypatch.setitem(LOSSES, "uniform", Loss(rates, lambda *_: 6 * math.log(2), UniformNoiseTrainer))
    monkeypatch.chdir(tmp_path)
    write_lines("corpus", lines := topic_lines(2000))
    ok(f"train corpus -o v --save-model m --loss uniform {SMALL}")
    assert purity(WordVectors.load("v")) == purity(WordVectors.load("m")) == 1
    assert len(Word2Vec.load("m").update(lines, progress=False).losses) == 6
    with pytest.raises(ValueError, match="diverged"):
        Word2Vec.load("m").update(lines, alpha=50, progress=False)
