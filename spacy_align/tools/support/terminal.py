"""An answer's claims with their evidence, for the terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.text import Text
from spacy.tokens import Span

from ...errors import printable
from ...meaning.claims.claim import Claims
from ...views.terminal import as_text, wrapped
from .wording import named_evidence, remarks, summary


def _marked(span: Span, roles: dict[int, str], colour: bool) -> Iterator[tuple[str, str]]:
    for role, run in groupby(span, lambda token: roles.get(token.i, "keep")):
        text = "".join(token.text_with_ws for token in run)
        words = printable(" ".join(text.split()))
        yield " " if text[0].isspace() else "", "keep"
        yield (f"[{words}]" if role == "lone" and not colour else words), role
        yield " " if text[-1].isspace() and words else "", "keep"


def claims_text(place: str, claims: Claims, width: int, colour: bool) -> str:
    """Render an answer. Words that nothing supports are in brackets, or in colour."""
    lines: list[Text] = []

    def add(label: str, pieces: Iterable[tuple[str, str]]) -> None:
        for index, line in enumerate(wrapped(pieces, width - 6)):
            lines.append(Text.assemble(f"{'' if index else label:<6}", line))

    for claim in claims:
        if not claim.checked:
            add("-", ((text, "faint") for text, _ in _marked(claim.span, {}, colour)))
            continue
        lone = {token.i: "lone" for span in claim.unsupported for token in span}
        verdict = f"{claim.verdict}: ", "faint" if claim.verdict == "supported" else "alert"
        add(f"{claim.score:.2f}", [verdict, *_marked(claim.span, lone, colour)])
        for label, remark in remarks(claim):
            add("", [(f"{label} ", "alert"), (remark, "keep")])
        for name, span in named_evidence(claim):
            linked = {a.i: "linked" for a, _ in claim.links if a.doc is span.doc}
            add("", [(f"> {printable(name)}: ", "faint"), *_marked(span, linked, colour)])
        lines.append(Text())
    lines += wrapped([(f"{printable(place)}: {summary(claims)}", "keep")], width)
    return as_text(lines, colour)
