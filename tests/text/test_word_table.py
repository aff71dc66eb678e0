"""The compiled hash table."""

from copy import copy

import numpy as np

from w2v_notes.text import scanning
from w2v_notes.text.word_table import WordTable, token_keys


def test_words_with_equal_keys_stay_apart():
    words = ["a", "a\0", "long word number 1", "long word number 2", "Long word number 1", "a"]
    text, spans, _ = scanning.as_tokens(words)
    assert WordTable(10, 100).add(text, spans, np.zeros(6, np.int64)).tolist() == [0, 1, 2, 3, 4, 0]


def test_a_shallow_copy_keeps_its_words_while_the_table_grows():
    table = WordTable(10**4, 10**6, room=64)
    text, spans, _ = scanning.as_tokens([f"a-long-word-{n}" for n in range(999)])
    keys = token_keys(text, spans)
    table.add(text, spans[:20], keys[:20])
    earlier = copy(table)
    table.add(text, spans[20:500], keys[20:500])
    found = earlier.find(text, spans)
    assert found.tolist() == [*range(20), *[-1] * 979]
    assert table.add(text, spans, keys, found).tolist() == list(range(999))
    assert table.counts.tolist() == [2] * 500 + [1] * 499
