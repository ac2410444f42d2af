"""The views as HTML, and the page around them. A page loads nothing from anywhere."""

import hashlib
import json
from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from ..aligners.cells import NEITHER, SURE, Link
from ..pipeline.results.alignment import Alignment
from ..text.scripts import is_right_to_left
from ..text.spreadsheet import text_cell, tokens_cell
from .labels import escape_lines, findings, is_judged, verdict, with_whole_characters
from .link_curves import LEGEND, links_view
from .marking import MarkedText, Marking, versions_of
from .matrix import matrix_view
from .templates import Mark, macros

STYLES = ("links", "matrix", "diff")

TAGS = {"old": "del", "new": "ins", "move": "mark", "gone": "small"}
_REPORT = "views/report.html"


def _mark(piece: MarkedText) -> Mark:
    if (change := piece.change) is None:
        return Mark(escape_lines(piece.text))
    key = f"c{change.old[0]}-{change.new[0]}"
    attributes = {"class": "w", "tabindex": -1, "title": change.kind, "data-id": key}
    return Mark(escape_lines(piece.text), TAGS[piece.role], attributes | {"data-to": key})


def _view(result: Alignment, style: str, gold: Iterable[Link] | None) -> Markup:
    if style != "diff":
        return Markup(links_view(result) if style == "links" else matrix_view(result, gold))
    marks = map(_mark, (piece for piece in Marking(versions_of(result)).whole() if piece.text))
    is_rtl = is_right_to_left(result.source.text + result.target.text)
    return macros(_REPORT).diff(marks, "rtl" if is_rtl else "ltr")


def figure(
    result: Alignment,
    style: str,
    gold: Iterable[Link] | None = None,
    number: int | None = None,
    name: str = "",
) -> str:
    """Render one result. With a `number` it can be sorted and searched on a page."""
    if gold is None:  # gold links count the tokens as they are
        result = with_whole_characters(result)
    data: dict[str, object] = {}
    if number is not None:
        text = " ".join(f"{name} {result.source.text} {result.target.text}".split())
        data = {"similarity": result.similarity or 0, "doubt": _doubt(result), "text": text}
        if style == "links":
            data |= _for_correcting(result, name or str(number))
    judgement = (result.verdict, verdict(result)) if is_judged(result) else None
    shown = result.similarity, judgement, _view(result, style, gold), findings(result)
    return str(macros(_REPORT).figure(data, number, name, *shown))


def _doubt(result: Alignment) -> float:
    """Return the errors that the probabilities expect, for each link."""
    probs = result.cells.prob
    return round(float(np.minimum(probs, 1 - probs).sum() / max(probs.sum(), 1)), 4)


def _for_correcting(result: Alignment, name: str) -> dict[str, str]:
    """The links, the pair's cells in the exported file, and the key that its work is kept under."""
    cells, docs = result.cells[result.cells.kind != NEITHER], (result.source, result.target)
    links = zip(cells.source, cells.kind == SURE, cells.target, cells.prob, strict=True)
    tokens = [tokens_cell([token.text for token in doc]) for doc in docs]
    row = list(map(text_cell, [name, *(doc.text for doc in docs), *tokens]))
    return {
        "links": " ".join(f"{i}{'-' if sure else 'p'}{j}:{p:.2f}" for i, sure, j, p in links),
        "row": json.dumps(row, ensure_ascii=False),
        "key": hashlib.sha256(json.dumps(tokens).encode()).hexdigest()[:16],
    }


def failed_figure(number: int, problem: str) -> str:
    """Render the place of a pair that was not aligned."""
    return str(macros(_REPORT).failed(number, problem))


def page_start(title: str = "spacy-align", style: str = "links") -> str:
    """Render the page up to its first item."""
    return str(macros(_REPORT).start(title, Markup(LEGEND) if style == "links" else None))


def page_end() -> str:
    """Render the page after its last item."""
    return str(macros(_REPORT).end())
