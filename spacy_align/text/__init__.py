"""A Doc as columns, with the parse optional; spelling; text files."""

from .sentence import CONTENT, FUNCTION, PUNCTUATION, Sentence

__all__ = ["CONTENT", "FUNCTION", "PUNCTUATION", "Sentence"]
