"""Entities as one tag for each token: IOB, BILUO and its other spelling, IOBES."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..carrying import LAYER
from .item import tokenise

TAG = re.compile(r"O|[BILUES]-\S.*")
_HAS_POSITION = re.compile(r"(?i)^[BI]([-_.]|$)|[-_.][BI]$|^(?-i:[LUES])-|^\W*$")
_PREFIXES = {"biluo": "BILU", "iobes": "BIES"}  # first, inner, last, single


def _ranges(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """Read tags as labelled ranges. An I- that follows no entity starts one, as in IOB1."""
    ranges: list[tuple[int, int, str]] = []
    for index, (before, tag) in enumerate(pairwise(["O", *tags])):
        if tag[0] in "ILE" and before[0] in "BI" and before[2:] == tag[2:]:
            ranges[-1] = ranges[-1][0], index + 1, tag[2:]
        elif tag != "O":
            ranges.append((index, index + 1, tag[2:]))
    return ranges


def are_bare(tags: Iterable[str]) -> bool:
    """Tell whether tags are labels alone, with no sign of where an entity begins."""
    labels = set(tags) - {"O"}
    return bool(labels) and not any(map(_HAS_POSITION.search, labels))


def with_prefix(tag: str) -> str:
    """Turn a bare label into a tag."""
    return tag if tag == "O" else f"I-{tag}"


def scheme_of(sentences: Sequence[Sequence[str]], names: Iterable[str] = ()) -> str:
    """Name the scheme that some tags are in."""
    starts = {tag[0] for tags in (*sentences, names) for tag in tags}
    if starts & set("ESLU"):
        return "iobes" if starts & set("ES") else "biluo"
    is_iob1 = all(_tags(len(tags), _ranges(tags), "iob1") == list(tags) for tags in sentences)
    return "iob1" if is_iob1 and any(map(_ranges, sentences)) else "iob2"


def tagged_doc(nlp: Language, words: Sequence[str], tags: Sequence[str], place: str) -> Doc:
    """Make a Doc whose entities are those that the tags mark."""
    doc = tokenise(nlp, words, place)
    doc.set_ents([Span(doc, *entity) for entity in _ranges(tags)], default="outside")
    return doc


def add_layer(doc: Doc, key: str, tags: Sequence[str]) -> None:
    """Keep a further column of tags as a span group."""
    spans = [Span(doc, *entity) for entity in _ranges(tags)]
    doc.spans[key] = SpanGroup(doc, name=key, attrs={LAYER: True}, spans=spans)


def layers_of(doc: Doc) -> list[str]:
    """List the span groups that are further columns of tags."""
    return [key for key, group in doc.spans.items() if group.attrs.get(LAYER)]


def _tags(length: int, ranges: Iterable[tuple[int, int, str]], scheme: str) -> list[str]:
    first, inner, last, single = tuple(_PREFIXES.get(scheme, "BIIB"))
    tags = ["O"] * length
    for start, end, label in ranges:
        prefixes = single if end - start == 1 else first + inner * (end - start - 2) + last
        if scheme == "iob1" and not (start and tags[start - 1][2:] == label):
            prefixes = inner * (end - start)
        tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
    return tags


def words_and_tags(
    doc: Doc, scheme: str, layer: str | None = None, is_bare: bool = False
) -> tuple[list[str], list[str]]:
    """Write a Doc as words and their tags.

    Whitespace is no token in these formats, and they have no tag for "unknown".
    """
    words = [token for token in doc if not token.is_space]
    places = [token.i for token in words]
    ranges = [
        (bisect_left(places, span.start), bisect_left(places, span.end), span.label_)
        for span in (doc.ents if layer is None else doc.spans.get(layer, ()))
        if span.text.strip()
    ]
    tags = _tags(len(words), ranges, scheme)
    return [token.text for token in words], [tag[2:] or tag for tag in tags] if is_bare else tags
