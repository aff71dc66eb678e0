"""The index is held to a plain dict, through adds, removals, saves and loads."""

import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from sentence_examples import random_sentences, word_vectors

from w2v_notes import SentenceEncoder, SentenceIndex
from w2v_notes.base.cosine import unit

ENCODER = SentenceEncoder(word_vectors(), components=0)
TEXTS = st.lists(st.sampled_from([*random_sentences(12), "xyzzy"]), max_size=6)
NUMBERS = [*range(8), -1, -(2**63), 2**40]
STRINGS = ["a", "A", "7", "007", "학교", "\0", "a\0", "\ud800", "=1+1", "long-id-0001", "long-id-0002"]


class IndexAndDict(RuleBasedStateMachine):
    def __init__(self, pool):
        super().__init__()
        self.index, self.texts, self.next_id, self.gone = SentenceIndex(ENCODER), {}, 0, []
        self.pool, self.folder, self.serial = pool, TemporaryDirectory(), 0

    def teardown(self):
        del self.index
        self.folder.cleanup()

    def some(self, data, ids):
        return data.draw(st.lists(st.sampled_from(ids), unique=True)) if ids else []

    def marked(self, texts):
        """The texts, each with a mark of its own that has no vector."""
        self.serial += 1
        return [f"{text} mark{self.serial}x{n}x" for n, text in enumerate(texts)]

    def put(self, ids, texts):
        self.gone += [self.texts.pop(each) for each in ids if each in self.texts]
        self.texts.update(zip(ids, texts, strict=True))
        self.next_id = max([self.next_id, *(each + 1 for each in ids if isinstance(each, int))])

    @rule(texts=TEXTS)
    def add(self, texts):
        texts = self.marked(texts)
        if texts and any(isinstance(each, str) for each in self.texts):
            with pytest.raises(ValueError, match="ids are strings"):
                self.index.add(texts)
        else:
            self.index.add(texts)
            self.put(range(self.next_id, self.next_id + len(texts)), texts)

    @rule(texts=TEXTS, data=st.data())
    def add_with_ids(self, texts, data):
        ids = data.draw(st.permutations(self.pool))[: len(texts)]
        texts = self.marked(texts)
        if ids and self.texts and type(ids[0]) is not type(next(iter(self.texts))):
            with pytest.raises(TypeError, match="this index's ids are"):
                self.index.add(texts, ids=ids)
        else:
            self.index.add(texts, ids=ids)
            self.put(ids, texts)

    @rule(data=st.data())
    def remove(self, data):
        self.index.remove(ids := self.some(data, list(self.texts)))
        self.gone += map(self.texts.pop, ids)

    @rule(mmap=st.booleans())
    def save_and_load(self, mmap):
        self.index.save(path := Path(self.folder.name, "index"))
        assert [text for text in self.gone if text.split()[-1].encode() in path.read_bytes()] == []
        self.index = SentenceIndex.load(path, mmap=mmap)

    @rule()
    def pickle_and_load(self):
        self.index = pickle.loads(pickled := pickle.dumps(self.index))
        assert [text for text in self.gone if text.split()[-1].encode() in pickled] == []

    @rule(data=st.data(), everywhere=st.booleans())
    def search(self, data, everywhere):
        among = None if everywhere else self.some(data, list(self.texts))
        ids = [each for each in self.texts if among is None or each in among]
        rows = unit(ENCODER.transform([self.texts[each] for each in ids]))
        scores = (rows * unit(ENCODER.transform(["cat w7"]))).sum(axis=1)
        best = [ids[at] for at in np.argsort(-scores.round(6), kind="stable") if rows[at].any()][:4]
        hits = self.index.search("cat w7", 4, among=among, by="vectors")
        assert [hit[:2] for hit in hits] == [(each, self.texts[each]) for each in best]

    @rule()
    def duplicates(self):
        ids, rows = list(self.texts), unit(ENCODER.transform(self.texts.values()))
        firsts = {ids[b]: ids[a] for a, b in np.argwhere(np.triu(rows @ rows.T >= 0.9, 1))[::-1]}
        assert {row: first for first, row, _ in self.index.duplicates(0.9, by="vectors")} == firsts

    @rule(by=st.sampled_from(["words", "both"]))
    def equals_a_rebuild(self, by):
        rebuilt = SentenceIndex(ENCODER).add(self.texts.values(), ids=list(self.texts))
        queries = ["the cat w7 of", "mark3x0x", "xyzzy mark2x1", ""]
        assert self.index.search_many(queries, 4, by=by) == rebuilt.search_many(queries, 4, by=by)

    @rule()
    def look_up(self):
        assert {each: self.index[each] for each in self.index} == self.texts
        assert all((each in self.index) == (each in self.texts) for each in NUMBERS + STRINGS)

    @invariant()
    def has_the_same_ids_and_vectors(self):
        assert list(self.index) == list(self.texts) and len(self.index) == len(self.texts)
        assert np.allclose(self.index.vectors(), unit(ENCODER.transform(self.texts.values())), atol=1e-6)


@pytest.mark.parametrize("pool", [NUMBERS, STRINGS], ids=["numbers", "strings"])
def test_the_index_behaves_as_a_dict(pool):
    run_state_machine_as_test(
        lambda: IndexAndDict(pool), settings=settings(max_examples=30, stateful_step_count=25)
    )
