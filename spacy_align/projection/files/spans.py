"""JSON Lines with a text and its spans in characters, as Prodigy and doccano export them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.util import filter_spans

from ...errors import AlignError, quote
from .item import Item, Json, Marked, json_lines, with_confidences, with_spans

GROUP = "sc"  # spaCy's usual key, for a file whose spans overlap
_OFFSETS = (("start", "end"), ("start_offset", "end_offset"))
# These describe the old text or its spans.
_STALE = ("tokens", "relations", "_input_hash", "_task_hash", "confidences")


@dataclass
class CharacterSpans:
    key: str = "spans"
    offsets: tuple[str, str] | None = _OFFSETS[0]  # None where a span is [start, end, label]
    text_key: str = "text"  # older versions of doccano have "data"

    name = "spans"
    KEYS = ("spans", "entities", "label", "labels")

    @classmethod
    def read(cls, rows: Sequence[Json], nlp: Language) -> tuple[list[Item], "CharacterSpans"]:
        keys = [key for key in cls.KEYS if any(key in row for _, row in rows)]
        key = next((key for key in keys if any(row.get(key) for _, row in rows)), keys[0])
        text_key = "text" if any("text" in row for _, row in rows) else "data"
        found, read = cls(key, _OFFSETS[0] if key == "spans" else None, text_key), []
        for place, row in rows:
            given = row.get(key) or []
            marks = [found._mark(one, place) for one in (given if type(given) is list else [given])]
            doc, spans = with_spans(nlp, row.get(text_key), marks, place)
            fields = {
                name: value for name, value in row.items() if name not in (key, text_key, *_STALE)
            }
            read.append((Item(place, doc, fields), spans))
        overlap = any(len(filter_spans(spans)) < len(spans) for _, spans in read)
        for item, spans in read:
            if overlap:
                item.doc.spans[GROUP] = spans
            else:
                item.doc.set_ents(spans, default="outside")
        return [item for item, _ in read], found

    def _mark(self, span: Any, place: str) -> Marked:
        """Also learns how the file writes one."""
        if isinstance(span, list) and len(span) == 3:
            self.offsets = None
            return Marked(*span)
        for start, end in _OFFSETS if isinstance(span, dict) else ():
            if start in span:
                self.offsets = start, end
                return Marked(span[start], span.get(end), span.get("label"), span.get("text"))
        raise AlignError(
            f"{place}: `{self.key}` holds {quote(span)}, which is no span. Write [start, end, "
            'label], or {"start": 0, "end": 3, "label": "PERSON"}.'
        )

    def write(self, items: Sequence[Item]) -> bytes:
        return json_lines(map(self._row, items))

    def _row(self, item: Item) -> dict[str, Any]:
        doc = item.doc
        found = [one for key in (None, *doc.spans) for one in with_confidences(doc, key)]
        row = item.own_fields | {self.text_key: doc.text}
        if self.offsets is None:
            row[self.key] = [[span.start_char, span.end_char, span.label_] for span, _ in found]
            return row | {"confidences": [confidence for _, confidence in found]}
        start, end = self.offsets
        row[self.key] = [
            {start: span.start_char, end: span.end_char, "label": span.label_, "confidence": own}
            for span, own in found
        ]
        return row
