"""Scorers of similarity and paraphrase. Importing a scorer's file registers it."""

from . import coverage, linked_share, papers

__all__ = ["coverage", "linked_share", "papers"]
