"""The evidence that one stage reads, gathered into a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import registry
from ..features import Features, Grid
from .learners import Table


@dataclass(frozen=True)
class Stage:
    groups: Sequence[str]
    floor: float  # cells that the stage before put below this are not looked at again

    def cells(self, grid: Grid, before: np.ndarray | None) -> np.ndarray:
        """The flat indices of the cells to score. `before` has shape (outputs, pairs, n, m)."""
        if before is None or not self.floor:
            return np.flatnonzero(grid.mask)
        return np.flatnonzero(before.max(axis=0) >= self.floor)

    def features(self, grid: Grid, before: np.ndarray | None) -> dict[str, Features]:
        """The arrays of each group."""
        found = {}
        probs = None if before is None else before.mean(axis=0)
        for name in self.groups:
            if name in registry.second_stage_features and probs is not None:
                found[name] = registry.look_up(registry.second_stage_features, name)(grid, probs)
            else:
                if name not in grid.computed:
                    grid.computed[name] = registry.look_up(registry.features, name)(grid)
                found[name] = grid.computed[name]
        return found


def is_categorical(array: np.ndarray) -> bool:
    return array.dtype == np.uint8


def gather(grid: Grid, groups: dict[str, Features], cells: np.ndarray) -> Table:
    arrays = [array for group in groups.values() for array in group.values()]
    pairs, n, m = grid.shape
    rows, pair = cells // m, cells // (n * m)
    # A feature of one word, or of the whole pair, is read without being spread over the grid.
    indices = {(pairs, 1, 1): pair, (pairs, n, 1): rows, (pairs, 1, m): pair * m + cells - rows * m}
    indices[grid.shape] = cells
    count = sum(map(is_categorical, arrays))
    values = np.empty((len(arrays) - count, len(cells)), np.float32)
    codes = np.empty((count, len(cells)), np.uint8)
    free = iter(values), iter(codes)
    for array in arrays:
        next(free[is_categorical(array)])[:] = array.take(indices[array.shape])
    return Table(values, codes, grid.pair_types.take(cells))


def scatter(
    grid: Grid, cells: np.ndarray, probs: np.ndarray, before: np.ndarray | None
) -> np.ndarray:
    """Probabilities of shape (outputs, cells) on the grid. Other cells keep what they had."""
    spread = np.zeros((len(probs), *grid.shape), np.float32) if before is None else before.copy()
    spread.reshape(len(probs), -1)[:, cells] = probs
    return spread
