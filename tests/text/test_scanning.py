"""The compiled scanner and word look-up against the plain Python tokenizers."""

import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from w2v_notes.base.strings import to_utf8
from w2v_notes.text import scanning
from w2v_notes.text.lookup import TokenRows
from w2v_notes.text.tokenizers import BY_WHITESPACE, BY_WORDS, UNKNOWN, as_tokenizer, clean, fold, split_words

AWKWARD = [
    *"aJZ_9 \t\n\r\0.':^<=ΣσςΑİIıßẞǅÅⒶ한漢𐐀😀",
    *"\u0301\u0307\u030c\u0323\u0338\u0345\u093c\u094d\u0928\u0958\u09c7\u09be\u1112\u1161\u11ab",
    *"\x1c\x85\xa0\xad\u2000\u2028\u200d\u212a\u212b\u2adc\u3000\ufe0f\ufeff\uf900\U0001d15e",
    *["\ud800", "\udc80", "\udcfe", "\udcff", "eightbyt", " plain words " * 6],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(exclude_categories=()), max_size=30).map("".join)
SCANNED = [BY_WORDS, UNKNOWN, BY_WHITESPACE]


def scanned(tokenizer, text):
    tokens = scanning.scan(to_utf8(text), tokenizer)
    return scanning.as_strings(tokens.text, tokens.spans)


def rows(encoded):
    return [row.tolist() for row in np.split(encoded.ids, encoded.offsets[1:])[:-1]]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't stop-me_now, 3.14!", ["don", "t", "stop", "me_now", "3", "14"]),
        ("이 영화 참 안 좋 다 10점", ["이", "영화", "참", "안", "좋", "다", "10점"]),
        ("हिन्दी भाषा। किताब", ["हिन्दी", "भाषा", "किताब"]),
        (unicodedata.normalize("NFD", "Café 한글"), ["café", "한글"]),
        ("ΟΔΟΣ ΣΟΦΙΑ İz", ["οδος", "σοφια", "iz"]),
        ("love❤️you\xa0𐐀\u3000a\ud800b", ["love", "you", "𐐨", "a", "b"]),
    ],
)
def test_words(text, tokens):
    assert split_words(text) == scanned(BY_WORDS, text) == tokens


@settings(max_examples=200)
@given(texts)
def test_scanners_agree_with_plain_python(text):
    for tokenizer in SCANNED:
        assert scanned(tokenizer, text) == tokenizer.split(text)
    assert scanning.lower_case(to_utf8(text)) == to_utf8(text.lower())


@pytest.mark.slow
def test_scanners_agree_on_every_assigned_character():
    assigned = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c) not in ("Cn", "Co")]
    # Far enough apart that no character is normalised merely because its neighbour is.
    text = (" " * 70).join(f"A{character}b" for character in assigned)
    for tokenizer in SCANNED:
        assert scanned(tokenizer, text) == tokenizer.split(text)


def test_everything_that_nfc_can_compose_is_noticed():
    decomposed = (unicodedata.normalize("NFD", chr(code)) for code in range(0x20000))
    text = (" " * 70).join(letters for letters in decomposed if len(letters) > 1)
    assert scanned(UNKNOWN, text) == UNKNOWN.split(text)


@settings(max_examples=200)
@given(
    st.lists(texts | st.none() | st.lists(texts, max_size=3), max_size=4) | st.lists(texts, max_size=4),
    st.sampled_from([None, "words", "whitespace", list]),
)
def test_lookup_agrees_with_a_dictionary(batch, tokenizer):
    chosen = as_tokenizer(tokenizer)
    split = (replace(chosen, splits_unspaced=False) if tokenizer in (None, "words") else chosen).split
    batch = [clean(item).replace("İ", "I") if isinstance(item, str) else item for item in batch]
    sentences = [split(item) if isinstance(item, str) else list(filter(None, item or [])) for item in batch]
    seen = [token for sentence in sentences for token in sentence]
    words = list(dict.fromkeys(["", *seen[::3], *(token.lower() for token in seen[1::3])]))
    index = {clean(word): row for row, word in reversed(list(enumerate(words)))}
    index |= {word: row for row, word in enumerate(words)}

    def find(token):
        lowered = [clean(token).lower(), fold(token)] if tokenizer in (None, "words") else []
        return next((index[each] for each in [token, clean(token), *lowered] if each and each in index), -1)

    lookup = TokenRows(words, tokenizer, whole_tokens=False)
    expected = [[find(token) for token in sentence] for sentence in sentences]
    assert rows(lookup.encode(batch)) == expected
    assert [[index.get(token, -1) for token in lookup.tokens(item)] for item in batch] == expected


def test_lookup_tries_as_written_then_lower_cased():
    lookup = TokenRows(["Apple", "apple", "été", "7", "new york"], None)
    batch = ["Apple\nAPPLE ÉTÉ pear", float("nan"), pd.NA, "", [7, "New York"]]
    assert rows(lookup.encode(batch)) == [[0, 1, 2, -1], [], [], [], [3, 4]]
    assert rows(lookup.encode(batch[:4])) == [[0, 1, 2, -1], [], [], []]


def test_lookup_of_large_batches_from_several_threads():
    lookup = TokenRows([f"wörd{number}" for number in range(10_000)], "words")
    batch = [f"WÖRD{number} x" for number in range(10_000)]
    with ThreadPoolExecutor(4) as pool:
        for ids, offsets, _ in pool.map(lookup.encode, [batch] * 8):
            assert ids[::2].tolist() == list(range(10_000))
            assert offsets.tolist() == list(range(0, 20_001, 2))


def test_lookup_with_no_words_or_no_sentences():
    assert rows(TokenRows([], "words").encode(["a b"])) == [[-1, -1]]
    assert TokenRows(["a"], "words").encode([]).offsets.tolist() == [0]


def test_lookup_refuses_bytes_and_repeated_words():
    with pytest.raises(TypeError, match="not bytes"):
        TokenRows(["a"], "words").encode(["a", b"a"])
    with pytest.raises(ValueError, match="'a' is repeated"):
        TokenRows(["a", "b", "a"], "words").encode([])
