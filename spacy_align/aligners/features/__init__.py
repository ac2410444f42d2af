"""Named groups of source x target arrays. Importing a group's file registers it."""

from . import (
    competition,
    dependencies,
    letters,
    lexical,
    link_support,
    surface,
    word_classes,
    word_meaning,
    word_pairs,
)
from .grid import Features, Grid

__all__ = [
    "Features",
    "Grid",
    "competition",
    "dependencies",
    "letters",
    "lexical",
    "link_support",
    "surface",
    "word_classes",
    "word_meaning",
    "word_pairs",
]
