"""The checks in front of the pooling kernels."""

import numpy as np
import pytest
from sentence_examples import (
    word_vectors,
)

from w2v_notes.encoder.pooling import pool
from w2v_notes.text.bags import Bags

pytestmark = pytest.mark.filterwarnings("error")

VECTORS = word_vectors()


@pytest.mark.parametrize(
    ("ids", "offsets"), [([60], [0, 1]), ([-1], [0, 1]), ([0], [0, 2]), ([0], [0, 5, 1]), ([0], [])]
)
def test_pooling_refuses_ids_and_offsets_out_of_range(ids, offsets):
    words = Bags(np.array(ids, np.int32), np.array(offsets, np.int64))
    out = np.empty((len(words.lengths), 13), np.float32)
    with pytest.raises(ValueError, match=r"no row|offsets"):
        pool(VECTORS.matrix, words, np.ones(1, np.float32), out[:0], out)
