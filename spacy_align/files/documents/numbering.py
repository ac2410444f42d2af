"""Find the numbers and bullets that a text's blocks start with."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...text.english.values import ROMAN
from ...text.layout import block_spans
from .document import Block, Document, Source

_LABEL = re.compile(
    r"(?P<heading>#{1,6} +)?(?:"
    r"(?:(?:Section|Article|Clause|§) ?(?P<named>\d{1,3}(?:\.\d{1,3})*|[IVX]+|[A-Z])[.:]?"
    r"(?= +[-–—:A-Z]|$)"
    r"|(?P<dotted>\d{1,3}(?:\.\d{1,3})+)\.?(?=\s+[\"“'‘(\[]?[A-Z])"
    r"|(?P<whole>\d{1,3})[.)]|(?P<capital>[A-Z]|[IVX]{2,6})\.(?=\s+[A-Z])"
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
_GAP = re.compile(r"(?<=\S)(?: *\t[ \t]*|(?<![.!?:;]) {3,})(?=\S)")
_TITLED = re.compile(r"[^.\n]{1,60}\.\s")


def text_blocks(
    text: str, start: int = 0, end: int | None = None, is_wrapped: bool = False
) -> Iterator[Block]:
    """Cut plain text into blocks by its layout."""
    part = text[start:end]
    for first, last in block_spans(part):
        lines = _NUMBERED_LINE.finditer(part, first + 1, last) if is_wrapped else ()
        starts = (line.start() for line in lines)
        for cut in (i for i in starts if not _CITING.search(part[max(i - 15, 0) : i])):
            yield Block(start + first, start + first + len(part[first:cut].rstrip()))
            first = cut
        kind = "heading" if _LATEX_HEADING.match(part, first) else "paragraph"
        yield Block(start + first, start + last, kind)


def with_labels(document: Document) -> Document:
    """Give each block the number or bullet that is typed at its start."""
    text = document.text
    labels = [_LABEL.match(text, block.body, block.end) for block in document.blocks]
    # A lone "1.5 Million" is an amount, and a lone "A. Smith" a name.
    counts = Counter(label.lastgroup for label in labels if label)
    is_lone = {"dotted": counts["dotted"] + counts["whole"] < 2, "capital": counts["capital"] < 2}
    blocks = []
    for block, label in zip(document.blocks, labels, strict=True):
        if label and label[0] and block.kind != "cell" and label.end() < block.end:
            kind = "heading" if label["heading"] else block.kind
            is_titled = kind == "heading" or (label["dotted"] and _TITLED.match(text, label.end()))
            if is_titled or not is_lone.get(str(label.lastgroup)):
                letter = label["letter"] and f"({label['letter'].strip('().')})"
                typed = label["named"] or label["dotted"] or label["whole"] or label["capital"]
                number = typed or letter or block.number
                block = replace(block, kind=kind, body=label.end(), number=number)
        blocks.append(block)
    return replace(document, blocks=blocks)


def _counts(number: str) -> set[tuple[str, int]]:
    """Read a number as the sequence that it is of and its count there. "(i)" has two readings."""
    parent, _, last = number.strip("()").rpartition(".")
    if last.isdecimal():
        return {(parent, int(last))}
    readings = {("roman", ROMAN[last.upper()])} if last.upper() in ROMAN else set()
    is_letter = len(set(last)) == 1 and last.isalpha()
    return readings | {("letter", ord(last.lower()[0]) - ord("a") + 1)} if is_letter else readings


def in_sequence(blocks: Sequence[Block]) -> set[int]:
    """Return the blocks whose number starts or continues a sequence. Any other may be a figure."""
    numbers = {block.number for block in blocks}
    ends: dict[tuple[str, int], list[int]] = defaultdict(list)  # the last block of each sequence
    numbered = set()
    for index, block in enumerate(blocks):
        if block.number:
            for sequence, count in _counts(block.number):
                if ends[sequence, count - 1]:
                    numbered |= {ends[sequence, count - 1].pop(), index}
                elif count == 1 and (sequence in ("", "roman", "letter") or sequence in numbers):
                    numbered.add(index)
                ends[sequence, count].append(index)
    return numbered


def plain_document(name: str, text: str) -> Document:
    """Divide plain text into blocks, and find their numbers and bullets."""
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    document = with_labels(Document(name, text, "line", starts, list(text_blocks(text))))
    last_indent = None  # of the block before, if that is an item
    for block in document.blocks:
        indent = block.start - text.rfind("\n", max(block.start - 200, 0), block.start) - 1
        is_item = block.start < block.body and not block.number
        is_nested = is_item and last_indent is not None and indent != last_indent
        level = ("deeper" if indent > last_indent else "less deep") if is_nested else ""  # type: ignore[operator]
        whole = " ".join(text[block.start : block.end].split())
        unread = level + columns_of(text[block.body : block.end])
        document.sources.append(Source(block.start, block.end, whole, unread))
        last_indent = indent if is_item else None
    return document


def columns_of(text: str) -> str:
    """Describe the columns that tabs or runs of spaces put the words of each line in."""
    if "\t" not in text and "   " not in text:
        return ""
    columns = []
    for line in text.splitlines():
        for gap in _GAP.finditer(line):
            tabs = line.count("\t", 0, gap.end())
            columns.append(f"column {tabs + 1}" if "\t" in gap[0] else f"at {gap.end() + 1}")
    return "".join(f" {column}" for column in columns)
