"""A PDF as a document, through pypdfium2."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import AlignError, require
from ...text.layout import PARAGRAPH
from .document import PAGE_NUMBER, Attachment, Block, Document, Source, Style
from .numbering import text_blocks, with_labels
from .pdf_layout import place_of, placed_drawings, telling_styles
from .pdf_pages import Page, read_page

MAX_ITEMS = 10_000_000  # characters and drawings
_MOST_PAGES = 5000
# PDFium marks a hyphen at a line's end, and joins the two lines.
_LINE = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
_PLAIN = {2: "-", 0xFFFE: "-", 0: " ", **dict.fromkeys(range(0xD800, 0xE000), "\ufffd")}
_MOST_UNNUMBERED = 3  # pages before the one that is numbered 1, or the reverse
_HEADING_SIZE, _HEADING_LINES = 1.12, 3  # times the usual height, at least; and lines, at most
_MARGIN = 2  # lines at each end of a page that may be a running header or footer
_RUNNING = 0.4  # the share of the pages that a header, a footer or a logo is on


def open_pdf(path: Path) -> Any:
    """Open a PDF with PDFium, or raise an error that names the cause."""
    pdfium = require("pypdfium2", "documents")
    try:
        pdf = pdfium.PdfDocument(path.read_bytes())
    except OSError as error:
        raise AlignError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise AlignError(f"{path}: is encrypted. Save a copy without the password.") from None
        raise AlignError(f"{path}: is damaged, or no PDF. Copy the file again.") from None
    pdf.init_forms()
    return pdf


def _read_pages(path: Path) -> Iterator[Page]:
    with closing(open_pdf(path)) as pdf:
        size = 0
        for number in range(len(pdf)):
            try:
                yield (page := read_page(pdf, number))
            except require("pypdfium2", "documents").PdfiumError:
                raise AlignError(
                    f"{path}: page {number + 1} is damaged. Copy the file again."
                ) from None
            if (
                len(pdf) > _MOST_PAGES
                or (size := size + len(page.text) + len(page.drawings)) > MAX_ITEMS
            ):
                raise AlignError(
                    f"{path}: is past the limit of {_MOST_PAGES:,} pages, or of {MAX_ITEMS:,} "
                    "characters and drawings. Split it, or save it as text."
                )


def _add_layout(document: Document, pages: Sequence[Page], kept: Sequence[np.ndarray]) -> None:
    """Add the pages' styles, attachments and sources. `kept` are their characters in the text."""
    visible, placed = [], []
    for page, characters, start in zip(pages, kept, document.starts, strict=True):
        visible.append(is_visible := np.zeros(len(page.text), bool))
        is_visible[characters] = page.boxes[characters, 2] > page.boxes[characters, 0]
        is_visible &= np.fromiter(map(str.isspace, page.text), bool, len(page.text)) == 0
        for name, flags in telling_styles(page, is_visible).items():
            edges = np.flatnonzero(np.diff((flags & is_visible)[characters], prepend=0, append=0))
            spans = (start + edges).reshape(-1, 2).tolist()
            document.styles += (Style(first, end, name, False) for first, end in spans)
        placed.append(list(placed_drawings(page, is_visible)))
        end = min(start + len(characters), len(document.text))
        document.sources.append(
            Source(min(start, end), end, page.pixels + page.look, "", page.look)
        )

    def offset(number: int, place: int) -> int:
        text_offset = document.starts[number] + int(kept[number].searchsorted(place))
        return min(text_offset, len(document.text))

    counts = Counter(
        drawing for page_items in placed for drawing in {item for _, item in page_items}
    )
    logos = {drawing for drawing in counts if counts[drawing] >= max(_RUNNING * len(pages), 2)}
    for number, page_items in enumerate(placed):
        for place, drawing in sorted(page_items, key=lambda item: item[0]):
            attachment = Attachment(offset(number, place), *drawing[1:3], drawing.what == "link")
            attachment = attachment._replace(area=(number + 1, drawing.box))
            if drawing.leads_to:
                goal, height = drawing.leads_to
                target = offset(goal, place_of((0, height, 0, height), pages[goal], visible[goal]))
                attachment = attachment._replace(target=target + 1)
            if drawing in logos:  # it is attached once
                attachment = attachment._replace(at=0)
                document.attachments += [attachment] * bool(counts.pop(drawing, 0))
            elif not (drawing.what == "link" and _goes_on(document, attachment)):
                document.attachments.append(attachment)


def _goes_on(document: Document, link: Attachment) -> bool:
    """Tell whether a link is the second line of the one before it."""
    last = document.attachments[-1] if document.attachments else None
    is_same = last is not None and last[1:-1] == link[1:-1]
    return is_same and document.text.count("\n", last.at, link.at + 1) <= 1  # type: ignore[union-attr]


def _blocks(text: str, heights: np.ndarray) -> Iterator[Block]:
    """Cut the text into blocks. Lines in a larger font than the usual one are headings."""
    large = _HEADING_SIZE * np.median(heights) if len(heights) else 0

    def heading_size(line: re.Match) -> int:
        size = min(heights[line.start()], heights[line.end() - 1])
        return round(size) * bool(size > large)

    for size, run in groupby(re.finditer(".+", text), heading_size):
        lines = list(run)
        start, end = lines[0].start(), lines[-1].end()
        for block in text_blocks(text, start, end, is_wrapped=True):
            is_heading = size and len(lines) <= _HEADING_LINES
            yield replace(block, kind="heading") if is_heading else block


def read_pdf(path: Path) -> Document:
    """Read a PDF's text, with its boxes, drawings and annotations."""
    pages = list(_read_pages(path))
    spans = [[line.span() for line in _LINE.finditer(page.text)] for page in pages]
    if not any(spans) and not any(page.fields for page in pages):
        raise AlignError(f"{path}: holds no text, as in a scan. Run OCR on it first.")
    lines = [
        [page.text[start:end].translate(_PLAIN) for start, end in page_spans]
        for page, page_spans in zip(pages, spans, strict=True)
    ]
    bodies, running = _without_margins(lines)
    texts = [
        "".join(page_lines[line_index] + "\n" for line_index in body)
        for page_lines, body in zip(lines, bodies, strict=True)
    ]
    # A line's break stands for its last character again.
    kept = [
        np.array(
            [
                n
                for line_index in body
                for n in (*range(*page_spans[line_index]), page_spans[line_index][1] - 1)
            ],
            int,
        )
        for page_spans, body in zip(spans, bodies, strict=True)
    ]
    starts, text = [0, *accumulate(map(len, texts[:-1]))], "".join(texts).rstrip()
    boxes = np.concatenate(
        [page.boxes[kept_offsets] for page, kept_offsets in zip(pages, kept, strict=True)]
    )
    blocks = list(_blocks(text, boxes[:, 3] - boxes[:, 1]))
    document = Document(path.name, text, "page", starts, blocks, "pdf", boxes=boxes)
    _add_layout(document, pages, kept)
    floating = [
        ("field", name, value, number, box)
        for number, page in enumerate(pages, 1)
        for name, value, box in page.fields
    ]
    for line, places in running.items():
        numbers = list(places)
        if any(map(str.isalnum, PAGE_NUMBER.sub("", line))):
            boxes = pages[numbers[0] - 1].boxes[slice(*spans[numbers[0] - 1][places[numbers[0]]])]
            box: Any = *boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()
            floating.append(("header", "Header or footer", line, numbers[0], box))
            lacking = [
                i for i, page_lines in enumerate(lines[1:], 2) if page_lines and i not in numbers
            ]
            value = f"pages without “{line}”: {', '.join(map(str, lacking)) or 'none'}"
            document.attachments.append(
                Attachment(len(text), "header or footer", value, True, line)
            )
    for kind, name, value, number, box in floating:
        start = len(document.text) + 1
        document.text += PARAGRAPH + value
        document.blocks.append(
            Block(start, len(document.text), kind, name=name, page=number, box=box)
        )
    scans = [
        str(i + 1)
        for i, page in enumerate(pages)
        if not lines[i] and any(drawing.what == "image" for drawing in page.drawings)
    ]
    if scans:
        document.left_out = [f"the words on pages that are only images ({', '.join(scans)})"]
    ligatures = re.finditer("[\ufb00-\ufb06]", document.text)
    return with_labels(
        document.edited(
            (*ligature.span(), unicodedata.normalize("NFKC", ligature[0])) for ligature in ligatures
        )
    )


def _without_margins(
    pages: Sequence[list[str]],
) -> tuple[list[list[int]], dict[str, dict[int, int]]]:
    """List each page's lines but its running headers and footers, and those with their places."""

    def patterns(line: str, page: int) -> list[str]:
        """List the line as it is, and with its page's number as "#"."""
        if PAGE_NUMBER.fullmatch(numbered := re.sub(r"\d+", "#", line)):
            offset = int(re.findall(r"\d{1,9}", line)[0]) - page if "#" not in line else 0
            return [numbered if abs(offset) <= _MOST_UNNUMBERED else line]
        # The number stands at an end of the line, or after the word "page".
        number = rf"{page}(?: ?(?:of|/) ?{len(pages)})?"
        counted = re.sub(rf"(?i)(?:^|(?<=page )){number}(?=\s)|(?<=\s){number}$", "#", line)
        return [line, counted]

    margins = [{*range(len(lines))[:_MARGIN], *range(len(lines))[-_MARGIN:]} for lines in pages]
    holders = defaultdict(set)
    for page, (lines, places) in enumerate(zip(pages, margins, strict=True), 1):
        for pattern in (
            pattern for line_index in places for pattern in patterns(lines[line_index], page)
        ):
            holders[pattern].add(page)
    least, bodies, running = (
        max(_RUNNING * len(pages), 2),
        [],
        defaultdict[str, dict[int, int]](dict),
    )
    for page, (lines, places) in enumerate(zip(pages, margins, strict=True), 1):
        best = {
            line_index: max(
                patterns(lines[line_index], page),
                key=lambda line_pattern: len(holders[line_pattern]),
            )
            for line_index in places
        }
        recurring = {
            line_index: pattern
            for line_index, pattern in best.items()
            if len(holders[pattern]) >= least
        }
        # A header has only other headers between it and the edge, and is not all that a page says.
        recurring = {
            line_index: p
            for line_index, p in recurring.items()
            if {line_index - 1, line_index + 1} & {-1, len(lines), *recurring}
        }
        recurring = {} if len(recurring) == len(lines) else recurring
        bodies.append([i for i in range(len(lines)) if i not in recurring])
        for line_index in sorted(recurring):
            running[recurring[line_index]][page] = line_index
    return bodies, running
