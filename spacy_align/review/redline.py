"""Two versions as a Word file with tracked changes, made in the new version's own file.

It compares the files' elements and not their text. So rejecting all gives the old paragraphs,
cells, fields and notes back, whatever the judge thinks of a change. The judge only adds comments.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any

from ..display.marking import excerpts_of
from ..formats.document import Document
from ..formats.word import is_note_reference, word_document
from ..formats.word_package import NOTES, W, WordPackage, local_name
from ..judge.verdicts import SAME
from ..text.sharing import between, equal_runs
from .comparison import Comparison
from .inline_items import Item, is_marker, items_of
from .pairing import pair_texts
from .summary import label_of
from .tracking import Tracker

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PROPERTIES = (
    "tblPr",
    "tblGrid",
    "trPr",
    "tblPrEx",
    "tcPr",
    "sectPr",
    "sdtPr",
    "sdtEndPr",
    "customXmlPr",
)
_CHANCE = 4  # characters; a shorter run between two changes is taken into them

Step = tuple[Any, Any]  # an element of the old version and one of the new; either may be None


def _text(element: Any) -> str:
    return " ".join("".join(paragraph.itertext(W + "t")) for paragraph in element.iter(W + "p"))


def _content(holder: Any) -> list[Any]:
    return [one for one in holder if not is_marker(one) and local_name(one) not in _PROPERTIES]


def _shape(element: Any) -> tuple:
    """Two elements are revised in place only if they have one shape."""
    if element.tag != W + "tr":
        return (element.tag,)
    spans = (cell.find(f"{W}tcPr/{W}gridSpan") for cell in _content(element))
    return (
        element.tag,
        *(cell.tag for cell in _content(element)),
        *(s is not None and s.get(W + "val") for s in spans),
    )


def _steps(old: Sequence[Any], new: Sequence[Any]) -> Iterator[Step]:
    """Pair two rows of paragraphs, tables or table rows, in order."""
    texts = (
        [f"{_text(one)} {'table' * (one.tag == W + 'tbl')}" for one in some] for some in (old, new)
    )
    pairs = pair_texts(next(texts), next(texts), by_place=True)
    pairs = {i: j for i, j in pairs.items() if _shape(old[i]) == _shape(new[j])}
    # The longest chain of those pairs that is in order
    runs = list(equal_runs((pairs.get(i, -1) for i in range(len(old))), range(len(new))))
    for (gone, come), run in zip(
        between(runs, ((0, len(old)), (0, len(new)))), [*runs, ((0, 0), (0, 0))], strict=True
    ):
        deleted, inserted = list(old[slice(*gone)]), list(new[slice(*come)])
        # The last paragraph before a table or an end cannot be tracked whole.
        is_last = not run[0][1] or old[run[0][0]].tag != W + "p"
        is_end = deleted and inserted and is_last and deleted[-1].tag == inserted[-1].tag == W + "p"
        last = [(deleted.pop(), inserted.pop())] if is_end else []
        yield from (*((one, None) for one in deleted), *((None, one) for one in inserted), *last)
        yield from zip(old[slice(*run[0])], new[slice(*run[1])], strict=True)


class _Redline:
    def __init__(self, packages: Sequence[WordPackage], offsets: Sequence[dict[Any, int]]) -> None:
        self.packages, self.offsets, self.tracker = packages, offsets, Tracker(*packages)
        self.note_keys: dict[Any, str] = {}  # of the references
        self.notes: dict[Any, Any] = {}  # by their references
        self.anchors: list[list[tuple[int, Any]]] = [
            [],
            [],
        ]  # each version's offsets, with the runs there

    def _pair_notes(self) -> None:
        for kind in NOTES:
            sides = []
            for package in self.packages:
                notes = package.notes(kind)
                found = {
                    one: notes.get(one.get(W + "id"))
                    for one in package.body.iter(f"{W}{kind}Reference")
                }
                sides.append([one for one in found if found[one] is not None])
                self.notes |= found
            texts = ([_text(self.notes[one]) for one in some] for some in sides)
            pairs = pair_texts(next(texts), next(texts), by_place=True)
            self.note_keys |= {
                one: f"{kind} {pairs.get(i, 'gone')}" for i, one in enumerate(sides[0])
            }
            self.note_keys |= {one: f"{kind} {j}" for j, one in enumerate(sides[1])}

    def _items(self, side: int, paragraph: Any) -> list[Item]:
        return items_of(paragraph, self.packages[side], self.offsets[side], self.note_keys)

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
        for (element, former), some in groupby(parts, lambda one: (one[1], before.get(one[0]))):
            items_here, _, texts = zip(*some, strict=True)
            if not side and is_marker(element):
                continue
            made = deepcopy(element) if side else self.tracker.copy(element, part)
            if texts[0] is not None:
                made.text = "".join(texts)
                made.set(_SPACE, "preserve")
            if element.getparent().tag == W + "r":
                run = self.tracker.make("w:r")
                run.extend([*map(deepcopy, element.getparent().findall(W + "rPr")), made])
                made = run
                if former is not None:
                    self.tracker.mark_properties(run, "rPr", former)
            if (offset := items_here[0].offset) is not None:
                self.anchors[side].append((offset, made))
            yield made

    def _tracked(self, items: Sequence[Item], side: int, part: Any) -> list[Any]:
        holder, name = self.tracker.make("w:p"), "ins" if side else "del"
        holder.extend(self._elements(items, side, part))
        for child in list(holder):
            if next(child.iter(W + "r"), None) is None and not is_marker(child):  # an equation
                child.addprevious(mark := self.tracker.mark(name))
                mark.append(child)
            else:
                self.tracker.mark_whole(child, name)
        return list(holder)

    def _paragraph(self, old: Any, new: Any) -> None:
        before, every = [item for item in self._items(0, old) if item.key], self._items(1, new)
        places = [at for at, item in enumerate(every) if item.key]
        runs = list(equal_runs((item.key for item in before), (every[at].key for at in places)))
        whole = (0, len(before)), (0, len(places))
        runs = [
            (rows, columns)
            for rows, columns in runs
            if sum(len(item.key) for item in before[slice(*rows)]) > _CHANCE
            or rows[0] == columns[0] == 0
            or (rows[1], columns[1]) == (len(before), len(places))
        ]
        children: list = []
        bounds, part = [0, *places[1:], len(every)], self.packages[1].part_of(new)
        children += self._elements(every * (not places), 1, part)
        for gap, run in zip(between(runs, whole), [*runs, ((0, 0), (0, 0))], strict=True):
            children += self._tracked(before[slice(*gap[0])], 0, part)
            children += self._tracked(every[bounds[gap[1][0]] : bounds[gap[1][1]]], 1, part)
            formers, kept = before[slice(*run[0])], every[bounds[run[1][0]] : bounds[run[1][1]]]
            children += self._elements(kept, 1, part, formers)
            references = (
                [
                    one
                    for item in items
                    for leaf, _ in item.parts
                    for one in leaf.iter()
                    if is_note_reference(one)
                ]
                for items in (formers, kept)
            )
            for both in zip(*references, strict=True):
                if None not in (notes := [self.notes.get(one) for one in both]):
                    self.revise(*notes)
        new[:] = [*new.findall(W + "pPr"), *children]
        self.tracker.mark_properties(new, "pPr", old)

    def _whole(self, element: Any, side: int, part: Any) -> Any:
        """Return a paragraph, table or row that only one version has, with all of it tracked."""
        made = element if side else self.tracker.copy(element, part)
        offsets = [self.offsets[side][one] for one in element.iter() if one in self.offsets[side]]
        self.anchors[side] += (
            [(offsets[0], run) for run in made.iter(W + "r")][:1] if offsets else []
        )
        self.tracker.mark_whole(made, "ins" if side else "del")
        return made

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
                self._whole(element, 1, part)
            else:
                element = self._whole(former, 0, part)
                if made:
                    made[-1].addnext(element)
                elif news:
                    news[0].addprevious(element)
                else:
                    new.insert(len(new) - len(new.findall(W + "sectPr")), element)
            made.append(element)
        if new.tag == W + "tbl":
            _widen_grid(old, new)
        for is_paragraph, run in groupby(
            zip(steps, made, strict=True), lambda one: one[1].tag == W + "p"
        ):
            if is_paragraph:
                self._keep_last_end(*zip(*run, strict=True))

    def _keep_last_end(self, steps: Sequence[Step], made: Sequence[Any]) -> None:
        """Shift tracked ends one paragraph up: the last before a table or an end cannot go."""
        kept = [at for at, step in enumerate(steps) if None not in step]
        if not kept or len({old is None for old, _ in steps[kept[-1] + 1 :]}) != 1:
            return
        (old, first), last, name = (
            steps[kept[-1]],
            made[-1],
            "ins" if steps[-1][0] is None else "del",
        )
        for mark in last.findall(f"{W}pPr/{W}rPr/{W}{name}"):
            mark.getparent().remove(mark)
        self.tracker.mark_end(first, name)
        if name == "del":  # the end that stays has the new paragraph's formatting
            old = deepcopy(last)
            last.replace(last.pPr, deepcopy(first.pPr))
            for mark in (*last.pPr.findall(W + "pPrChange"), *last.pPr.findall(f"{W}rPr/{W}del")):
                mark.getparent().remove(mark)
        self.tracker.mark_properties(last, "pPr", old)

    def track(self) -> None:
        old, new = self.packages
        self._pair_notes()
        margins, done = [package.margins() for package in self.packages], set()
        sections = list(new.body.iter(W + "sectPr"))
        self.revise(old.body, new.body)
        for key, root in margins[1].items():
            if root not in done and key in margins[0]:
                self.revise(margins[0][key], root)
            elif root not in done:
                self.tracker.mark_margin(root)
            done.add(root)
        for (section, kind, pages), root in margins[0].items():
            if (section, kind, pages) not in margins[1] and section < len(sections):
                self.tracker.add_margin(sections[section], kind, pages, root)

        self.tracker.sort_notes()

    def comment(self, side: int, offset: int, near: int, text: str) -> None:
        """Comment on the run at an offset, or else near one of the new version, or in the body."""
        body, anchors = self.packages[1].body, self.anchors[side]
        at = max(bisect_right(anchors, offset, key=lambda anchor: anchor[0]) - 1, 0)
        element = anchors[at][1] if anchors else None
        if element is not None and _is_in_tracked_row(element):  # LibreOffice would keep it
            others = sorted(self.anchors[1], key=lambda anchor: abs(anchor[0] - near))
            element = next((one for _, one in others if not _is_in_tracked_row(one)), None)
        if element is None or body not in element.iterancestors():
            paragraph = next(
                (one for one in body.iter(W + "p") if not _is_in_tracked_row(one)), None
            )
            paragraph = (
                self.packages[1].document.add_paragraph()._p if paragraph is None else paragraph
            )
            paragraph.append(element := self.tracker.make("w:r"))
        while element.getparent().tag not in (W + "p", W + "ins", W + "del"):
            element = element.getparent()
        self.tracker.comment(_after_field(element), text)


def _is_in_tracked_row(element: Any) -> bool:
    marks = f"{W}trPr/{W}ins", f"{W}trPr/{W}del"
    rows = element.iterancestors(W + "tr")
    return any(row.find(mark) is not None for row in rows for mark in marks)


def _is_begin(run: Any) -> bool:
    return run.find(f"{W}fldChar[@{W}fldCharType='begin']") is not None


def _after_field(run: Any) -> Any:
    """Return the run that ends the field which this run is in, or else the run itself."""
    depth = 0
    for later in (run, *run.itersiblings()):
        for mark in later.iter(W + "fldChar"):
            depth += {"begin": 1, "end": -1}.get(mark.get(W + "fldCharType"), 0)
        if depth < 0 or (depth == 0 and later.find(W + "fldChar") is not None and _is_begin(run)):
            return later
    return run


def _widen_grid(old: Any, new: Any) -> None:
    """Make room for the rows of a table that had more columns."""
    grids = old.find(W + "tblGrid"), new.find(W + "tblGrid")
    if grids[0] is not None and grids[1] is not None:
        grids[1].extend(map(deepcopy, grids[0][len(grids[1]) :]))


def _as_word(path: Path, document: Document) -> tuple[WordPackage, dict[Any, int]]:
    """Open a Word file, or put another's blocks into a new one. Also return their offsets."""
    if document.format == "word":
        package = WordPackage.open(path)
        return package, word_document(path.name, package)[1]
    package = WordPackage.of_paragraphs(
        [document.text[one.start : one.end] for one in document.blocks]
    )
    paragraphs = zip(package.body.iter(W + "p"), document.blocks, strict=True)
    return package, {
        text: block.start for paragraph, block in paragraphs for text in paragraph.iter(W + "t")
    }


def redline(comparison: Comparison, paths: Sequence[Path]) -> bytes:
    documents = comparison._documents
    packages, offsets = zip(*map(_as_word, paths, documents), strict=True)
    marker = _Redline(packages, offsets)
    marker.track()
    for anchors in marker.anchors:
        anchors.sort(key=lambda anchor: anchor[0])
    for change in comparison._versions.every_change():
        if change.verdict != SAME and change.is_judged:
            side = int(change.op != "delete")
            span = (change.old, change.new)[side]
            offset = (
                documents[side].as_read(span)[0] if documents[side].format == "word" else span[0]
            )
            words = " → ".join(
                filter(None, dict.fromkeys(excerpts_of(change, comparison._versions.texts, 80)))
            )
            times = f", {len(change.repeats) + 1} times" * bool(change.repeats)
            text = (
                f"{label_of(change)}: {change.reason}{times}. {comparison._place(change)}: {words}"
            )
            marker.comment(side, offset, change.new[0], text)
    return packages[1].to_bytes()
