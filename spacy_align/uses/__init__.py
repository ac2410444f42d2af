"""What links are for: similarity, paraphrase, phrases, edits and projection."""

from . import similarity

__all__ = ["similarity"]
