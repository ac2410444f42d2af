"""A document's clauses, and how a reviewer names a place in it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from textwrap import shorten

from ...files.documents.document import FLOATING, Block, Cell, Document
from ...text.layout import LONGEST_SMALL_WORD

_TITLE = re.compile(
    r"[\"“](?P<term>[^\"”\n]{1,60})[\"”]|(?P<title>[^.:\n]{1,70})(?:[.:](?=\s|$)|$)"
)
_TITLE_WORDS = 7
_LONGEST_NAME = 50  # characters
_HEADING = re.compile(r"[^\W\d_][^\n\t]{1,78}[\w)?]")  # one line, with no full stop
_HEADING_WORDS = 12  # at most. The paragraph under it has more.
_FEW_WORDS = 3  # so few are a title with or without capitals


@dataclass(eq=False)
class Clause:
    """A heading or a numbered block with the blocks after it; a cell; or a floating block."""

    start: int
    end: int
    kind: str = "text"  # or "cell", or a floating kind
    number: str = ""
    title: str = ""
    parent: str = ""  # the name of the heading or the titled clause above it
    cell: Cell | None = None
    is_heading: bool = False
    title_end: int = 0  # the offset after its title

    @property
    def name(self) -> str:
        if self.number and not self.title and self.parent:
            return f"{self.parent}, {self.number}"
        return f"{self.number} {self.title}".strip()


def _short(text: str) -> str:
    return shorten(text[: 4 * _LONGEST_NAME], _LONGEST_NAME, placeholder=" …")


def _title(document: Document, block: Block) -> str:
    """Return a heading's text, or the few words that a numbered paragraph opens with."""
    text = document.text[block.body : block.end].strip()
    if block.kind == "heading":
        return _short(re.sub(r"^\\\w+\*?\{|\}$", "", text))
    if not (match := _TITLE.match(text)):
        return ""
    words = (match["term"] or match["title"]).split()
    is_short = len(words) <= _FEW_WORDS
    is_titled = all(word[0].isupper() or len(word) <= LONGEST_SMALL_WORD for word in words)
    is_whole_sentence = text.endswith(".") and match.end() == len(text) and not is_short
    is_title = len(words) <= _TITLE_WORDS and (is_titled or is_short) and not is_whole_sentence
    return " ".join(words) if is_title else ""


def _looks_like_heading(text: str, block: Block, following: Block | None) -> bool:
    """Tell whether a paragraph with no number is a short line that stands over a longer one."""
    line = text[block.start : block.end].strip()
    if block.kind != "paragraph" or block.body > block.start or not _HEADING.fullmatch(line):
        return False
    below = text[following.body : following.end].split() if following else []
    is_title = line[0].isupper() and not re.search(r"\d|[a-z]: |\. ", line)
    return is_title and len(line.split()) <= _HEADING_WORDS < len(below)


class Outline:
    """A document cut into clauses.

    With `has_cells` false, tables are read as running text, as they are in a PDF.
    """

    def __init__(self, document: Document, has_cells: bool = True) -> None:
        self.document, self.clauses = document, [Clause(0, 0)]
        heading, running = "", self.clauses[0]
        titled: dict[str, str] = {}  # the name of the last titled clause with each number
        for block, following in zip_longest(document.blocks, document.blocks[1:]):
            if _looks_like_heading(document.text, block, following):
                block = replace(block, kind="heading")
            last, new = self.clauses[-1], None
            if block.cell and has_cells:
                if block.cell != last.cell:
                    new = Clause(0, 0, "cell", parent=running.name, cell=block.cell)
            elif block.kind in FLOATING:
                if block.name != last.title or block.name == "Annotation":
                    new = Clause(0, 0, block.kind, title=block.name)
            elif block.kind == "heading" or block.number[:1].isalnum():
                new = running = Clause(0, 0, "text", block.number, _title(document, block))
                new.parent = titled.get(block.number.rpartition(".")[0], heading)
                titled |= {block.number: new.name} if block.number and new.title else {}
                if new.title and document.text[block.body] not in '"“':  # a defined term is none
                    new.title_end = min(block.body + len(new.title) + 1, block.end)
                new.is_heading = block.kind == "heading"
                heading = new.name if new.is_heading else heading
            elif last.cell:  # after a table, the clause goes on under its name
                new = Clause(0, 0, "text", "", running.name)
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

    @cached_property
    def rows(self) -> dict[tuple[int, int], list[Clause]]:
        """The cells of each row, by its table and its number."""
        rows = defaultdict(list)
        for clause in self.clauses:
            if clause.cell:
                rows[clause.cell[:2]].append(clause)
        return dict(rows)

    def cells_in(self, row: Clause) -> list[Clause]:
        return self.clauses[bisect_left(self.starts, row.start) : bisect_left(self.starts, row.end)]

    def headers(self, cell: Cell) -> list[str]:
        """Return the words that head a cell's row and its column."""
        cells = self.tables[cell.table]
        places = ([(cell.row, 0)] if cell.column and cell.row else []) + [(0, cell.column)]
        return [_short(self.words(cells[place])) for place in places if place in cells]

    @cached_property
    def by_number(self) -> dict[str, Clause]:
        """The clauses whose number no other has. A heading's wins over the items of lists."""
        clauses: dict[str, Clause] = {}
        for candidates in (self.clauses, [clause for clause in self.clauses if clause.is_heading]):
            counts = Counter(clause.number for clause in candidates)
            clauses |= {c.number: c for c in candidates if c.number and counts[c.number] == 1}
        return clauses

    def name(self, clause: Clause) -> str:
        if clause.cell is None:
            return clause.name
        return ", ".join(filter(None, [clause.parent, f"Table {clause.cell.table + 1}"]))

    def place(self, offset: int, is_row: bool = False) -> str:
        """Name a place, such as "8.2 Liability cap (a)" or "Table 1, Rent, Price"."""
        document, clause = self.document, self.at(offset)
        name = self.name(clause)
        if clause.cell and is_row:
            name += f", {_short(self.words(clause)) or f'row {clause.cell.row + 1}'}"
        elif clause.cell:
            position = f"row {clause.cell.row + 1}, column {clause.cell.column + 1}"
            name += ", " + (", ".join(filter(None, self.headers(clause.cell))) or position)
        elif name and (item := document.blocks[document.block_at(offset)].number).startswith("("):
            name += f" {item}"
        unit = document.place(offset) if not name or document.unit == "page" else ""
        return ", ".join(filter(None, [name, unit]))
