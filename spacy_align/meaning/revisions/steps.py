"""Two texts as one row of kept, replaced, deleted and inserted words, without their layout."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import regex
from rapidfuzz.distance import LCSseq

from ...aligners.cells import Range
from .pieces import Piece, equal_stretches, joined, size
from .visible_tokens import Units

_WIDEST = 500  # words on a side of a gap in which equal words are sought

Steps = list[Piece]  # cover both ranges in order. A piece with an empty side deletes or inserts.
Apart = Mapping[int, str]  # the units that are "moved", or in a "lone" sentence


def is_kept(step: Piece) -> bool:
    """Tell whether a step is kept text. What moved is the same too, but on one side only."""
    return step.same and size(step.source) > 0 and size(step.target) > 0


def find_steps(
    sides: Sequence[Units], whole: Piece, pieces: Sequence[Piece], apart: Sequence[Apart] = ({}, {})
) -> Steps:
    """Cover two ranges with steps, around the `pieces` that are in order."""
    steps: Steps = []
    first = Piece((whole.source[0],) * 2, (whole.target[0],) * 2, True)
    last = Piece((whole.source[1],) * 2, (whole.target[1],) * 2, True)
    for before, piece in pairwise([first, *pieces, last]):
        gap = (before.source[1], piece.source[0]), (before.target[1], piece.target[0])
        for step in (*_gap(sides, *gap, apart), piece):
            if steps and is_kept(step) and is_kept(steps[-1]):
                steps[-1] = joined([steps[-1], step], True)
            elif size(step.source) or size(step.target):
                steps.append(step)
    return _without_line_breaks(sides, steps)


def _gap(
    sides: Sequence[Units], in_source: Range, in_target: Range, apart: Sequence[Apart]
) -> Iterator[Piece]:
    """Yield the steps between two pieces.

    Equal words that the links have missed are kept. So is what moved, on its one side.
    """
    blocks = []
    sizes = size(in_source), size(in_target)
    if all(sizes) and max(sizes) <= _WIDEST:
        a, b = (
            [(i, n) if i in apart[n] else sides[n].texts[i] for i in range(*span)]
            for n, span in enumerate((in_source, in_target))
        )
        ends = (0, 0), (len(a) - 1, len(b) - 1)
        matching_blocks = LCSseq.editops(a, b).as_matching_blocks()
        blocks = [m for m in matching_blocks if m.size > 1 or (m.a, m.b) in ends]
    i, j = in_source[0], in_target[0]
    matches = [(i + block.a, j + block.b, block.size) for block in blocks]
    for start, first, count in [*matches, (in_source[1], in_target[1], 0)]:
        yield from _replaced((i, start), (j, first), apart)
        i, j = start + count, first + count
        yield Piece((start, i), (first, j), True)


def _without_line_breaks(sides: Sequence[Units], steps: Steps) -> Steps:
    """Keep each word that is only broken at the end of a line."""
    joined_steps: Steps = []
    for start, end, is_same in equal_stretches([step.same for step in steps]):
        whole = joined(steps[start:end], True)
        joined_steps += [whole] if not is_same and _is_layout(sides, whole) else steps[start:end]
    return joined_steps


def _is_layout(sides: Sequence[Units], piece: Piece) -> bool:
    spans = [side.tokens(piece.side(side_number)) for side_number, side in enumerate(sides)]
    texts = [side.doc[a:b].text for side, (a, b) in zip(sides, spans, strict=True)]
    if not any("\n" in text or "\r" in text for text in texts):
        return False
    a, b = (regex.sub(r"(?<=\pL)[-\u00ad]?\s*(?=\pL)|\s+", "", text) for text in texts)
    return a == b


def _replaced(in_source: Range, in_target: Range, apart: Sequence[Apart]) -> Iterator[Piece]:
    """Yield the deletions and then the insertions of a gap.

    Words that follow a lone sentence stay together.
    """
    sides = []
    for span, side_apart in zip((in_source, in_target), apart, strict=True):
        stretches = equal_stretches(list(map(side_apart.get, range(*span))))
        sides.append([(span[0] + a, span[0] + b, name) for a, b, name in stretches])
    names = [[name for *_, name in parts] for parts in sides]
    i, j = in_source[0], in_target[0]
    before = sides[1][:1] if names == [[None], ["lone", None]] else []
    for side, parts in ((1, before), (0, sides[0]), (1, sides[1][len(before) :])):
        for start, end, name in parts:
            spans = ((i, i), (start, end)) if side else ((start, end), (j, j))
            yield Piece(*spans, name == "moved")
            i, j = spans[0][1], spans[1][1]
