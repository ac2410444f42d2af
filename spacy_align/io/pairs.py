"""One text file of pairs, in whichever format it is."""

from collections.abc import Iterator
from pathlib import Path

from ..text.files import name_of, read_lines
from .delimited import Line
from .json_pairs import is_json, json_items, json_row
from .rows import SAMPLE_LINES, Layout, Row
from .table_pairs import table_rows


def read_pairs(path: Path, layout: Layout = Layout()) -> Iterator[Row]:
    """Stream the rows of one file. Its content decides the format, and empty rows are no rows."""
    name = name_of(path)
    lines = enumerate(read_lines(path, layout.encoding), 1)
    sample: list[Line] = []
    for line in lines:
        if line[1].strip() or sample:
            sample.append(line)
        if len(sample) == SAMPLE_LINES:
            break
    if not sample:
        return
    if layout.separator is None and is_json(sample, name):
        for place, item in json_items(sample, lines, name):
            yield json_row(item, place, layout)
    else:
        yield from table_rows(sample, lines, name, layout)
