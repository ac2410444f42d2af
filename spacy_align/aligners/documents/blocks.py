"""Words of two long texts that are aligned together, as one short pair."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..cells import Cells, Range
from ..prediction import Pair


class Block(NamedTuple):
    """Sorted positions in the whole texts."""

    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def of(cls, links: Iterable[tuple[Range, Range]]) -> "Block":
        sides = (sorted(set(side)) for side in zip(*links, strict=True))
        return cls(*(np.concatenate([np.arange(*one) for one in side]) for side in sides))

    def cut(self, pair: Pair) -> Pair:
        return Pair(pair.source.cut(_ranges(self.rows)), pair.target.cut(_ranges(self.columns)))

    def placed(self, cells: Cells) -> Cells:
        """The cells of the cut pair, at their positions in the whole texts."""
        return cells.at(self.rows[cells.source], self.columns[cells.target])

    def holds(self, i: np.ndarray | int, j: np.ndarray | int) -> np.ndarray:
        return np.isin(i, self.rows) & np.isin(j, self.columns)


def _ranges(words: np.ndarray) -> list[Range]:
    runs = np.split(words, np.flatnonzero(np.diff(words) != 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]
