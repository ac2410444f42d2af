"""What links are for: similarity, paraphrase, phrases, edits and projection."""

from . import coverage, similarity

__all__ = ["coverage", "similarity"]
