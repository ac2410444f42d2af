"""A PDF as a document, through pypdf."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AlignError, require
from ..text.layout import PARAGRAPH
from .document import PAGE_NUMBER, Attachment, Block, Document, digest
from .numbering import text_blocks, with_labels

MAX_UNPACKED = 100_000_000  # bytes that describe the pages, without images and fonts
_MOST_PAGES = 5000
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SHOWS_TEXT = (b"Tj", b"TJ", b"'", b'"')
_MOST_UNNUMBERED = 3  # pages before the one that is numbered 1, or the reverse
_MARGIN = 2  # lines at each end of a page that may be a running header or footer


class _Page(NamedTuple):
    lines: list[str]
    drawing: str  # a digest of all that the page draws beside its letters
    attachments: list[Attachment]  # whose place is not known yet
    fields: list[tuple[str, str]]  # the name and the text of each form field and annotation


def _read_page(page: Any) -> _Page:
    operations: list[tuple] = []

    def note(operator: bytes, operands: list[Any], *_: Any) -> None:
        if operator in _SHOWS_TEXT:  # which places have text, as in a row with an empty cell
            operations.append((operator, [], [bool(operands and operands[-1])]))
        else:
            numbers = [
                round(float(one)) if abs(one) > 2 else round(float(one), 1)
                for one in operands
                if isinstance(one, int | float)
            ]
            operations.append((operator, numbers, operands[:1] * (operator == b"Tf")))  # the font

    text = _cleaned(page.extract_text(visitor_operand_before=note))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    attachments = [Attachment(0, "image", one, False) for one in _images(page, set())]
    fields = []
    for annotation in (one.get_object() for one in page.annotations or ()):
        kind = str(annotation.get("/Subtype", ""))[1:]
        if kind == "Widget":
            fields += _form_field(annotation)
        elif kind == "Link":
            target = annotation.get("/A", {}).get("/URI")
            attachments += [Attachment(0, "link", str(target))] if target else []
        elif kind != "Popup":
            if said := _cleaned(str(annotation.get("/Contents", ""))).strip():
                fields.append(("Annotation", said))
            if kind not in ("FreeText", "Text"):
                shape = [
                    annotation.get(key) for key in ("/Rect", "/Name", "/InkList", "/QuadPoints")
                ]
                value = digest(repr(shape).encode())
                attachments.append(Attachment(0, f"{kind} annotation", value, False))
    return _Page(lines, digest(repr(operations).encode()), attachments, fields)


def _images(holder: Any, seen: set[int]) -> Iterator[str]:
    """Yield a digest of each image that a page or a form holds."""
    for one in holder.get("/Resources", {}).get("/XObject", {}).values():
        if id(one := one.get_object()) not in seen:
            seen.add(id(one))
            yield from (
                [digest(one._data)] if one.get("/Subtype") == "/Image" else _images(one, seen)
            )


def _form_field(widget: Any) -> list[tuple[str, str]]:
    def inherited(key: str) -> Any:
        return widget.get_inherited(key, None)

    name, value = _cleaned(str(inherited("/T") or "")), inherited("/V")
    if inherited("/FT") == "/Btn":
        value = "☐" if widget.get("/AS", value) in (None, "/Off") else "☒"
    elif inherited("/FT") == "/Sig":
        value = "signed" if value else ""
    values = value if isinstance(value, list) else [value or ""]
    text = ", ".join(
        one.get_data().decode(errors="replace") if hasattr(one, "get_data") else str(one)
        for one in values
    )
    return [(f"Field {name}".strip(), _cleaned(text).strip())]


def _read_pages(path: Path) -> list[_Page]:
    pypdf = require("pypdf", "documents")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it reports each flaw that it mends
    try:
        reader = pypdf.PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            raise AlignError(f"{path}: is encrypted. Save a copy without the password.")
        _check_size(path, reader.pages)
        return list(map(_read_page, reader.pages))
    except AlignError:
        raise
    except OSError as error:
        raise AlignError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except pypdf.errors.LimitReachedError:
        raise _too_large(path) from None
    except Exception as error:  # a damaged file can raise nearly anything
        raise AlignError(f"{path}: is damaged, or no PDF ({error}). Copy the file again.") from None


def read_pdf(path: Path) -> Document:
    pages = _read_pages(path)
    if not any(page.lines or page.fields for page in pages):
        raise AlignError(f"{path}: holds no text, as in a scan. Run OCR on it first.")
    bodies, running = _without_margins([page.lines for page in pages])
    texts = ["".join(line + "\n" for line in lines) for lines in bodies]
    starts, text = [0, *accumulate(map(len, texts[:-1]))], "".join(texts).rstrip()
    document = Document(
        path.name, text, "page", starts, list(text_blocks(text, is_wrapped=True)), "pdf"
    )
    floating: list = []
    for number, (page, start) in enumerate(zip(pages, starts, strict=True), 1):
        at, key = min(start, len(text)), digest("\n".join(page.lines).encode())
        document.attachments += (one._replace(at=at) for one in page.attachments)
        document.attachments.append(Attachment(at, "layout or drawings", page.drawing, False, key))
        floating += (("field", name, value, number) for name, value in page.fields)
    for line, numbers in running.items():
        if any(map(str.isalnum, PAGE_NUMBER.sub("", line))):
            floating.append(("header", "Header or footer", line, numbers[0]))
            lacking = [at for at, one in enumerate(pages[1:], 2) if one.lines and at not in numbers]
            value = f"pages without “{line}”: {', '.join(map(str, lacking)) or 'none'}"
            document.attachments.append(
                Attachment(len(text), "header or footer", value, True, line)
            )
    for kind, name, value, number in floating:
        start = len(document.text) + 1
        document.text += PARAGRAPH + value
        document.blocks.append(Block(start, len(document.text), kind, name=name, page=number))
    scans = [str(at) for at, page in enumerate(pages, 1) if not page.lines and page.attachments]
    document.left_out = ["the layout and drawings of pages whose text differs"]
    document.left_out += [f"the words on pages that are only images ({', '.join(scans)})"] * bool(
        scans
    )
    return with_labels(document)


def _too_large(path: Path) -> AlignError:
    return AlignError(
        f"{path}: is past the limit of {_MOST_PAGES:,} pages, or of {MAX_UNPACKED // 10**6} MB "
        "unpacked. Split it, or save it as text."
    )


def _check_size(path: Path, pages: Sequence[Any]) -> None:
    contents = (page.get_contents() for page in pages)
    sizes = accumulate(0 if one is None else len(one.get_data()) for one in contents)
    if len(pages) > _MOST_PAGES or any(size > MAX_UNPACKED for size in sizes):
        raise _too_large(path)


def _cleaned(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text.replace("\0", "").encode(errors="replace").decode())


def _without_margins(pages: Sequence[list[str]]) -> tuple[list[list[str]], dict[str, list[int]]]:
    """Take out the running headers and footers. Also return each, with the pages that have it."""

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
        for pattern in (pattern for at in places for pattern in patterns(lines[at], page)):
            holders[pattern].add(page)
    least, bodies, running = max(0.4 * len(pages), 2), [], defaultdict(list)
    for page, (lines, places) in enumerate(zip(pages, margins, strict=True), 1):
        best = {
            at: max(patterns(lines[at], page), key=lambda one: len(holders[one])) for at in places
        }
        found = {at: pattern for at, pattern in best.items() if len(holders[pattern]) >= least}
        # A header has only other headers between it and the edge, and is not all that a page says.
        found = {at: p for at, p in found.items() if {at - 1, at + 1} & {-1, len(lines), *found}}
        found = {} if len(found) == len(lines) else found
        bodies.append([line for at, line in enumerate(lines) if at not in found])
        for at in sorted(found):
            running[found[at]].append(page)
    return bodies, running
