"""Word's tracked changes and comments, as operations on the XML of the new version's file."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import datetime, timezone
from typing import Any

from ...files.documents.word import is_note_reference
from ...files.documents.word_package import NOTES, R, W, WordPackage, local_name, valid_in_xml
from ...files.documents.word_source import MATH, signature
from ...text.spelling import initials
from .copying import MARGIN_REFERENCES, Copier, remove
from .inline_items import is_marker
from .word_fields import as_complex_field

AUTHOR = "spacy-align"
_DELETED = {W + "t": W + "delText", W + "instrText": W + "delInstrText"}
_EQUATIONS = (MATH + "oMathPara", MATH + "oMath")
# Those children of each kind of properties that a record of the former ones leaves out
_UNRECORDED = {"rPr": (), "pPr": (W + "rPr", W + "sectPr"), "sectPr": MARGIN_REFERENCES}


def _described(properties: Iterable[Any]) -> list[str]:
    return [signature(setting, None) for setting in properties]


class Tracker:
    """Tracks changes in `new`, in the name of an author."""

    def __init__(self, old: WordPackage, new: WordPackage, author: str) -> None:
        self.old, self.new, self.author = old, new, valid_in_xml(author)
        self.make, self.copier = new.docx.oxml.OxmlElement, Copier(old, new)
        self.date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")

    def mark(self, name: str) -> Any:
        fields = {"id": next(self.copier.ids), "author": self.author, "date": self.date}
        return self.make(f"w:{name}", {W + key: value for key, value in fields.items()})

    def mark_end(self, paragraph: Any, name: str) -> None:
        """Track a paragraph's end. `name` is ins or del."""
        properties = paragraph.get_or_add_pPr()
        if (of_mark := properties.find(W + "rPr")) is None:
            of_mark = self.make("w:rPr")
            properties.insert_element_before(of_mark, "w:sectPr", "w:pPrChange")
        of_mark.insert(0, self.mark(name))

    def mark_properties(self, holder: Any, name: str, former: Any) -> None:
        """Record the `rPr`, `pPr` or `sectPr` that the old version had, if it was another."""
        children = (parent.iterfind(f"{W}{name}/*") for parent in (holder, former))
        now, before = ([e for e in side if e.tag not in _UNRECORDED[name]] for side in children)
        before = [self.copier.with_definitions(deepcopy(child)) for child in before]
        if _described(now) != _described(before):
            change = self.mark(f"{name}Change")
            change.append(inner := self.make(f"w:{name}"))
            inner.extend(before)
            getattr(holder, f"get_or_add_{name}")().append(change)

    def _mark_control(self, control: Any, name: str) -> None:
        """Track the two ends of a content control, which would outlast its content."""
        remove(control.findall(f"{W}sdtPr/{W}text"))  # LibreOffice tracks only rich text
        if (content := control.find(W + "sdtContent")) is not None:
            kind = f"customXml{name.title()}Range"
            starts = [self.mark(kind + "Start") for _ in range(2)]
            ends = [self.make(f"w:{kind}End", {W + "id": start.get(W + "id")}) for start in starts]
            control.addprevious(starts[0])
            content.insert(0, ends[0])
            content.append(starts[1])
            control.addnext(ends[1])

    def mark_whole(self, element: Any, name: str) -> None:
        """Track all that is in an element of the new file. It must have a parent."""
        for field in list(element.iterdescendants(W + "fldSimple")):
            as_complex_field(field)
        holders = element.iter(W + "txbxContent", *_EQUATIONS)
        inside = {element for holder in holders for element in holder.iterdescendants()}
        every = element.iter(W + "r", W + "p", W + "tr", W + "sdt", *_EQUATIONS)
        for outside in [element for element in every if element not in inside]:
            if outside.tag == W + "p":
                self.mark_end(outside, name)
            elif outside.tag == W + "tr":
                outside.get_or_add_trPr().append(self.mark(name))
            elif outside.tag == W + "sdt":
                self._mark_control(outside, name)
            else:
                outside.addprevious(mark := self.mark(name))
                mark.append(outside)
                self._mark_content(outside, name)

    def _mark_content(self, run: Any, name: str) -> None:
        """Turn a deleted run's text into deleted text, or track the notes of an inserted one."""
        if name == "del":
            for text in run.iterchildren(*_DELETED):
                text.tag = _DELETED[text.tag]
            return
        for reference in filter(is_note_reference, run):
            kind = local_name(reference).removesuffix("Reference")
            if (note := self.new.notes(kind).get(reference.get(W + "id"))) is not None:
                self.mark_story(note, name)

    def mark_story(self, story: Any, name: str) -> None:
        """Track all of a note or a header but its last paragraph's end, which cannot go."""
        self.mark_whole(story, name)
        remove(story.findall(f"{W}p[last()]/{W}pPr/{W}rPr/{W}{name}"))

    def add_margin(self, section: Any, kind: str, pages: str, old_root: Any) -> None:
        """Give a section the header or footer that only the old version has, as deleted."""
        twin, relation = self.copier.empty_twin(self.old.part_of(old_root))
        root = self.new.root(twin)
        root.extend(self.copier.copy(child, twin) for child in old_root if not is_marker(child))
        self.mark_story(root, "del")
        section.insert(0, self.make(f"w:{kind}Reference", {W + "type": pages, R + "id": relation}))

    def sort_notes(self) -> None:
        """Number the notes in the order of their references, as LibreOffice expects."""
        for kind in NOTES:
            notes = self.new.notes(kind)
            marks = self.new.body.iter(f"{W}{kind}Reference")
            references = [mark for mark in marks if mark.get(W + "id") in notes]
            siblings = [other for note in list(notes.values())[:1] for other in note.getparent()]
            separators = [
                other for other in siblings if other.get(W + "type", "normal") != "normal"
            ]
            first = 1 + max((int(separator.get(W + "id")) for separator in separators), default=0)
            ordered = dict.fromkeys([*(mark.get(W + "id") for mark in references), *notes])
            numbers = {old: str(number) for number, old in enumerate(ordered, max(first, 1))}
            for old in ordered:
                notes[old].getparent().append(notes[old])
            for element in (*references, *notes.values()):
                element.set(W + "id", numbers[element.get(W + "id")])

    def comment(self, element: Any, text: str) -> None:
        """Put a comment on a run or another child of a paragraph. It is tracked if that is."""
        letters = initials(self.author.replace("-", " ").split())
        comment = self.new.document.comments.add_comment(valid_in_xml(text), self.author, letters)
        comment._element.set(W + "id", number := next(self.copier.ids))
        run = self.make("w:r")
        run.append(self.make("w:commentReference", {W + "id": number}))
        element.addprevious(self.make("w:commentRangeStart", {W + "id": number}))
        element.addnext(run)
        element.addnext(self.make("w:commentRangeEnd", {W + "id": number}))
