"""Words of two long texts that are aligned together as one short pair, and where to divide them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cells import SURE, Cells, Range
from ..prediction import Pair
from .segments import Segments

_CROSSING = 0.5  # the weight of links that may cross a cut, beyond the two places' pauses
_LEAST = 1.0  # the weight of links that each part must keep
_SHORTEST = 3  # words


class Block(NamedTuple):
    """A part of two texts, as sorted positions in the whole texts."""

    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def of(cls, links: Iterable[tuple[Range, Range]]) -> "Block":
        sides = (sorted(set(side)) for side in zip(*links, strict=True))
        return cls(*(np.concatenate([np.arange(*block) for block in side]) for side in sides))

    def cut(self, pair: Pair) -> Pair:
        return Pair(pair.source.cut(_ranges(self.rows)), pair.target.cut(_ranges(self.columns)))

    def placed(self, cells: Cells) -> Cells:
        """Return the cells of the cut pair, at their positions in the whole texts."""
        return cells.at(self.rows[cells.source], self.columns[cells.target])

    def holds(self, i: np.ndarray | int, j: np.ndarray | int) -> np.ndarray:
        return np.isin(i, self.rows) & np.isin(j, self.columns)


def _ranges(words: np.ndarray) -> list[Range]:
    runs = np.split(words, np.flatnonzero(np.diff(words) != 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]


def divide(block: Block, cells: Cells, texts: Sequence[Segments]) -> list[Block]:
    """Cut a block into parts that few links cross.

    `cells` count from the block's start. One side of each cut is the start of a sentence.
    """
    sure = cells[cells.kind == SURE]
    in_source, in_target = (text.weights[words] for text, words in zip(texts, block, strict=True))
    weights = np.zeros((len(in_source), len(in_target)))
    totals = in_source[sure.source] + in_target[sure.target]
    weights[sure.source, sure.target] = sure.prob * totals / 2
    return list(_parts(block, weights, texts))


def _parts(block: Block, weights: np.ndarray, texts: Sequence[Segments]) -> Iterator[Block]:
    if not (cut := _best_cut(block, weights, texts)):
        yield block
        return
    swapped, i, j = cut
    halves = (slice(i), slice(i, None)), (slice(j), slice(j, None))[:: -1 if swapped else 1]
    for a, b in zip(*halves, strict=True):
        yield from _parts(Block(block.rows[a], block.columns[b]), weights[a, b], texts)


def _best_cut(block: Block, weights: np.ndarray, texts: Sequence[Segments]) -> tuple[int, ...]:
    """Whether the two halves have changed places, and the first row and column after the cut."""
    rows, columns = (words[_SHORTEST : 1 - _SHORTEST] for words in block)
    allowed = texts[0].is_start[rows, None] | texts[1].is_start[columns]
    if not allowed.any():
        return ()
    # The weight in each of the four corners around every cut
    sums = weights.cumsum(axis=0).cumsum(axis=1)
    inner = slice(_SHORTEST - 1, -_SHORTEST)
    first = sums[inner, inner]
    right, below = sums[inner, -1:] - first, sums[-1:, inner] - first
    last = sums[-1, -1] - first - right - below
    margin = _CROSSING + texts[0].pauses[rows, None] + texts[1].pauses[columns] - sums[-1, -1]
    a, b = np.stack([first, right]), np.stack([last, below])
    margins = np.where(allowed & (np.minimum(a, b) >= _LEAST), margin + a + b, -1).round(4)
    swapped, i, j = np.unravel_index(margins.argmax(), margins.shape)
    return (int(swapped), int(i) + _SHORTEST, int(j) + _SHORTEST) if margins.max() >= 0 else ()


def rejoined(whole: Cells, parts: Sequence[Block], predictions: Sequence[Cells]) -> Cells:
    """The parts' cells, and those of the whole that cross a cut between words left unlinked."""
    cells = Cells.join(predictions)
    sure = cells[cells.kind == SURE]
    dropped = np.isin(whole.source, sure.source) | np.isin(whole.target, sure.target)
    for part in parts:
        dropped |= part.holds(whole.source, whole.target)
    return Cells.join([cells, whole[~dropped]])
