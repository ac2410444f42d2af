"""JSON with a text and its spans in characters, as Prodigy, doccano and Label Studio export it."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Span
from spacy.util import filter_spans

from ...errors import AlignError, quote
from ..carrying import group_name
from .item import Item, Json, Marked, json_lines, with_confidences, with_spans
from .offsets import counts_utf16, points_into, utf16_offsets

GROUP = "sc"  # spaCy's usual key, for a file whose spans overlap
REJECTED = "rejected"  # the group of the spans that a person turned down in Prodigy
KEYS = ("spans", "entities", "label", "labels")
STUDIO_KEYS = ("annotations", "completions", "predictions")  # each a list of {"result": [...]}
_OFFSETS = (("start", "end"), ("start_offset", "end_offset"), ("begin", "end"))
PLACES = "-places"  # in an item's fields: where the row has each span of each group


class _Entry(NamedTuple):
    owner: str  # the name of its list
    at: int
    mark: Marked
    is_rejected: bool


def _lists(row: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the row's own lists of spans, by name."""
    found = {key: row[key] for key in KEYS if isinstance(row.get(key), list)}
    for key in STUDIO_KEYS:
        for number, one in enumerate(row[key] if isinstance(row.get(key), list) else (), 1):
            if isinstance(one, dict) and isinstance(one.get("result"), list):
                found[f"{key} {number}"] = one["result"]
    return found


def _text_place(row: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Return the object that has the text, and its key. Older doccano files call it `data`."""
    if isinstance(data := row.get("data"), dict) and "text" not in row:
        keys = [key for key, value in data.items() if isinstance(value, str)]
        return data, keys[0] if len(keys) == 1 else "text"
    return row, "text" if "text" in row else "data"


def _offsets(span: Any) -> tuple[Any, Any, Any] | None:
    """Return what holds a span's offsets, and their two keys."""
    if isinstance(span, list) and len(span) == 3:
        return span, 0, 1
    owner = span.get("value", span) if isinstance(span, dict) else None
    keys = [one for one in _OFFSETS if isinstance(owner, dict) and one[0] in owner]
    return (owner, *keys[0]) if keys else None


def _entries(row: dict[str, Any], place: str) -> Iterator[_Entry]:
    lists = _lists(row)
    for key in (key for key in KEYS if row.get(key) and key not in lists and not lists):
        raise _no_span(place, key, row[key])
    for name, spans in lists.items():
        for at, span in enumerate(spans):
            if (found := _offsets(span)) is None:
                is_class = isinstance(span, str) and len(lists) > 1
                if not is_class and (name in KEYS or points_into("", span, 10**9)):
                    raise _no_span(place, name, span)
            elif isinstance(span, list):
                yield _Entry(name, at, Marked(*span), False)
            else:
                owner, start, end = found
                labels = owner.get("labels")
                label = "|".join(map(str, labels)) if labels else owner.get("label")
                quoted = owner.get("text") if isinstance(owner.get("text"), str) else None
                kb_id = str(owner.get("kb_id") or "")
                mark = Marked(
                    owner[start], owner.get(end), label or span.get("type"), quoted, kb_id
                )
                yield _Entry(name, at, mark, span.get("answer") in ("reject", "ignore"))


def _no_span(place: str, key: str, value: Any) -> AlignError:
    return AlignError(
        f"{place}: `{key}` holds {quote(value)}, which is no span. Write [start, end, "
        'label], or {"start": 0, "end": 3, "label": "PERSON"}.'
    )


def _text(row: dict[str, Any]) -> Any:
    owner, key = _text_place(row)
    return owner.get(key)


@dataclass
class CharacterSpans:
    is_utf16: bool = False

    name = "spans"

    @classmethod
    def read(cls, rows: Sequence[Json], nlp: Language) -> tuple[list[Item], "CharacterSpans"]:
        """The spans of a row's first list are its entities. Further lists become span groups."""
        found = [(place, row, list(_entries(row, place))) for place, row in rows]
        is_utf16 = counts_utf16((p, _text(row), [e.mark for e in some]) for p, row, some in found)
        first = next((entry.owner for *_, entries in found for entry in entries), None)
        read = []
        for place, row, entries in found:
            text, marks = _text(row), [entry.mark for entry in entries]
            doc, spans = with_spans(nlp, text, marks, place, is_utf16)
            groups: dict[str | None, list[tuple[Span, _Entry]]] = {None: []}
            for span, entry in zip(spans, entries, strict=True):
                key = None if entry.owner == first else entry.owner
                groups.setdefault(REJECTED if entry.is_rejected else key, []).append((span, entry))
            carried = {name.split()[0] for name in _lists(row)}
            bound = [
                name
                for name, value in row.items()
                if name not in carried
                and value is not _text_place(row)[0]
                and (name in ("tokens", "confidences") or points_into(name, value, len(text)))
            ]
            read.append((Item(place, doc, {**row, PLACES: {}}, bound), groups))
        overlap = any(len(filter_spans(s for s, _ in g[None])) < len(g[None]) for _, g in read)
        for item, groups in read:
            for key, some in groups.items():
                if key is None and not overlap:
                    some.sort(key=lambda one: one[0].start)
                    item.doc.set_ents([span for span, _ in some], default="outside")
                else:
                    item.doc.spans[key := key or GROUP] = [span for span, _ in some]
                item.fields[PLACES][group_name(key)] = [entry[:2] for _, entry in some]
        return [item for item, _ in read], cls(is_utf16)

    def write(self, items: Sequence[Item]) -> bytes:
        return json_lines(
            self._row(one) if PLACES in one.fields else _new_row(one) for one in items
        )

    def _row(self, item: Item) -> dict[str, Any]:
        """Return the row as it was read, with the new text and each span in its new place."""
        row, doc = deepcopy(item.kept_fields), item.doc
        owner, key = _text_place(row)
        owner[key] = doc.text
        carried = {
            item.fields[PLACES][group_name(key)][origin]: found
            for key in (None, *doc.spans)
            for origin, found in zip(
                item.origins.get(group_name(key), ()), with_confidences(doc, key), strict=True
            )
        }
        units = utf16_offsets(doc.text) if self.is_utf16 else range(len(doc.text) + 1)
        lost, lists, confidences = set(), _lists(row), []
        for name, spans in lists.items():
            kept = []
            for at, span in enumerate(spans):
                if (name, at) in carried:
                    kept.append((span, *carried[name, at]))
                elif _offsets(span) and isinstance(span, dict) and "id" in span:
                    lost.add(str(span["id"]))
            if item.is_rewritten:
                kept.sort(key=lambda one: one[1].start * (GROUP not in doc.spans))
                for span, new, _ in kept:
                    _move(span, new, units)
                spans[:] = [one[0] for one in kept] + [one for one in spans if not _offsets(one)]
            for span, _, confidence in kept:
                if isinstance(span, dict):
                    span["confidence"] = confidence
                else:
                    confidences.append(confidence)
        for relations in (*lists.values(), row.get("relations")):
            if isinstance(relations, list):
                relations[:] = [one for one in relations if not _ends(one) & lost]
        has_triples = confidences or (not any(lists.values()) and "spans" not in lists)
        return row | {"confidences": confidences} if has_triples else row


def _ends(relation: Any) -> set[str]:
    keys = ("from_id", "to_id") if isinstance(relation, dict) else ()
    return {str(relation[key]) for key in keys if key in relation}


def _move(span: Any, new: Span, units: Sequence[int]) -> None:
    owner, start, end = _offsets(span)  # type: ignore[misc]
    if isinstance(owner, dict):
        for key in [key for key, value in owner.items() if points_into(key, value, 10**9)]:
            if key not in (start, end):
                del owner[key]
        if isinstance(owner.get("text"), str):
            owner["text"] = new.text
    owner[start], owner[end] = units[new.start_char], units[new.end_char]


def _new_row(item: Item) -> dict[str, Any]:
    """Write the spans of an item that another format has read."""
    doc = item.doc
    spans = [
        {"start": span.start_char, "end": span.end_char, "label": span.label_}
        | ({"kb_id": span.kb_id_} if span.kb_id_ else {})
        | ({"group": key} if key and len(doc.spans) + bool(doc.ents) > 1 else {})
        | {"confidence": confidence}
        for key in (None, *doc.spans)
        for span, confidence in with_confidences(doc, key)
    ]
    cats = {"cats": doc.cats} if doc.cats else {}
    return item.kept_fields | cats | {"text": doc.text, "spans": spans}
