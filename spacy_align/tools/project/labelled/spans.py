"""JSON with a text and its spans in characters, as labelling tools and spaCy write it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Span
from spacy.util import filter_spans

from ....errors import AlignError, quote
from ..carrying import group_name
from .item import Item, Marked, with_confidences, with_origins, with_spans
from .json_files import Json, is_training_tuple
from .offsets import counts_utf16, points_into, utf16_offsets, whole_number

GROUP = "sc"  # spaCy's usual key, for a file whose spans overlap
REJECTED = "rejected"  # the group of the spans that a person turned down in Prodigy
_KEYS = ("spans", "entities", "label", "labels")
_STUDIO_KEYS = ("annotations", "completions", "predictions")  # each a list of {"result": [...]}
_OFFSETS = (("start", "end"), ("start_offset", "end_offset"), ("begin", "end"))
PLACES = "-places"  # in an item's fields: where the row has each span of each group
_IS_TUPLE = "-tuple"


class _Entry(NamedTuple):
    owner: str  # the name of its list
    position: int
    mark: Marked
    is_rejected: bool = False


def from_tuple(value: Any) -> Any:
    """Turn spaCy's `(text, {"entities": ...})` into a row. Any other value stays as it is."""
    if not is_training_tuple(value):
        return value
    return {"entities": [], **value[1], "text": value[0], _IS_TUPLE: True}


def span_lists(row: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the row's own lists of spans, by name. In Label Studio's JSON-MIN, any name goes."""
    lists = {key: row[key] for key in _KEYS if isinstance(row.get(key), list)}
    for key, spans in row.items():
        first = spans[0] if isinstance(spans, list) and spans else None
        if isinstance(first, dict) and first.keys() >= {"start", "end", "labels"}:
            lists[key] = spans
    for key in _STUDIO_KEYS:
        for number, annotation in enumerate(row[key] if isinstance(row.get(key), list) else (), 1):
            if isinstance(annotation, dict) and isinstance(annotation.get("result"), list):
                lists[f"{key} {number}"] = annotation["result"]
    return lists


def _text_owner(row: dict[str, Any]) -> dict[str, Any]:
    """Return the object that has the text. Label Studio nests it under `data`."""
    return row["data"] if isinstance(row.get("data"), dict) and "text" not in row else row


def _text_key(rows: Sequence[tuple[dict[str, Any], Sequence[_Entry]]]) -> str:
    """Find the field that the spans quote; else `text`, doccano's `data`, or the only one."""
    fits = Counter[str]()
    for row, entries in rows:
        for key, text in _text_owner(row).items():
            if isinstance(text, str):
                marks = [entry.mark for entry in entries if entry.mark.text]
                fits[key] += sum(mark.text in text for mark in marks)
                fits[key] += sum(text.find(m.text, max(0, _index(m))) == m.start for m in marks)
    best = max(fits, key=lambda key: (fits[key], key == "text", key == "data"), default="text")
    return best if fits[best] or best == "data" or len(fits) == 1 else "text"


def _index(mark: Marked) -> int:
    return mark.start if type(mark.start) is int else 0


def _offsets(span: Any) -> tuple[Any, Any, Any] | None:
    """Return what holds a span's offsets, and their two keys."""
    if isinstance(span, list) and len(span) == 3:
        return span, 0, 1
    owner = span.get("value", span) if isinstance(span, dict) else None
    keys = [offset for offset in _OFFSETS if isinstance(owner, dict) and offset[0] in owner]
    return (owner, *keys[0]) if keys else None


def _entries(row: dict[str, Any], place: str) -> Iterator[_Entry]:
    lists = span_lists(row)
    for name, spans in lists.items():
        for index, span in enumerate(spans):
            if (offsets := _offsets(span)) is None:
                is_class = isinstance(span, str) and len(lists) > 1
                if not is_class and (name in _KEYS or points_into("", span)):
                    raise _no_span(place, name, span)
            elif isinstance(span, list):
                yield _Entry(
                    name, index, Marked(whole_number(span[0]), whole_number(span[1]), span[2])
                )
            else:
                owner, start, end = offsets
                labels = owner.get("labels")
                label = "|".join(map(str, labels)) if labels else owner.get("label")
                quoted = owner.get("text") if isinstance(owner.get("text"), str) else None
                kb_id = str(owner.get("kb_id") or "")
                first, last = whole_number(owner[start]), whole_number(owner.get(end))
                mark = Marked(first, last, label or span.get("type"), quoted, kb_id)
                yield _Entry(name, index, mark, span.get("answer") in ("reject", "ignore"))


def _no_span(place: str, key: str, value: Any) -> AlignError:
    return AlignError(
        f"{place}: `{key}` holds {quote(value)}, which is no span. Write [start, end, "
        'label], or {"start": 0, "end": 3, "label": "PERSON"}.'
    )


def _is_bound(row: dict[str, Any], name: str, text: str) -> bool:
    """Tell whether a field describes the row's text, and so is wrong for another."""
    is_annotation = _IS_TUPLE in row and isinstance(row[name], list | dict)
    is_by_place = name in ("tokens", "confidences")
    return is_annotation or is_by_place or points_into(name, row[name], len(text))


def _native(row: dict[str, Any], text_key: str) -> list[str]:
    """Name what a row holds that only this format can: relations, choices, a task's other data."""
    others = (span for spans in span_lists(row).values() for span in spans if not _offsets(span))
    kinds = {str(o.get("type", "labels")) if isinstance(o, dict) else "classes" for o in others}
    names = {"relations" if kind == "relation" else kind for kind in kinds}
    names.update(key for key in ("relations", "relation") if row.get(key))
    if (owner := _text_owner(row)) is not row:
        names.update(f"data.{key}" for key in owner if key != text_key)
    return sorted(names)


@dataclass
class CharacterSpans:
    """Reads and writes rows whose spans are given in characters."""

    is_utf16: bool = False
    text_key: str = "text"

    name = "spans"
    KEYS = _KEYS

    @classmethod
    def read(cls, rows: Sequence[Json], nlp: Language) -> tuple[list[Item], "CharacterSpans"]:
        """Read rows with character offsets.

        The spans of a row's first list are its entities. Further lists become span groups.
        """
        with_entries = [(place, row, list(_entries(row, place))) for place, row in rows]
        for place, row in () if any(span_lists(row) for _, row in rows) else rows:
            for name in filter(row.get, _KEYS):
                raise _no_span(place, name, row[name])
        text_key = _text_key([(row, entries) for _, row, entries in with_entries])
        is_utf16 = counts_utf16(
            (place, _text_owner(row).get(text_key), [entry.mark for entry in entries])
            for place, row, entries in with_entries
        )
        first = next((entry.owner for *_, entries in with_entries for entry in entries), None)
        read = []
        for place, row, entries in with_entries:
            text, marks = _text_owner(row).get(text_key), [entry.mark for entry in entries]
            doc, spans = with_spans(nlp, text, marks, place, is_utf16)
            groups: dict[str | None, list[tuple[Span, _Entry]]] = {None: []}
            for span, entry in zip(spans, entries, strict=True):
                key = None if entry.owner == first else entry.owner
                groups.setdefault(REJECTED if entry.is_rejected else key, []).append((span, entry))
            if isinstance(row.get("cats"), dict):
                doc.cats = dict(row["cats"])
            structure = [text_key if _text_owner(row) is row else "data"]
            structure += [key for key in row if key in span_lists(row) or key in _STUDIO_KEYS]
            handled = (*structure, "cats", _IS_TUPLE)
            bound = [name for name in row if name not in handled and _is_bound(row, name, doc.text)]
            fields, native = {**row, PLACES: {}}, _native(row, text_key)
            item = Item(place, doc, fields, bound, native=native, structure=structure)
            read.append((item, groups))
        overlap = any(len(filter_spans(s for s, _ in g[None])) < len(g[None]) for _, g in read)
        for item, groups in read:
            for key, members in groups.items():
                if key is None and not overlap:
                    members.sort(key=lambda member: member[0].start)
                    item.doc.set_ents([span for span, _ in members], default="outside")
                else:
                    item.doc.spans[key := key or GROUP] = [span for span, _ in members]
                item.fields[PLACES][group_name(key)] = [entry[:2] for _, entry in members]
        return [item for item, _ in read], cls(is_utf16, text_key)

    def write(self, items: Sequence[Item]) -> list[Any]:
        return [self._row(item) if PLACES in item.fields else _new_row(item) for item in items]

    def _row(self, item: Item) -> dict[str, Any] | list[Any]:
        """Return the row as it was read, with the new text and each span in its new place."""
        row, doc = deepcopy(item.kept_fields), item.doc
        _text_owner(row)[self.text_key] = doc.text
        carried = {
            item.fields[PLACES][group_name(key)][origin]: (span, confidence)
            for key in (None, *doc.spans)
            for origin, span, confidence in with_origins(item, key)
        }
        units = utf16_offsets(doc.text) if self.is_utf16 else range(len(doc.text) + 1)
        lost, lists, confidences = set(), span_lists(row), []
        for name, spans in lists.items():
            kept = []
            for index, span in enumerate(spans):
                if (name, index) in carried:
                    kept.append((span, *carried[name, index]))
                elif _offsets(span) and isinstance(span, dict) and "id" in span:
                    lost.add(str(span["id"]))
            if item.is_rewritten:
                kept.sort(key=lambda entry: entry[1].start * (GROUP not in doc.spans))
                for span, new, _ in kept:
                    _move(span, new, units)
                others = [span for span in spans if not _offsets(span)]
                spans[:] = [entry[0] for entry in kept] + others
            for span, _, confidence in kept:
                if isinstance(span, dict):
                    span["confidence"] = confidence
                else:
                    confidences.append(confidence)
        for relations in (*lists.values(), row.get("relations")):
            if isinstance(relations, list):
                relations[:] = [relation for relation in relations if not _ends(relation) & lost]
        if _IS_TUPLE in item.fields:
            return _as_tuple(row)
        has_triples = confidences or (not any(lists.values()) and "spans" not in lists)
        return row | {"confidences": confidences} if has_triples else row


def _as_tuple(row: dict[str, Any]) -> list[Any]:
    """Write a row as one of spaCy's training tuples.

    spaCy refuses a key that it does not know, so the confidences stay out.
    """
    return [row["text"], {key: row[key] for key in row if key not in ("text", "confidences")}]


def _ends(relation: Any) -> set[str]:
    keys = ("from_id", "to_id") if isinstance(relation, dict) else ()
    return {str(relation[key]) for key in keys if key in relation}


def _move(span: Any, new: Span, units: Sequence[int]) -> None:
    owner, start, end = _offsets(span)  # type: ignore[misc]
    if isinstance(owner, dict):
        for key in [key for key, value in owner.items() if points_into(key, value)]:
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
