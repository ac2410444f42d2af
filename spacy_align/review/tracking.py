"""Word's tracked changes and comments, as operations on the XML of the new version's file."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import datetime, timezone
from itertools import count
from typing import Any

from ..formats.word import is_note_reference, signature
from ..formats.word_package import NOTES, R, W, WordPackage, local_name, valid_in_xml
from .inline_items import is_marker

_AUTHOR = "spacy-align"
_DELETED = {W + "t": W + "delText", W + "instrText": W + "delInstrText"}
_DRAWING_ID = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}docPr"


def _described(properties: Iterable[Any]) -> list[str]:
    return [signature(one, None) for one in properties]


class Tracker:
    """`new` is changed. What is taken from `old` is copied, with the parts that it refers to."""

    def __init__(self, old: WordPackage, new: WordPackage) -> None:
        self.old, self.new = old, new
        self.make = new.docx.oxml.OxmlElement
        roots = (
            new.body,
            *filter(lambda root: root is not None, map(new.related, ("footnotes", "endnotes"))),
        )
        taken = (
            one.get(W + "id", "")
            for root in (*roots, *new.margins().values())
            for one in root.iter(W + "*")
        )
        self.ids = count(1000 + max((int(one) for one in taken if one.isdecimal()), default=0))
        self.date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._adopted: set[Any] = set()

    def mark(self, name: str) -> Any:
        fields = {"id": str(next(self.ids)), "author": _AUTHOR, "date": self.date}
        return self.make(f"w:{name}", {W + key: value for key, value in fields.items()})

    def mark_end(self, paragraph: Any, name: str) -> None:
        """Track a paragraph's end. `name` is ins or del."""
        properties = paragraph.get_or_add_pPr()
        if (of_mark := properties.find(W + "rPr")) is None:
            properties.insert_element_before(
                of_mark := self.make("w:rPr"), "w:sectPr", "w:pPrChange"
            )
        of_mark.insert(0, self.mark(name))

    def mark_properties(self, holder: Any, name: str, former: Any) -> None:
        """Record the `rPr` or `pPr` that the old version had, if it was another."""
        now, before = (
            [
                one
                for one in (() if found is None else found)
                if name == "rPr" or local_name(one) not in ("rPr", "sectPr")
            ]
            for found in (holder.find(W + name), former.find(W + name))
        )
        if _described(now) != _described(before):
            change = self.mark(f"{name}Change")
            change.append(inner := self.make(f"w:{name}"))
            inner.extend(map(deepcopy, before))
            getattr(holder, f"get_or_add_{name}")().append(change)

    def mark_whole(self, element: Any, name: str) -> None:
        """Track all the runs, paragraphs and rows in an element of the new file."""
        boxed = {one for box in element.iter(W + "txbxContent") for one in box.iter()}
        # LibreOffice keeps tracked changes only in a rich-text control.
        for plain in element.findall(f".//{W}sdtPr/{W}text"):
            plain.getparent().remove(plain)
        for one in [one for one in element.iter(W + "r", W + "p", W + "tr") if one not in boxed]:
            if one.tag == W + "p":
                self.mark_end(one, name)
            elif one.tag == W + "tr":
                one.get_or_add_trPr().append(self.mark(name))
            else:
                one.addprevious(mark := self.mark(name))
                mark.append(one)
                for text in one.iterchildren(*_DELETED) if name == "del" else ():
                    text.tag = _DELETED[text.tag]
                for reference in filter(is_note_reference, one) if name == "ins" else ():
                    kind = local_name(reference).removesuffix("Reference")
                    if (note := self.new.notes(kind).get(reference.get(W + "id"))) is not None:
                        self._mark_story(note, name)

    def _mark_story(self, story: Any, name: str) -> None:
        """Track all of a note or a header but its last paragraph's end, which cannot go."""
        self.mark_whole(story, name)
        for mark in story.findall(f"{W}p[last()]/{W}pPr/{W}rPr/{W}{name}"):
            mark.getparent().remove(mark)

    def copy(self, element: Any, part: Any) -> Any:
        """Copy an element of the old file for a part of the new one, without its markers."""
        copy, origin = deepcopy(element), self.old.part_of(element)
        for one in list(copy.iterdescendants()):
            if is_marker(one) or one.tag == W + "sectPr":
                one.getparent().remove(one)
        for one in copy.iter():
            if is_note_reference(one):
                self._copy_note(one)
            elif one.tag == _DRAWING_ID or (
                one.tag == W + "id" and one.getparent().tag == W + "sdtPr"
            ):
                one.set("id" if one.tag == _DRAWING_ID else W + "val", str(next(self.ids)))
            for name, value in one.attrib.items():
                if name.startswith(R) and value in origin.rels:
                    one.set(name, self._relate(part, origin.rels[value]))
                elif name.endswith("}paraId"):
                    del one.attrib[name]
        return copy

    def _relate(self, part: Any, relation: Any) -> str:
        if relation.is_external:
            return str(part.relate_to(relation.target_ref, relation.reltype, is_external=True))
        self._adopt(relation.target_part)
        return str(part.relate_to(relation.target_part, relation.reltype))

    def _adopt(self, part: Any) -> None:
        """Give a part of the old file, and its own parts, names that the new file lacks."""
        if part not in self._adopted:
            self._adopted.add(part)
            name = part.partname
            part.partname = type(name)(
                f"{name.baseURI.rstrip('/')}/old{next(self.ids)}-{name.filename}"
            )
            for inner in part.related_parts.values():
                self._adopt(inner)

    def _empty_twin(self, part: Any, kept: Iterable[Any] = ()) -> tuple[Any, str]:
        """Add to the new file a part like this one of the old, with only the `kept` children."""
        relation = next(
            r
            for r in self.old.document.part.rels.values()
            if not r.is_external and r.target_part is part
        )
        root = deepcopy(self.old.root(part))
        root[:] = map(deepcopy, kept)
        taken = {one.partname for one in self.new.document.part.package.iter_parts()}
        name = part.partname
        name = type(name)(f"/word/old{next(self.ids)}-{name.filename}") if name in taken else name
        blob = self.new.docx.opc.oxml.serialize_part_xml(root)
        twin = self.new.docx.opc.part.Part(
            name, part.content_type, blob, self.new.document.part.package
        )
        return twin, self.new.document.part.relate_to(twin, relation.reltype)

    def _copy_note(self, reference: Any) -> None:
        kind = local_name(reference).removesuffix("Reference")
        notes = self.old.notes(kind)
        if (note := notes.get(reference.get(W + "id"))) is None:
            return
        if self.new.part(kind + "s") is None:
            separators = [one for one in note.getparent() if one not in notes.values()]
            self._empty_twin(self.old.part(kind + "s"), separators)
        root = self.new.related(kind + "s")
        numbers = [int(one.get(W + "id")) for one in root if one.get(W + "id", "").isdecimal()]
        root.append(copy := self.copy(note, self.new.part(kind + "s")))
        for one in (copy, reference):
            one.set(W + "id", str(1 + max(numbers, default=0)))
        self._mark_story(copy, "del")

    def add_margin(self, section: Any, kind: str, pages: str, old_root: Any) -> None:
        """Give a section the header or footer that only the old version has, as deleted."""
        twin, relation = self._empty_twin(self.old.part_of(old_root))
        root = self.new.root(twin)
        root.extend(self.copy(child, twin) for child in old_root if not is_marker(child))
        self._mark_story(root, "del")
        section.insert(0, self.make(f"w:{kind}Reference", {W + "type": pages, R + "id": relation}))

    def sort_notes(self) -> None:
        """Number the notes in the order of their references, as LibreOffice expects."""
        for kind in NOTES:
            notes = self.new.notes(kind)
            references = [
                one
                for one in self.new.body.iter(f"{W}{kind}Reference")
                if one.get(W + "id") in notes
            ]
            others = [
                one
                for note in list(notes.values())[:1]
                for one in note.getparent()
                if one.get(W + "type", "normal") != "normal"
            ]
            first = 1 + max((int(one.get(W + "id")) for one in others), default=0)
            ordered = dict.fromkeys([*(one.get(W + "id") for one in references), *notes])
            numbers = {old: str(number) for number, old in enumerate(ordered, max(first, 1))}
            for old in ordered:
                notes[old].getparent().append(notes[old])
            for one in (*references, *notes.values()):
                one.set(W + "id", numbers[one.get(W + "id")])

    def mark_margin(self, root: Any) -> None:
        self._mark_story(root, "ins")

    def comment(self, element: Any, text: str) -> None:
        """Put a comment on a run or another child of a paragraph. It is tracked if that is."""
        comment = self.new.document.comments.add_comment(valid_in_xml(text), _AUTHOR, "sa")
        comment._element.set(W + "id", number := str(next(self.ids)))
        run = self.make("w:r")
        run.append(self.make("w:commentReference", {W + "id": number}))
        element.addprevious(self.make("w:commentRangeStart", {W + "id": number}))
        element.addnext(run)
        element.addnext(self.make("w:commentRangeEnd", {W + "id": number}))
