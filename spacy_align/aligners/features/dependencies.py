"""Dependency-based context (section 4.1.2)."""

import numpy as np

from ...registry import features
from ...text.english.lexicon import both
from ...text.padding import flagged
from .grid import Features, Grid, View
from .neighbours import best_matching, count_matched, total_size
from .side import Arcs, Units


@features.register("spacy_align.WordDependencies.v1")
def word_dependencies(grid: Grid) -> Features:
    """Count matching parents, children and neighbourhoods, word by word (section 4.1.2)."""
    return _dependencies(grid.by_word)


@features.register("spacy_align.EntityDependencies.v1")
def entity_dependencies(grid: Grid) -> Features:
    """Count matching dependencies with each named entity as one node (section 4.1.2)."""
    return grid.from_entities(_dependencies(grid.by_entity))


def _dependencies(view: View) -> Features:
    source, target = view.source.neighbourhood, view.target.neighbourhood
    size = total_size(source, target)
    columns = {"neighbourhood_matching": best_matching(view.less_similar, source, target) / size}
    for name, matches in (("identical", view.same_lemma), ("similar", view.highly_similar)):
        parents, children = _share_of_arcs(matches, view.source, view.target)
        columns[f"{name}_parents"], columns[f"{name}_children"] = parents, children
        columns[f"{name}_neighbourhood"] = count_matched(matches, source, target) / size
    no_punctuation = both(~view.source.is_punctuation, ~view.target.is_punctuation)
    return {name: values * no_punctuation for name, values in columns.items()}


def equivalent_arcs(matches: np.ndarray, source: Units, target: Units) -> tuple[np.ndarray, ...]:
    """The pairs of arcs, as indices, whose relations are equivalent and whose neighbours match."""
    pair, i, j = flagged(matches)
    cell, in_source = _arcs_to(source, pair, i)
    which, in_target = _arcs_to(target, pair[cell], j[cell])
    in_source = in_source[which]
    equivalent = source.arcs.role[in_source] == target.arcs.role[in_target]
    equivalent |= source.arcs.offers[in_source] & target.arcs.accepts[in_target] != 0
    return in_source[equivalent], in_target[equivalent]


def _arcs_to(layout: Units, pair: np.ndarray, word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find every arc that has one of the words as its neighbour. Return the word and the arc."""
    arcs, width = layout.arcs, layout.mask.shape[1]
    counts = np.bincount(arcs.pair * width + arcs.neighbour, minlength=layout.mask.size)
    wanted = pair * width + word
    first, counts = (np.cumsum(counts) - counts)[wanted], counts[wanted]
    which = np.repeat(np.arange(len(word)), counts)
    return which, np.arange(len(which)) + (first - np.cumsum(counts) + counts)[which]


def _share_of_arcs(matches: np.ndarray, source: Units, target: Units) -> list[np.ndarray]:
    """The share of the two words' parents that have a match, and the share of their children."""
    in_source, in_target = equivalent_arcs(matches, source, target)
    words = source.arcs.word[in_source], target.arcs.word[in_target]
    cells = np.ravel_multi_index((source.arcs.pair[in_source], *words), matches.shape)

    def count(arcs: Arcs, which: np.ndarray, is_parent: bool) -> np.ndarray:
        wanted = arcs.is_parent[which] == is_parent
        once = np.unique(which[wanted] * matches.size + cells[wanted])
        return np.bincount(once % matches.size, minlength=matches.size).reshape(matches.shape)

    sizes = total_size(source.parents, target.parents), total_size(source.children, target.children)
    return [
        (count(source.arcs, in_source, is_parent) + count(target.arcs, in_target, is_parent)) / size
        for is_parent, size in zip((True, False), sizes, strict=True)
    ]
