"""Two texts as one row of kept, replaced, deleted and inserted words, without their layout."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex
from rapidfuzz.distance import LCSseq

from ..aligners.cells import Range
from .pieces import Piece, joined, size
from .units import Units

_WIDEST = 500  # words on a side of a gap in which equal words are sought

Steps = list[Piece]  # cover both ranges in order. A piece with an empty side deletes or inserts.


def find_steps(
    sides: Sequence[Units], whole: Piece, pieces: Sequence[Piece], moved: Sequence[set[int]]
) -> Steps:
    steps: Steps = []
    first = Piece((whole.source[0],) * 2, (whole.target[0],) * 2, True)
    last = Piece((whole.source[1],) * 2, (whole.target[1],) * 2, True)
    for before, piece in pairwise([first, *pieces, last]):
        gap = (before.source[1], piece.source[0]), (before.target[1], piece.target[0])
        for step in (*_gap(sides, *gap, moved), piece):
            if step.same and steps and steps[-1].same:
                steps[-1] = joined([steps[-1], step], True)
            elif size(step.source) or size(step.target):
                steps.append(step)
    return _without_line_breaks(sides, steps)


def _gap(
    sides: Sequence[Units], ours: Range, theirs: Range, moved: Sequence[set[int]]
) -> Iterator[Piece]:
    """Equal words that the links have missed are kept. So is what moved, on its one side."""
    blocks = []
    if 0 < min(size(ours), size(theirs)) <= max(size(ours), size(theirs)) <= _WIDEST:
        a, b = (
            [(at, n) if at in moved[n] else sides[n].texts[at] for at in range(*span)]
            for n, span in enumerate((ours, theirs))
        )
        blocks = [m for m in LCSseq.editops(a, b).as_matching_blocks() if m.size > 1]
    i, j = ours[0], theirs[0]
    matches = [(i + block.a, j + block.b, block.size) for block in blocks]
    for start, first, count in [*matches, (ours[1], theirs[1], 0)]:
        for span, is_moved in _parts((i, start), moved[0]):
            yield Piece(span, (j, j), is_moved)
        for span, is_moved in _parts((j, first), moved[1]):
            yield Piece((start, start), span, is_moved)
        i, j = start + count, first + count
        yield Piece((start, i), (first, j), True)


def _without_line_breaks(sides: Sequence[Units], steps: Steps) -> Steps:
    """A word that is only broken at the end of a line is kept."""
    found: Steps = []
    for start, end, is_kept in _stretches([step.same for step in steps]):
        whole = joined(steps[start:end], True)
        found += [whole] if is_kept or _is_layout(sides, whole) else steps[start:end]
    return found


def _is_layout(sides: Sequence[Units], piece: Piece) -> bool:
    spans = [side.tokens(piece.side(at)) for at, side in enumerate(sides)]
    texts = [side.doc[a:b].text for side, (a, b) in zip(sides, spans, strict=True)]
    if not any("\n" in text or "\r" in text for text in texts):
        return False
    a, b = (regex.sub(r"(?<=\pL)[-\u00ad]?\s*(?=\pL)|\s+", "", text) for text in texts)
    return a == b


def _stretches(flags: Sequence[bool]) -> Iterator[tuple[int, int, bool]]:
    bounds = [at for at in range(len(flags)) if not at or flags[at] != flags[at - 1]]
    return ((start, end, flags[start]) for start, end in pairwise([*bounds, len(flags)]))


def _parts(span: Range, moved: set[int]) -> Iterator[tuple[Range, bool]]:
    for start, end, is_moved in _stretches([at in moved for at in range(*span)]):
        yield (span[0] + start, span[0] + end), is_moved
