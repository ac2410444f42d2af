"""Cut lines into cells, finding out the separator and whether quotation marks are syntax."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..errors import AlignError
from ..text.files import MAX_LINE
from .columns import usual_columns

Line = tuple[int, str]  # number and text
Fields = tuple[int, list[str]]  # number of its first line, and cells

BARS = "|||"
MOST_LINES_IN_A_ROW = 2_000
_NAMES = {"\t": "a tab", ",": "a comma", ";": "a semicolon", "|": "a bar", BARS: "|||"}


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool | None  # None: only in a row that can be read in no other way
    width: int  # of most rows

    @property
    def name(self) -> str:
        return _NAMES.get(self.separator, repr(self.separator))


def records(lines: Iterable[Line], dialect: Dialect) -> Iterator[Fields]:
    """A stray quotation mark never swallows the rows after it."""
    source, ahead = iter(lines), deque[Line]()

    def upcoming() -> Iterator[str]:
        yield from [text for _, text in ahead]
        while len(ahead) < MOST_LINES_IN_A_ROW and (line := next(source, None)):
            ahead.append(line)
            yield line[1]

    while ahead or next(upcoming(), None) is not None:
        number, text = ahead[0]
        cells, used = text.split(dialect.separator), 1
        if dialect.quoted is not False and any(cell.lstrip().startswith('"') for cell in cells):
            unquoted, count = _unquote(upcoming(), dialect.separator)
            plain = [line.split(dialect.separator) for _, line in list(ahead)[:count]]
            if unquoted is not None and _is_quoted(unquoted, plain, dialect):
                cells, used = unquoted, count
        for _ in range(used):
            ahead.popleft()
        yield number, [cell.strip() for cell in cells]


def _unquote(lines: Iterator[str], separator: str) -> tuple[list[str] | None, int]:
    """The first row under CSV's rules, if it obeys them, and the number of lines that it takes."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    spaces_after = re.compile(f'(?<!")((?:"")*") +(?={re.escape(separator)}|$)')
    tidied = (spaces_after.sub(r"\1", line) + "\n" for line in lines)
    reader = csv.reader(tidied, delimiter=separator, strict=True, skipinitialspace=separator != " ")
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None, 1


def _is_quoted(cells: list[str], plain: list[list[str]], dialect: Dialect) -> bool:
    if len(plain) > 1:
        whole_rows = all(len(row) == dialect.width for row in plain)
        fits = len(cells) == dialect.width or not dialect.width
        return fits and not (whole_rows and (dialect.separator == "\t" or len(plain) > 2))
    return (
        bool(dialect.quoted)
        or len(plain[0]) != len(cells) == dialect.width
        or any(map(_doubles_quotes, plain[0]))
    )


def _is_wrapped(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")


def _doubles_quotes(cell: str) -> bool:
    return _is_wrapped(cell.strip()) and '""' in cell.strip()[1:-1]


def _tab_quoting(sample: Sequence[Line]) -> bool | None:
    """Most TSV has no quoting, but spreadsheets and CSV libraries write it with."""
    rows = [[cell.strip() for cell in text.split("\t")] for _, text in sample if "\t" in text]
    cells = [cell for row in rows for cell in row if any(map(str.isalpha, cell))]
    bare = [cell for cell in cells if not _is_wrapped(cell)]
    if any('"' in cell.strip('"').replace('""', "") for cell in bare):
        return None
    bare = [cell for cell in bare if '"' not in cell]
    commas_wrapped = sum("," in cell for cell in cells) > 1 and not any(
        "," in cell for cell in bare
    )
    header_wrapped = (
        bool(rows) and all(map(_is_wrapped, rows[0])) and usual_columns(rows[0]) is not None
    )
    wrapped = any(map(_is_wrapped, cells))
    return (
        True
        if wrapped
        and (not bare or commas_wrapped or header_wrapped or any(map(_doubles_quotes, cells)))
        else None
    )


def _try(
    sample: Sequence[Line], separator: str, quoted: bool | None
) -> tuple[Dialect, float, bool]:
    """A dialect, the share of rows that fit it, and whether it shows a usual header."""
    if separator == BARS:
        quoted = False
    elif quoted is None:
        quoted = _tab_quoting(sample) if separator == "\t" else True
    rows = [cells for _, cells in records(sample, Dialect(separator, quoted, 0)) if any(cells)]
    header = next((row for row in rows[:20] if usual_columns(row)), None)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
    return Dialect(separator, quoted, width), widths[width] / max(len(rows), 1), header is not None


def sniff(
    sample: Sequence[Line], name: str, separator: str | None = None, quoted: bool | None = None
) -> Dialect:
    """The dialect of a file's first lines. A separator or quoting that is given is obeyed."""
    if separator is not None:
        if len(separator) != 1 and separator != BARS:
            raise AlignError(f"The separator is {separator!r}. Use one character, `tab` or `|||`.")
        return _try(sample, separator, quoted)[0]
    tried = {
        separator: _try(sample, separator, quoted) for separator in (BARS, "\t", ",", ";", "|")
    }
    for dialect, _, has_header in tried.values():
        if has_header:
            return dialect
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    # Sentences hold commas and semicolons, but hardly ever these two.
    dialect, share, _ = max(tried[BARS], tried["\t"], key=lambda found: found[1])
    if share >= 0.5 or (share > 0 and suffix != "csv"):
        return dialect
    comma, semicolon = tried[","], tried[";"]
    if comma[1] == semicolon[1] > 0:
        raise AlignError(
            f"{name}: commas and semicolons both cut the rows evenly, so the separator is "
            "ambiguous. Give --separator ',' or --separator ';'."
        )
    dialect, share, _ = max(comma, semicolon, key=lambda found: found[1])
    rows = sum(bool(text.strip()) for _, text in sample)
    if share > 0 and (
        suffix == "csv"
        or (share >= 0.9 and (rows > 2 or suffix != "tsv") and suffix != "txt")
        or (share == 1 and dialect.separator == ";")
    ):
        return dialect
    return tried["\t"][0]
