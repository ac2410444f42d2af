"""Beyond the paper: how often the training pairs linked two words, by `aligners.mining`."""

import numpy as np

from ...registry import features, second_stage_features
from ...text.english.link_counts import phrase_keys
from ...text.padding import flagged
from .grid import Features, Grid

GROUPS = WORDS, PHRASES = "spacy_align.WordPairs.v1", "spacy_align.PhrasePairs.v1"
_FLOOR = 0.001  # phrases are not looked up for less likely cells


@features.register(WORDS)
def word_pairs(grid: Grid) -> Features:
    """How often the training pairs linked these two words, and in what share of their chances."""
    keys = grid.source.words["key"][:, :, None] + grid.target.words["key"][:, None, :]
    times, share = grid.link_counts.look_up(keys)
    return {"times_linked": times, "share_linked": share}


@second_stage_features.register(PHRASES)
def phrase_pairs(grid: Grid, probs: np.ndarray) -> Features:
    """Count a word's links together with its neighbour: "set" before "for" is "scheduled"."""
    pair, i, j = flagged((probs >= _FLOOR) & ~grid.words.identical)
    keys = phrase_keys(grid.source.words["key"], grid.target.words["key"], (pair, i), (pair, j))
    shares = np.zeros((len(keys), *grid.shape), np.float32)
    shares[:, pair, i, j] = grid.link_counts.look_up(keys)[1]
    names = "source_and_next", "source_and_previous", "target_and_next", "target_and_previous"
    return dict(zip(names, shares, strict=True))
