"""Long texts as many short pairs: find the sentences that correspond."""

from ...links import Cells
from ...sentence import Sentence
from .blocks import Block
from .dividing import divide
from .matching import match_segments
from .segments import Range, Segments

WHOLE = 160  # words a side, up to which a pair is aligned in one piece

__all__ = ["WHOLE", "Block", "Plan", "Range", "is_short"]


def is_short(source: Sentence, target: Sentence) -> bool:
    return max(len(source), len(target)) <= WHOLE or not (len(source) and len(target))


class Plan:
    """The linked sentences of two long texts, and the blocks that they form."""

    def __init__(self, source: Sentence, target: Sentence) -> None:
        self.pair = source, target
        ours = Segments(source)
        if source.forms == target.forms:
            theirs, groups = ours, [[(at, at)] for at in range(len(ours))]
        else:
            theirs = Segments(target)
            groups = match_segments(ours, theirs)
        ranges = [[(ours.ranges[s], theirs.ranges[t]) for s, t in group] for group in groups]
        self.sentences = sorted(link for group in ranges for link in group)
        self.blocks = list(map(Block.of, ranges))
        self._texts = ours, theirs

    def parts(self, block: Block, cells: Cells) -> list[Block]:
        """The parts of a block that are to be aligned again, given its cells; or none."""
        parts = divide(block, cells, self._texts)
        return parts if len(parts) > 1 else []
