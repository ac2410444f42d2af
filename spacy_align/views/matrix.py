"""The grid of probabilities, with gold links laid over it."""

from collections.abc import Iterable

from ..aligners.cells import Link
from ..errors import AlignError
from ..pipeline.results.alignment import Alignment
from .labels import columns, escape, label

_CELL, _CHARACTER = 20, 7.3
_BY_GOLD = {(True, True): "right", (True, False): "wrong", (False, True): "missed"}


def matrix_view(result: Alignment, gold: Iterable[Link] | None) -> str:
    """Draw a result as a matrix.

    Only stored cells are drawn, so a long text costs no more than its links.
    """
    in_source, in_target = list(map(label, result.source)), list(map(label, result.target))
    true = None if gold is None else {(i, j) for i, j in gold}
    for i, j in true or ():
        if not (0 <= i < len(in_source) and 0 <= j < len(in_target)):
            raise AlignError(
                f"The gold link {i}-{j} is out of range, as the source has {len(in_source)} tokens "
                f"and the target {len(in_target)}. Align the gold's own tokens."
            )
    left = round(_CHARACTER * max(map(columns, in_source), default=0)) + 10
    slant = round(0.72 * _CHARACTER * max(map(columns, in_target), default=0))
    top, width, height = slant + 18, _CELL * len(in_target), _CELL * len(in_source)
    lines = [f"M0 {_CELL * i}h{width}" for i in range(len(in_source) + 1)]
    lines += [f"M{_CELL * j} 0v{height}" for j in range(len(in_target) + 1)]
    parts = [f'<path class="grid" d="{"".join(lines)}"/>']
    rows = (
        f'<text class="row" data-id="s{i}" x="{left - 6}" y="{_CELL * i + 14}">'
        f"{escape(text)}</text>"
        for i, text in enumerate(in_source)
    )
    headings = (
        f'<text data-id="t{j}" transform="translate({_CELL * j + 12} {top - 5})'
        f' rotate(-45)">{escape(text)}</text>'
        for j, text in enumerate(in_target)
    )
    cells, sure, possible = result.cells, set(result.pairs), set(result.possible)
    probs = dict(zip(cells.places, cells.prob.tolist(), strict=True))
    for link in sorted({*probs, *(true or ())}):
        i, j = link
        verdict = "linked" if link in sure else "possible" if link in possible else ""
        if true is not None:
            verdict = _BY_GOLD.get((link in sure, link in true), "")
        title = f"{in_source[i]} / {in_target[j]}: {probs.get(link, 0):.2f} {verdict}".strip()
        parts.append(
            f'<g class="w" data-to="s{i} t{j}" tabindex="-1" transform="translate({_CELL * j}'
            f' {_CELL * i})"><title>{escape(title)}</title><rect class="cell" width="{_CELL}"'
            f' height="{_CELL}"'
            f' fill-opacity="{0.85 * probs.get(link, 0):.2f}"/>{_MARKS[verdict]}</g>'
        )
    wide, high = width + slant + 4, height + 2
    # The labels have pictures of their own, which stay in sight as the cells scroll.
    pictures = [
        _picture("corner", left, top, ()),
        _picture("headings", wide, top, headings),
        _picture("rows", left, high, rows),
        _picture("cells", wide, high, parts),
    ]
    return f'<div class="table">{"".join(pictures)}</div>' + ("" if true is None else _LEGEND)


def _picture(name: str, width: int, height: int, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="matrix" data-part="{name}"'
        f' width="{width}" height="{height}">{"".join(parts)}</svg>'
    )


# Told apart by shape as well as by colour
_DOT = '<circle class="dot" cx="10" cy="10" r="3"/>'
_MARKS = {
    "": "",
    "linked": _DOT,
    "right": _DOT,
    "possible": '<circle class="ring" cx="10" cy="10" r="3"/>',
    "wrong": '<path class="wrong" d="M4 4 16 16M16 4 4 16"/>',
    "missed": '<rect class="missed" x="2" y="2" width="16" height="16"/>',
}
_LEGEND = '<p class="legend">● right &nbsp; <b>✕</b> not in the gold &nbsp; <b>□</b> missed</p>'
