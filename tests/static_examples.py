"""A tiny WordPiece tokenizer, with a static model and a teacher that use it."""

import numpy as np
from model2vec import StaticModel
from sentence_examples import WORDS
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

TOKENS = ["[UNK]", "[PAD]", ".", "##s", *WORDS]
TABLE = np.random.default_rng(0).normal(size=(len(TOKENS), 12)).astype(np.float32)
TEXTS = ["The cats of w3.", "학교 xyzzy W1s", "", "xyzzy", "cat " * 600 + "the " * 600]


def word_pieces():
    tokenizer = Tokenizer(models.WordPiece({token: n for n, token in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    return tokenizer


def static_folder(folder, table=TABLE, **options):
    StaticModel(table, word_pieces(), **options).save_pretrained(folder)
    return folder


class LinearTeacher:
    """Shaped like a SentenceTransformer. It sums rows of uneven length, so a table can copy it exactly."""

    table = TABLE * np.random.default_rng(1).lognormal(size=(len(TOKENS), 1))

    def __init__(self):
        self.tokenizer, self.asked = word_pieces(), 0

    def encode(self, texts, show_progress_bar=False):
        self.asked += len(texts)
        return np.array([self.table[each.ids].sum(axis=0) for each in self.tokenizer.encode_batch(texts)])
