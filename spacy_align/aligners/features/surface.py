"""Surface-form context (section 4.1.2)."""

from functools import partial

import numpy as np

from ...registry import features
from ...text.english.lexicon import both
from .grid import Features, Grid, View, shift
from .neighbours import best_matching, count_matched, total_size
from .side import Side

_CLOSING = frozenset("\"')]}")  # as words are normalised


@features.register("spacy_align.WordSurface.v2")
def word_surface(grid: Grid, closing: frozenset[str] = _CLOSING) -> Features:
    """Describe the matches among the words around a pair (section 4.1.2).

    A mark is final if only `closing` marks follow it.
    """
    ends = both(_final_mark(grid.source, closing), _final_mark(grid.target, closing))
    starts = np.zeros(grid.shape, bool)
    starts[:, 0, 0] = True  # nothing to the left of either word is an identical left context
    return {**_surface(grid.by_word), "final_marks": ends, "first_words": starts}


features.register("spacy_align.WordSurface.v1", func=partial(word_surface, closing=frozenset()))


@features.register("spacy_align.EntitySurface.v1")
def entity_surface(grid: Grid) -> Features:
    """Return the surface context, with each named entity as one word (section 4.1.2)."""
    return grid.from_entities(_surface(grid.by_entity))


def _final_mark(side: Side, closing: frozenset[str]) -> np.ndarray:
    is_final = np.zeros_like(side.mask)
    for row, sentence in enumerate(side.sentences):
        last = len(sentence) - 1
        while last > 0 and sentence.forms[last] in closing and side.is_punctuation[row, last - 1]:
            last -= 1
        is_final[row, last] = side.is_punctuation[row, last]
    return is_final


def _surface(view: View) -> Features:
    columns: Features = {}
    kinds = {"word": view.identical, "lemma": view.same_lemma, "similar": view.highly_similar}
    for name, matches in kinds.items():
        left, right = shift(matches, -1, -1), shift(matches, 1, 1)
        columns |= {f"left_{name}": left, f"right_{name}": right, f"both_{name}": left & right}
    content = view.source.is_content[:, :, None] | view.target.is_content[:, None, :]
    for name in ("word", "lemma"):
        columns[f"{name}_sequence"] = np.log1p(sequence_length(kinds[name], content))

    (left, right), (other_left, other_right) = view.source.window, view.target.window
    size = total_size(left + right, other_left + other_right)
    for name, matches in (("identical", view.same_lemma), ("similar", view.highly_similar)):
        matched = partial(count_matched, matches)
        along = matched(left, other_left) + matched(right, other_right)
        across = matched(left, other_right) + matched(right, other_left)
        columns |= {f"{name}_window": along / size, f"{name}_window_across": across / size}
    matching = best_matching(view.less_similar, left + right, other_left + other_right)
    return {**columns, "window_matching": matching / size}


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
