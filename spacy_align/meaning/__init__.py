"""What is fitted on top of links: similarity and paraphrase. A scorer's file registers it."""

from . import coverage, linked_share, similarity

__all__ = ["coverage", "linked_share", "similarity"]
