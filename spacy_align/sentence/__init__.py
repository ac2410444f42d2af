"""A Doc as plain columns, computed once: words, word types, entities, collapsed dependencies."""

from .dependencies import Arc
from .reading import read_doc
from .sentence import CONTENT, FUNCTION, PUNCTUATION, Sentence, Structure

__all__ = ["CONTENT", "FUNCTION", "PUNCTUATION", "Arc", "Sentence", "Structure", "read_doc"]
