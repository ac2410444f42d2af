"""Carry the labels of a file's texts onto their paraphrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import AlignError
from ..formats.rows import Row
from ..jobs.progress import Reporter
from ..jobs.rows import RowAligner, chunks
from ..pipeline.transport import PackedDoc
from .carrying import LAYER, Carrier, Outcome, carried, words_only
from .files import FORMATS, Format, Item

_CONLL = (".conll", ".conll2003", ".iob", ".iob2", ".bio", ".biluo", ".ner", ".tsv", ".txt")


def output_format(
    given: Format, items: Sequence[Item], output: Path, name: str | None, scheme: str | None
) -> Format:
    """The input's own, unless `name` or the output's suffix asks for another."""
    suffix = output.suffix.lower()
    if name is None and suffix in (".jsonl", ".json", ".ndjson"):
        name = {"docbin": "spans", "conll": "tags"}.get(given.name)
    elif name is None:
        name = "docbin" if suffix == ".spacy" else "conll" if suffix in _CONLL else None
    name = name or given.name
    if name == "docbin" and suffix != ".spacy":
        raise AlignError(f"{output}: `spacy train` reads only files that end in .spacy. Name one.")
    if name == "squad" and given.name != "squad":
        raise AlignError("Only a SQuAD file has the questions for the format squad. Use spans.")
    if name in ("conll", "tags"):
        for item in (item for item in items if _has_groups(item.doc)):
            raise AlignError(
                f"{item.place}: has span groups or overlapping spans, for which one tag a token "
                "has no room. Write a .spacy file, or use --format spans."
            )
    elif scheme:
        raise AlignError("--scheme is for the formats conll and tags. Leave it out.")
    for item in items if name not in (given.name, "tags") else ():
        if item.fields.get("answer") in ("reject", "ignore"):
            raise AlignError(
                f"{item.place}: was not accepted, and the format {name} cannot say so. Remove such "
                "rows, or write JSON Lines."
            )
    found: Any = given if name == given.name else FORMATS[name]()
    scheme = scheme or getattr(given, "scheme", None)
    return replace(found, scheme=scheme) if scheme and hasattr(found, "scheme") else found


def _has_groups(doc: Doc) -> bool:
    return any(group and not group.attrs.get(LAYER) for group in doc.spans.values())


def _is_same(doc: Doc, text: Any) -> bool:
    if isinstance(text, str):
        return text.strip() == doc.text.strip()
    return list(map(str, text)) == [token.text for token in doc]


def left_out(items: Sequence[Item], given: Format, written: Format) -> Counter[str]:
    """Count the fields that describe the old texts, and what else the output has no room for."""
    names = Counter(name for item in items if item.is_rewritten for name in item.bound)
    if written.name in ("conll", "tags"):
        names.update("kb_id" for item in items if any(span.kb_id_ for span in item.doc.ents))
    if written.name != given.name and written.name in ("conll", "docbin"):
        names.update("relations" for one in items if one.kept_fields.get("relations"))
    return names


def project_items(
    nlp: Language, items: Sequence[Item], texts: Sequence[Any], carrier: Carrier
) -> Iterator[tuple[Item, list[Outcome]]]:
    """Each item on its paraphrase, with what became of its spans."""

    def plain(text: Any) -> Any:
        return PackedDoc.of(words_only(text)) if isinstance(text, Doc) else text

    rows = (
        Row(one.place, plain(one.doc), plain(text)) for one, text in zip(items, texts, strict=True)
    )
    aligner = RowAligner(nlp)
    are_same = list(map(_is_same, (item.doc for item in items), texts))
    # One answer for the whole file, so that all its rows have the same fields.
    is_rewritten = not all(are_same)
    with Reporter(skip=False) as report:
        for chunk in chunks(enumerate(rows, 1)):
            for done in aligner(chunk):
                if done.result is None:
                    raise AlignError(done.problem)
                item = items[done.number - 1]
                is_same = are_same[done.number - 1]
                doc, outcomes = carrier(item.doc, None if is_same else done.result)
                origins = {
                    group: [at for at, _ in carried(some)]
                    for group, some in groupby(outcomes, lambda one: one.group)
                }
                yield item._replace(doc=doc, origins=origins, is_rewritten=is_rewritten), outcomes
            report(len(chunk), [])


def report_row(number: int, outcome: Outcome) -> dict[str, Any] | None:
    """For a span that was left out or reworded. `start` and `end` count tokens."""
    span, found = outcome.span, outcome.found
    if found and not outcome.problem and _letters(span.text) == _letters(found.text):
        return None
    return {
        "doc": number,
        "group": outcome.group,
        "label": span.label_,
        "text": span.text,
        "start": span.start,
        "end": span.end,
        "reason": outcome.problem or "reworded",
        "carried": not outcome.problem,
        "new_text": found and found.text,
        "confidence": outcome.confidence,
    }


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
