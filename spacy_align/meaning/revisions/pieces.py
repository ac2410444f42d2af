"""From links to pairs of ranges that do not overlap, and which of those keep their order."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ...aligners.cells import Link, Range
from ...text.english.words import stem
from ...text.shared_runs import Ranges
from .linked_phrases import find_phrases

_WIDEST_GAP = 4  # unlinked tokens within a move


class Piece(NamedTuple):
    """A range of the source with the range of the target that it corresponds to."""

    source: Range
    target: Range
    same: bool  # token for token

    def side(self, index: int) -> Range:
        return self.target if index else self.source


def one_to_one(source: Sequence[str], target: Sequence[str], links: Sequence[Link]) -> list[Piece]:
    """Turn links into pieces that do not overlap, sorted by source.

    Equal tokens beside a piece, such as line breaks, become pieces too.
    """
    free = set(range(len(source))), set(range(len(target)))
    pieces: list[Piece] = []

    def add(in_source: Range, in_target: Range) -> bool:
        if not (free[0].issuperset(range(*in_source)) and free[1].issuperset(range(*in_target))):
            return False
        free[0].difference_update(range(*in_source))
        free[1].difference_update(range(*in_target))
        is_same = source[slice(*in_source)] == target[slice(*in_target)]
        pieces.append(Piece(in_source, in_target, is_same))
        return True

    def shared(phrase: tuple[Range, Range]) -> tuple[int, int]:
        in_source, in_target = source[slice(*phrase[0])], target[slice(*phrase[1])]
        return len(set(in_source) & set(in_target)), sum(map(len, (*in_source, *in_target)))

    for phrase in sorted(find_phrases(links), key=shared, reverse=True):
        add(*_trimmed(source, target, phrase))
    edges = [(0, 0, 1), (len(source) - 1, len(target) - 1, -1)]
    for (start, end), (first, stop), _ in sorted(pieces):
        edges += [(end, stop, 1), (start - 1, first - 1, -1)]
    for i, j, step in edges:
        while i in free[0] and j in free[1] and source[i] == target[j]:
            add((i, i + 1), (j, j + 1))
            i, j = i + step, j + step
    return sorted(pieces)


def _trimmed(source: Sequence[str], target: Sequence[str], phrase: Ranges) -> Ranges:
    """Cut a pair of phrases down to the end that they share.

    From "house" to "brick houses" a word is inserted. A name's longer form stays whole.
    """
    (start, end), (first, stop) = phrase
    in_source, in_target = source[start:end], target[first:stop]
    if all(word[:1].isupper() for word in (*in_source, *in_target)):
        return phrase
    size = min(len(in_source), len(in_target))
    if len(in_source) != len(in_target):
        in_source, in_target = list(map(stem, in_source)), list(map(stem, in_target))
    if in_source[-size:] == in_target[-size:]:
        return (end - size, end), (stop - size, stop)
    if in_source[:size] == in_target[:size]:
        return (start, start + size), (first, first + size)
    return phrase


def in_order(pieces: Sequence[Piece]) -> set[Piece]:
    """Return the pieces with the most tokens that are in the same order on both sides."""
    # The best chains so far, by the place where they end in the target. Totals rise with it.
    ends: list[int] = [-1]
    chains: list[tuple[int, Piece | None]] = [(0, None)]
    before: dict[Piece, Piece | None] = {}
    for piece in pieces:
        index = bisect_left(ends, piece.target[0])
        total, before[piece] = chains[index - 1]
        total += min(size(piece.source), size(piece.target)) * (2 + piece.same)
        beaten = index
        while beaten < len(chains) and chains[beaten][0] <= total:
            beaten += 1
        ends[index:beaten], chains[index:beaten] = [piece.target[0]], [(total, piece)]
    staying, last = set(), chains[-1][1]
    while last is not None:
        staying.add(last)
        last = before[last]
    return staying


def displaced_runs(
    pieces: Sequence[Piece], staying: set[Piece], place: Callable[[Piece], Link] = lambda _: (0, 0)
) -> list[list[Piece]]:
    """Group the pieces that are out of order, where they follow each other on both sides."""
    by_target = sorted(pieces, key=lambda piece: piece.target)
    neighbours = set(pairwise(pieces)) & set(pairwise(by_target))

    def follows(before: Piece, piece: Piece) -> bool:
        gap = max(piece.source[0] - before.source[1], piece.target[0] - before.target[1])
        is_near = (before, piece) in neighbours and gap <= _WIDEST_GAP
        return is_near and place(before) == place(piece)

    runs: list[list[Piece]] = []
    for piece in (piece for piece in pieces if piece not in staying):
        if not (runs and follows(runs[-1][-1], piece)):
            runs.append([])
        runs[-1].append(piece)
    return runs


def size(span: Range) -> int:
    """Return the length of a range."""
    return span[1] - span[0]


def joined(steps: Sequence[Piece], same: bool = False) -> Piece:
    """Make one piece that runs from the first step to the last."""
    first, last = steps[0], steps[-1]
    return Piece((first.source[0], last.source[1]), (first.target[0], last.target[1]), same)


def equal_stretches(values: Sequence[Any]) -> Iterator[tuple[int, int, Any]]:
    """Yield the start, the end and the value of each run of equal values."""
    bounds = [i for i in range(len(values)) if not i or values[i] != values[i - 1]]
    return ((start, end, values[start]) for start, end in pairwise([*bounds, len(values)]))
