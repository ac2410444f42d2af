"""One file of pairs, in whichever format it is."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from ...errors import AlignError
from ...text.lines import name_of, read_exact_lines
from ..suffixes import suffix_of
from .delimited import TableRow
from .json_pairs import is_json, json_items, json_rows
from .rows import SAMPLE_LINES, Layout, Row
from .table_pairs import cut_into_cells, table_rows
from .workbook import is_workbook, sheet_rows


def is_table(path: Path) -> bool:
    """Tell by its suffix whether a file is CSV, TSV or a workbook."""
    return is_workbook(path) or suffix_of(path) in (".csv", ".tsv")


def read_pairs(path: Path, layout: Layout = Layout()) -> Iterator[Row]:
    """Stream the rows of one file. Empty rows are no rows."""
    name, suffix = name_of(path), suffix_of(path)
    if is_workbook(path):
        yield from table_rows(sheet_rows(path, layout.sheet), f"{name}, row", name, layout)
        return
    if layout.sheet:
        raise AlignError(f"{name}: is no .xlsx workbook, so it has no sheets. Leave --sheet out.")
    read = partial(read_exact_lines, path, layout.encoding)
    lines, sample = read(), []
    while more := list(islice(lines, SAMPLE_LINES)):
        sample += more
        if any(map(str.strip, more)):
            break
    else:
        return
    if layout.separator is None and is_json(sample, suffix):
        yield from json_rows(json_items(sample, lines, name, suffix), layout)
    else:
        again = read if path.is_file() else None
        rows, separator = cut_into_cells(sample, lines, again, name, suffix, layout)
        yield from table_rows(rows, f"{name}, line", name, layout, separator)


def rows_of_table(path: Path, encoding: str | None = None) -> Iterator[TableRow]:
    """Read the rows that hold anything, of a workbook, TSV or CSV. They may differ in length."""
    for row in sheet_rows(path, None) if is_workbook(path) else _uneven_rows(path, encoding):
        if row.error:
            raise AlignError(f"{path}, row {row.number}: {row.problem}")
        if row.is_filled:
            yield row


def _uneven_rows(path: Path, encoding: str | None) -> Iterator[TableRow]:
    read, suffix = partial(read_exact_lines, path, encoding), suffix_of(path)
    sample = list(islice(lines := read(), SAMPLE_LINES)) or [""]
    # The separator is the one that most lines have, since none need cut them evenly.
    marks = "\t" if suffix == ".tsv" else ",;\t" if suffix == ".csv" else "\t,;"
    separator = max(marks, key=lambda mark: sum(mark in line for line in sample))
    return cut_into_cells(sample, lines, read, str(path), suffix, Layout(separator=separator))[0]
