"""Open and save a Word file, through python-docx, with its earlier tracked changes accepted."""

import io
import posixpath
import re
import zipfile
from pathlib import Path
from typing import Any

from ...errors import AlignError, require, unreadable

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"
MAX_UNPACKED = 100_000_000  # bytes of XML
NOTES = ("footnote", "endnote")
_MAX_WHOLE = 1_000_000_000  # with the images
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_GONE = (W + "del", W + "moveFrom", W + "cellDel")
_ADDED = (W + "ins", W + "moveTo")
_CHANGEABLE = ("rPr", "pPr", "trPr", "tcPr", "tblPr", "tblPrEx", "tblGrid", "sectPr", "numbering")
_RANGES = ("moveFrom", "moveTo", "customXmlIns", "customXmlDel")
_FORMER = [
    W + "cellIns",
    *(f"{W}{name}Change" for name in _CHANGEABLE),
    *(f"{W}{name}Range{end}" for name in _RANGES for end in ("Start", "End")),
]
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def local_name(element: Any) -> str:
    """Return a tag of Word's own without its namespace. Any other keeps it."""
    return str(element.tag).removeprefix(W)


def value_of(element: Any, *path: str, default: Any = None) -> Any:
    """Return `w:val` of a descendant. One that is there without a value gives "1"."""
    child = None if element is None else element.find("/".join(W + name for name in path))
    return default if child is None else child.get(W + "val", "1")


def valid_in_xml(text: str) -> str:
    """Replace the characters that XML does not allow."""
    return _NOT_IN_XML.sub("\ufffd", text)


class WordPackage:
    """A Word file's parts, as XML trees that can be read and changed."""

    def __init__(self, file: Any) -> None:
        self.docx = require("docx", "documents")
        self.file, self.document = file, self.docx.Document(file)
        self._roots: dict[Any, Any] = {}  # by part
        self.had_tracked_changes = False
        self.body = self.root(self.document.part).find(W + "body")

    @classmethod
    def open(cls, path: Path) -> "WordPackage":
        require("docx", "documents")
        try:
            with path.open("rb") as file:
                if file.read(4) == _COMPOUND_FILE:
                    raise AlignError(
                        f"{path}: is encrypted, or in Word's old format. Save it as .docx without "
                        "a password."
                    )
                _check_size(path, (archive := zipfile.ZipFile(file)).infolist())
                package = cls(_as_python_docx_reads(archive))
                for name in ("styles", "numbering", "comments", "footnotes", "endnotes"):
                    package.related(name)  # a damaged part shows now
                return package
        except AlignError:
            raise
        except Exception as error:  # those of zipfile, zlib, lxml and python-docx
            if isinstance(error, OSError) and error.strerror:
                raise unreadable(path, error) from None
            raise AlignError(
                f"{path}: is damaged, or no Word file ({error}). Save it again from Word."
            ) from None

    @classmethod
    def of_paragraphs(cls, texts: list[str]) -> "WordPackage":
        document, buffer = require("docx", "documents").Document(), io.BytesIO()
        for text in texts:
            document.add_paragraph(valid_in_xml(" ".join(text.split())))
        document.save(buffer)
        return cls(buffer)

    def root(self, part: Any) -> Any:
        """Return a part's XML. python-docx keeps that of the notes as bytes."""
        if part not in self._roots:
            root = part.element if hasattr(part, "element") else self.docx.oxml.parse_xml(part.blob)
            self.had_tracked_changes |= _accept(root)
            self._roots[part] = root
        return self._roots[part]

    def part(self, name: str) -> Any:
        """Find the part such as "footnotes" or "styles", if there is one."""
        related = (r for r in self.document.part.rels.values() if not r.is_external)
        return next((r.target_part for r in related if r.reltype.endswith(f"/{name}")), None)

    def related(self, name: str) -> Any:
        return None if (part := self.part(name)) is None else self.root(part)

    def part_of(self, element: Any) -> Any:
        parts = {root: part for part, root in self._roots.items()}
        return parts.get(element.getroottree().getroot(), self.document.part)

    def notes(self, kind: str) -> dict[str, Any]:
        """Return the footnotes, endnotes or comments by their ids, without separators."""
        root = self.related(kind + "s")
        every = () if root is None else root.iterchildren(W + kind)
        return {e.get(W + "id"): e for e in every if e.get(W + "type", "normal") == "normal"}

    def sections(self) -> list[Any]:
        """Return the properties of each section, without any record of former ones."""
        every = self.body.iter(W + "sectPr")
        return [section for section in every if section.getparent().tag != W + "sectPrChange"]

    def margins(self) -> dict[tuple[int, str, str], Any]:
        """Return the root of each header and footer, by its section, its kind and its type."""
        parts = self.document.part.related_parts
        return {
            (number, kind, reference.get(W + "type")): self.root(parts[reference.get(R + "id")])
            for kind in ("header", "footer")
            for number, section in enumerate(self.sections())
            for reference in section.iterchildren(f"{W}{kind}Reference")
            if reference.get(R + "id") in parts
        }

    def stories(self) -> list[Any]:
        """Return the body, and the roots of the notes, headers and footers."""
        notes = (self.related(kind + "s") for kind in NOTES)
        roots = self.body, *(root for root in notes if root is not None), *self.margins().values()
        return list(dict.fromkeys(roots))

    def roots(self) -> list[Any]:
        """Return the root of each part that has been read."""
        return list(self._roots.values())

    def to_bytes(self) -> bytes:
        serialize = require("docx.opc.oxml", "documents").serialize_part_xml
        for part, root in self._roots.items():
            if not hasattr(part, "element"):
                part._blob = serialize(root)
        self.document.save(buffer := io.BytesIO())
        return buffer.getvalue()


def _as_python_docx_reads(archive: zipfile.ZipFile) -> io.BytesIO:
    """Copy a file with Strict's namespaces as the usual ones, and no references to lost parts."""
    parse, names = require("docx.oxml", "documents").parse_xml, set(archive.namelist())
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        for name in names:
            data = archive.read(name)
            if name.endswith((".xml", ".rels")):
                data = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
            if name.endswith(".rels"):
                relations, folder = parse(data), posixpath.dirname(posixpath.dirname("/" + name))
                for relation in list(relations):
                    target = posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
                    if relation.get("TargetMode") != "External" and target[1:] not in names:
                        relations.remove(relation)
                data = require("docx.opc.oxml", "documents").serialize_part_xml(relations)
            copy.writestr(name, data)
    return buffer


def _check_size(path: Path, members: list[zipfile.ZipInfo]) -> None:
    """Refuse a large file by its stated sizes, past which zipfile does not read."""
    xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if xml > MAX_UNPACKED or sum(member.file_size for member in members) > _MAX_WHOLE:
        raise AlignError(
            f"{path}: unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB of text and "
            f"formatting, or {_MAX_WHOLE // 10**9} GB in all. Split it, or save it as text."
        )


def _remove(element: Any) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _accept(root: Any) -> bool:
    """Accept all tracked changes. Return whether there were any."""
    if next(root.iter(*_GONE, *_ADDED, *_FORMER), None) is None:
        return False
    for former in list(root.iter(*_FORMER)):
        _remove(former)
    merged = []
    for mark in list(root.iter(*_GONE)):
        parent = mark.getparent()
        if parent.tag == W + "rPr":  # of a paragraph's end
            merged.append(parent.getparent().getparent())
        _remove(parent.getparent() if parent.tag in (W + "trPr", W + "tcPr") else mark)
    for table in [table for table in root.iter(W + "tbl") if table.find(f".//{W}tr") is None]:
        _remove(table)
    for holder in list(root.iter(W + "hyperlink", W + "sdt")):
        if next(holder.iter(W + "r", W + "p"), None) is None:
            _remove(holder)
    for paragraph in merged:
        following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
        content = [child for child in paragraph if child.tag != W + "pPr"]
        if following is not None and following.tag == W + "p":
            position = int(following.find(W + "pPr") is not None)
            following[position:position] = content
            _remove(paragraph)
        elif next(paragraph.iter(W + "r"), None) is None:
            _remove(paragraph)
    for mark in list(root.iter(*_ADDED)):
        position = mark.getparent().index(mark)
        mark.getparent()[position : position + 1] = list(mark)
    return True
