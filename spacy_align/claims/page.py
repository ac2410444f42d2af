"""The page on which each word of an answer lights up its evidence."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..display.pages import macros
from ..display.text import excerpts
from .claim import Claim, Claims
from .wording import named_evidence, source_label, summary

_TEMPLATE = "claims/page.html"


class _Word(NamedTuple):
    text: str
    space: str
    keys: list[int]  # a word of the answer and its evidence share one
    is_marked: bool


def _words(span: Span, keys: dict[int, list[int]], marked: set[int]) -> Iterator[_Word]:
    for token in span:
        text = " " if token.is_space else token.text
        yield _Word(text, token.whitespace_, keys.get(token.i, []), token.i in marked)


def _shown(claim: Claim) -> dict[str, Any]:
    links = [*claim.links, *((a, b) for d in claim.differences for a in d.source for b in d.target)]
    evidence = []
    for name, span in named_evidence(claim):
        keys = defaultdict(list)
        for a, b in links:
            if a.doc is span.doc:
                keys[a.i].append(b.i)
        marked = {t.i for d in claim.differences if d.source.doc is span.doc for t in d.source}
        evidence.append((name, _words(span, keys, marked)))
    unsupported = {token.i for span in claim.unsupported for token in span}
    return {
        "claim": claim,
        "words": _words(claim.span, {b.i: [b.i] for _, b in links}, unsupported),
        "differences": [(one.kind, *excerpts(one)) for one in claim.differences],
        "miscited": list(map(source_label, claim.miscited)),
        "evidence": evidence,
    }


def answer_section(place: str, claims: Claims, problem: str | None) -> str:
    return str(macros(_TEMPLATE).section(place, problem or summary(claims), map(_shown, claims)))


def page_start(title: str) -> str:
    return str(macros(_TEMPLATE).start(title))


def page_end() -> str:
    return str(macros(_TEMPLATE).end())
