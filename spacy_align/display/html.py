"""The views as HTML, and the page around them. A page loads nothing from anywhere."""

import base64
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from ..aligners.cells import NEITHER, SURE, Link
from ..results.alignment import Alignment
from ..results.versions import versions_of
from ..text.scripts import is_right_to_left
from ..text.spreadsheet import text_cell, tokens_cell
from .characters import with_whole_characters
from .diff import Marking, Run
from .links import LEGEND, links_view
from .matrix import matrix_view
from .text import escape, escape_lines, excerpts, is_judged, verdict

STYLES = ("links", "matrix", "diff")

TAGS = {"old": "del", "new": "ins", "move": "mark", "gone": "small"}
_CHECKED = (
    '<label><input type="checkbox" tabindex="-1" autocomplete="off"/> checked</label>'
    '<button class="reset" tabindex="-1" hidden="">Reset</button>'
)
_CORRECTING = """<div id="correcting"><button id="undo" title="u or Ctrl+Z">Undo</button>
<button id="export" title="The checked pairs, for spacy-align adapt"></button>
<button id="export-all" title="Every pair, checked or not">Export all</button>
<span id="said" role="status"></span></div>"""
_HOW_TO_CORRECT = """<p class="legend">To link or unlink two words, click one and then the other.
With <kbd>Shift</kbd> the first stays chosen. Your work is kept in this browser.</p>"""
_KEYS = (
    """<kbd>n</kbd> <kbd>p</kbd> next and previous pair, <kbd>/</kbd> search, arrows for words"""
)
_KEYS_TO_CORRECT = """, <kbd>Enter</kbd> choose, <kbd>Delete</kbd> unlink,
<kbd>c</kbd> checked and next, <kbd>u</kbd> undo, <kbd>U</kbd> redo"""


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def stylesheet() -> str:
    return asset("style.css")


def _run(run: Run) -> str:
    if run.change is None:
        return escape_lines(run.text)
    tag, key = TAGS[run.role], f"c{run.change.old[0]}-{run.change.new[0]}"
    return (
        f'<{tag} class="w" tabindex="-1" title="{run.change.kind}" data-id="{key}"'
        f' data-to="{key}">{escape_lines(run.text)}</{tag}>'
    )


def _view(result: Alignment, style: str, gold: Iterable[Link] | None) -> str:
    if style == "diff":
        runs = (run for run in Marking(versions_of(result)).whole() if run.text)
        way = "rtl" if is_right_to_left(result.source.text + result.target.text) else "ltr"
        return f'<p class="diff" dir="{way}">{"".join(map(_run, runs))}</p>'
    return links_view(result) if style == "links" else matrix_view(result, gold)


def _differences(result: Alignment) -> str:
    items = []
    for one in result.differences if is_judged(result) else ():
        old, new = map(escape, excerpts(one))
        sides = f"<del>{old}</del>" * bool(old) + f"<ins>{new}</ins>" * bool(new)
        items.append(f"<li><strong>{one.kind}</strong> {sides}</li>")
    return f'<ul class="differences">{"".join(items)}</ul>' * bool(items)


def figure(
    result: Alignment,
    style: str,
    *,
    gold: Iterable[Link] | None = None,
    number: int | None = None,
    name: str = "",
) -> str:
    """A figure with a `number` can be sorted and searched on a page."""
    if gold is None:  # whose links count the tokens as they are
        result = with_whole_characters(result)
    caption = [] if number is None else [f"<b>{number}</b>"]
    caption += [escape(name)] * bool(name)
    if result.similarity is not None:
        caption.append(
            f'<meter value="{result.similarity}"></meter> similarity {result.similarity:.2f}'
        )
    if is_judged(result):
        tag = "span" if result.same_meaning >= 0.5 else "strong"
        caption.append(f"<{tag}>{verdict(result)}</{tag}>")
    data: dict[str, object] = {}
    if number is not None:
        text = " ".join(f"{name} {result.source.text} {result.target.text}".split())
        data = {"similarity": result.similarity or 0, "doubt": _doubt(result), "text": text}
        if style == "links":
            data |= _for_correcting(result, name or str(number))
            caption.append(_CHECKED)
    return _figure(data, caption, _view(result, style, gold) + _differences(result))


def _doubt(result: Alignment) -> float:
    """The errors that the probabilities expect, for each link."""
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
    return _figure(
        {"similarity": 0, "doubt": 0, "text": problem},
        [f"<b>{number}</b>", "not aligned"],
        f'<p class="problem">{escape(problem)}</p>',
    )


def _figure(fields: dict[str, object], caption: list[str], view: str) -> str:
    data = "".join(f' data-{name}="{escape(str(value))}"' for name, value in fields.items())
    spans = "".join(f"<span>{part}</span>" for part in caption)
    return (
        f'<figure class="spacy-align tex2jax_ignore"{data}><figcaption>{spans}</figcaption><div'
        f' class="view">{view}</div></figure>\n'
    )


def head(title: str, script: str, style: str = "") -> str:
    """No other script than this one can run on the page."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"""<!doctype html>
<html lang="en" class="spacy-align-page"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{escape(title)}</title><style>{stylesheet()}{style}</style></head>"""


def _script() -> str:
    return "".join(map(asset, ("search.js", "drawing.js", "report.js", "correcting.js")))


def page_start(title: str = "spacy-align", style: str = "links") -> str:
    has_links = style == "links"
    return f"""{head(title, _script())}<body>
<header><h1>{escape(title)}</h1>
<input type="search" id="search" placeholder='word, wor*, "a phrase"' autocomplete="off"
 aria-label="Search the texts">
<select id="order" aria-label="Order" autocomplete="off"><option value="0">Input order</option>
<option value="doubt">Least certain first</option>
<option value="-1">Most similar first</option>
<option value="1">Least similar first</option></select>
<span id="count" role="status"></span>{_CORRECTING * has_links}</header>
<aside class="spacy-align">{(LEGEND + _HOW_TO_CORRECT) * has_links}
<p class="legend keys">Keys: {_KEYS}{_KEYS_TO_CORRECT * has_links}.</p></aside><main>
"""


def page_end() -> str:
    tip = '<div id="tip" role="tooltip" hidden></div>'
    return f"</main>{tip}<script>{_script()}</script></body></html>\n"
