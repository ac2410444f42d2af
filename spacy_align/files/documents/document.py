"""A document as its reader sees it: the text, its blocks, and what stands beside the text."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...aligners.cells import Range

Edit = tuple[int, int, str]  # a range of characters, and what replaces it
Box = tuple[float, float, float, float]  # left, top, right and bottom, in points from the top left

# Blocks that stand outside the flow of the text. Readers put them after it.
FLOATING = ("note", "header", "box", "field")


class Cell(NamedTuple):
    """A place in a document's tables, counted from 0."""

    table: int
    row: int
    column: int


@dataclass
class Block:
    """A heading, paragraph, list item or table cell, or one of the `FLOATING` kinds."""

    start: int
    end: int
    kind: str = "paragraph"
    body: int = -1  # where its words start, after any number or bullet
    number: str = ""  # in full, such as "8.2" or "(a)"
    name: str = ""  # of a floating block, such as "Footnote 2"
    cell: Cell | None = None
    page: int | None = None  # of a floating block in a PDF
    box: Box | None = None  # and its place there

    def __post_init__(self) -> None:
        self.body = max(self.body, self.start)


class Attachment(NamedTuple):
    """Something at a place in the text that is no part of it, such as a link's target."""

    offset: int
    what: str
    value: str
    is_readable: bool = True  # else `value` is only a digest
    key: str = ""  # if set, it is compared only with the attachment of the same key
    target: int | None = None  # the offset that a link within the document leads to
    area: tuple[int, Box] | None = None  # its page in a PDF, and its place there


class Style(NamedTuple):
    """A range of characters with some formatting."""

    start: int
    end: int
    name: str
    is_look: bool = True  # else it can alter what the text says, and `name` says how


class Source(NamedTuple):
    """All that a file holds for a block or a page, less what cannot matter."""

    start: int
    end: int
    whole: str
    unread: str = ""  # what of it is neither compared elsewhere, nor known to be only the look
    look: str | None = None  # if set, only a difference in this explains one in `whole`


# A header or footer that only counts pages. Readers write "#" for the number.
PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page |p\. ?)?#(?: ?(?:of|/) ?#)?[-– ]*")
STRUCK, RAISED, LOWERED, UNSEEN = "struck through", "raised", "lowered", "hard to see"


TELLING_TAGS = {"s": STRUCK, "del": STRUCK, "strike": STRUCK, "sup": RAISED, "sub": LOWERED}  # HTML


def digest(data: bytes | memoryview) -> str:
    """Return a short hash that stands for data which cannot be shown."""
    return hashlib.sha256(data).hexdigest()[:16]


@dataclass
class Document:
    """A file's text as it is read, with its structure and all that stands beside the text."""

    name: str
    text: str
    unit: str  # line, paragraph or page
    starts: Sequence[int]  # of each unit
    blocks: list[Block]
    format: str = "text"  # or markdown, word or pdf
    attachments: list[Attachment] = field(default_factory=list)
    styles: list[Style] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # what cannot be compared at all
    # Offsets here, each with its offset in the text as it was read. Between two, both run alike.
    origins: Sequence[tuple[int, int]] = ((0, 0),)
    sources: list[Source] = field(default_factory=list)  # in order
    # The source of what belongs to no block, such as styles. It is slow to make, and seldom needed.
    rest: Callable[[], str] = str
    boxes: np.ndarray | None = None  # of a PDF's characters as read: left, top, right and bottom

    @cached_property
    def _block_starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    def block_at(self, offset: int) -> int:
        """Return the index of the last block that starts at or before an offset, or else 0."""
        return max(bisect_right(self._block_starts, offset) - 1, 0)

    def number(self, offset: int) -> int:
        """Return the number of the unit that holds a character, from 1."""
        page = self.blocks[self.block_at(offset)].page if self.blocks else None
        return page or max(bisect_right(self.starts, offset), 1)

    def place(self, offset: int) -> str:
        return f"{self.unit} {self.number(offset)}"

    def as_read(self, span: Range) -> Range:
        """Convert a range to the text as it was read, which for Markdown is the file's."""
        start, last = (_mapped(self.origins, offset) for offset in (span[0], span[1] - 1))
        return start, max(last + 1, start) if span[1] > span[0] else start

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """Apply some sorted edits to the text, and move all offsets with it."""
        parts: list[str] = []
        steps, last, size = [(0, 0)], 0, 0
        for start, end, new in edits:
            parts += self.text[last:start], new
            size += start - last + len(new)
            steps += [(min(start + len(new), end), size), (end, size)]
            last = end
        if not parts:
            return self

        def moved(offset: int) -> int:
            step = bisect_right(steps, (offset, len(self.text)))
            limit = steps[step][1] if step < len(steps) else size + len(self.text)
            return min(steps[step - 1][1] + offset - steps[step - 1][0], limit)

        origins = {moved(offset): origin for offset, origin in self.origins}
        origins |= {new: _mapped(self.origins, old) for old, new in steps}
        return replace(
            self,
            text="".join([*parts, self.text[last:]]),
            starts=list(map(moved, self.starts)),
            blocks=[
                replace(b, start=moved(b.start), end=moved(b.end), body=moved(b.body))
                for b in self.blocks
            ],
            attachments=[
                attachment._replace(
                    offset=moved(attachment.offset),
                    target=attachment.target and moved(attachment.target),
                )
                for attachment in self.attachments
            ],
            styles=[s._replace(start=moved(s.start), end=moved(s.end)) for s in self.styles],
            sources=[s._replace(start=moved(s.start), end=moved(s.end)) for s in self.sources],
            origins=sorted(origins.items()),
        )


def _mapped(steps: Sequence[tuple[int, int]], offset: int) -> int:
    step_offset, origin = steps[max(bisect_right(steps, offset, key=lambda step: step[0]) - 1, 0)]
    return origin + offset - step_offset
