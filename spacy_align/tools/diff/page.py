"""The page on which two documents are reviewed."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...meaning.changes import HARMLESS, KINDS, NOT_COMPARED, Change, Part, first_visible
from ...meaning.judge.verdicts import UNSURE
from ...text.scripts import is_right_to_left
from ...views.labels import escape_lines
from ...views.marking import MarkedText, Marking, excerpts_of
from ...views.templates import Mark, macros
from .comparison import Comparison
from .page_pictures import pictures, spreads
from .page_rows import rows_of
from .page_tables import Table, Tables
from .summary import label_of, summary, visible

_TAGS = {"old": "del", "new": "ins", "move": "a", "gone": "a", "noted": "span"}
_EXCERPT, _LONG_EXCERPT = 44, 220  # characters of each side in the lists, and in a note


class Entry(NamedTuple):
    """A change as the lists and the notes show it."""

    change: Change
    number: int
    group: str  # which filter hides it: matters, move, wording, form, or other than `--only` asks
    place: str
    label: str
    excerpts: tuple[str, str]
    long_excerpts: tuple[str, str]


@dataclass
class Row:
    """Two paragraphs that correspond, or a table's row."""

    cells: list[Any] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # of its marks
    notes: list[Entry] = field(default_factory=list)  # the changes beside its text

    @property
    def place(self) -> str:
        return "; ".join(dict.fromkeys(entry.place for entry in (*self.entries, *self.notes)))


class _Page:
    def __init__(self, comparison: Comparison, kinds: Collection[str] | None) -> None:
        self.comparison, self.versions, self.kinds = comparison, comparison._versions, kinds
        self.documents, self.marking = comparison._documents, Marking(self.versions, reflow=True)
        changes = sorted(visible(self.versions.every_change()), key=lambda change: change.new[0])
        self.entries = {change: self._entry(change, n) for n, change in enumerate(changes)}
        self.marked = dict(self.entries)  # with the repeats, each of which has its own place
        for change, entry in self.entries.items():
            for repeat in change.repeats:
                self.marked[repeat] = entry._replace(place=self._place(repeat))

    def _place(self, change: Change) -> str:
        """Name a deletion's place as the new version does, if its clause is still there."""
        place, outlines = self.comparison._place(change), self.comparison._outlines
        clause = self.comparison._clause_of(change)
        if change.op == "delete" and not clause.cell and clause.name:
            is_gone = clause is outlines[0].at(change.old[0])
            return f"{place} (old version)" if is_gone else outlines[1].place(clause.start)
        return place

    def _entry(self, change: Change, number: int) -> Entry:
        group = "matters" if change.kinds or change.kind == NOT_COMPARED else change.kind
        group = "other" if not change.is_of(self.kinds) else group
        texts = self.versions.texts
        short, long = (excerpts_of(change, texts, size) for size in (_EXCERPT, _LONG_EXCERPT))
        return Entry(change, number, group, self._place(change), label_of(change), short, long)

    def _mark(self, role: str, text: str, change: Change | None, has_label: bool) -> Mark:
        if change is None or (entry := self.marked.get(change)) is None:
            return Mark(text)
        title = f"{entry.label}: {change.reason}"
        if change.op == "move":
            side = int(role == "gone")
            place = self.comparison._outlines[side].place(change.spans[side][0])
            title = f"moved {('from', 'to')[side]} {place}; {title}"
        classes = [role, f"of-{entry.group}", *(["serious"] if change.kinds else [])]
        attributes = {
            "class": " ".join([*classes, *([UNSURE] if change.verdict == UNSURE else [])]),
            "data-change": entry.number,
            "title": title,
            "data-label": entry.label if has_label and change.kinds and role != "noted" else "",
            "href": "#" if change.op == "move" else "",
        }
        return Mark(text, _TAGS[role], attributes)

    def _marks(self, pieces: Iterable[MarkedText], row: Row, is_old: bool = False) -> list[Mark]:
        """Turn pieces into marks. The last piece of a change that matters bears its kinds."""
        noted = sorted((entry.change for entry in row.notes), key=lambda change: change.new)
        shown = [part for piece in pieces for part in _with_notes(piece, noted) if part.text]
        while shown and shown[0].text.isspace():
            del shown[0]
        while shown and shown[-1].text.isspace():
            del shown[-1]
        last, marks = {piece.change: i for i, piece in enumerate(shown)}, []
        for index, (role, text, change, *_) in enumerate(shown):
            text = text.lstrip() if not index else text
            text = escape_lines(text.rstrip() if index == len(shown) - 1 else text)
            is_labelled = change and (not is_old or change.op == "delete")
            marks.append(
                self._mark(role, text, change, bool(is_labelled) and last[change] == index)
            )
        row.entries += (self.marked[change] for change in last if change in self.marked)
        return marks

    def _paragraphs(self, parts: Sequence[Part], inline: Sequence[MarkedText], row: Row) -> Row:
        before = (piece for part in parts for piece in self.marking.old_side(part))
        after = (piece for part in parts for piece in self.marking.new_side(part))
        cells = {"before": self._marks(before, row, True), "after": self._marks(after, row)}
        sides = zip(self.documents, parts[0][:2], cells.values(), strict=True)
        old, new = (
            str(document.number(first_visible(document.text, span))) if marks else ""
            for document, span, marks in sides
        )
        if row.entries:
            cells["both"] = self._marks(inline, row)
        for name, marks in cells.items():
            is_mirrored = is_right_to_left("".join(mark.text for mark in marks))
            row.cells.append((name, old if name == "before" else new, is_mirrored, marks))
        return row

    def _notes(self, rows: Sequence[Sequence[Part]]) -> list[list[Entry]]:
        """Give each change beside the text to the row that it is in."""
        starts = [
            [first_visible(text, parts[0][:2][side]) for parts in rows]
            for side, text in enumerate(self.versions.texts)
        ]
        notes: list[list[Entry]] = [[] for _ in rows]
        for change in (change for change in self.versions.beside if change in self.entries):
            side = int(change.op != "delete")
            index = bisect_right(starts[side], change.spans[side][0]) - 1
            notes[max(index, 0)].append(self.entries[change])
        return notes

    def items(self) -> list[Any]:
        """List the rows of paragraphs, and each table with its name and its rows."""
        rows = list(rows_of(self.versions, self.documents)) or [[Part((0, 0), (0, 0))]]
        tables = Tables(self.comparison._outlines, self.comparison._pairs, self.marking)
        items: dict[int, Row | Table] = {}
        table_rows: dict[tuple[int, float], Row] = defaultdict(Row)
        for parts, notes in zip(rows, self._notes(rows), strict=True):
            inline = [piece for part in parts for piece in self.marking.inline(part)]
            if (places := tables.add(inline)) is None:
                row = self._paragraphs(parts, inline, Row(notes=notes))
                items[id(row)] = row
            elif places:
                items |= {id(table): table for table, _ in places}
                table_rows[id(places[0][0]), places[0][1]].notes += notes
        for table in tables.tables.values():
            columns = table.columns
            for number, cells in table.rows.items():
                row = table_rows[id(table), number]
                row.cells = [self._marks(cells.get(column, ()), row) for column in columns]
                _label_once(row.cells)
        return [
            item if isinstance(item, Row) else (item.name, [table_rows[key, n] for n in item.rows])
            for key, item in items.items()
        ]

    def by_kind(self) -> Iterator[tuple[str, list[Entry]]]:
        """Yield each kind with its changes. A move may be under two."""
        for kind in {**self.versions.counts(self.kinds), "move": 0}:
            entries = [e for e in self.entries.values() if kind in (e.change.kind, e.change.op)]
            if entries:
                yield kind, entries

    def outline(self) -> Iterator[tuple[str, str, list[Entry]]]:
        """Yield each clause that has changes: its name, its fate, and those."""
        comparison, groups = self.comparison, defaultdict(list)
        for change, entry in self.entries.items():
            groups[comparison._clause_names[comparison._clause_of(change)]].append(entry)
        fates = {n: fate for fate, names in reversed(comparison.clauses.items()) for n in names}
        for name, entries in groups.items():
            yield name or "Outside the clauses", fates.get(name, "changed"), entries

    def pages(self, paths: Sequence[Path]) -> dict[str, Any] | None:
        """Return the pairs of pages that have changes, and their pictures, for two PDFs."""
        changes = [change for change, entry in self.marked.items() if entry.group != "form"]
        if any(document.format != "pdf" for document in self.documents) or not changes:
            return None
        groups = spreads(self.documents, changes)
        numbers = [sorted(set(side_groups)) for side_groups in zip(*groups, strict=True)]
        return {
            "pictures": [dict(pictures(*both)) for both in zip(paths, numbers, strict=True)],
            "spreads": {
                pages: [(self.marked[change], boxes) for change, *boxes in group]
                for pages, group in groups.items()
            },
        }

    def filter_name(self) -> str:
        """Name what `--only` has left."""
        kinds = list(self.kinds or ())
        if set(KINDS) <= set(kinds):
            kinds = ["meaning", *(kind for kind in HARMLESS if kind in kinds)]
        return ", ".join(sorted(kinds))


def _label_once(cells: Sequence[list[Mark]]) -> None:
    """Leave a change's label in its first cell alone."""
    seen = set()
    for marks in cells:
        for index, (text, tag, attributes) in enumerate(marks):
            if attributes.get("data-change") in seen:
                marks[index] = Mark(text, tag, {**attributes, "data-label": ""})
        seen |= {mark.attributes["data-change"] for mark in marks if mark.tag}


def _with_notes(piece: MarkedText, changes: Sequence[Change]) -> Iterator[MarkedText]:
    """Mark the kept words that changes beside the text are about. One at a point gets a word."""
    if piece.change is None and (offset := piece.start) is not None:
        text = piece.text
        for change in (change for change in changes if change.kind != "form"):
            start, end = (i - offset for i in change.new)
            if start == end and change.op != "delete" and 0 <= start < len(text):
                end = len(text) - len(text[start:].lstrip().partition(" ")[2])
            if (start := max(start, 0)) < (end := min(end, len(text))):
                yield piece._replace(text=text[:start], start=offset)
                yield MarkedText("noted", text[start:end], change)
                text, offset = text[end:], offset + end
        piece = piece._replace(text=text, start=offset)
    yield piece


def review_page(
    comparison: Comparison,
    paths: Sequence[Path],
    names: Sequence[str],
    kinds: Collection[str] | None = None,
) -> str:
    """Render a comparison of two files. With `kinds`, only such changes are counted and visited."""
    page = _Page(comparison, kinds)
    lines = [line for line in summary(comparison) if not line.startswith("Clauses")]
    if page.entries:  # the counter has the total
        lines[0] = lines[0].partition(". ")[2]
    return str(
        macros("tools/diff/page.html").page(
            documents=list(zip(names, page.documents, strict=True)),
            summary=lines,
            is_judged=page.versions.is_judged,
            only=page.filter_name(),
            groups=Counter(entry.group for entry in page.entries.values()),
            outline=list(page.outline()),
            kinds=list(page.by_kind()),
            items=page.items(),
            pages=page.pages(paths),
        )
    )
