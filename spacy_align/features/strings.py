"""Hyphen parts, prefixes and suffixes (section 4.1.1)."""

import numpy as np

from ..english.comparison import HIGHLY_SIMILAR
from ..registry import features
from .grid import Features, Grid


@features.register("spacy_align.Strings.v1")
def strings(grid: Grid) -> Features:
    words = grid.words
    return {
        "hyphen_part": np.logical_or(*words.hyphen_part),
        "similar_hyphen_part": np.maximum(*words.by_parts(lambda parts: parts.similarity))
        >= HIGHLY_SIMILAR,
        "prefix": words.prefix,
        "suffix": words.suffix,
    }
