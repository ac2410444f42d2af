"""The text of a Word file, and the elements that hold it. python-docx opens and saves the file."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AlignError, require
from ..text.document import Document
from ..text.layout import PARAGRAPH, block_spans

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAX_UNPACKED = 100_000_000  # bytes of XML
_MAX_WHOLE = 1_000_000_000  # with the images
_STORIES = ("footnotes", "endnotes", "header", "footer")  # read in this order, after the body
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_GONE = (W + "del", W + "moveFrom")
_LEFT_OUT = {
    "images and charts": (W + "drawing", W + "pict"),
    "text boxes": (W + "txbxContent",),
    "embedded files": (W + "object", W + "altChunk"),
    "equations": ("{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath",),
    "symbols from symbol fonts": (W + "sym",),
    "comments": (W + "commentReference",),
    "automatic numbering": (W + "numPr",),
    "earlier tracked changes (read as accepted)": (W + "ins", W + "moveTo", *_GONE),
}
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Paragraph(NamedTuple):
    element: Any
    pieces: list[tuple[Any, str]]  # each child of a run that holds text, and that text

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


class WordFile:
    """Tracked changes are accepted as it opens. Paragraphs without text are layout."""

    def __init__(self, file: Any) -> None:
        docx = require("docx", "documents")
        self.package = docx.Document(file)
        related = [rel for rel in self.package.part.rels.values() if not rel.is_external]
        parts = [
            part
            for story in _STORIES
            for part in sorted(
                {rel.target_part for rel in related if rel.reltype.endswith(f"/{story}")},
                key=lambda part: part.partname,
            )
        ]
        # python-docx keeps the notes as bytes.
        self._notes = {p: docx.oxml.parse_xml(p.blob) for p in parts if not hasattr(p, "element")}
        self.roots = [self.package.element]
        self.roots += (getattr(part, "element", self._notes.get(part)) for part in parts)
        self.left_out = [
            name
            for name, tags in _LEFT_OUT.items()
            if any(next(root.iter(*tags), None) is not None for root in self.roots)
        ]
        for root in self.roots:
            _accept(root)
        every = (
            Paragraph(one, list(pieces_of(one)))
            for root in self.roots
            for one in root.iter(W + "p")
            if next(one.iterancestors(W + "p"), None) is None
        )
        self.paragraphs = [one for one in every if one.text.strip()]
        self.text = PARAGRAPH.join(one.text for one in self.paragraphs)
        self.starts = [0, *accumulate(len(one.text) + 1 for one in self.paragraphs[:-1])]

    @classmethod
    def open(cls, path: Path) -> "WordFile":
        require("docx", "documents")
        try:
            with path.open("rb") as file:
                if file.read(4) == _COMPOUND_FILE:
                    raise AlignError(
                        f"{path}: is encrypted, or in Word's old format. Save it as .docx without "
                        "a password."
                    )
                _check_size(path, zipfile.ZipFile(file).infolist())
                return cls(file)
        except AlignError:
            raise
        except Exception as error:  # those of zipfile, zlib, lxml and python-docx
            if isinstance(error, OSError) and error.strerror:
                raise AlignError(
                    f"{path}: cannot be read ({error.strerror}). Check the path."
                ) from None
            raise AlignError(
                f"{path}: is damaged, or no Word file ({error}). Save it again from Word."
            ) from None

    @classmethod
    def of_text(cls, text: str) -> "WordFile":
        """With a paragraph for each block."""
        package, buffer = require("docx", "documents").Document(), io.BytesIO()
        for start, end in block_spans(text):
            package.add_paragraph(_NOT_IN_XML.sub("\ufffd", " ".join(text[start:end].split())))
        package.save(buffer)
        return cls(buffer)

    def document(self, name: str) -> Document:
        return Document(name, self.text, "paragraph", self.starts, self.left_out)

    def to_bytes(self) -> bytes:
        serialize = require("docx.opc.oxml", "documents").serialize_part_xml
        for part, root in self._notes.items():
            part._blob = serialize(root)
        self.package.save(buffer := io.BytesIO())
        return buffer.getvalue()


def _check_size(path: Path, members: list[zipfile.ZipInfo]) -> None:
    """zipfile reads no more of a member than its stated size."""
    xml = sum(one.file_size for one in members if one.filename.endswith((".xml", ".rels")))
    if xml > MAX_UNPACKED or sum(one.file_size for one in members) > _MAX_WHOLE:
        raise AlignError(
            f"{path}: unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB of text and "
            f"formatting, or {_MAX_WHOLE // 10**9} GB in all. Split it, or save it as text."
        )


def pieces_of(paragraph: Any) -> Iterator[tuple[Any, str]]:
    for run in paragraph.iter(W + "r"):
        if next(run.iterancestors(W + "p")) is paragraph:
            for child in run:
                name = str(child.tag).removeprefix(W)
                is_page_break = child.get(W + "type") in ("page", "column")
                text = child.text if name == "t" else not is_page_break and _CHARACTERS.get(name)
                if text:
                    yield child, text.replace(PARAGRAPH, " ").replace("\u00a0", " ")


def _accept(root: Any) -> None:
    merged = []
    for mark in list(root.iter(*_GONE)):
        parent = mark.getparent()
        if parent.tag == W + "rPr":  # of a paragraph's end
            merged.append(parent.getparent().getparent())
        gone = parent.getparent() if parent.tag == W + "trPr" else mark
        gone.getparent().remove(gone)
    for paragraph in merged:
        following = paragraph.getnext()
        if following is not None and following.tag == W + "p":
            at = int(following.find(W + "pPr") is not None)
            following[at:at] = [child for child in paragraph if child.tag != W + "pPr"]
            paragraph.getparent().remove(paragraph)
    for mark in list(root.iter(W + "ins", W + "moveTo")):
        at = mark.getparent().index(mark)
        mark.getparent()[at : at + 1] = list(mark)
