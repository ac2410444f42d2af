"""The views as HTML, and the page around them. A page loads nothing from anywhere."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..aligners.cells import Link
from ..results.alignment import Alignment
from ..results.versions import versions_of
from .diff import Marking, Run
from .links import links_view
from .matrix import matrix_view
from .text import escape, escape_lines, excerpts, verdict

STYLES = ("links", "matrix", "diff")

TAGS = {"old": "del", "new": "ins", "move": "mark", "gone": "small"}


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
        f'<{tag} class="w" tabindex="0" title="{run.change.kind}" data-id="{key}"'
        f' data-to="{key}">{escape_lines(run.text)}</{tag}>'
    )


def _view(result: Alignment, style: str, gold: Iterable[Link] | None) -> str:
    if style == "diff":
        runs = (run for run in Marking(versions_of(result)).whole() if run.text)
        return f'<p class="diff">{"".join(map(_run, runs))}</p>'
    return links_view(result) if style == "links" else matrix_view(result, gold)


def _differences(result: Alignment) -> str:
    items = []
    for one in result.differences if result.similarity is not None else ():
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
    caption = [] if number is None else [f"<b>{number}</b>"]
    caption += [escape(name)] * bool(name)
    if result.similarity is not None:
        caption.append(
            f'<meter value="{result.similarity}"></meter> similarity {result.similarity:.2f}'
        )
        tag = "span" if result.same_meaning >= 0.5 else "strong"
        caption.append(f"<{tag}>{verdict(result)}</{tag}>")
    text = " ".join(f"{name} {result.source.text} {result.target.text}".split())
    data = (
        ""
        if number is None
        else f' data-similarity="{result.similarity or 0}" data-text="{escape(text)}"'
    )
    return _figure(data, caption, _view(result, style, gold) + _differences(result))


def failed_figure(number: int, problem: str) -> str:
    data = f' data-similarity="0" data-text="{escape(problem)}"'
    return _figure(
        data, [f"<b>{number}</b>", "not aligned"], f'<p class="problem">{escape(problem)}</p>'
    )


def _figure(data: str, caption: list[str], view: str) -> str:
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


def page_start(title: str = "spacy-align") -> str:
    return f"""{head(title, asset("report.js"))}<body>
<header><h1>{escape(title)}</h1>
<input type="search" id="search" placeholder="Search the texts" aria-label="Search the texts">
<select id="order" aria-label="Order"><option value="0">Input order</option>
<option value="-1">Most similar first</option>
<option value="1">Least similar first</option></select>
<span id="count" role="status"></span></header><main>
"""


def page_end() -> str:
    return (
        '</main><div id="tip" role="tooltip"'
        f" hidden></div><script>{asset('report.js')}</script></body></html>\n"
    )
