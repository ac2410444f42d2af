"""Find the numbers and bullets that a text's blocks start with."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..text.layout import block_spans
from .document import Block, Document

_LABEL = re.compile(
    r"(?P<heading>#{1,6} +)?(?:"
    r"(?:(?:Section|Article|Clause|§) ?(?P<named>\d{1,3}(?:\.\d{1,3})*|[IVX]+)[.:]?"
    r"(?= +[-–—:A-Z]|$)"
    r"|(?P<dotted>\d{1,3}(?:\.\d{1,3})+)\.?(?=\s+[\"“'‘(\[]?[A-Z])"
    r"|(?P<whole>\d{1,3})[.)]"
    r"|(?P<letter>\((?:[a-zA-Z]|[ivx]+|\d{1,2})\)|(?:[a-z]|[ivx]+)[.)]|[A-Z]\))"
    r"|[-*+•–◦▪●○■\uf000-\uf8ff](?! *\d))(?:\s+|(?<=\d\.)(?=[A-Z][a-z ]))"
    r"|[•◦▪●\uf000-\uf8ff]\s*)?"
)
# A line that starts like this is a block even where the line before it is full, as in a PDF.
_NUMBERED_LINE = re.compile(
    r"(?<=\n)(?:\d{1,3}(?:\.\d{1,3})*(?:\.?\s+|\.)(?=[\"“A-Z])"
    r"|[•◦▪●\uf000-\uf8ff]|\((?:[a-z]|[ivx]+)\) )"
)
_CITING = re.compile(r"(?i)\b(?:section|clause|article|paragraph|and|or|in|of|to|under)s?\s*$")
_LATEX_HEADING = re.compile(r"\\(?:(?:sub)*section|chapter|part)\*?\{")
_TITLED = re.compile(r"[^.\n]{1,60}\.\s")


def text_blocks(
    text: str, start: int = 0, end: int | None = None, is_wrapped: bool = False
) -> Iterator[Block]:
    """Cut plain text into blocks by its layout."""
    part = text[start:end]
    for first, last in block_spans(part):
        lines = _NUMBERED_LINE.finditer(part, first + 1, last) if is_wrapped else ()
        for cut in (
            m.start() for m in lines if not _CITING.search(part[max(m.start() - 15, 0) : m.start()])
        ):
            yield Block(start + first, start + first + len(part[first:cut].rstrip()))
            first = cut
        kind = "heading" if _LATEX_HEADING.match(part, first) else "paragraph"
        yield Block(start + first, start + last, kind)


def with_labels(document: Document) -> Document:
    """Give each block the number or bullet that is typed at its start."""
    text = document.text
    labels = [_LABEL.match(text, block.body, block.end) for block in document.blocks]
    # A lone "1.5 Million" is an amount.
    are_clauses = sum(bool(label and (label["dotted"] or label["whole"])) for label in labels) > 1
    blocks = []
    for block, label in zip(document.blocks, labels, strict=True):
        if label and label[0] and block.kind != "cell" and label.end() < block.end:
            kind = "heading" if label["heading"] else block.kind
            if (
                are_clauses
                or not label["dotted"]
                or kind == "heading"
                or _TITLED.match(text, label.end())
            ):
                letter = label["letter"] and f"({label['letter'].strip('().')})"
                number = (
                    label["named"] or label["dotted"] or label["whole"] or letter or block.number
                )
                block = replace(block, kind=kind, body=label.end(), number=number)
        blocks.append(block)
    return replace(document, blocks=blocks)


def plain_document(name: str, text: str) -> Document:
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    return with_labels(Document(name, text, "line", starts, list(text_blocks(text))))
