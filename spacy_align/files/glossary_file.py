"""A glossary as a table: one concept on each row, and its terms in the cells."""

import re
from pathlib import Path

from ..errors import AlignError, quote
from ..text.english.glossary import Glossary, checked_row
from ..text.lines import BAD_BYTES, has_bad_bytes
from .pairs.one_file import rows_of_table

MOST_ROWS = 1_000_000
_COLUMN_NAME = re.compile(
    r"(preferred |other |alternative )?(term|synonym|variant|alias|concept|name)(e?s)?[ _]?\d*",
    re.I,
)


def read_glossary(name: str) -> Glossary:
    """Read TSV, CSV or a workbook. A header such as `term, synonym` is skipped."""
    path = Path(name).expanduser()
    rows: list[list[str]] = []
    for row in rows_of_table(path):
        place, cells = f"{path}, row {row.number}", [cell for cell in row.cells if cell.strip()]
        if row.formulas:
            raise AlignError(
                f"{place}: a formula has no stored value. Open the workbook in a spreadsheet "
                "program, and save it."
            )
        if any(map(has_bad_bytes, cells)):
            raise AlignError(f"{place}: {BAD_BYTES.replace(', or give --encoding', '')}")
        if row.number > MOST_ROWS:
            raise AlignError(f"{place}: the limit is {MOST_ROWS:,} rows. Keep those that you need.")
        if rows or not _is_header(cells, place):
            rows.append(checked_row(cells, place))
    if not rows:
        raise AlignError(f"{path}: holds no terms. Put the terms of one concept on each row.")
    return Glossary(rows, name)


def _is_header(cells: list[str], place: str) -> bool:
    """Tell whether a glossary's first row is a header.

    A header with a column of notes is refused, since those would be taken for terms.
    """
    others = [cell for cell in cells if not _COLUMN_NAME.fullmatch(cell.strip())]
    if others and (len(cells) - len(others) > 1 or cells[0].strip().lower() == "term"):
        raise AlignError(
            f"{place}: looks like a header, and the column {quote(others[0])} may hold no terms. "
            "Remove that column, or else the header."
        )
    return not others
