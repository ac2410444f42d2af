"""A glossary as a table: one concept on each row, and its terms in the cells."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..english.glossary import Glossary, checked_row
from ..errors import AlignError
from ..text.files import BAD_BYTES, has_bad_bytes, read_exact_lines
from .delimited import TableRow
from .pairs import suffix_of
from .rows import SAMPLE_LINES, Layout
from .table_pairs import cut_into_cells
from .workbook import is_workbook, sheet_rows

MOST_ROWS = 1_000_000
_COLUMN_NAME = re.compile(
    r"(preferred |other |alternative )?(term|synonym|variant|alias|concept|name)(e?s)?[ _]?\d*",
    re.I,
)


def read_glossary(name: str) -> Glossary:
    """Read TSV, CSV or a workbook. A header such as `term, synonym` is skipped."""
    path, rows = Path(name).expanduser(), []
    for row in _table_rows(path):
        place, cells = f"{path}, row {row.number}", [cell for cell in row.cells if cell.strip()]
        if row.error:
            raise AlignError(
                f"{place}: a quotation mark is not closed as CSV requires ({row.error}). Double a "
                "mark within a quoted cell."
            )
        if row.formulas:
            raise AlignError(
                f"{place}: a formula has no stored value. Open the workbook in a spreadsheet "
                "program, and save it."
            )
        if any(map(has_bad_bytes, cells)):
            raise AlignError(f"{place}: {BAD_BYTES.replace(', or give --encoding', '')}")
        if row.number > MOST_ROWS:
            raise AlignError(f"{place}: the limit is {MOST_ROWS:,} rows. Keep those that you need.")
        if cells and (rows or not all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in cells)):
            rows.append(checked_row(cells, place))
    if not rows:
        raise AlignError(f"{path}: holds no terms. Put the terms of one concept on each row.")
    return Glossary(rows, name)


def _table_rows(path: Path) -> Iterable[TableRow]:
    if is_workbook(path):
        return sheet_rows(path, None)
    lines = list(read_exact_lines(path))
    if not lines:
        return []
    # Rows differ in their number of terms, so the separator is not the one that cuts most evenly.
    text = "".join(lines)
    marks = ["\t"] if "\t" in text or suffix_of(path) == ".tsv" else [",", ";"]
    separator = max(marks, key=lambda mark: sum(mark in line for line in lines))
    sample, rest = lines[:SAMPLE_LINES], lines[SAMPLE_LINES:]
    layout = Layout(separator=separator)
    return cut_into_cells(sample, rest, lines.copy, str(path), suffix_of(path), layout)[0]
