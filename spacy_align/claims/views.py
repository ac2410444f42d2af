"""An answer's claims with their evidence, in the terminal and as a page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.text import Text
from spacy.tokens import Span

from ..display.pages import asset, macros
from ..display.terminal import as_text, wrapped
from ..display.text import escape, escape_lines, excerpts
from ..errors import printable
from ..text.layout import PARAGRAPH
from .claim import Claim

_MARKS = ("linked", "lone")
_NO_EVIDENCE = "<blockquote>No sentence of the sources comes near.</blockquote>"
_CAUTION = "This shows where to look, and is no proof."


def _verdict(claim: Claim) -> str:
    if claim.score >= 0.5:
        return "supported"
    is_plain = any(one.kind != "other" for one in claim.differences)
    return "contradicted" if is_plain else "not supported"


def _summary(claims: Sequence[Claim]) -> str:
    scores = [claim.score for claim in claims if claim.checked]
    if not scores:
        return "There is no claim to check."
    return f"Supported: {sum(score >= 0.5 for score in scores)} of {len(scores)}. {_CAUTION}"


def _origins(claim: Claim) -> Iterator[tuple[str, Span]]:
    """With the line, or the paragraph of a Word file, where the source has several."""
    for name, span in zip(claim.sources, claim.evidence, strict=True):
        breaks = [token.text for token in map(span.doc.__getitem__, _spaces(span))]
        line = sum(text.count("\n") + text.count(PARAGRAPH) for text in breaks)
        yield (
            (f"source {name + 1}" if isinstance(name, int) else str(name))
            + f":{line + 1}" * bool(line),
            span,
        )


def _spaces(span: Span) -> list[int]:
    return span.doc.to_array("IS_SPACE")[: span.start].nonzero()[0].tolist()


def _marked(span: Span, roles: dict[int, str], colour: bool) -> Iterator[tuple[str, str]]:
    for role, run in groupby(span, lambda token: roles.get(token.i, "keep")):
        text = "".join(token.text_with_ws for token in run)
        words = printable(" ".join(text.split()))
        yield " " * text[0].isspace(), "keep"
        yield (f"[{words}]" if role == "lone" and not colour else words), role
        yield " " * (text[-1].isspace() and bool(words)), "keep"


def claims_text(place: str, claims: Sequence[Claim], width: int, colour: bool) -> str:
    """Words that nothing supports are in brackets, or in colour."""
    lines: list[Text] = []

    def add(label: str, pieces: Iterable[tuple[str, str]]) -> None:
        for at, line in enumerate(wrapped(pieces, width - 6)):
            lines.append(Text.assemble(f"{label * (not at):<6}", line))

    for claim in claims:
        if not claim.checked:
            add("-", ((text, "faint") for text, _ in _marked(claim.span, {}, colour)))
            continue
        lone = {token.i: "lone" for span in claim.unsupported for token in span}
        verdict = f"{_verdict(claim)}: ", "faint" if claim.score >= 0.5 else "alert"
        add(f"{claim.score:.2f}", [verdict, *_marked(claim.span, lone, colour)])
        for one in claim.differences:
            source, answer = excerpts(one)
            said = f"the source has “{source}”" if source else f"the source lacks “{answer}”"
            add("", [(f"{one.kind}: ", "alert"), (said, "keep")])
        for name, span in _origins(claim):
            linked = {a.i: "linked" for a, _ in claim.links if a.doc is span.doc}
            add("", [(f"> {printable(name)}: ", "faint"), *_marked(span, linked, colour)])
        lines.append(Text())
    lines += wrapped([(f"{printable(place)}: {_summary(claims)}", "keep")], width)
    return as_text(lines, colour)


def _words(span: Span, keys: dict[int, list[int]], marked: set[int]) -> str:
    """A word of the answer and its evidence share a key."""
    parts = []
    for token in span:
        text = " " if token.is_space else escape(token.text)
        if token.i in keys or token.i in marked:
            own, name = " ".join(map(str, keys.get(token.i, ()))), _MARKS[token.i in marked]
            text = f'<span class="{name}" data-keys="{own}">{text}</span>'
        parts.append(text + token.whitespace_)
    return "".join(parts)


def _claim(claim: Claim) -> str:
    if not claim.checked:
        return f'<p class="aside">{escape_lines(claim.span.text)}</p>'
    links = [*claim.links, *((a, b) for d in claim.differences for a in d.source for b in d.target)]
    evidence = []
    for name, span in _origins(claim):
        keys = defaultdict(list)
        for a, b in links:
            if a.doc is span.doc:
                keys[a.i].append(b.i)
        others = {t.i for d in claim.differences if d.source.doc is span.doc for t in d.source}
        evidence.append(
            f"<blockquote><cite>{escape(name)}</cite> {_words(span, keys, others)}</blockquote>"
        )
    lone = {token.i for span in claim.unsupported for token in span}
    words = _words(claim.span, {b.i: [b.i] for _, b in links}, lone)
    notes = "".join(
        f"<li><b>{one.kind}</b> {' → '.join(escape(text) or '–' for text in excerpts(one))}</li>"
        for one in claim.differences
    )
    return (
        f'<article class="{"backed" if claim.score >= 0.5 else "doubtful"}" tabindex="0"><div>'
        f'<p class="verdict"><meter value="{claim.score}"></meter> {_verdict(claim)} '
        f'({claim.score:.2f})</p><p class="claim" dir="auto">{words}</p><ul>{notes}</ul></div>'
        f"<div>{''.join(evidence) or _NO_EVIDENCE}</div></article>"
    )


def answer_section(place: str, claims: Sequence[Claim], problem: str | None) -> str:
    said = escape(problem) if problem else _summary(claims)
    return f"<section><h2>{escape(place)}</h2><p>{said}</p>{''.join(map(_claim, claims))}</section>"


def page_start(title: str) -> str:
    return f"""{macros("display/head.html").head(title, asset("claims/page.js"), ["claims/page.css"])}<body class="claims">
<header><h1>{escape(title)}</h1>
<span>Point at a word, or press <kbd>→</kbd>, for its evidence.
<span class="lone">Marked</span> words have none.</span>
<label><input type="checkbox" id="doubtful"> Doubtful claims only</label></header><main>
"""


def page_end() -> str:
    return f"</main><script>{asset('claims/page.js')}</script></body></html>\n"
