"""The evidence that one stage reads, gathered into a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import registry
from ..errors import AlignError
from .cells import CONVENTIONS, POSSIBLE
from .features import Features, Grid
from .learners import FeatureTable, Labels
from .protocol import Gold

# These only hand on the verdict of the stage before, and are no evidence of their group's.
_VERDICTS = ("own", "probability", "log_odds")


@dataclass(frozen=True)
class Stage:
    """The feature groups that one stage reads, and the cells that it decides."""

    groups: Sequence[str]
    floor: float  # cells that the stage before put below this are not looked at again
    columns: Mapping[str, Sequence[str]]  # of each group, as the weights know them

    def cells(self, grid: Grid, before: np.ndarray | None) -> np.ndarray:
        """Return the flat indices of the cells to score.

        `before` has shape (outputs, pairs, n, m).
        """
        if before is None or not self.floor:
            return np.flatnonzero(grid.mask)
        return np.flatnonzero(before.max(axis=0) >= self.floor)

    def features(self, grid: Grid, before: np.ndarray | None) -> dict[str, Features]:
        """Return the arrays of each group.

        A column that a group has gained since training is left out.
        """
        groups = {}
        probs = None if before is None else before.mean(axis=0)
        for group in self.groups:
            arrays = compute_group(group, grid, probs)
            try:
                groups[group] = {name: arrays[name] for name in self.columns.get(group, arrays)}
            except KeyError as error:
                raise AlignError(
                    f"The feature group {group} gives no column {error}, which the model was "
                    "trained on. Install the version that it was trained with, or train it anew."
                ) from None
        return groups


def compute_group(name: str, grid: Grid, probs: np.ndarray | None) -> Features:
    """Compute a feature group. `probs` are those of the stage before, if there is one."""
    if probs is not None and (function := registry.find(registry.second_stage_features, name)):
        return function(grid, probs)
    if name not in grid.computed:
        grid.computed[name] = registry.look_up(registry.features, name)(grid)
    return grid.computed[name]


def is_categorical(array: np.ndarray) -> bool:
    """Tell whether a feature holds codes, and not amounts."""
    return array.dtype == np.uint8


def gather(grid: Grid, groups: dict[str, Features], cells: np.ndarray) -> FeatureTable:
    """Put the features of some cells into a table, with one row for each cell."""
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
        row: Any = next(free[is_categorical(array)])
        row[:] = array.take(indices[array.shape], mode="clip")  # which skips a check
    return FeatureTable(values, codes, grid.pair_types.take(cells))


def mute(
    table: FeatureTable,
    groups: dict[str, Features],
    group: str,
    cells: np.ndarray,
    neutral: np.ndarray,
) -> None:
    """Make one group say nothing about the table's chosen cells."""
    rows = [
        (name == group and feature not in _VERDICTS, is_categorical(array))
        for name, features in groups.items()
        for feature, array in features.items()
    ]
    muted, categorical = np.array(rows).T
    table.values[np.ix_(muted[~categorical], cells)] = neutral[muted[~categorical], None]
    table.codes[np.ix_(muted[categorical], cells)] = 0


def scatter(
    shape: tuple[int, ...], cells: np.ndarray, probs: np.ndarray, before: np.ndarray | None
) -> np.ndarray:
    """Put probabilities of shape (outputs, cells) on the grid. Other cells keep what they had."""
    spread = np.zeros((len(probs), *shape), np.float32) if before is None else before.copy()
    spread.reshape(len(probs), -1)[:, cells] = probs
    return spread


def joined(tables: list[FeatureTable]) -> FeatureTable:
    """Join tables, with each cell's features side by side in memory. This empties the list."""
    end = sum(len(table.pair_types) for table in tables)
    whole = FeatureTable(*(np.empty((*c.shape[:-1], end), c.dtype, order="F") for c in tables[0]))
    while tables:
        table = tables.pop()
        start = end - len(table.pair_types)
        for column, part in zip(whole, table, strict=True):
            column[..., start:end] = part
        end = start
    return whole


def label_batches(gold: Sequence[Gold], groups: Sequence[Sequence[int]]) -> Iterator[Labels]:
    """Yield the labels of each group's grid, of shape (pairs, n, m)."""
    # One pair cannot show whether its corpus marks possible links, but its convention's pairs can.
    marking = {pair.convention for pair in gold if (pair.links.kind == POSSIBLE).any()}
    for group in groups:
        pairs = [gold[i] for i in group]
        n, m = max(len(pair.source) for pair in pairs), max(len(pair.target) for pair in pairs)
        kinds = np.zeros((len(pairs), n, m), np.int8)
        teacher_probs = np.full(kinds.shape, -1, np.float16)
        for row, pair in enumerate(pairs):
            kinds[row, pair.links.source, pair.links.target] = pair.links.kind
            if pair.is_predicted:
                teacher_probs[row] = 0
                teacher_probs[row, pair.links.source, pair.links.target] = pair.links.prob
        by_pair = (
            np.array([CONVENTIONS.index(pair.convention) for pair in pairs], np.int8),
            np.array(group, np.int32),
            np.array([pair.convention in marking for pair in pairs]),
        )
        spread = (np.broadcast_to(column[:, None, None], kinds.shape) for column in by_pair)
        yield Labels(kinds, teacher_probs, *spread)
