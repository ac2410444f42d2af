"""Long texts as many short pairs: find the sentences that correspond."""

from dataclasses import dataclass

import numpy as np

from ...sentence import Sentence
from .matching import match_segments
from .segments import Range, Segments

WHOLE = 160  # words a side, up to which a pair is aligned in one piece

__all__ = ["WHOLE", "Block", "Range", "blocks_of", "is_short"]


@dataclass(frozen=True)
class Block:
    """Sentences whose words are aligned together, as the links between their ranges of words."""

    links: list[tuple[Range, Range]]

    def _ranges(self, side: int) -> list[Range]:
        joined: list[Range] = []
        for start, end in sorted({link[side] for link in self.links}):
            joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
        return joined

    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """The position in the whole text of each of the block's words."""
        rows, columns = (
            np.concatenate([np.arange(*one) for one in self._ranges(side)]) for side in (0, 1)
        )
        return rows, columns

    def cut(self, source: Sentence, target: Sentence) -> tuple[Sentence, Sentence]:
        return source.cut(self._ranges(0)), target.cut(self._ranges(1))

    def mirrored(self) -> "Block":
        return Block([(theirs, ours) for ours, theirs in self.links])


def is_short(source: Sentence, target: Sentence) -> bool:
    return max(len(source), len(target)) <= WHOLE or not (len(source) and len(target))


def blocks_of(source: Sentence, target: Sentence) -> list[Block]:
    ours = Segments(source)
    if source.forms == target.forms:
        return [Block([(one, one)]) for one in ours.ranges]
    theirs = Segments(target)
    groups = match_segments(ours, theirs)
    return [Block([(ours.ranges[s], theirs.ranges[t]) for s, t in group]) for group in groups]
