"""A document's clauses, and how a reviewer names a place in it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from ..formats.document import FLOATING, Block, Cell, Document

_TITLE = re.compile(
    r"[\"“](?P<term>[^\"”\n]{1,60})[\"”]|(?P<title>[^.:\n]{1,70})(?:[.:](?=\s|$)|$)"
)
_TITLE_WORDS = 7
_LONGEST_NAME = 50  # characters


@dataclass(eq=False)
class Clause:
    """A heading or a numbered block with the blocks after it; a cell; or a floating block."""

    start: int
    end: int
    kind: str = "text"  # or "cell", or a floating kind
    number: str = ""
    title: str = ""
    parent: str = ""  # the name of the heading above it
    cell: Cell | None = None
    is_heading: bool = False

    @property
    def name(self) -> str:
        if self.number and not self.title and "." not in self.number and self.parent:
            return f"{self.parent}, {self.number}"
        return f"{self.number} {self.title}".strip()


def _short(text: str) -> str:
    return shorten(text[: 4 * _LONGEST_NAME], _LONGEST_NAME, placeholder=" …")


def _title(document: Document, block: Block) -> str:
    """Return a heading's text, or the few words that a numbered paragraph opens with."""
    text = document.text[block.body : block.end].strip()
    if block.kind == "heading":
        return _short(re.sub(r"^\\\w+\*?\{|\}$", "", text))
    if not (found := _TITLE.match(text)):
        return ""
    words = (found["term"] or found["title"]).split()
    is_titled = all(word[0].isupper() or len(word) < 5 for word in words) or len(words) < 4
    is_whole_sentence = text.endswith(".") and found.end() == len(text) and len(words) > 3
    return (
        " ".join(words)
        if len(words) <= _TITLE_WORDS and is_titled and not is_whole_sentence
        else ""
    )


class Outline:
    """With `has_cells` false, tables are read as running text, as they are in a PDF."""

    def __init__(self, document: Document, has_cells: bool = True) -> None:
        self.document, self.clauses = document, [Clause(0, 0)]
        heading, running = "", self.clauses[0]
        for block in document.blocks:
            last = self.clauses[-1]
            if block.cell and has_cells:
                new = (
                    None
                    if block.cell == last.cell
                    else Clause(0, 0, "cell", parent=running.name, cell=block.cell)
                )
            elif block.kind in FLOATING:
                new = (
                    None
                    if block.name == last.title != "Annotation"
                    else Clause(0, 0, block.kind, title=block.name)
                )
            elif block.kind == "heading" or block.number[:1].isalnum():
                new = running = Clause(0, 0, "text", block.number, _title(document, block), heading)
                new.is_heading = block.kind == "heading"
                heading = new.name if new.is_heading else heading
            else:  # after a table, the clause goes on under its name
                new = Clause(0, 0, "text", "", running.name) if last.cell else None
            if new is not None:
                new.start = last.end = block.start
                self.clauses.append(new)
        self.clauses[-1].end = len(document.text)
        self.starts = [clause.start for clause in self.clauses]

    def at(self, offset: int) -> Clause:
        return self.clauses[max(bisect_right(self.starts, offset) - 1, 0)]

    def words(self, clause: Clause) -> str:
        body = self.document.blocks[self.document.block_at(clause.start)].body
        return " ".join(self.document.text[body : clause.end].split())

    @cached_property
    def tables(self) -> dict[int, dict[tuple[int, int], Clause]]:
        """The cells of each table, by their row and column."""
        tables: dict[int, dict[tuple[int, int], Clause]] = defaultdict(dict)
        for clause in self.clauses:
            if clause.cell:
                tables[clause.cell.table].setdefault(clause.cell[1:], clause)
        return tables

    def headers(self, cell: Cell) -> list[str]:
        """Return the words that head a cell's row and its column."""
        cells = self.tables[cell.table]
        places = [(cell.row, 0)] * bool(cell.column and cell.row) + [(0, cell.column)]
        return [_short(self.words(cells[place])) for place in places if place in cells]

    @cached_property
    def by_number(self) -> dict[str, Clause]:
        """The clauses whose number no other has. A heading's wins over the items of lists."""
        found: dict[str, Clause] = {}
        for some in (self.clauses, [one for one in self.clauses if one.is_heading]):
            counts = Counter(clause.number for clause in some)
            found |= {one.number: one for one in some if one.number and counts[one.number] == 1}
        return found

    def name(self, clause: Clause) -> str:
        if clause.cell is None:
            return clause.name
        return ", ".join(filter(None, [clause.parent, f"Table {clause.cell.table + 1}"]))

    def place(self, offset: int) -> str:
        """Name a place, such as "8.2 Liability cap (a)" or "Table 1, Rent, Price"."""
        document, clause = self.document, self.at(offset)
        name = self.name(clause)
        if clause.cell:
            position = f"row {clause.cell.row + 1}, column {clause.cell.column + 1}"
            name += ", " + (", ".join(filter(None, self.headers(clause.cell))) or position)
        elif name and (item := document.blocks[document.block_at(offset)].number).startswith("("):
            name += f" {item}"
        unit = document.place(offset) if not name or document.unit == "page" else ""
        return ", ".join(filter(None, [name, unit]))
