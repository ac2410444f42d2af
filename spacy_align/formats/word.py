"""A Word file as a document.

The reader knows which elements hold text and which are harmless. Any other becomes an attachment,
so that a change to it is never missed.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..text.layout import PARAGRAPH
from .document import PAGE_NUMBER, STRUCK, Attachment, Block, Cell, Document, Style, digest
from .numbering import with_labels
from .word_package import NOTES, R, W, WordPackage, local_name, value_of
from .word_styles import OFF, WordStyles, number_text

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "softHyphen": "",
}
# These only hold other elements.
WRAPPERS = ("sdt", "sdtContent", "customXml", "smartTag", "hyperlink", "fldSimple", "dir", "bdo")
HARMLESS = frozenset(
    """pPr rPr sdtPr sdtEndPr smartTagPr customXmlPr tblPr tblPrEx tblGrid trPr tcPr sectPr proofErr
    bookmarkStart bookmarkEnd permStart permEnd commentRangeStart commentRangeEnd annotationRef
    lastRenderedPageBreak footnoteRef endnoteRef separator continuationSeparator""".split()  # noqa: SIM905
)
_NAMES = {
    "drawing": "image",
    "pict": "image",
    "object": "embedded object",
    "altChunk": "embedded file",
}
_NAMES |= {"oMath": "equation", "oMathPara": "equation", "sym": "symbol"}
_UNSEEN_PROPERTIES = ("lang", "noProof", "webHidden", "rPr", "numPr", "sectPr", "vanish")
_UNSEEN_ATTRIBUTES = re.compile(
    r"(?:^|\})(?:rsid\w*|\w*[iI]d|name|space|gfxdata|relativeHeight|hint)$"
)


def is_note_reference(element: Any) -> bool:
    return element.tag in (W + "footnoteReference", W + "endnoteReference")


def signature(element: Any, part: Any, with_boxes: bool = True) -> str:
    """Describe an element without its ids, and with a digest of each part that it refers to."""
    if not isinstance(element.tag, str) or (element.tag == W + "txbxContent" and not with_boxes):
        return ""
    attributes = [
        (name, _target(part, value) if name.startswith(R) else value)
        for name, value in sorted(element.attrib.items())
        if name.startswith(R) or not _UNSEEN_ATTRIBUTES.search(name)
    ]
    inner = "".join(signature(child, part, with_boxes) for child in element)
    return f"<{element.tag}{attributes}>{'' if len(element) else element.text or ''}{inner}</>"


def _target(part: Any, relation: str) -> str:
    if part is None or (found := part.rels.get(relation)) is None:
        return ""
    return found.target_ref if found.is_external else digest(found.target_part.blob)


def _formatting(properties: Any) -> str:
    children = () if properties is None else (one for one in properties if isinstance(one.tag, str))
    return "".join(
        signature(one, None) for one in children if local_name(one) not in _UNSEEN_PROPERTIES
    )


class _Reader:
    def __init__(self, package: WordPackage) -> None:
        self.package, self.definitions = package, WordStyles(package)
        self.notes = {kind: package.notes(kind) for kind in (*NOTES, "comment")}
        self.parts: list[str] = []
        self.size = self.tables = 0
        self.blocks: list[Block] = []
        self.starts: list[int] = []
        self.attachments: list[Attachment] = []
        self.styles: list[Style] = []
        self.offsets: dict[Any, int] = {}  # of the elements that hold text
        self.waiting: list[tuple[str, str, Any]] = []  # floating blocks: kind, name and element
        self.fields: list[list[str]] = []  # the instructions of the open fields
        self.counts = dict.fromkeys(NOTES, 0)
        self.hidden = ""

    def _add(self, text: str) -> None:
        self.parts.append(text)
        self.size += len(text)

    def _attach(self, what: str, value: str, is_readable: bool = True) -> None:
        self.attachments.append(Attachment(self.size, what, value, is_readable))

    def _unknown(self, element: Any) -> None:
        name = str(element.tag).rpartition("}")[2]
        boxes = [
            one
            for one in element.iter(W + "txbxContent")
            if next(one.iterancestors(W + "txbxContent"), None) not in element.iter()
        ]
        self.waiting += (("box", "Text box", box) for box in boxes)
        what = "text box's frame" if boxes else _NAMES.get(name, f"element {name}")
        self._attach(
            what, digest(signature(element, self.package.part_of(element), False).encode()), False
        )

    def _children(self, holder: Any) -> Iterator[Any]:
        """Yield the elements that are neither harmless nor mere wrappers."""
        for child in holder:
            name = local_name(child)
            if not isinstance(child.tag, str) or name in HARMLESS:
                continue
            if name == "hyperlink" and child.get(R + "id"):
                anchor = "#" + child.get(W + "anchor") if child.get(W + "anchor") else ""
                self._attach(
                    "link", _target(self.package.part_of(child), child.get(R + "id")) + anchor
                )
            if child.tag == _ALTERNATIVES + "AlternateContent":
                has_text = child.find(f"{_ALTERNATIVES}Fallback/{W}t") is not None
                yield from self._children(child[-1 if has_text else 0]) if len(child) else ()
            elif name == "fldSimple":
                self.fields.append([child.get(W + "instr", "")])
                yield from self._children(child)
                self._end_field()
            elif name in WRAPPERS:
                yield from self._children(child)
            else:
                yield child

    def _end_field(self) -> None:
        instruction = "".join(self.fields.pop()) if self.fields else ""
        if target := re.match(r'\s*HYPERLINK\s+"([^"]+)"', instruction):
            self._attach("link", target[1])

    def _field_character(self, element: Any) -> str:
        kind = element.get(W + "fldCharType")
        if kind == "end":
            self._end_field()
        elif kind == "begin":
            self.fields.append([])
        if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
            return (
                "☐"
                if value_of(box, "checked", default=value_of(box, "default", default="0")) in OFF
                else "☒"
            )
        if (menu := element.find(f"{W}ffData/{W}ddList")) is not None:
            entries = [one.get(W + "val", "") for one in menu.iter(W + "listEntry")]
            chosen = value_of(menu, "result", default=value_of(menu, "default", default="0"))
            return dict(zip(map(str, range(len(entries))), entries, strict=True)).get(chosen, "")
        return ""

    def _note(self, reference: Any) -> None:
        kind = local_name(reference).removesuffix("Reference")
        if (note := self.notes[kind].get(reference.get(W + "id"))) is None:
            return
        if kind == "comment":
            self._attach(
                "comment", " ".join("".join(p.itertext(W + "t")) for p in note.iter(W + "p"))
            )
            return
        self.counts[kind] += 1
        number = number_text(self.counts[kind], "decimal" if kind == "footnote" else "lowerRoman")
        self._attach("note", f"{kind.title()} {number}")
        self.waiting.append(("note", f"{kind.title()} {number}", note))

    def _text_of(self, element: Any) -> str:
        name = local_name(element)
        if name == "t":
            is_page = self.fields and "".join(self.fields[-1]).split()[:1] in (
                ["PAGE"],
                ["NUMPAGES"],
            )
            text = (element.text or "").replace(PARAGRAPH, " ").replace("\u00a0", " ")
            return "#" * (self.parts[-1:] != ["#"]) if is_page else text
        if name == "fldChar":
            return self._field_character(element)
        if name == "instrText":
            for instructions in self.fields[-1:]:
                instructions.append(element.text or "")
        elif name == "commentReference" or is_note_reference(element):
            self._note(element)
        elif name not in CHARACTERS:
            self._unknown(element)
        return CHARACTERS.get(name, "")

    def _run(self, run: Any, paragraph: Any) -> None:
        chains = map(
            self.definitions.chain,
            (value_of(run, "rPr", "rStyle"), value_of(paragraph, "pPr", "pStyle")),
        )
        holders = [run, *(style for chain in chains for style in chain)]

        def setting(name: str) -> str:
            return next(filter(None, (value_of(one, "rPr", name) for one in holders)), "0")

        start, is_hidden = self.size, setting("vanish") not in OFF
        for element in self._children(run):
            self.offsets[element] = self.size
            text = self._text_of(element)
            self.hidden += text * is_hidden
            self._add(text * (not is_hidden))
        if setting("strike") not in OFF or setting("dstrike") not in OFF:
            self.styles.append(Style(start, self.size, STRUCK))
        elif setting("color").upper() == "FFFFFF":
            self.styles.append(Style(start, self.size, "white"))
        self.styles += [
            Style(start, self.size, name) for name in [_formatting(run.find(W + "rPr"))] if name
        ]

    def _paragraph(self, paragraph: Any, like: Block) -> None:
        before, count = self.size, len(self.parts)
        self._add(PARAGRAPH * bool(self.blocks))
        start, label = self.size, self.definitions.label(paragraph)
        self._add(label + " " * bool(label))
        body, first = self.size, len(self.parts)
        for child in self._children(paragraph):
            if child.tag == W + "r":
                self._run(child, paragraph)
            else:
                self._unknown(child)
        if self.hidden.strip():
            self._attach("hidden text", self.hidden.strip())
        self.hidden, text = "", "".join(self.parts[first:])
        is_blank = not text.strip() or (
            like.kind == "header" and PAGE_NUMBER.fullmatch(text.strip())
        )
        if is_blank and like.cell is None:  # it is layout
            del self.parts[count:]
            self.size = before
            for at in reversed(range(len(self.attachments))):
                if self.attachments[at].at <= before:
                    break
                self.attachments[at] = self.attachments[at]._replace(at=before)
            while self.styles and self.styles[-1].start >= before:
                self.styles.pop()
            return
        self.styles += [
            Style(body, self.size, name)
            for name in [_formatting(paragraph.find(W + "pPr"))]
            if name
        ]
        kind = (
            "heading"
            if like.kind == "paragraph" and self.definitions.is_heading(paragraph)
            else like.kind
        )
        found = re.search(r"\d+(?:\.\d+)*|[IVX]+\b|(\w+)\W*$", label)
        number = "" if not found else f"({found[1]})" if found[1] else found[0]
        self.blocks.append(Block(start, self.size, kind, body, number, like.name, like.cell))
        self.starts += [start] * (not is_blank)

    def read(self, holder: Any, like: Block) -> None:
        """Read paragraphs and tables. Their blocks get the kind, name and cell of `like`."""
        for child in self._children(holder):
            if child.tag == W + "p":
                self._paragraph(child, like)
            elif child.tag == W + "tbl":
                self._table(child, like)
            else:
                self._unknown(child)

    def _table(self, table: Any, like: Block) -> None:
        number, self.tables = self.tables, self.tables + 1
        for row, element in enumerate(self._children(table)):
            column = 0
            for cell in self._children(element):
                is_body = like.kind in ("paragraph", "cell")
                self.read(
                    cell, Block(0, 0, "cell", cell=Cell(number, row, column)) if is_body else like
                )
                span = value_of(cell, "tcPr", "gridSpan", default="1")
                column += int(span) if span.isdecimal() else 1
                if value_of(cell, "tcPr", "vMerge") or span != "1":
                    self._attach("merged cell", f"{span} {value_of(cell, 'tcPr', 'vMerge')}", False)


def word_document(name: str, package: WordPackage) -> tuple[Document, dict[Any, int]]:
    """Read a Word file. Also return the offset of each element that holds text."""
    reader = _Reader(package)
    reader.read(package.body, Block(0, 0))
    margins = {root: kind for (_, kind, _), root in package.margins().items()}
    # Notes that nothing refers to are not shown, and so are left out.
    for waiting in ([], [("header", kind.title(), root) for root, kind in margins.items()]):
        reader.waiting += waiting
        seen = set()
        while reader.waiting:
            kind, title, holder = reader.waiting.pop(0)
            if holder not in seen:
                seen.add(holder)
                reader.read(holder, Block(0, 0, kind, name=title))
    text = "".join(reader.parts)
    document = Document(
        name,
        text,
        "paragraph",
        reader.starts,
        reader.blocks,
        "word",
        reader.attachments,
        reader.styles,
    )
    document.left_out = ["earlier tracked changes (read as accepted)"] * package.had_tracked_changes
    return with_labels(document), reader.offsets
