"""Break two texts into rows that fit a page, with linked words in the same row."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from spacy.tokens import Token

from ..pipeline.results.alignment import Alignment
from .labels import columns, label

GAP = 3  # pixels
_CHARACTER = 8.45  # in a monospaced font of 14
_PADDING = 4
_FULL = 0.6  # the least share of the width that one line of a row fills
_ROW_WIDTH = 990

Partners = dict[int, list[int]]
TokenLines = tuple[Sequence[Token], Sequence[Token]]
_TOKEN_GAIN = 0.02  # of a link, so that of two equal cuts the fuller row is taken


def width(token: Token) -> float:
    """Return the width of a token's box, in pixels."""
    return max(columns(label(token)), 1) * _CHARACTER + 2 * _PADDING


def _fitting(tokens: Sequence[Token]) -> int:
    ends = accumulate(width(token) + GAP for token in tokens[:100])
    return max(sum(end <= _ROW_WIDTH for end in ends), min(len(tokens), 1))


def _rows(stretch: TokenLines, partners: Partners, backwards: Partners) -> list[TokenLines]:
    """Cut a stretch into rows, each of which ends where the fewest links are cut."""
    (source, target), rows = stretch, []
    while source or target:
        n, m = _fitting(source), _fitting(target)
        if n < len(source) or m < len(target):
            place = {token.i: i for i, token in enumerate(target[:m])}
            later = {token.i for token in target}, {token.i for token in source}
            # The links among the first a and b tokens, and those that leave from them
            inside = np.zeros((n + 1, m + 1))
            for index, token in enumerate(source[:n]):
                for j in partners.get(token.i, ()):
                    if j in place:
                        inside[index + 1 :, place[j] + 1 :] += 1
            out = [
                np.cumsum([0, *(len(others.intersection(links.get(t.i, ()))) for t in tokens)])
                for tokens, links, others in (
                    (source[:n], partners, later[0]),
                    (target[:m], backwards, later[1]),
                )
            ]
            a, b = np.ogrid[: n + 1, : m + 1]
            cost = out[0][:, None] + out[1] - 2 * inside - _TOKEN_GAIN * (a + b)
            is_short = (a < _FULL * n) | (n == len(source)), (b < _FULL * m) | (m == len(target))
            cost[is_short[0] & is_short[1]] = np.inf
            n, m = divmod(int(cost.argmin()), m + 1)
        rows.append((source[:n], target[:m]))
        source, target = source[n:], target[m:]
    return rows


def _stretches(result: Alignment) -> list[TokenLines]:
    """Return the source in its order, each part above the sentences that it corresponds to."""
    starts: dict[int, list[Token]] = {0: []}
    shown: set[int] = set()
    for in_source, in_target in sorted(result.sentences, key=lambda both: both[1].start):
        starts.setdefault(in_source.start, []).extend(t for t in in_target if t.i not in shown)
        starts.setdefault(in_source.end, [])
        shown.update(range(in_target.start, in_target.end))
    bounds = sorted({*starts, len(result.source)})
    stretches = [(list(result.source[a:b]), starts[a]) for a, b in pairwise(bounds)]
    stretches.append(([], [token for token in result.target if token.i not in shown]))
    return [(_visible(source), _visible(target)) for source, target in stretches]


def rows_of(result: Alignment) -> list[TokenLines]:
    """Break a result's two texts into rows."""
    forwards, backwards = defaultdict(list), defaultdict(list)
    for i, j in result.pairs:
        forwards[i].append(j)
        backwards[j].append(i)
    return [row for stretch in _stretches(result) for row in _rows(stretch, forwards, backwards)]


def _visible(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not token.is_space]
