"""fastText's own files, which come with gensim, against gensim's reading of them."""

import gzip
import struct
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from peer import datapath, models

from w2v_notes import SentenceEncoder, WordVectors

MODELS = ["toy-model", "crime-and-punishment", "lee_fasttext_new", "lee_fasttext", "non_ascii_fasttext"]
UNSEEN = ["goverment", "The", "北海道", "C++", "xyzzy"]
pytest.importorskip("gensim")
TOY = Path(datapath("toy-model.bin")).read_bytes()


@pytest.mark.parametrize("name", MODELS)
def test_known_and_unseen_words_get_fasttexts_vectors(name, tmp_path):
    ours, theirs = (
        WordVectors.load(datapath(f"{name}.bin")),
        models().fasttext.load_facebook_vectors(datapath(f"{name}.bin")),
    )
    assert ours.words == theirs.index_to_key and ours.counts[0] == theirs.get_vecattr(0, "count")
    words = [word for word in ours.words if word != "</s>"] + UNSEEN
    np.testing.assert_allclose(ours[words], theirs[words], atol=1e-6)
    limited = WordVectors.load(datapath(f"{name}.bin"), limit=5)
    limited.save(tmp_path / "native")
    for each in (limited, WordVectors.load(tmp_path / "native")):
        assert len(each) == 5 and np.array_equal(each[[*each.words, "xyzzy"]], ours[[*each.words, "xyzzy"]])
    [row] = SentenceEncoder(ours, weighting="mean", components=0).transform(["Xyzzy goverment"])
    np.testing.assert_allclose(row, theirs[["Xyzzy", "goverment"]].mean(axis=0), atol=1e-6)


@pytest.mark.parametrize("name", ["crime-and-punishment", "lee_fasttext", "pang_lee_polarity_fasttext"])
def test_words_are_as_in_the_vec_file_that_fasttext_wrote(name):
    ours, written = (
        WordVectors.load(datapath(f"{name}.{suffix}"), encoding="latin-1") for suffix in ("bin", "vec")
    )
    assert ours.words == written.words
    np.testing.assert_allclose(ours.matrix, written.matrix, rtol=1e-3, atol=1e-5)


def test_a_compressed_model_loads_and_a_cut_one_does_not(tmp_path):
    (tmp_path / "m").write_bytes(gzip.compress(TOY))
    assert len(WordVectors.load(tmp_path / "m")) == 22
    for size in [*range(4, len(TOY), 97), len(TOY) - 1]:
        (tmp_path / "m").write_bytes(TOY[:size])
        with pytest.raises(ValueError, match="m: this fastText model is cut off"):
            WordVectors.load(tmp_path / "m")


def test_a_quantised_model_is_named(tmp_path):
    flag = TOY.index(struct.pack("<2q", 22 + 100, 5)) - 1
    for content in (TOY[:flag] + b"\1" + TOY[flag + 1 :], TOY[:84] + struct.pack("<q", 9) + TOY[92:]):
        (tmp_path / "m").write_bytes(content)
        with pytest.raises(ValueError, match="quantised"):
            WordVectors.load(tmp_path / "m")


def test_the_matrix_is_held_once(tmp_path):
    header = struct.pack(
        "<14id3i2q", 793712314, 12, 100, 5, 5, 1, 5, 1, 2, 2, 10**5, 3, 6, 100, 1e-4, 1, 1, 0, 9, -1
    )
    with open(tmp_path / "m", "wb") as file:
        file.write(header + b"ab\0" + struct.pack("<qb?2q", 9, 0, False, 10**5 + 1, 100))
        file.write(bytes(400 * (10**5 + 1)) + struct.pack("<?2q", False, 1, 100) + bytes(400))
    WordVectors.load(datapath("toy-model.bin"))  # Compiles.
    tracemalloc.start()
    WordVectors.load(tmp_path / "m")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 40e6 < peak < 50e6
