"""A file that people write and read as one text: plain, Markdown, LaTeX, Word or PDF."""

import warnings
from pathlib import Path

from ..errors import AlignError
from ..text.document import Document
from ..text.files import read_text

_UNREAD = (".doc", ".odt", ".rtf", ".pages")


def read_document(path: Path, encoding: str | None = None) -> Document:
    """Warns of what the file holds beside its text."""
    suffix = path.suffix.lower()
    if suffix in _UNREAD:
        raise AlignError(f"{path}: {suffix} files are not read. Save it as .docx, or as text.")
    if suffix == ".docx":
        from .word import WordFile

        found = WordFile.open(path).document(path.name)
    elif suffix == ".pdf":
        from .pdf import read_pdf

        found = read_pdf(path)
    else:
        found = Document.of_lines(path.name, read_text(path, encoding))
    if found.left_out:
        warnings.warn(f"{path}: not compared: {', '.join(found.left_out)}.", stacklevel=2)
    return found
