"""Stage 2: cooperation and competition (section 4.2)."""

from dataclasses import dataclass

import numpy as np

from ..registry import second_stage_features
from .grid import Features, Grid, shift


@second_stage_features.register("spacy_align.Competition.v1")
def competition(grid: Grid, probs: np.ndarray) -> Features:
    source, target = cooperating_groups(grid)
    cooperating = np.maximum(source.best_within(probs), target.best_within(probs))
    competing = np.maximum(source.best_outside(probs), target.best_outside(probs))
    return {
        "own": probs,
        "cooperating": cooperating,
        "competing": competing,
        "wins": cooperating > competing,
    }


@second_stage_features.register("spacy_align.Matching.v1")
def matching(grid: Grid, probs: np.ndarray) -> Features:
    from scipy.optimize import linear_sum_assignment

    matched = np.zeros(grid.shape, bool)
    for pair, (source, target) in enumerate(grid.pairs):
        weights = probs[pair, : len(source), : len(target)]
        matched[pair][linear_sum_assignment(weights, maximize=True)] = True
    return {"matched": matched}


@second_stage_features.register("spacy_align.CooperatingSimilarity.v1")
def cooperating_similarity(grid: Grid, probs: np.ndarray) -> Features:
    """The higher of a pair's own similarity and that of its most probable cooperating pair."""
    groups = cooperating_groups(grid)
    best = [side.best_within(probs) for side in groups]
    top, similarity = np.maximum(*best), grid.similarity
    for side, side_best in zip(groups, best, strict=True):
        of_best = side.best_within(grid.similarity * (probs == side_best))
        similarity = np.maximum(similarity, of_best * (side_best == top))
    return {"similarity": similarity}


@dataclass(frozen=True)
class Groups:
    """For each word of the other side, one side's words cut into runs that cooperate."""

    starts: np.ndarray  # (pairs, other side, this side): the word begins a run
    is_source: bool

    def _turn(self, values: np.ndarray) -> np.ndarray:
        return values.swapaxes(1, 2) if self.is_source else values

    def best_within(self, values: np.ndarray) -> np.ndarray:
        firsts = np.flatnonzero(self.starts)
        best = np.maximum.reduceat(self._turn(values).ravel(), firsts)
        return self._turn(
            np.repeat(best, np.diff(firsts, append=values.size)).reshape(self.starts.shape)
        )

    def best_outside(self, values: np.ndarray) -> np.ndarray:
        values, run = self._turn(values), np.cumsum(self.starts, axis=2, dtype=np.int16)
        top = values.argmax(axis=2, keepdims=True)
        with_top = run == np.take_along_axis(run, top, axis=2)
        second = (values * ~with_top).max(axis=2, keepdims=True)
        return self._turn(np.where(with_top, second, np.take_along_axis(values, top, axis=2)))


def cooperating_groups(grid: Grid) -> tuple[Groups, Groups]:
    """Words cooperate within a named entity, and where the other side joins them into one word."""
    in_source, in_target = grid.words.hyphen_part
    prefix, suffix = grid.words.prefix, grid.words.suffix
    groups = []
    for side, parts, step in ((grid.source, in_target, (-1, 0)), (grid.target, in_source, (0, -1))):
        is_source = side is grid.source
        # "state of the art" by its hyphens, "week end" by prefix and suffix
        joined = parts & shift(parts, *step)
        joined |= (suffix > 0) & (suffix < 1) & (abs(shift(prefix, *step) + suffix - 1) < 1e-4)
        starts = (side.groups == np.arange(side.mask.shape[1]))[:, None, :]
        groups.append(Groups(starts & ~(joined.swapaxes(1, 2) if is_source else joined), is_source))
    return groups[0], groups[1]
