"""Named groups of source x target arrays. Importing a group's file registers it."""

from . import (
    competition,
    dependencies,
    grammar,
    letters,
    meaning,
    names,
    strings,
    support,
    surface,
    word_pairs,
    word_similarity,
)
from .grid import Features, Grid

__all__ = [
    "Features",
    "Grid",
    "competition",
    "dependencies",
    "grammar",
    "letters",
    "meaning",
    "names",
    "strings",
    "support",
    "surface",
    "word_pairs",
    "word_similarity",
]
