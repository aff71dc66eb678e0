"""word2vec and SIF sentence embeddings: derived in notebooks, exported as a fast library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .migrations import register_moved_modules

if TYPE_CHECKING:
    from .classifier import TextClassifier
    from .search import SentenceIndex
    from .sentences import SentenceEncoder
    from .tokens import tokenize
    from .vectors import WordVectors
    from .word2vec import Word2Vec

__version__ = "0.3.0"
__all__ = ["SentenceEncoder", "SentenceIndex", "TextClassifier", "Word2Vec", "WordVectors", "tokenize"]

_MODULE_OF = {
    "SentenceEncoder": "sentences",
    "SentenceIndex": "search",
    "TextClassifier": "classifier",
    "Word2Vec": "word2vec",
    "WordVectors": "vectors",
    "tokenize": "tokens",
}
register_moved_modules()


def __getattr__(name: str) -> Any:
    # Importing Numba takes longer than all of `w2v-notes --help` may, so the classes load on first use.
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
