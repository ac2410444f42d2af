"""A file that people write and read as one text: plain, Markdown, LaTeX, Word or PDF."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from ..errors import AlignError
from ..text.document import Document
from ..text.files import read_text
from .word import WordFile

_UNREAD = (".doc", ".odt", ".rtf", ".pages")


def read_document(path: Path, encoding: str | None = None) -> Document:
    """Warns of what the file holds beside its text."""
    suffix = path.suffix.lower()
    if suffix in _UNREAD:
        raise AlignError(f"{path}: {suffix} files are not read. Save it as .docx, or as text.")
    if suffix == ".docx":
        found = WordFile.open(path).document(path.name)
    elif suffix == ".pdf":
        from .pdf import read_pdf

        found = read_pdf(path)
    else:
        found = Document.of_lines(path.name, read_text(path, encoding))
    _warn(path, found.left_out)
    return found


def read_as_word(path: Path, encoding: str | None = None) -> WordFile:
    """A Word file with its formatting, or the text of any other in a new one."""
    if path.suffix.lower() != ".docx":
        return WordFile.of_text(read_document(path, encoding).text)
    found = WordFile.open(path)
    _warn(path, found.left_out)
    return found


def _warn(path: Path, left_out: Sequence[str]) -> None:
    if left_out:
        warnings.warn(f"{path}: not compared: {', '.join(left_out)}.", stacklevel=3)
