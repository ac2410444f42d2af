"""Stage 2: cooperation and competition (section 4.2).

In version 1 of these groups, which stored models name, the words of a name always cooperate.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...registry import second_stage_features
from ...text.padding import pad
from .grid import Features, Grid, shift
from .side import Side


@second_stage_features.register("spacy_align.Competition.v2")
def competition(grid: Grid, probs: np.ndarray, whole_names: bool = False) -> Features:
    """The best probability among a pair's cooperating cells, and among its rivals (section 4.2)."""
    source, target = cooperating_groups(grid, whole_names)
    cooperating = np.maximum(source.best_within(probs), target.best_within(probs))
    competing = np.maximum(source.best_outside(probs), target.best_outside(probs))
    wins = cooperating > competing
    return {"own": probs, "cooperating": cooperating, "competing": competing, "wins": wins}


@second_stage_features.register("spacy_align.Matching.v1")
def matching(grid: Grid, probs: np.ndarray) -> Features:
    """Flag the cells in the maximum-weight bipartite matching of stage 1 (section 4.2)."""
    from scipy.optimize import linear_sum_assignment

    matched = np.zeros(grid.shape, bool)
    for pair, (source, target) in enumerate(grid.pairs):
        weights = probs[pair, : len(source), : len(target)]
        matched[pair][linear_sum_assignment(weights, maximize=True)] = True
    return {"matched": matched}


@second_stage_features.register("spacy_align.CooperatingSimilarity.v2")
def cooperating_similarity(grid: Grid, probs: np.ndarray, whole_names: bool = False) -> Features:
    """The higher of a pair's similarity and that of its best cooperating pair (section 4.2)."""
    groups = cooperating_groups(grid, whole_names)
    best = [side.best_within(probs) for side in groups]
    top, similarity = np.maximum(*best), grid.similarity
    for side, side_best in zip(groups, best, strict=True):
        of_best = side.best_within(grid.similarity * (probs == side_best))
        similarity = np.maximum(similarity, of_best * (side_best == top))
    return {"similarity": similarity}


_register = second_stage_features.register
_register("spacy_align.Competition.v1")(partial(competition, whole_names=True))
_register("spacy_align.CooperatingSimilarity.v1")(partial(cooperating_similarity, whole_names=True))


@dataclass(frozen=True)
class Groups:
    """One side's words cut into runs that cooperate, for each word of the other side."""

    starts: np.ndarray  # (pairs, other side, this side): the word begins a run
    is_source: bool

    def _turn(self, values: np.ndarray) -> np.ndarray:
        return values.swapaxes(1, 2) if self.is_source else values

    def best_within(self, values: np.ndarray) -> np.ndarray:
        firsts = np.flatnonzero(self.starts)
        best = np.maximum.reduceat(self._turn(values).ravel(), firsts)
        spread = np.repeat(best, np.diff(firsts, append=values.size))
        return self._turn(spread.reshape(self.starts.shape))

    def best_outside(self, values: np.ndarray) -> np.ndarray:
        values, run = self._turn(values), np.cumsum(self.starts, axis=2, dtype=np.int16)
        top = values.argmax(axis=2, keepdims=True)
        with_top = run == np.take_along_axis(run, top, axis=2)
        second = (values * ~with_top).max(axis=2, keepdims=True)
        return self._turn(np.where(with_top, second, np.take_along_axis(values, top, axis=2)))


def cooperating_groups(grid: Grid, whole_names: bool = False) -> tuple[Groups, Groups]:
    """Find the words that cooperate: those that the other side joins, or shortens to one name."""
    in_source, in_target = grid.words.hyphen_part
    prefix, suffix = grid.words.prefix, grid.words.suffix
    groups = []
    for side, parts, step in ((grid.source, in_target, (-1, 0)), (grid.target, in_source, (0, -1))):
        is_source = side is grid.source
        # "state of the art" by its hyphens, "week end" by prefix and suffix
        joined = parts & shift(parts, *step)
        joined |= (suffix > 0) & (suffix < 1) & (abs(shift(prefix, *step) + suffix - 1) < 1e-4)
        in_name = (side.groups != np.arange(side.mask.shape[1]))[:, None, :]
        if not whole_names:
            in_name = in_name & _shortens_name(grid, side)
        starts = ~(in_name | (joined.swapaxes(1, 2) if is_source else joined))
        groups.append(Groups(starts, is_source))
    return groups[0], groups[1]


def _shortens_name(grid: Grid, side: Side) -> np.ndarray:
    """Flag the cells where the other side has a name's acronym, or a part of a person's name.

    The shape is (pairs, other side, this side).
    """
    other, acronym, same_entity = grid.source, grid.acronym, grid.same_entity
    if side is grid.source:
        other = grid.target
        acronym, same_entity = acronym.swapaxes(1, 2), same_entity.swapaxes(1, 2)
    labels = (map("PERSON".__eq__, sentence.labels) for sentence in side.sentences)
    is_longer = side.same_group.sum(axis=2)[:, None, :] > other.same_group.sum(axis=2)[:, :, None]
    return acronym | same_entity & is_longer & pad(labels, side.mask, bool)[:, None, :]
