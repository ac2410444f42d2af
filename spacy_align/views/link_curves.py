"""The two texts, with curves between linked words."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from spacy.tokens import Token

from ..aligners import NEITHER, SURE
from ..pipeline.results.alignment import Alignment
from ..text.scripts import is_right_to_left
from .labels import escape, is_judged, label
from .link_rows import GAP, TokenLines, rows_of, width

# In pixels. `drawing.js` lays a row out in the same way when a window is too narrow for it.
_TOP, _BOTTOM, _BOX, _HEIGHT, _MARGIN = 12, 98, 22, 134, 46
_LETTER = 6.5  # the width of a label's letter, at most
LEGEND = """<p class="legend"><span><i class="key-sure"></i> link, bolder if likelier</span>
<span><i class="key-possible"></i> possible link</span>
<span><i class="key-lone">word</i> has no link</span>
<span><i class="key-differs">word</i> differs in meaning; ? is unsure</span>
<span><i class="key-note">1</i> the two ends of a link between rows</span></p>"""

Weighted = tuple[int, int, float, bool]  # with its probability, and whether it is sure


class _Words:
    """What is shown of each token, which is keyed by side and index."""

    def __init__(self, result: Alignment, links: list[Weighted], rows: list[TokenLines]) -> None:
        self.row_of = {(n, t.i): i for i, row in enumerate(rows) for n in (0, 1) for t in row[n]}
        self.partners: dict[tuple[int, int], list[tuple[Token, float, bool]]] = defaultdict(list)
        self.notes: dict[tuple[int, int], int] = {}  # links between rows are numbered at both ends
        # The kind of the difference that a token is in, and whether it is the first
        self.kinds: dict[tuple[int, int], tuple[str, bool]] = {}
        if is_judged(result):
            for difference in result.differences:
                kind = difference.kind + ("?" if difference.verdict == "unsure" else "")
                for side, span in enumerate((difference.source, difference.target)):
                    self.kinds |= {(side, token.i): (kind, token.i == span.start) for token in span}
        numbers = count(1)
        for i, j, prob, is_sure in links:
            self.partners[0, i].append((result.target[j], prob, is_sure))
            self.partners[1, j].append((result.source[i], prob, is_sure))
            if is_sure and self.row_of.get((0, i)) != self.row_of.get((1, j)):
                number = self.notes.get((0, i)) or self.notes.get((1, j)) or next(numbers)
                self.notes[0, i] = self.notes[1, j] = number

    def is_labelled(self, side: int, token: Token) -> bool:
        return (side, token.i) in self.notes or self.kinds.get((side, token.i), ("", False))[1]

    def markup(self, side: int, token: Token, x: float, room: float) -> str:
        """Draw one word.

        `room` is the width for its label, up to the next word that has one.
        """
        partners, y = self.partners[side, token.i], (_TOP, _BOTTOM)[side]
        others = ", ".join(f"{label(t)} {p:.2f}{' (possible)' * (not s)}" for t, p, s in partners)
        classes = "w" if any(is_sure for _, _, is_sure in partners) else "w lone"
        word_id = f"{'st'[side]}{token.i}"
        ids = " ".join(f"{'ts'[side]}{other.i}" for other, _, _ in partners)
        middle, note = f"{width(token) / 2:.0f}", self.notes.get((side, token.i))
        kind, is_first = self.kinds.get((side, token.i), ("", False))
        letters, beside = int(room / _LETTER), (-3, _BOX + 10)[side]
        short = kind if len(kind) <= letters else kind[: letters - 1] + ".?"[kind.endswith("?")]
        of_kind = f' data-kind="{kind}"' if kind else ""
        tag = f'<text class="kind" y="{beside}">{short}</text>' if is_first else ""
        tag = f'<text class="note" x="{middle}" y="{beside}">{note}</text>' if note else tag
        return (
            f'<g class="{classes}" tabindex="-1"{of_kind} data-id="{word_id}" data-to="{ids}"'
            f' transform="translate({x:.0f} {y})">'
            f"<title>{escape(label(token))}: {escape(others or 'unaligned')}</title>"
            f'<rect width="{width(token):.0f}" height="{_BOX}" rx="4"/>'
            f'<text x="{middle}" y="16">{escape(label(token))}</text>{tag}</g>'
        )


def links_view(result: Alignment) -> str:
    """Draw a result as rows of words with curves between them."""
    cells = result.cells[result.cells.kind != NEITHER]
    columns = cells.source, cells.target, cells.prob, cells.kind == SURE
    links: list[Weighted] = list(zip(*(column.tolist() for column in columns), strict=True))
    rows = rows_of(result)
    words, by_row = _Words(result, links, rows), defaultdict(list)
    for link in links:
        if (row := words.row_of.get((0, link[0]))) == words.row_of.get((1, link[1])):
            by_row[row].append(link)
    mirrored = is_right_to_left(result.source.text + result.target.text)
    return "".join(_picture(row, by_row[i], words, mirrored) for i, row in enumerate(rows))


def _picture(row: TokenLines, links: Sequence[Weighted], words: _Words, mirrored: bool) -> str:
    edges = [np.cumsum([_MARGIN, *(width(token) + GAP for token in tokens)]) for tokens in row]
    middles = [
        {token.i: x + width(token) / 2 for token, x in zip(tokens, side_edges, strict=False)}
        for tokens, side_edges in zip(row, edges, strict=True)
    ]
    # The shorter line moves towards its partners.
    slant = float(np.median([middles[1][j] - middles[0][i] for i, j, _, _ in links] or [0]))
    whole = round(max(side_edges[-1] for side_edges in edges))
    for side, way in enumerate((1, -1)):
        indent = max(0, min(way * slant, whole - edges[side][-1]))
        for i, x in middles[side].items():
            middles[side][i] = whole - x - indent if mirrored else x + indent
    parts = [_curve(link, middles[0][link[0]], middles[1][link[1]]) for link in links]
    for side, (name, y) in enumerate([("source", _TOP), ("target", _BOTTOM)]):
        if row[side]:
            parts.append(f'<text class="side" x="{whole * mirrored}" y="{y + 15}">{name}</text>')
        lefts = {token: middles[side][token.i] - width(token) / 2 for token in row[side]}
        labels = [x for token, x in lefts.items() if words.is_labelled(side, token)]
        for token, x in lefts.items():
            room = min((other - x for other in labels if other > x), default=whole)
            parts.append(words.markup(side, token, x, room))
    top, bottom = 0 if row[0] else _BOTTOM - _TOP, _HEIGHT if row[1] else 2 * _TOP + _BOX
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="links{" rtl" * mirrored}" width="{whole}" '
        f'height="{bottom - top}" viewBox="0 {top} {whole} {bottom - top}">{"".join(parts)}</svg>'
    )


def _curve(link: Weighted, start: float, end: float) -> str:
    i, j, prob, is_sure = link
    top, middle = _TOP + _BOX, (_TOP + _BOX + _BOTTOM) // 2
    return (
        f'<path class="{"sure" if is_sure else "possible"}" data-link="s{i} t{j}"'
        f' stroke-width="{0.8 + 1.7 * prob**2:.1f}" opacity="{0.3 + 0.6 * prob**2:.2f}"'
        f' d="M{start:.0f} {top}C{start:.0f} {middle} {end:.0f} {middle} {end:.0f} {_BOTTOM}"/>'
    )
