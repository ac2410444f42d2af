"""The text of a PDF, through pypdf."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..errors import AlignError, require
from ..text.document import Document

MAX_UNPACKED = 100_000_000  # bytes that describe the pages, without images and fonts
_MOST_PAGES = 5000
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_MARGIN = 2  # lines at each end of a page that may be a running header or footer


def read_pdf(path: Path) -> Document:
    pypdf = require("pypdf", "documents")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it reports each flaw that it mends
    try:
        reader = pypdf.PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            raise AlignError(f"{path}: is encrypted. Save a copy without the password.")
        _check_size(path, reader.pages)
        texts = [page.extract_text() for page in reader.pages]
        has_images = [bool(page.images.keys()) for page in reader.pages]
    except AlignError:
        raise
    except OSError as error:
        raise AlignError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except pypdf.errors.LimitReachedError:
        raise _too_large(path) from None
    except Exception as error:  # a damaged file can raise nearly anything
        raise AlignError(f"{path}: is damaged, or no PDF ({error}). Copy the file again.") from None
    pages = [
        [line.strip() for line in _cleaned(text).splitlines() if line.strip()] for text in texts
    ]
    if not any(pages):
        raise AlignError(f"{path}: holds no text, as in a scan. Run OCR on it first.")
    bodies = list(_without_margins(pages))
    scans = [str(at) for at, own in enumerate(pages, 1) if not own and has_images[at - 1]]
    left_out = ["images"] * any(has_images) + ["running headers and page numbers"] * (
        bodies != pages
    )
    left_out += [f"pages without text ({', '.join(scans)})"] * bool(scans)
    texts = ["".join(line + "\n" for line in lines) for lines in bodies]
    starts = [0, *accumulate(map(len, texts[:-1]))]
    return Document(path.name, "".join(texts).rstrip(), "page", starts, left_out)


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


def _without_margins(pages: Sequence[list[str]]) -> Iterator[list[str]]:
    """A line at the top or foot of most pages would move through the text as that grows."""

    def keys(number: int, line: str) -> set[tuple[str, int]]:
        """Equal for lines that are the same, or differ by a number that rises with the page."""
        counts = re.finditer(r"(?<!\d)\d{1,5}(?!\d)", line)
        return {(line, 0)} | {
            (line[: m.start()] + "\0" + line[m.end() :], int(m[0]) - number) for m in counts
        }

    margins = [{*range(len(own))[:_MARGIN], *range(len(own))[-_MARGIN:]} for own in pages]
    counts = Counter(
        key
        for number, (own, places) in enumerate(zip(pages, margins, strict=True))
        for key in set().union(*(keys(number, own[at]) for at in places))
    )
    least = max(0.4 * len(pages), 2)
    for number, (own, places) in enumerate(zip(pages, margins, strict=True)):
        running = {
            at for at in places if any(counts[key] >= least for key in keys(number, own[at]))
        }
        # Where every line recurs, the pages are alike and these are their text.
        yield [line for at, line in enumerate(own) if at not in running] or own
