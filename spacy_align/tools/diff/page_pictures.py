"""The pages of two PDFs that have changes, as pictures with a box around each change."""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...aligners.cells import Range
from ...errors import require
from ...files.documents.document import Box, Document
from ...files.documents.pdf import open_pdf
from ...files.documents.pdf_pages import render
from ...meaning.changes import Change

_SCALE = 1.5  # pixels for each point
_SHADES = 51  # the step between two shades. Six are enough for text, and pack well.
_MOST_BYTES = 90_000  # of a page, before it is drawn smaller

Boxes = dict[int, list[Box]]  # by page, from 1
_PHOTO_SCALES, _PHOTO_QUALITY = (_SCALE, 1, 0.7), 40  # are tried in turn, with lossy packing


class Picture(NamedTuple):
    """A page's size in points, and its image as a data URL."""

    width: float
    height: float
    address: str


def _lines(boxes: np.ndarray) -> Iterator[Box]:
    """Join the boxes of characters that follow each other on a line."""
    boxes = boxes[boxes[:, 2] > boxes[:, 0]]
    height = (boxes[:, 3] - boxes[:, 1])[:-1]
    is_apart = (abs(np.diff(boxes[:, 3])) > height / 2) | (np.diff(boxes[:, 0]) < -height)
    if len(boxes):
        for line in np.split(boxes, np.flatnonzero(is_apart) + 1):
            (left, top), (right, bottom) = line[:, :2].min(axis=0), line[:, 2:].max(axis=0)
            yield float(left), float(top), float(right), float(bottom)


def boxes_of(document: Document, span: Range, what: str) -> Boxes:
    """Find a range on its first and last page. An empty one is a caret, or an attachment's box.

    `what` is the change's reason, which names any attachment that it is about.
    """
    assert document.boxes is not None
    block = document.blocks[document.block_at(span[0])]
    if span[0] == span[1]:
        for attachment in document.attachments:
            is_meant = attachment.offset == span[0] and what.startswith(f"the {attachment.what} ")
            if attachment.area and is_meant:
                return {attachment.area[0]: [attachment.area[1]]}
    if block.page and block.box:
        return {block.page: [block.box] if span[0] < span[1] else []}
    boxes: Boxes = {}
    for page in {document.number(span[0]), document.number(max(span[1] - 1, span[0]))}:
        first, last = document.starts[page - 1], [*document.starts, len(document.text)][page]
        start, end = document.as_read((max(span[0], first), min(span[1], last)))
        if start < end:
            boxes[page] = list(_lines(document.boxes[start:end]))
        else:
            near = _lines(document.boxes[start : start + 2])
            boxes[page] = [(left - 1, top, left, bottom) for left, top, _, bottom in near][:1]
    return boxes


def spreads(
    documents: Sequence[Document], changes: Sequence[Change]
) -> dict[tuple[int, int], list[tuple[Change, list[Box], list[Box]]]]:
    """Group changes, with their boxes, by the old and the new page that show them."""
    groups = defaultdict(list)
    for change in changes:
        old = boxes_of(documents[0], change.old, change.reason)
        new = boxes_of(documents[1], change.new, change.reason)
        for pages in {(min(old), min(new)), (max(old), max(new))}:
            groups[pages].append((change, old[pages[0]], new[pages[1]]))
    return dict(sorted(groups.items(), key=lambda group: group[0][::-1]))


def pictures(path: Path, numbers: Sequence[int]) -> Iterator[tuple[int, Picture]]:
    """Draw some pages of a PDF, which count from 1."""
    from_array = require("PIL.Image", "documents").fromarray
    with closing(open_pdf(path)) as pdf:
        for number in numbers:
            page, buffer = pdf[number - 1], io.BytesIO()
            pixels = (np.rint(render(page, _SCALE) / _SHADES) * _SHADES).astype(np.uint8)
            from_array(pixels).save(buffer, "WEBP", lossless=True, method=2, quality=30)
            for scale in _PHOTO_SCALES:
                if buffer.tell() > _MOST_BYTES:  # as with a photograph
                    buffer = io.BytesIO()
                    from_array(render(page, scale)).save(buffer, "WEBP", quality=_PHOTO_QUALITY)
            data = base64.b64encode(buffer.getvalue()).decode()
            width, height = page.get_size()
            yield number, Picture(width, height, f"data:image/webp;base64,{data}")
