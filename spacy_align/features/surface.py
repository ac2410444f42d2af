"""Surface-form context (section 4.1.2)."""

import numpy as np

from ..english.comparison import both
from ..registry import features
from .grid import Features, Grid, View, shift
from .neighbours import best_matching, count_matched, total_size
from .side import Units


@features.register("spacy_align.WordSurface.v1")
def word_surface(grid: Grid) -> Features:
    ends = both(_final_mark(grid.source.by_word), _final_mark(grid.target.by_word))
    starts = np.zeros(grid.shape, bool)
    starts[:, 0, 0] = True  # nothing to the left of either word is an identical left context
    return {**_surface(grid.by_word), "final_marks": ends, "first_words": starts}


@features.register("spacy_align.EntitySurface.v1")
def entity_surface(grid: Grid) -> Features:
    return grid.from_entities(_surface(grid.by_entity))


def _final_mark(side: Units) -> np.ndarray:
    return side.is_punctuation & (np.arange(side.mask.shape[1]) == side.lengths[:, None] - 1)


def _surface(view: View) -> Features:
    found: Features = {}
    kinds = {"word": view.identical, "lemma": view.same_lemma, "similar": view.highly_similar}
    for name, matches in kinds.items():
        left, right = shift(matches, -1, -1), shift(matches, 1, 1)
        found |= {f"left_{name}": left, f"right_{name}": right, f"both_{name}": left & right}
    content = view.source.is_content[:, :, None] | view.target.is_content[:, None, :]
    for name in ("word", "lemma"):
        found[f"{name}_sequence"] = np.log1p(sequence_length(kinds[name], content))

    (left, right), (other_left, other_right) = view.source.window, view.target.window
    size = total_size(left + right, other_left + other_right)
    for name, matches in (("identical", view.same_lemma), ("similar", view.highly_similar)):
        along = count_matched(matches, left, other_left) + count_matched(
            matches, right, other_right
        )
        across = count_matched(matches, left, other_right) + count_matched(
            matches, right, other_left
        )
        found |= {f"{name}_window": along / size, f"{name}_window_across": across / size}
    matching = best_matching(view.less_similar, left + right, other_left + other_right)
    return {**found, "window_matching": matching / size}


def sequence_length(matches: np.ndarray, required: np.ndarray) -> np.ndarray:
    """The length of the diagonal run of matches through each cell, if it has a required cell."""
    pair, i, j = np.nonzero(matches)
    order = np.lexsort((i, i - j, pair))
    pair, i, j = pair[order], i[order], j[order]
    starts = np.ones(len(i), bool)
    starts[1:] = (np.diff(pair) != 0) | (np.diff(i) != 1) | (np.diff(j) != 1)
    run = np.cumsum(starts) - 1
    lengths = np.zeros(matches.shape, np.float32)
    lengths[pair, i, j] = (np.bincount(run) * (np.bincount(run, required[pair, i, j]) > 0))[run]
    return lengths
