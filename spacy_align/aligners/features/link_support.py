"""Beyond the paper: how the likely links around a cell, in the text and in the tree, bear on it.

Stage 1 takes word matches for the likely links, and stage 2 the probabilities before it.
"""

from functools import lru_cache

import numpy as np

from ...registry import features, second_stage_features
from .dependencies import equivalent_arcs
from .grid import Features, Grid, cell_index, take_cells
from .neighbours import best_other
from .surface import sequence_length

_NEAR = [(-1, -1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, 1), (1, -1)]
_FURTHER = [(-2, -2), (2, 2), (-1, -2), (-2, -1), (1, 2), (2, 1)]
_LINKED = 0.5
_POSSIBLE = 0.2  # the probability from which a cell's dependencies are worth comparing
# Before any link is known, near vectors and a listed paraphrase each count for part of a match.
_LEAST_COSINE, _BEST_BY_VECTOR, _BY_PARAPHRASE = 0.45, 0.6, np.float32(0.3)


def _exact(values: np.ndarray) -> np.ndarray:
    """Round to steps of 1/256. Sums are then exact, so padding a batch cannot change a result."""
    return np.rint(values * 256) / np.float32(256)


@features.register("spacy_align.MatchContext.v1")
def match_context(grid: Grid) -> Features:
    """Describe the matching words around a cell, in the text and in the tree."""
    matches, likely = _matches(grid)
    return matches | _in_tree(grid, likely)


@features.register("spacy_align.MatchesInText.v1")
def matches_in_text(grid: Grid) -> Features:
    """Describe the matching words around a cell, for words without a tree."""
    return _matches(grid)[0]


def _matches(grid: Grid) -> tuple[Features, np.ndarray]:
    """Describe each cell by the matching words in the text. Also say how likely each match is."""
    words = grid.words
    close = np.clip(2 * words.cosine - 2 * _LEAST_COSINE, 0, _BEST_BY_VECTOR)
    close = close + _BY_PARAPHRASE * words.paraphrase
    matches = np.maximum(_exact(close), words.same_stem | words.same_number)
    # A word that matches in several places says less about each.
    rivals = matches.sum(axis=1, keepdims=True) + matches.sum(axis=2, keepdims=True) - matches
    likely = _exact(matches / np.sqrt(np.maximum(rivals, 1)))
    run = np.minimum(sequence_length(words.same_lemma, words.same_lemma), 8)
    runs = {"run": run, "other_run": np.maximum(best_other(run, 1), best_other(run, 2))}
    return runs | _rivals(grid, likely) | _in_text(grid, likely, _NEAR[:2] + _FURTHER[:2]), likely


@second_stage_features.register("spacy_align.Rivals.v1")
def rivals(grid: Grid, probs: np.ndarray) -> Features:
    """Return a cell's probability beside those of its row and its column."""
    logit = np.log((probs + 1e-3) / (1.001 - probs))
    return {"probability": probs, "log_odds": logit, **_rivals(grid, _exact(probs))}


@second_stage_features.register("spacy_align.TextSupport.v1")
def text_support(grid: Grid, probs: np.ndarray) -> Features:
    """Return the probabilities of the nearby cells, and the gaps between likely links."""
    probs = _exact(probs)
    return _in_text(grid, probs, _NEAR + _FURTHER) | _gaps(grid, probs)


@second_stage_features.register("spacy_align.TreeSupport.v1")
def tree_support(grid: Grid, probs: np.ndarray) -> Features:
    """Return the probabilities of the cells of the two words' heads and children."""
    probs = _exact(probs)
    source, target = grid.source, grid.target
    source_arcs, target_arcs = source.by_word.arcs, target.by_word.arcs
    a, b = equivalent_arcs(probs > _POSSIBLE, source.by_word, target.by_word)
    coordinates = source_arcs.pair[a], source_arcs.word[a], target_arcs.word[b]
    cells = np.ravel_multi_index(coordinates, grid.shape)
    weights = probs[source_arcs.pair[a], source_arcs.neighbour[a], target_arcs.neighbour[b]]
    by_relation = np.bincount(cells, weights, probs.size).reshape(grid.shape)
    in_source, in_target = source.same_group @ probs, probs @ target.same_group
    around = [side.by_word.parents + side.by_word.children for side in (source, target)]
    return _in_tree(grid, probs) | {
        "equivalent_relations": np.minimum(by_relation, 3),
        "any_relations": np.minimum(around[0] @ probs @ around[1].swapaxes(1, 2), 3),
        "source_entity": np.minimum(in_source - probs, 2),
        "target_entity": np.minimum(in_target - probs, 2),
        "both_entities": np.minimum(in_source @ target.same_group - probs, 2),
    }


def _rivals(grid: Grid, probs: np.ndarray) -> Features:
    rows, columns = probs.max(axis=2, keepdims=True), probs.max(axis=1, keepdims=True)
    counts = [np.maximum(side.lengths, 1)[:, None, None] for side in (grid.source, grid.target)]
    return {
        "rival_in_target": best_other(probs, axis=2),
        "rival_in_source": best_other(probs, axis=1),
        "source_total": np.minimum(probs.sum(axis=2, keepdims=True), 4),
        "target_total": np.minimum(probs.sum(axis=1, keepdims=True), 4),
        "source_covered": rows.sum(axis=1, keepdims=True) / counts[0],
        "target_covered": columns.sum(axis=2, keepdims=True) / counts[1],
    }


@lru_cache(maxsize=32)
def _leftwards(size: int) -> np.ndarray:
    """Return a matrix that has at [i, k] the weight of word k as left context of word i."""
    distance = np.arange(size)[:, None] - np.arange(size)
    weights = np.array([0, 8, 6, 4, 3, 2, 1, 1, 0], np.float32) / 8
    return weights[distance.clip(0, len(weights) - 1)]


def _in_text(grid: Grid, probs: np.ndarray, steps: list[tuple[int, int]]) -> Features:
    _, n, m = grid.shape
    padded = np.pad(probs, ((0, 0), (2, 2), (2, 2)))
    nearby = {f"at{i:+}{j:+}": padded[:, 2 + i : 2 + i + n, 2 + j : 2 + j + m] for i, j in steps}
    before, after = _leftwards(n) @ probs, _leftwards(n).T @ probs
    nearby["before"], nearby["after"] = before @ _leftwards(m).T, after @ _leftwards(m)
    nearby["crossed"] = before @ _leftwards(m) + after @ _leftwards(m).T
    nearest = [_nearest(side.is_content) for side in (grid.source, grid.target)]
    for name, rows, columns in zip(("previous_content", "next_content"), *nearest, strict=True):
        nearby[name] = take_cells(padded, rows + 2, columns + 2)
    return nearby


def _nearest(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest flagged word before each word, or -1; and the nearest after it, or the width."""
    width = flags.shape[1]
    position = np.arange(width)
    before, after = np.full(flags.shape, -1), np.full(flags.shape, width)
    before[:, 1:] = np.maximum.accumulate(np.where(flags, position, -1), axis=1)[:, :-1]
    backwards = np.where(flags, position, width)[:, ::-1]
    after[:, -2::-1] = np.minimum.accumulate(backwards, axis=1)[:, :-1]
    return before, after


def _gaps(grid: Grid, probs: np.ndarray) -> Features:
    """Say whether two words lie between the same two links, and how many words share that gap."""
    columns: Features = {}
    # The two starts count as linked, and so do the two ends.
    padded = np.pad(probs, ((0, 0), (1, 1), (1, 1)))
    padded[:, 0, 0] = padded[:, -1, -1] = 1
    anchors = []
    for name, side, axis in (("source", grid.source, 2), ("target", grid.target, 1)):
        best = probs.max(axis=axis)
        before, after = _nearest(best >= _LINKED)
        anchors.append((before + 1, after + 1))
        position, beside = np.arange(best.shape[1]), np.pad(best, ((0, 0), (1, 1)))
        gap_columns = {
            "to_link_before": 1 / (position - before),
            "to_link_after": 1 / np.maximum(np.minimum(after, side.lengths[:, None]) - position, 1),
            "left_is_linked": beside[:, :-2],
            "right_is_linked": beside[:, 2:],
            "head_is_linked": np.take_along_axis(best, side.heads, axis=1),
        }
        for key, values in gap_columns.items():
            columns[f"{name}_{key}"] = np.expand_dims(values, axis)
    for i, j in ((0, 0), (1, 1), (0, 1), (1, 0)):
        columns[f"gap_{i}{j}"] = take_cells(padded, anchors[0][i], anchors[1][j])
    return columns


def _in_tree(grid: Grid, probs: np.ndarray) -> Features:
    source, target = grid.source, grid.target
    rows, columns = (np.indices(side.mask.shape)[1] for side in (source, target))
    below_source, below_target = source.dependents @ probs, probs @ target.dependents.swapaxes(1, 2)
    heads = cell_index(grid.shape, source.heads, target.heads)
    children = below_source @ target.dependents.swapaxes(1, 2)
    inverted = take_cells(below_source, rows, target.heads)
    inverted += take_cells(below_target, source.heads, columns)
    is_root = (source.heads == rows)[:, :, None], (target.heads == columns)[:, None, :]
    return {
        "heads": probs.take(heads) * ~(is_root[0] | is_root[1]),
        "source_head": take_cells(probs, source.heads, columns) * ~is_root[0],
        "target_head": take_cells(probs, rows, target.heads) * ~is_root[1],
        "children": np.minimum(children, 4),
        "siblings": np.minimum(children.take(heads) - probs, 4),
        "source_children": np.minimum(below_source, 2),
        "target_children": np.minimum(below_target, 2),
        "inverted": np.minimum(inverted, 2),
    }
