"""What is fitted on top of links: similarity and paraphrase. A scorer's file registers it."""

from . import coverage, similarity

__all__ = ["coverage", "similarity"]
