"""Answers with their sources, as JSON Lines, and the claims that are found in them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..errors import AlignError, quote
from ..formats.json_pairs import json_items, json_row
from ..formats.rows import SAMPLE_LINES, Layout, Row
from ..results.changes import characters
from ..text.files import name_of, read_exact_lines
from .claim import Claim

FORMAT_VERSION = 1
_ANSWERS = ("answer", "response", "summary", "claim", "output", "actual_output", "target")
_SOURCES = ["sources", "contexts", "retrieved_contexts", "retrieval_context", "context", "source"]
_SOURCES += ["documents", "document", "passages", "article"]
_TEXTS = ("text", "content", "page_content")
_NAMES = ("name", "title", "id")


class Labelled(NamedTuple):
    place: str
    sources: Any
    answers: list[tuple[str, bool]]  # each with whether the sources support it


def _items(path: Path, encoding: str | None) -> Iterator[tuple[str, Any]]:
    lines = read_exact_lines(path, encoding)
    sample = list(islice(lines, SAMPLE_LINES))
    if any(map(str.strip, sample)):
        suffix = ".jsonl" if "".join(sample).count("\n{") or path.suffix != ".json" else ".json"
        yield from json_items(sample, lines, name_of(path), suffix)


def _key(item: dict[str, Any], given: str | None, usual: Sequence[str]) -> str | None:
    keys = {key.lower(): key for key in item}
    return (
        given if given in item else next((keys[k] for k in usual if k in keys and not given), None)
    )


def _sources(value: Any) -> dict[Any, str] | None:
    """From a text, a list of texts or of objects that hold one, or an object of names to texts."""
    if isinstance(value, str):
        return {"source": value}
    if isinstance(value, dict) and not _key(value, None, _TEXTS):
        found = value
    else:
        found = {}
        for at, one in enumerate(value if isinstance(value, list) else [value]):
            own = one if isinstance(one, dict) else {"text": one}
            name = str(own.get(_key(own, None, _NAMES) or "", ""))
            found[name if name and name not in found else at] = own.get(
                _key(own, None, _TEXTS) or ""
            )
    return found if all(isinstance(text, str) for text in found.values()) else None


def _row(place: str, item: Any, layout: Layout) -> Row:
    if not isinstance(item, dict):
        problem = json_row(item, place, ()).problem or ""
        return Row(
            place, problem=problem.replace('"source"', '"context"').replace("target", "answer")
        )
    keys = _key(item, layout.source, _SOURCES), _key(item, layout.target, _ANSWERS)
    fields = {key: value for key, value in item.items() if key not in keys}
    if keys[0] is None or keys[1] is None:
        missing, flag = ("sources", "--source-column") if keys[1] else ("answer", "--answer-column")
        problem = f"has no {missing} among {quote(list(item))}. Name the key with {flag}."
    elif not isinstance(item[keys[1]], str):
        problem = f"{quote(keys[1])} is {quote(item[keys[1]])}. Give a string."
    elif (sources := _sources(item[keys[0]])) is None:
        problem = f"{quote(keys[0])} is {quote(item[keys[0]])}. Give a text, or a list of texts."
    else:
        return Row(place, sources, item[keys[1]], fields)
    return Row(place, fields=fields, problem=problem)


def read_answers(path: Path, layout: Layout) -> Iterator[Row]:
    """A row's source is a dict of name to text, and its target the answer."""
    return (_row(place, item, layout) for place, item in _items(path, layout.encoding))


def has_labelled_answers(path: Path) -> bool:
    if not {".json", ".jsonl"} & set(path.suffixes):
        return False
    start = "".join(islice(read_exact_lines(path), 50))
    return '"summary_sentences"' in start or '"supported"' in start


def read_labelled_answers(path: Path, layout: Layout) -> list[Labelled]:
    """QAGS, where most votes decide, or answers that have `supported`."""
    found = []
    for place, item in _items(path, layout.encoding):
        if isinstance(item, dict) and "summary_sentences" in item:
            try:
                votes = [
                    (str(one["sentence"]), [vote["response"] == "yes" for vote in one["responses"]])
                    for one in item["summary_sentences"]
                ]
                answers = [(text, 2 * sum(own) > len(own)) for text, own in votes]
                found.append(Labelled(place, str(item["article"]), answers))
            except (KeyError, TypeError) as error:
                raise AlignError(
                    f"{place}: is not as in QAGS ({error!r}). Copy it again."
                ) from None
            continue
        row = _row(place, item, layout).checked()
        if (label := row.fields.get("supported")) not in (0, 1):
            raise AlignError(f"{place}: 'supported' is {quote(label)}. Give true or false.")
        found.append(Labelled(place, row.source, [(row.target, bool(label))]))
    return found


def _span(span: Span) -> dict[str, Any]:
    start, end = characters(span)
    return {"text": span.text, "start": start, "end": end}


def _claim(claim: Claim) -> dict[str, Any]:
    def place(doc: Any, token: int) -> int:
        """Among the evidence"""
        spans = enumerate(claim.evidence)
        return next(at for at, span in spans if span.doc is doc and span.start <= token <= span.end)

    return {
        **_span(claim.span),
        "checked": claim.checked,
        "score": claim.score,
        "evidence": [
            {
                "source": name,
                **_span(span),
                "links": [
                    [a.idx, a.idx + len(a), b.idx, b.idx + len(b)]
                    for a, b in claim.links
                    if a.doc is span.doc and span.start <= a.i < span.end
                ],
            }
            for name, span in zip(claim.sources, claim.evidence, strict=True)
        ],
        "unsupported": list(map(_span, claim.unsupported)),
        "differences": [
            {
                "kind": one.kind,
                "prob": one.prob,
                "evidence": place(one.source.doc, one.source.start),
                "source": _span(one.source),
                "answer": _span(one.target),
            }
            for one in claim.differences
        ],
    }


def claims_as_fields(answer: str, claims: Sequence[Claim]) -> dict[str, Any]:
    return {
        "answer": answer,
        "score": min((claim.score for claim in claims), default=1.0),
        "claims": list(map(_claim, claims)),
        "format_version": FORMAT_VERSION,
    }
