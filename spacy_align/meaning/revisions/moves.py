"""Which displaced words a reader would call a move."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from ...aligners.cells import Link, Range
from ...text.sentence import CONTENT, PUNCTUATION
from .pieces import Piece, displaced_runs, joined, size
from .visible_tokens import Units

_CLAUSE = 3  # content words that may move any distance
_LONG = 10  # words that are no chance, even amid new text
_NEAR = 40  # words that a shorter phrase can move
_SLACK = 2  # words that may change beside it


def find_moves(
    sides: Sequence[Units],
    pieces: Sequence[Piece],
    staying: set[Piece],
    place: Callable[[Piece], Link],
) -> list[list[Piece]]:
    """Find the runs of pieces that have moved.

    `place` numbers the changed stretches that a piece is in, on each side.
    """
    ends = [len(side) for side in sides]
    last = Piece((ends[0], ends[0]), (ends[1], ends[1]), True)
    anchors = [Piece((0, 0), (0, 0), True), *(piece for piece in pieces if piece in staying), last]
    runs = displaced_runs(pieces, staying, place)
    return [run for run in runs if _is_move(sides, run, anchors, len(set(place(run[0]))) == 1)]


def _is_move(
    sides: Sequence[Units], run: Sequence[Piece], anchors: Sequence[Piece], is_near: bool
) -> bool:
    """Tell whether a displaced run is a move.

    Most of its words are kept. A value alone, or a small word, never moves.
    """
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
    others, distance = _surroundings(whole, anchors)
    if content < _CLAUSE:
        return is_phrase and is_near and distance < _NEAR and sum(others) <= _SLACK * len(kept)
    is_clause = any(_is_set_off(side, span) for side, span in zip(sides, whole[:2], strict=True))
    return is_clause or len(kept) >= _LONG or min(others) <= 2 * _SLACK


def _is_set_off(side: Units, span: Range) -> bool:
    """Tell whether a range has a mark, or an end of the text, at each of its ends."""
    edges = (side.annotations[max(i - 1, 0) : i + 1] for i in span)
    return all(len(edge) < 2 or any(word.kind == PUNCTUATION for word in edge) for edge in edges)


def _surroundings(whole: Piece, anchors: Sequence[Piece]) -> tuple[list[int], int]:
    """Count how many other words changed where it was and where it is, and how far it went."""
    others, places = [], []
    for side in (0, 1):
        moved = whole.side(side)
        index = bisect_left(anchors, moved[1], 1, key=lambda p: p.side(side)[0])
        before, after = anchors[index - 1], anchors[index]
        between = after.source[0] - before.source[1] + after.target[0] - before.target[1]
        others.append(between - size(moved))
        places.append(after.target[0])
    return others, abs(places[0] - places[1])
