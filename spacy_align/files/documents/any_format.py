"""Read a file that people write and read as one text: plain, Markdown, LaTeX, Word or PDF."""

import warnings
from pathlib import Path

from ...errors import AlignError
from ...text.lines import read_text
from .document import STRUCK, Document
from .latex import read_latex
from .markdown import markdown_document
from .numbering import plain_document
from .pdf import read_pdf
from .word import word_document
from .word_package import WordPackage

_UNREAD = (".doc", ".odt", ".rtf", ".pages")


def read_document(path: Path, encoding: str | None = None) -> Document:
    """Warn of what the file holds that cannot be compared."""
    suffix = path.suffix.lower()
    if suffix in _UNREAD:
        raise AlignError(f"{path}: {suffix} files are not read. Save it as .docx, or as text.")
    if suffix == ".docx":
        document = word_document(path.name, WordPackage.open(path))[0]
    elif suffix == ".pdf":
        document = read_pdf(path)
    elif suffix == ".tex":
        document = read_latex(path, encoding)
    elif suffix in (".md", ".markdown"):
        document = markdown_document(path.name, read_text(path, encoding), path)
    else:
        document = plain_document(path.name, read_text(path, encoding))
    if document.left_out:
        warnings.warn(f"{path}: not compared: {', '.join(document.left_out)}.", stacklevel=2)
    return document


def read_whole_text(path: Path, encoding: str | None = None) -> str:
    """Return the text of a Word file or a PDF without its struck words, and any other as it is."""
    if path.suffix.lower() not in (".docx", ".pdf", *_UNREAD):
        return read_text(path, encoding)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        document = read_document(path)
    struck = sorted(style for style in document.styles if style.name == STRUCK)
    return document.edited((start, end, "") for start, end, *_ in struck).text
