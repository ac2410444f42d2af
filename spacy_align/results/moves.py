"""Which displaced words a reader would call a move."""

from bisect import bisect_left
from collections.abc import Sequence

from ..text.sentence import CONTENT
from .pieces import Piece, displaced_runs, joined, size
from .units import Units

_CLAUSE = 3  # content words that are no chance, however far they move
_NEAR = 40  # words that a shorter phrase can move
_SLACK = 2  # words that may change beside it


def find_moves(
    sides: Sequence[Units], pieces: Sequence[Piece], staying: set[Piece]
) -> list[list[Piece]]:
    ends = [len(side) for side in sides]
    last = Piece((ends[0], ends[0]), (ends[1], ends[1]), True)
    anchors = [Piece((0, 0), (0, 0), True), *(p for p in pieces if p in staying), last]
    return [run for run in displaced_runs(pieces, staying) if _is_move(sides, run, anchors)]


def _is_move(sides: Sequence[Units], run: Sequence[Piece], anchors: Sequence[Piece]) -> bool:
    """Most of its words are kept. A value alone, or a small word, never moves."""
    whole = joined(run)
    kept = [
        word
        for piece in run
        if sides[0].lower(piece.source) == sides[1].lower(piece.target)
        for word in sides[0].annotations[slice(*piece.source)]
    ]
    if 2 * len(kept) < max(size(whole.source), size(whole.target)):
        return False
    content = sum(word.kind == CONTENT and word.pos != "NUM" for word in kept)
    is_phrase = content > 0 or (kept[0].pos == "ADP" and kept[-1].pos == "NUM")
    return content >= _CLAUSE or (is_phrase and _is_clean(whole, anchors))


def _is_clean(whole: Piece, anchors: Sequence[Piece]) -> bool:
    """It stays near, and little else has changed where it was or where it is."""
    others, places = [], []
    for side in (0, 1):
        own = whole.side(side)
        at = bisect_left(anchors, own[1], 1, key=lambda p: p.side(side)[0])
        before, after = anchors[at - 1], anchors[at]
        between = after.source[0] - before.source[1] + after.target[0] - before.target[1]
        others.append(between - size(own))
        places.append(after.target[0])
    return (
        min(others) <= _SLACK and max(others) <= 4 * _SLACK and abs(places[0] - places[1]) < _NEAR
    )
