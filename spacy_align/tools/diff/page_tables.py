"""Lay the two versions of a table over each other, with rows and columns paired as compared."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...files.documents.document import Cell
from ...views.marking import MarkedText, Marking
from .outline import Clause, Outline

_EDGE = re.compile(r" ?\| ")  # how a document's text shows where a cell starts
# A table, row or column of the new version is its number. One that only the old has is this higher.
_ONLY_OLD = 0.5


@dataclass
class Table:
    """The marked text of each cell, by row and column."""

    name: str
    rows: dict[float, dict[float, list[MarkedText]]] = field(default_factory=dict)

    @property
    def columns(self) -> list[float]:
        return sorted({column for cells in self.rows.values() for column in cells})


class Tables:
    """Sorts a comparison's marked text into the cells of its tables."""

    def __init__(
        self, outlines: Sequence[Outline], pairs: dict[Clause, Clause], marking: Marking
    ) -> None:
        self.outlines, self.marking = outlines, marking
        self.tables: dict[float, Table] = {}
        self.partners: dict[tuple, float] = {}  # of the old version's tables, rows and columns
        for old, new in ((a.cell, b.cell) for a, b in pairs.items() if a.cell and b.cell):
            self.partners |= zip(self._keys(old), new, strict=True)

    @staticmethod
    def _keys(cell: Cell) -> list[tuple]:
        return [(cell.table,), (cell.table, "row", cell.row), (cell.table, "column", cell.column)]

    def _split(self, piece: MarkedText) -> Iterator[tuple[int, Clause, MarkedText]]:
        """Cut a piece at each clause. Yield the parts that show, with their side and clause."""
        side = int(piece.old is None)
        start, end = piece.old or (piece.start or 0, (piece.start or 0) + len(piece.text))
        outline, text = self.outlines[side], self.marking.texts[side]
        inner = outline.cells_in(Clause(start + 1, end))
        for first, last in pairwise([start, *(clause.start for clause in inner), end]):
            clause = outline.at(first)
            if clause.cell and first <= clause.start and (edge := _EDGE.match(text, first, last)):
                first = edge.end()
            yield side, clause, piece._replace(text=text[first:last], start=first if side else None)

    def add(self, pieces: Iterable[MarkedText]) -> list[tuple[Table, float]] | None:
        """Put pieces into their cells, and return their rows. Return None for running text."""
        placed = (piece for piece in pieces if piece.start is not None or piece.role == "old")
        parts = [part for piece in placed for part in self._split(piece)]
        shown = [clause for _, clause, part in parts if part.text.strip()]
        if not (shown and all(clause.cell for clause in shown)):
            return None
        rows = []
        for side, clause, part in parts:
            if clause in shown and clause.cell:
                number, row, column = (
                    position if side else self.partners.get(key, position + _ONLY_OLD)
                    for key, position in zip(self._keys(clause.cell), clause.cell, strict=True)
                )
                table = self.tables.setdefault(number, Table(self.outlines[side].name(clause)))
                table.rows.setdefault(row, defaultdict(list))[column].append(part)
                rows.append((table, row))
        return rows
