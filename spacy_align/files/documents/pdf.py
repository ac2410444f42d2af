"""A PDF as a document, through pypdfium2."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import AlignError, require, unreadable
from ...text.layout import PARAGRAPH
from ...text.spelling import code_points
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
        raise unreadable(path, error) from None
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
                message = f"{path}: page {number + 1} is damaged. Copy the file again."
                raise AlignError(message) from None
            size += len(page.text) + len(page.drawings)
            if len(pdf) > _MOST_PAGES or size > MAX_ITEMS:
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
        is_visible &= ~np.char.isspace(code_points(page.text).view("U1"))
        for name, flags in telling_styles(page, is_visible).items():
            edges = np.flatnonzero(np.diff((flags & is_visible)[characters], prepend=0, append=0))
            spans = (start + edges).reshape(-1, 2).tolist()
            document.styles += (Style(first, end, name, False) for first, end in spans)
        placed.append(list(placed_drawings(page, is_visible)))
        end = min(start + len(characters), len(document.text))
        source = Source(min(start, end), end, page.pixels + page.look, "", page.look)
        document.sources.append(source)

    def offset(number: int, place: int) -> int:
        text_offset = document.starts[number] + int(kept[number].searchsorted(place))
        return min(text_offset, len(document.text))

    counts = Counter(drawing for items in placed for drawing in {item for _, item in items})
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
                attachment = attachment._replace(offset=0)
                if counts.pop(drawing, 0):
                    document.attachments.append(attachment)
            elif not (drawing.what == "link" and _goes_on(document, attachment)):
                document.attachments.append(attachment)


def _goes_on(document: Document, link: Attachment) -> bool:
    """Tell whether a link is the second line of the one before it."""
    last = document.attachments[-1] if document.attachments else None
    is_same = last is not None and last[1:-1] == link[1:-1]
    return is_same and document.text.count("\n", last.offset, link.offset + 1) <= 1  # type: ignore[union-attr]


def _blocks(text: str, heights: np.ndarray) -> Iterator[Block]:
    """Cut the text into blocks. Lines in a larger font than the usual one are headings."""
    large = _HEADING_SIZE * np.median(heights) if len(heights) else 0

    def heading_size(line: re.Match) -> int:
        size = min(heights[line.start()], heights[line.end() - 1])
        return round(size) if size > large else 0

    for size, run in groupby(re.finditer(".+", text), heading_size):
        lines = list(run)
        start, end = lines[0].start(), lines[-1].end()
        for block in text_blocks(text, start, end, is_wrapped=True):
            is_heading = size and len(lines) <= _HEADING_LINES
            yield replace(block, kind="heading") if is_heading else block


def read_pdf(path: Path) -> Document:
    """Read a PDF's text, with its boxes, drawings and annotations."""
    pages = list(_read_pages(path))
    matches = [list(_LINE.finditer(page.text)) for page in pages]
    if not any(matches) and not any(page.fields for page in pages):
        raise AlignError(f"{path}: holds no text, as in a scan. Run OCR on it first.")
    lines = [[line[0].translate(_PLAIN) for line in of_page] for of_page in matches]
    bodies, running = _without_margins(lines)
    texts, kept = [], []
    for number, body in enumerate(bodies):
        texts.append("".join(lines[number][index] + "\n" for index in body))
        # A line's break stands for its last character again.
        spans = (matches[number][index].span() for index in body)
        offsets = [np.minimum(np.arange(start, end + 1), end - 1) for start, end in spans]
        kept.append(np.concatenate([np.arange(0), *offsets]))
    starts, text = [0, *accumulate(map(len, texts[:-1]))], "".join(texts).rstrip()
    boxes = np.concatenate([page.boxes[i] for page, i in zip(pages, kept, strict=True)])
    blocks = list(_blocks(text, boxes[:, 3] - boxes[:, 1]))
    document = Document(path.name, text, "page", starts, blocks, "pdf", boxes=boxes)
    _add_layout(document, pages, kept)
    for number, page in enumerate(pages, 1):
        for name, value, box in page.fields:
            _add_floating(document, value, "field", name=name, page=number, box=box)
    for line, places in running.items():
        if any(map(str.isalnum, PAGE_NUMBER.sub("", line))):
            number, index = min(places.items())
            boxes = pages[number - 1].boxes[slice(*matches[number - 1][index].span())]
            box = *boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()
            _add_floating(document, line, "header", name="Header or footer", page=number, box=box)
            lacking = (str(i) for i in range(2, len(pages) + 1) if lines[i - 1] and i not in places)
            value = f"pages without “{line}”: {', '.join(lacking) or 'none'}"
            document.attachments.append(Attachment(len(text), "header or footer", value, key=line))
    with_images = (i for i, page in enumerate(pages) if "image" in (d.what for d in page.drawings))
    if scans := [str(i + 1) for i in with_images if not lines[i]]:
        document.left_out = [f"the words on pages that are only images ({', '.join(scans)})"]
    ligatures = re.finditer("[\ufb00-\ufb06]", document.text)
    edits = ((*match.span(), unicodedata.normalize("NFKC", match[0])) for match in ligatures)
    return with_labels(document.edited(edits))


def _add_floating(document: Document, text: str, kind: str, **place: Any) -> None:
    start = len(document.text) + 1
    document.text += PARAGRAPH + text
    document.blocks.append(Block(start, len(document.text), kind, **place))


def _without_margins(pages: list[list[str]]) -> tuple[list[list[int]], dict[str, dict[int, int]]]:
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

    margins, holders = [], Counter[str]()
    for page, lines in enumerate(pages, 1):
        places = *range(len(lines))[:_MARGIN], *range(len(lines))[-_MARGIN:]
        margins.append({index: patterns(lines[index], page) for index in places})
        holders.update(set(chain(*margins[-1].values())))
    bodies, running = [], defaultdict[str, dict[int, int]](dict)
    for page, (lines, margin) in enumerate(zip(pages, margins, strict=True), 1):
        best = {index: max(choices, key=holders.__getitem__) for index, choices in margin.items()}
        recurring = {i for i in best if holders[best[i]] >= max(_RUNNING * len(pages), 2)}
        # A header has only other headers between it and the edge, and is not all that a page says.
        recurring = {i for i in recurring if {i - 1, i + 1} & {-1, len(lines), *recurring}}
        recurring = set() if len(recurring) == len(lines) else recurring
        bodies.append([i for i in range(len(lines)) if i not in recurring])
        for index in sorted(recurring):
            running[best[index]][page] = index
    return bodies, running
