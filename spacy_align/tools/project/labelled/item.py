"""One annotated text, and what its formats share."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from spacy.language import Language
from spacy.tokens import Doc, Span

from ....errors import AlignError, quote
from ....pipeline.as_doc import as_doc
from ..carrying import CONFIDENCES, group_name
from .offsets import from_utf16, utf16_offsets


class Item(NamedTuple):
    """One labelled text, with the other fields of its row."""

    place: str
    doc: Doc
    fields: Mapping[str, Any] = {}  # what else the file says of it
    bound: Sequence[str] = ()  # the fields that describe its text, and cannot be carried
    origins: Mapping[str, Sequence[int]] = {}  # once carried: each span's place in its old group
    is_rewritten: bool = False  # so that the bound fields are left out
    native: Sequence[str] = ()  # what no other format can hold, such as relations
    structure: Sequence[str] = ()  # the fields that hold its text and spans
    is_partly_labelled: bool = False  # some tokens are neither in an entity nor outside one

    @property
    def kept_fields(self) -> dict[str, Any]:
        """Leave out stale fields, and a format's private ones, whose names start with a hyphen."""
        stale = self.bound if self.is_rewritten else ()
        return {key: self.fields[key] for key in self.fields if key[:1] != "-" and key not in stale}

    @property
    def other_fields(self) -> dict[str, Any]:
        """Return the fields that go along into another format."""
        own_keys = (*self.native, *self.structure)
        return {key: value for key, value in self.kept_fields.items() if key not in own_keys}


class Format(Protocol):
    """A kind of labelled file that can be written."""

    name: str

    def write(self, items: Sequence[Item]) -> bytes | list[Any]:
        """Return a file, or the rows of a JSON file."""


def with_confidences(doc: Doc, key: str | None) -> list[tuple[Span, float]]:
    """Return the carried spans of one group, or for None the entities."""
    spans = doc.ents if key is None else doc.spans.get(key, ())
    return list(zip(spans, doc.user_data[CONFIDENCES].get(group_name(key), ()), strict=True))


def with_origins(item: Item, key: str | None) -> list[tuple[int, Span, float]]:
    """Return each carried span with its place in its old group and its confidence."""
    origins, spans = item.origins.get(group_name(key), ()), with_confidences(item.doc, key)
    return [(origin, *moved) for origin, moved in zip(origins, spans, strict=True)]


def tokenise(nlp: Language, text: Any, place: str) -> Doc:
    """Make a Doc, or raise an error that names the text's `place`."""
    try:
        return as_doc(nlp, text, "text", copy=False)
    except AlignError as error:
        raise AlignError(f"{place}: {error}") from None


class Marked(NamedTuple):
    """A span as a file gives it, not yet checked."""

    start: Any
    end: Any
    label: Any
    text: Any = None
    kb_id: str = ""


def with_spans(
    nlp: Language, text: Any, marks: Sequence[Marked], place: str, is_utf16: bool
) -> tuple[Doc, list[Span]]:
    """Make a Doc with some marked spans.

    A token is split where a span starts or ends within it.
    """
    if not isinstance(text, str):
        raise AlignError(f"{place}: the text is {quote(text)}. Give a string.")
    if is_utf16:
        units = utf16_offsets(text)
        marks = [
            mark._replace(start=from_utf16(units, mark.start), end=from_utf16(units, mark.end))
            for mark in marks
        ]
    ranges = [_range(text, mark, place) for mark in marks]
    cuts, words, spaces = sorted({offset for bounds in ranges for offset in bounds}), [], []
    for token in tokenise(nlp, text, place):
        start, end = token.idx, token.idx + len(token)
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        words += [text[a:b] for a, b in pairwise([start, *inner, end])]
        spaces += [False] * len(inner) + [bool(token.whitespace_)]
    doc = Doc(nlp.vocab, words, spaces)
    spans = (
        doc.char_span(*bounds, str(mark.label).strip(), kb_id=mark.kb_id, alignment_mode="expand")
        for bounds, mark in zip(ranges, marks, strict=True)
    )
    return doc, list(spans)  # type: ignore[arg-type]


def _range(text: str, mark: Marked, place: str) -> tuple[int, int]:
    """Check a mark's offsets, and return them without the spaces at its ends."""
    start, end = mark[:2]
    is_inside = type(start) is type(end) is int and 0 <= start < end <= len(text)
    if not (is_inside and (marked := text[start:end]).strip() and mark.label not in (None, "")):
        raise AlignError(
            f"{place}: the span {quote(mark[:3])} marks no words of a text of {len(text):,} "
            "characters. Give its start and end, counted in characters from 0, and its label."
        )
    if isinstance(mark.text, str) and mark.text.strip() != marked.strip():
        raise AlignError(
            f"{place}: the characters {start} to {end} are {quote(marked)}, and the span says "
            f"{quote(mark.text)}. Mend its offsets."
        )
    return start + len(marked) - len(marked.lstrip()), start + len(marked.rstrip())
