"""Two versions as a Word file with tracked changes, made in the new version's own file.

It compares the files' elements and not their text. So rejecting all gives the old paragraphs,
cells, fields and notes back, whatever the judge thinks of a change. The judge only adds comments.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any

from ...files.documents.document import UNSEEN, Document
from ...files.documents.word import is_note_reference, word_document
from ...files.documents.word_package import NOTES, SPACE, W, WordPackage, local_name
from ...text.shared_runs import equal_runs, gaps_and_runs, parts_at
from .clause_pairs import pair_texts
from .comparison import Comparison
from .copying import drop_hidden_text, remove
from .inline_items import Item, is_marker, items_of
from .redline_comments import Anchor, add_comments
from .tracking import AUTHOR, Tracker
from .word_fields import SharedFields

_TABLE_PROPERTIES = ("tblPr", "tblGrid", "trPr", "tblPrEx", "tcPr")
_PROPERTIES = (*_TABLE_PROPERTIES, "sectPr", "sdtPr", "sdtEndPr", "customXmlPr")
_CHANCE = 4  # characters; a shorter run between two changes is taken into them

Step = tuple[Any, Any]  # an element of the old version and one of the new; either may be None


def _text(element: Any) -> str:
    leaves = element.iter(W + "p", W + "t", W + "tab", W + "br")
    return "".join((leaf.text or "") if leaf.tag == W + "t" else " " for leaf in leaves)


def _content(holder: Any) -> list[Any]:
    return [e for e in holder if not is_marker(e) and local_name(e) not in _PROPERTIES]


def _section(paragraph: Any) -> Any:
    """Return the properties of the section that a paragraph ends, or None."""
    return paragraph.find(f"{W}pPr/{W}sectPr")


def _shape(element: Any) -> tuple:
    """Return an element's shape. Two are revised in place only if they have the same one."""
    if element.tag != W + "tr":
        return element.tag, _section(element) is None
    spans = (cell.find(f"{W}tcPr/{W}gridSpan") for cell in _content(element))
    widths = (span is not None and span.get(W + "val") for span in spans)
    return element.tag, *(cell.tag for cell in _content(element)), *widths


def _steps(old: Sequence[Any], new: Sequence[Any]) -> Iterator[Step]:
    """Pair two rows of paragraphs, tables or table rows, in order."""
    texts = (
        [f"{_text(element)} {'table' if element.tag == W + 'tbl' else ''}" for element in blocks]
        for blocks in (old, new)
    )
    pairs = pair_texts(next(texts), next(texts), by_place=True)
    pairs = {i: j for i, j in pairs.items() if _shape(old[i]) == _shape(new[j])}
    # The longest chain of those pairs that is in order
    runs = equal_runs((pairs.get(i, -1) for i in range(len(old))), range(len(new)))
    for gap, run in gaps_and_runs(runs, old, new):
        deleted, inserted = map(list, parts_at((old, new), gap))
        # The last paragraph before a table or an end cannot be tracked whole.
        is_last = not run[0][1] or old[run[0][0]].tag != W + "p"
        is_end = deleted and inserted and is_last and deleted[-1].tag == W + "p"
        is_end = is_end and _shape(deleted[-1]) == _shape(inserted[-1])
        last = [(deleted.pop(), inserted.pop())] if is_end else []
        yield from ((element, None) for element in deleted)
        yield from ((None, element) for element in inserted)
        yield from last
        yield from zip(*parts_at((old, new), run), strict=True)


def _note_references(items: Sequence[Item]) -> Iterator[Any]:
    leaves = (leaf for item in items for leaf, _ in item.parts)
    return (inner for leaf in leaves for inner in leaf.iter() if is_note_reference(inner))


class _Redline:
    def __init__(
        self, packages: Sequence[WordPackage], offsets: Sequence[dict[Any, int]], author: str
    ) -> None:
        self.packages, self.offsets = packages, offsets
        self.tracker = Tracker(packages[0], packages[1], author)
        self.keys: dict[Any, str] = {}  # of notes' references and long fields' marks
        self.notes: dict[Any, Any] = {}  # by their references
        self.copies: dict[Any, Any] = {}  # of the old paragraphs and tables that are deleted whole
        self.sections: dict[Any, Any] = {}  # the old one for each section of the redline
        self.anchors: tuple[list[Anchor], list[Anchor]] = [], []

    def _pair_notes(self) -> None:
        for kind in NOTES:
            sides = []
            for package in self.packages:
                notes = package.notes(kind)
                references = package.body.iter(f"{W}{kind}Reference")
                sides.append([mark for mark in references if mark.get(W + "id") in notes])
                self.notes |= {mark: notes[mark.get(W + "id")] for mark in sides[-1]}
            texts = ([_text(self.notes[note]) for note in side_notes] for side_notes in sides)
            pairs = pair_texts(next(texts), next(texts), by_place=True)
            self.keys |= {note: f"{kind} {pairs.get(i, 'gone')}" for i, note in enumerate(sides[0])}
            self.keys |= {note: f"{kind} {j}" for j, note in enumerate(sides[1])}

    def _items(self, side: int, paragraph: Any) -> list[Item]:
        return items_of(paragraph, self.packages[side], self.offsets[side], self.keys)

    def _elements(
        self, items: Sequence[Item], side: int, part: Any, formers: Sequence[Item] = ()
    ) -> Iterator[Any]:
        """Build the children of a paragraph. `formers` are the old items that these equal."""
        before = {
            new: old.parts[0][0].getparent()
            for old, new in zip(formers, (i for i in items if i.key), strict=False)
            if new.text
        }
        parts = ((item, element, text) for item in items for element, text in item.parts)
        for (element, former), group in groupby(parts, lambda part: (part[1], before.get(part[0]))):
            items_here, _, texts = zip(*group, strict=True)
            if not side and is_marker(element):
                continue
            made = deepcopy(element) if side else self.tracker.copier.copy(element, part)
            if texts[0] is not None:
                made.text = "".join(texts)
                made.set(SPACE, "preserve")
            if element.getparent().tag == W + "r":
                run = self.tracker.make("w:r")
                run.extend([*map(deepcopy, element.getparent().findall(W + "rPr")), made])
                made = run
                if former is not None:
                    self.tracker.mark_properties(run, "rPr", former)
            if (offset := items_here[0].offset) is not None:
                self.anchors[side].append((offset, next(made.iter(W + "r"), made)))
            for box in element.iter(W + "txbxContent"):
                self._anchor(side, box, made)
            yield made

    def _anchor(self, side: int, element: Any, made: Any) -> None:
        """Note that the text which starts in an element is shown by another."""
        offsets = (self.offsets[side].get(inner) for inner in element.iter())
        self.anchors[side].extend([(offset, made) for offset in offsets if offset is not None][:1])

    def _tracked(self, items: Sequence[Item], side: int, part: Any) -> list[Any]:
        holder, name = self.tracker.make("w:customXml"), "ins" if side else "del"
        holder.extend(self._elements(items, side, part))
        self.tracker.mark_whole(holder, name)
        return list(holder)

    def _paragraph(self, old: Any, new: Any) -> None:
        before, every = [item for item in self._items(0, old) if item.key], self._items(1, new)
        places = [i for i, item in enumerate(every) if item.key]
        runs = list(equal_runs((item.key for item in before), (every[i].key for i in places)))
        runs = [
            (rows, columns)
            for rows, columns in runs
            if sum(len(item.key) for item in before[slice(*rows)]) > _CHANCE
            or rows[0] == columns[0] == 0
            or (rows[1], columns[1]) == (len(before), len(places))
        ]
        children: list = []
        bounds, part = [0, *places[1:], len(every)], self.packages[1].part_of(new)
        children += self._elements([] if places else every, 1, part)
        for gap, run in gaps_and_runs(runs, before, places):
            children += self._tracked(before[slice(*gap[0])], 0, part)
            children += self._tracked(every[bounds[gap[1][0]] : bounds[gap[1][1]]], 1, part)
            formers, kept = before[slice(*run[0])], every[bounds[run[1][0]] : bounds[run[1][1]]]
            children += self._elements(kept, 1, part, formers)
            for both in zip(_note_references(formers), _note_references(kept), strict=True):
                if None not in (notes := [self.notes.get(element) for element in both]):
                    self.revise(*notes)
        new[:] = [*new.findall(W + "pPr"), *children]
        self.tracker.mark_properties(new, "pPr", old)
        if _section(old) is not None and _section(new) is not None:
            self._section(old.pPr, new.pPr)

    def _section(self, old: Any, new: Any) -> None:
        """Track the changes between the sections whose properties two elements hold."""
        self.tracker.mark_properties(new, "sectPr", old)
        self.sections[new.find(W + "sectPr")] = old.find(W + "sectPr")

    def _whole(self, element: Any, made: Any, side: int) -> None:
        """Track all of a paragraph, table or row that only one version has, or of its copy."""
        for run, copy in zip(element.iter(W + "r"), made.iter(W + "r"), strict=True):
            self._anchor(side, run, copy)
        if not side:
            self.copies[element] = made
            self.sections |= zip(made.iter(W + "sectPr"), element.iter(W + "sectPr"), strict=True)
        self.tracker.mark_whole(made, "ins" if side else "del")

    def revise(self, old: Any, new: Any) -> None:
        """Track the changes between two paragraphs, or two elements that hold others."""
        if new.tag == W + "p":
            self._paragraph(old, new)
            return
        olds, news, part = _content(old), _content(new), self.packages[1].part_of(new)
        if not (olds or news):
            return
        steps = list(zip(olds, news, strict=True) if new.tag == W + "tr" else _steps(olds, news))
        made: list[Any] = []
        for former, element in steps:
            if former is not None and element is not None:
                self.revise(former, element)
            elif former is None:
                self._whole(element, element, 1)
            else:
                element = self.tracker.copier.copy(former, part)
                if made:
                    made[-1].addnext(element)
                elif news:
                    news[0].addprevious(element)
                else:
                    new.insert(len(new) - len(new.findall(W + "sectPr")), element)
                self._whole(former, element, 0)
            made.append(element)
        if new.tag == W + "tbl":
            _widen_grid(old, new)
        placed = zip(steps, made, strict=True)
        for is_paragraph, run in groupby(placed, lambda step: step[1].tag == W + "p"):
            if is_paragraph:
                self._keep_last_end(*zip(*run, strict=True))

    def _keep_last_end(self, steps: Sequence[Step], made: Sequence[Any]) -> None:
        """Shift tracked ends one paragraph up: the last before a table or an end cannot go."""
        kept = [i for i, step in enumerate(steps) if None not in step]
        if not kept or len({old is None for old, _ in steps[kept[-1] + 1 :]}) != 1:
            return
        if any(_section(paragraph) is not None for paragraph in made[kept[-1] :]):
            return  # a section's end must stay with its paragraph
        (old, first), last = steps[kept[-1]], made[-1]
        name = "ins" if steps[-1][0] is None else "del"
        remove(last.findall(f"{W}pPr/{W}rPr/{W}{name}"))
        self.tracker.mark_end(first, name)
        if name == "del":  # the end that stays has the new paragraph's formatting
            old = steps[-1][0]
            last.replace(last.pPr, deepcopy(first.pPr))
            remove([*last.pPr.findall(W + "pPrChange"), *last.pPr.findall(f"{W}rPr/{W}del")])
        self.tracker.mark_properties(last, "pPr", old)

    def _margins(self) -> None:
        """Track the headers and footers. A section without its own has those of the one before."""
        old, new = self.packages
        margins, done = [package.margins() for package in self.packages], set()
        numbers = {section: number for number, section in enumerate(old.sections())}
        for number, section in enumerate(new.sections()):
            former = numbers.get(self.sections.get(section), -1)
            shown = {key[1:]: root for key, root in margins[0].items() if key[0] <= former}
            for key, root in margins[1].items():
                if key[0] == number and root not in done and key[1:] in shown:
                    self.revise(shown[key[1:]], root)
                elif key[0] == number and root not in done:
                    self.tracker.mark_story(root, "ins")
                if key[0] == number:
                    done.add(root)
            for (owner, kind, pages), root in margins[0].items():
                if owner == former and (number, kind, pages) not in margins[1]:
                    self.tracker.add_margin(section, kind, pages, root)

    def track(self) -> None:
        old, new = self.packages
        drop_hidden_text(old, new)
        fields = SharedFields(old, new)
        self.keys |= fields.keys
        self._pair_notes()
        self.revise(old.body, new.body)
        if old.body.find(W + "sectPr") is not None:
            self._section(old.body, new.body)
        self._margins()
        for note in self.tracker.copier.notes:
            self.tracker.mark_story(note, "del")
        fields.restore(self.copies)


def _widen_grid(old: Any, new: Any) -> None:
    """Make room for the rows of a table that had more columns."""
    grids = old.find(W + "tblGrid"), new.find(W + "tblGrid")
    if grids[0] is not None and grids[1] is not None:
        grids[1].extend(map(deepcopy, grids[0][len(grids[1]) :]))


def _as_word(path: Path, document: Document, is_old: bool) -> tuple[WordPackage, dict[Any, int]]:
    """Open a Word file, or put another's blocks into a new one. Also return their offsets."""
    if document.format == "word":
        package = WordPackage.open(path)
        return package, word_document(path.name, package)[1]
    # An old PDF's annotations, and words that do not show on its pages, may be private.
    blocks = [block for block in document.blocks if not (is_old and block.name == "Annotation")]
    letters = list(document.text)
    for start, end, *_ in (style for style in document.styles if is_old and style.name == UNSEEN):
        letters[start:end] = " " * (end - start)
    package = WordPackage.of_paragraphs(["".join(letters[b.start : b.end]) for b in blocks])
    paragraphs = zip(package.body.iter(W + "p"), blocks, strict=True)
    offsets = {text: b.start for paragraph, b in paragraphs for text in paragraph.iter(W + "t")}
    return package, offsets


def redline(comparison: Comparison, paths: Sequence[Path], author: str = AUTHOR) -> bytes:
    """Return the Word file for the two files that were compared."""
    sides = map(_as_word, paths, comparison._documents, (True, False))
    packages, offsets = zip(*sides, strict=True)
    marker = _Redline(packages, offsets, author)
    marker.track()
    add_comments(marker.tracker, comparison, marker.anchors)
    marker.tracker.sort_notes()
    marker.tracker.copier.declare_prefixes()
    return packages[1].to_bytes()
