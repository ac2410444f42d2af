"""The two texts, with curves between linked words. Long texts continue in further rows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from spacy.tokens import Token

from ..alignment import Alignment
from ..links import NEITHER, SURE
from .text import columns, escape, label

_CHARACTER = 8.45  # pixels, in a monospaced font of 14
_PADDING, _GAP = 4, 3
_ROW_WIDTH = 1040
_TOP, _BOTTOM, _BOX, _HEIGHT = 12, 98, 22, 134

Weighted = tuple[int, int, float, bool]  # with its probability, and whether it is sure
Row = tuple[Sequence[Token], Sequence[Token]]


def _width(token: Token) -> float:
    return max(columns(label(token)), 1) * _CHARACTER + 2 * _PADDING


def _fitting(tokens: Sequence[Token]) -> int:
    ends = accumulate(_width(token) + _GAP for token in tokens[:100])
    return max(sum(end <= _ROW_WIDTH for end in ends), min(len(tokens), 1))


def _rows(
    source: Sequence[Token],
    target: Sequence[Token],
    partners: dict[int, list[int]],
    backwards: dict[int, list[int]],
) -> list[Row]:
    """Each row ends where the fewest links are cut."""
    rows = []
    while source or target:
        n, m = _fitting(source), _fitting(target)
        if n < len(source) or m < len(target):
            place = {token.i: at for at, token in enumerate(target[:m])}
            later = {token.i for token in target}, {token.i for token in source}
            # The links among the first a and b tokens, and those that leave from them
            inside = np.zeros((n + 1, m + 1))
            for at, token in enumerate(source[:n]):
                for j in partners.get(token.i, ()):
                    if j in place:
                        inside[at + 1 :, place[j] + 1 :] += 1
            out = [
                np.cumsum([0, *(len(others.intersection(links.get(t.i, ()))) for t in tokens)])
                for tokens, links, others in (
                    (source[:n], partners, later[0]),
                    (target[:m], backwards, later[1]),
                )
            ]
            a, b = np.ogrid[: n + 1, : m + 1]
            cost = out[0][:, None] + out[1] - 2 * inside - 0.02 * (a + b)
            cost[((a < 0.6 * n) | (n == len(source))) & ((b < 0.6 * m) | (m == len(target)))] = (
                np.inf
            )
            n, m = divmod(int(cost.argmin()), m + 1)
        rows.append((source[:n], target[:m]))
        source, target = source[n:], target[m:]
    return rows


def _stretches(result: Alignment) -> list[Row]:
    """The source in its order, each part above the sentences that it corresponds to."""
    starts: dict[int, list[Token]] = {0: []}
    shown: set[int] = set()
    for ours, theirs in result.sentences:
        starts.setdefault(ours.start, []).extend(t for t in theirs if t.i not in shown)
        starts.setdefault(ours.end, [])
        shown.update(range(theirs.start, theirs.end))
    bounds = sorted({*starts, len(result.source)})
    stretches: list[Row] = [
        (list(result.source[a:b]), starts[a]) for a, b in zip(bounds, bounds[1:], strict=False)
    ]
    stretches.append(([], [token for token in result.target if token.i not in shown]))
    return [
        ([t for t in a if not t.is_space], [t for t in b if not t.is_space]) for a, b in stretches
    ]


def links_view(result: Alignment) -> str:
    cells = result.cells[result.cells.kind != NEITHER]
    links: list[Weighted] = list(
        zip(
            cells.source.tolist(),
            cells.target.tolist(),
            cells.prob.tolist(),
            (cells.kind == SURE).tolist(),
            strict=True,
        )
    )
    partners: tuple[dict[int, list[int]], ...] = defaultdict(list), defaultdict(list)
    for i, j in result.pairs:
        partners[0][i].append(j)
        partners[1][j].append(i)
    rows = [row for stretch in _stretches(result) for row in _rows(*stretch, *partners)]
    row_of = [
        {token.i: at for at, row in enumerate(rows) for token in row[side]} for side in (0, 1)
    ]
    by_row: dict[int, list[Weighted]] = defaultdict(list)
    notes: dict[tuple[int, int], int] = {}  # links between rows are numbered at both ends
    titles: dict[tuple[int, int], list[str]] = defaultdict(list)
    count = 0
    for link in links:
        i, j, prob, is_sure = link
        if i not in row_of[0] or j not in row_of[1]:
            continue
        if row_of[0][i] == row_of[1][j]:
            by_row[row_of[0][i]].append(link)
        elif is_sure:
            number = notes.get((0, i)) or notes.get((1, j)) or (count := count + 1)
            notes[0, i] = notes[1, j] = number
        for key, other in (((0, i), result.target[j]), ((1, j), result.source[i])):
            titles[key].append(f"{label(other)} {prob:.2f}{'' if is_sure else ' (possible)'}")
    mates: dict[tuple[int, int], list[int]] = defaultdict(list)
    for i, j, _, _ in links:
        mates[0, i].append(j)
        mates[1, j].append(i)

    def word(side: int, token: Token, x: float) -> str:
        key, y = (side, token.i), (_TOP, _BOTTOM)[side]
        ours, theirs = "st"[side], "ts"[side]
        title = f"{label(token)}: {', '.join(titles[key]) or 'unaligned'}"
        note = (
            f'<text class="note" x="{x + _width(token) / 2:.0f}" y="{y + (-3, _BOX + 10)[side]}">{notes[key]}</text>'
            if key in notes
            else ""
        )
        return (
            f'<g class="w{"" if token.i in partners[side] else " lone"}" tabindex="0" data-id="{ours}{token.i}" '
            f'data-to="{" ".join(f"{theirs}{at}" for at in mates[key])}"><title>{escape(title)}</title>'
            f'<rect x="{x:.0f}" y="{y}" width="{_width(token):.0f}" height="{_BOX}" rx="4"/>'
            f'<text x="{x + _width(token) / 2:.0f}" y="{y + 16}">{escape(label(token))}</text>{note}</g>'
        )

    pictures = []
    for at, row in enumerate(rows):
        widths = [sum(_width(token) + _GAP for token in tokens) for tokens in row]
        words, middles = [], ({}, {})  # type: ignore[var-annotated]
        for side, tokens in enumerate(row):
            x = 1 + _indent(row, side, by_row[at], max(widths) - widths[side])
            for token in tokens:
                words.append(word(side, token, x))
                middles[side][token.i] = x + _width(token) / 2
                x += _width(token) + _GAP
        curves = (_curve(link, middles[0][link[0]], middles[1][link[1]]) for link in by_row[at])
        top, bottom = 0 if row[0] else _BOTTOM - _TOP, _HEIGHT if row[1] else 2 * _TOP + _BOX
        width = f"{max(widths) + 2:.0f}"
        pictures.append(
            f'<svg xmlns="http://www.w3.org/2000/svg" class="links" width="{width}" height="{bottom - top}" '
            f'viewBox="0 {top} {width} {bottom - top}">{"".join(curves)}{"".join(words)}</svg>'
        )
    return "".join(pictures)


def _indent(row: Row, side: int, links: Sequence[Weighted], room: float) -> float:
    """The shorter line moves towards its partners."""
    starts = [
        dict(
            zip(
                (t.i for t in tokens),
                accumulate((_width(t) + _GAP for t in tokens), initial=0.0),
                strict=False,
            )
        )
        for tokens in row
    ]
    shifts = [starts[1 - side][link[1 - side]] - starts[side][link[side]] for link in links]  # type: ignore[index]
    return float(np.clip(np.median(shifts), 0, room)) if shifts else 0.0


def _curve(link: Weighted, start: float, end: float) -> str:
    i, j, prob, is_sure = link
    top, middle = _TOP + _BOX, (_TOP + _BOX + _BOTTOM) // 2
    return (
        f'<path class="{"sure" if is_sure else "possible"}" data-link="s{i} t{j}" stroke-width="{0.8 + 1.7 * prob**2:.1f}" '
        f'opacity="{0.3 + 0.6 * prob**2:.2f}" d="M{start:.0f} {top}C{start:.0f} {middle} {end:.0f} {middle} {end:.0f} {_BOTTOM}"/>'
    )
