"""A Word file as a document.

The reader knows which elements hold text and which are properties. Any other becomes an attachment.
Each block also keeps its source, so that a change to what is not read is never missed.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile
from textwrap import shorten
from typing import Any, NamedTuple

from ...text.layout import PARAGRAPH
from .document import PAGE_NUMBER, Attachment, Block, Cell, Document, Style, digest
from .numbering import columns_of, with_labels
from .word_package import NOTES, R, W, WordPackage, local_name, value_of
from .word_source import block_sources, content_of, rest_of, signature, target_of
from .word_styles import CAPITALS, HIDDEN, OFF, WordStyles, number_text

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
    "sym": "symbol",
    "oMath": "equation",
    "oMathPara": "equation",
    "altChunk": "embedded file",
}
_UNSEEN_PROPERTIES = ("lang", "noProof", "webHidden", "rPr", "numPr", "sectPr", "vanish")
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "PAGEREF", "SECTIONPAGES")
_PAGE = re.compile(r"(?i)[-– ]*(?:\d*|[ivxlc]+|[a-z])[-– ]*")  # what such a field shows
_ARGUMENT = re.compile(r'"[^"]*"|\S+')


def is_note_reference(element: Any) -> bool:
    """Tell whether an element refers to a footnote or an endnote."""
    return element.tag in (W + "footnoteReference", W + "endnoteReference")


def _formatting(start: int, end: int, properties: Any) -> list[Style]:
    """Return the look that a run's or a paragraph's own properties give it, if they do."""
    children = () if properties is None else properties
    look = "".join(signature(c, None) for c in children if local_name(c) not in _UNSEEN_PROPERTIES)
    return [Style(start, end, look)] if look else []


class _Field(NamedTuple):
    start: int
    instructions: list[str]

    @property
    def words(self) -> list[str]:
        return [word.strip('"') for word in _ARGUMENT.findall("".join(self.instructions))] or [""]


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
        self.fields: list[_Field] = []  # those that are open
        self.counts = dict.fromkeys(NOTES, 0)
        self.hidden = ""
        self.bookmarks: dict[str, int] = {}
        self.anchors: dict[int, str] = {}  # the bookmark that each inner link's attachment names
        self.paragraphs: dict[Any, tuple[int, str]] = {}  # each one's block, and its depth
        self.stories: set[Any] = set()  # the notes, boxes and headers that were read

    def _add(self, text: str) -> None:
        self.parts.append(text)
        self.size += len(text)

    def _attach(self, what: str, value: str, is_readable: bool = True) -> None:
        self.attachments.append(Attachment(self.size, what, value, is_readable))

    def _link(self, address: str, anchor: str, what: str = "link") -> None:
        if not address:
            self.anchors[len(self.attachments)] = anchor
        self._attach(what, address + (f"#{anchor}" if anchor else ""))

    def _unknown(self, element: Any) -> None:
        name = str(element.tag).rpartition("}")[2]
        boxes = [
            box
            for box in element.iter(W + "txbxContent")
            if next(box.iterancestors(W + "txbxContent"), None) not in element.iter()
        ]
        self.waiting += (("box", "Text box", box) for box in boxes)
        if content := content_of(element, self.package.part_of(element)):
            what = "text box's frame" if boxes else _NAMES.get(name, f"element {name}")
            self._attach(what, digest(content.encode()), False)

    def _children(self, holder: Any) -> Iterator[Any]:
        """Yield the elements that are neither harmless nor mere wrappers."""
        for child in holder:
            name = local_name(child)
            if name == "bookmarkStart":
                self.bookmarks[child.get(W + "name")] = self.size + (local_name(holder) != "p")
            if not isinstance(child.tag, str) or name in HARMLESS:
                continue
            if name == "hyperlink":
                address = target_of(self.package.part_of(child), child.get(R + "id", ""))
                self._link(address, child.get(W + "anchor", ""))
            if child.tag == _ALTERNATIVES + "AlternateContent":
                has_text = child.find(f"{_ALTERNATIVES}Fallback/{W}t") is not None
                yield from self._children(child[-1 if has_text else 0]) if len(child) else ()
            elif name == "fldSimple":
                self.fields.append(_Field(self.size, [child.get(W + "instr", "")]))
                yield from self._children(child)
                self._end_field()
            elif name in WRAPPERS:
                yield from self._children(child)
            else:
                yield child

    def _end_field(self) -> None:
        """Attach where a field leads or what it inserts. Its switches are part of its look."""
        field = self.fields.pop() if self.fields else _Field(self.size, [])
        name, *arguments = field.words
        plain = list(takewhile(lambda word: not word.startswith("\\"), arguments))
        if name.upper() == "HYPERLINK":
            self._link("".join(plain[:1]), dict(pairwise(arguments)).get("\\l", ""))
            self.attachments[-1] = self.attachments[-1]._replace(offset=min(field.start, self.size))
        elif name.upper() in ("REF", "NOTEREF"):
            self._link("", "".join(plain[:1]), "cross-reference")
        elif plain and name.upper() not in _PAGE_FIELDS:
            self._attach("field", " ".join([name.upper(), *plain]))

    def _field_character(self, element: Any) -> str:
        kind = element.get(W + "fldCharType")
        if kind == "end":
            self._end_field()
        elif kind == "begin":
            self.fields.append(_Field(self.size, []))
        if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
            state = value_of(box, "checked", default=value_of(box, "default", default="0"))
            return "☐" if state in OFF else "☒"
        if (menu := element.find(f"{W}ffData/{W}ddList")) is not None:
            entries = [entry.get(W + "val", "") for entry in menu.iter(W + "listEntry")]
            chosen = value_of(menu, "result", default=value_of(menu, "default", default="0"))
            return dict(zip(map(str, range(len(entries))), entries, strict=True)).get(chosen, "")
        return ""

    def _note(self, reference: Any) -> None:
        kind = local_name(reference).removesuffix("Reference")
        if (note := self.notes[kind].get(reference.get(W + "id"))) is None:
            return
        if kind == "comment":
            paragraphs = ("".join(p.itertext(W + "t")) for p in note.iter(W + "p"))
            self._attach("comment", " ".join(paragraphs))
            return
        self.counts[kind] += 1
        number = number_text(self.counts[kind], "decimal" if kind == "footnote" else "lowerRoman")
        self._attach("note", f"{kind.title()} {number}")
        self.waiting.append(("note", f"{kind.title()} {number}", note))

    def _text_of(self, element: Any) -> str:
        name = local_name(element)
        if name == "t":
            text = (element.text or "").replace(PARAGRAPH, " ").replace("\u00a0", " ")
            is_page = self.fields and self.fields[-1].words[0] in _PAGE_FIELDS
            if is_page and _PAGE.fullmatch(text):
                return "#" if self.parts[-1:] != ["#"] else ""
            return text
        if name == "fldChar":
            return self._field_character(element)
        if name == "instrText":
            for field in self.fields[-1:]:
                field.instructions.append(element.text or "")
        elif name == "commentReference" or is_note_reference(element):
            self._note(element)
        elif name not in CHARACTERS:
            self._unknown(element)
        return CHARACTERS.get(name, "")

    def _run(self, run: Any, paragraph: Any) -> None:
        start, telling = self.size, self.definitions.telling_styles(run, paragraph)
        for element in self._children(run):
            self.offsets[element] = self.size
            text = self._text_of(element)
            if CAPITALS in telling:
                text = "".join(letter.upper()[0] for letter in text)
            self.hidden += text if HIDDEN in telling else ""
            self._add("" if HIDDEN in telling else text)
        self.styles += (Style(start, self.size, n, False) for n in telling if n != CAPITALS)
        self.styles += _formatting(start, self.size, run.find(W + "rPr"))

    def _paragraph(self, paragraph: Any, like: Block) -> None:
        before, count = self.size, len(self.parts)
        self._add(PARAGRAPH if self.blocks else "")
        start, label = self.size, self.definitions.label(paragraph)
        self._add(label + (" " if label else ""))
        body, first = self.size, len(self.parts)
        for child in self._children(paragraph):
            if child.tag == W + "r":
                self._run(child, paragraph)
            else:
                self._unknown(child)
        if self.hidden.strip():
            self._attach("hidden text", self.hidden.strip())
        self.hidden, text = "", "".join(self.parts[first:]).strip()
        is_blank = not text or (like.kind == "header" and PAGE_NUMBER.fullmatch(text))
        if is_blank and like.cell is None:  # it is layout
            del self.parts[count:]
            self.size = before
            for index in reversed(range(len(self.attachments))):
                if self.attachments[index].offset <= before:
                    break
                self.attachments[index] = self.attachments[index]._replace(offset=before)
            while self.styles and self.styles[-1].start >= before:
                self.styles.pop()
            return
        self.styles += _formatting(body, self.size, paragraph.find(W + "pPr"))
        is_heading = like.kind == "paragraph" and self.definitions.is_heading(paragraph)
        kind = "heading" if is_heading else like.kind
        match = re.search(r"\d+(?:\.\d+)*|[IVX]+\b|(\w+)\W*$", label)
        number = "" if not match else f"({match[1]})" if match[1] else match[0]
        depth = self.definitions.depth(paragraph)
        self.paragraphs[paragraph] = len(self.blocks), f"list level {depth + 1}" if depth else ""
        self.blocks.append(Block(start, self.size, kind, body, number, like.name, like.cell))
        if not is_blank:
            self.starts.append(start)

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
            skipped = value_of(element, "trPr", "gridBefore", default="0")
            column = int(skipped) if skipped.isdecimal() else 0
            for cell in self._children(element):
                place = Block(0, 0, "cell", cell=Cell(number, row, column))
                self.read(cell, place if like.kind in ("paragraph", "cell") else like)
                span = value_of(cell, "tcPr", "gridSpan", default="1")
                column += int(span) if span.isdecimal() else 1
                merge = value_of(cell, "tcPr", "vMerge")
                if merge or span != "1":
                    self._attach("merged cell", f"{span} {merge and merge == 'restart'}", False)


def _inner_link(link: Attachment, offset: int | None, document: Document) -> Attachment:
    """Give a link to a bookmark that place, and the words there in place of the bookmark's name."""
    if offset is None or not document.blocks:
        return link
    block = document.blocks[document.block_at(offset)]
    words = shorten(document.text[block.start : block.end][:200], 60, placeholder=" …")
    return link._replace(value=f"to “{words}”", target=block.start)


def word_document(name: str, package: WordPackage) -> tuple[Document, dict[Any, int]]:
    """Read a Word file. Also return the offset of each element that holds text."""
    reader, stories = _Reader(package), [package.body]
    reader.read(package.body, Block(0, 0))
    # Sections often repeat one header.
    margins = {
        (kind, "".join(root.itertext(W + "t")) or root): root
        for (_, kind, _), root in package.margins().items()
    }
    # Notes that nothing refers to are not shown, and so are left out.
    for waiting in ([], [("header", kind.title(), root) for (kind, _), root in margins.items()]):
        reader.waiting += waiting
        while reader.waiting:
            kind, title, holder = reader.waiting.pop(0)
            if holder not in reader.stories:
                reader.stories.add(holder)
                stories.append(holder)
                reader.read(holder, Block(0, 0, kind, name=title))
    text = "".join(reader.parts)
    document = Document(name, text, "paragraph", reader.starts, reader.blocks, "word")
    document = with_labels(document)
    document.attachments, document.styles = reader.attachments, reader.styles
    for offset, anchor in reader.anchors.items():
        link = reader.attachments[offset]
        document.attachments[offset] = _inner_link(link, reader.bookmarks.get(anchor), document)
    places = {}
    for paragraph, (offset, depth) in reader.paragraphs.items():
        block = document.blocks[offset]
        columns = columns_of(re.sub(" +", " ", text[block.body : block.end]))
        places[paragraph] = block, depth + columns
    document.sources = block_sources(package, stories, places)
    document.rest = partial(rest_of, package)
    if package.had_tracked_changes:
        document.left_out = ["earlier tracked changes (read as accepted)"]
    return document, reader.offsets
