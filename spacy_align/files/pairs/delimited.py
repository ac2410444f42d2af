"""Cut lines into cells with Python's `csv`, in one dialect for the whole file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...errors import AlignError
from ...text.lines import MAX_LINE
from .columns import usual_columns

BARS = "|||"
SEPARATORS = {BARS: BARS, "\t": "a tab", ",": "a comma", ";": "a semicolon", "|": "a bar"}
_HEADER_WITHIN = 20  # rows, which leaves room for a title above a table
_NEARLY_ALL = 0.9  # the share of rows that commas must cut alike, where the suffix does not say so
_TIE = 0.01  # in a .csv, a tab or bars win over commas that cut as evenly


class TableRow(NamedTuple):
    """The cells of a row, with the lines that they were read from."""

    number: int  # of its first line
    cells: list[str]
    lines: Sequence[str] = ()
    error: str = ""  # the parser's
    formulas: Mapping[int, str] = {}  # the names of the cells whose formula has no stored value

    @property
    def is_filled(self) -> bool:
        return bool(self.error or self.formulas or "".join(self.cells).strip())

    @property
    def problem(self) -> str:
        """Say the parser's error, with its fix."""
        return (
            f"a quotation mark here is not closed as CSV requires ({self.error}). Double a mark "
            "within a quoted cell, and see that the file is whole."
        )


def parse(
    lines: Iterable[str], separator: str, quoted: bool, padded: bool = False
) -> Iterator[TableRow]:
    """Cut lines into cells.

    If `padded`, there may be spaces between a quoted cell and its separators.
    """
    if not quoted:
        for number, line in enumerate(lines, 1):
            yield TableRow(number, line.rstrip("\r\n").split(separator), [line])
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    taken: list[str] = []
    after = re.compile(f'" +(?={re.escape(separator)}|\\s*$)')

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield after.sub('"', line) if padded else line

    reader = csv.reader(noted(), delimiter=separator, strict=True, skipinitialspace=padded)
    while True:
        number, cells, problem = reader.line_num + 1, [], ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = str(error)
        yield TableRow(number, cells, taken[:], problem)
        taken.clear()


def is_unclosed(row: TableRow) -> bool:
    """Tell whether a quotation mark has taken in the lines after it, or the file ends within it."""
    return bool(row.error) and (len(row.lines) > 1 or "expected after" not in row.error)


def obeys(row: TableRow, separator: str, space: str = "", escaped: str = '""') -> bool:
    """Tell whether a writer of CSV could have made these lines: each quotation mark is syntax."""
    text, mark = "".join(row.lines).rstrip("\r\n"), re.escape(separator)
    cell = f'(?:{space}"[^"]*(?:{escaped}[^"]*)*"{space}|[^"{mark}]*)'
    return '"' not in text or re.fullmatch(f"{cell}(?:{mark}{cell})*", text) is not None


def find_separator(sample: Sequence[str], name: str, suffix: str) -> str:
    """Choose a table's separator.

    It is the one that shows a usual header; else the suffix's, or the one that cuts most evenly.
    `csv.Sniffer` takes the commas of prose for separators, even in a file with tabs.
    """
    shares = {}
    for separator in (mark for mark in SEPARATORS if any(mark in line for line in sample)):
        rows = [row.cells for row in parse(sample, separator, separator not in (BARS, "\t"), True)]
        if any(usual_columns(cells) for cells in rows[:_HEADER_WITHIN]):
            return separator
        widths = Counter(len(cells) for cells in rows if "".join(cells).strip() or not cells)
        most = max((count for width, count in widths.items() if width > 1), default=0)
        shares[separator] = most / max(widths.total(), 1)
    bars, tab, comma, semicolon = (shares.get(mark, 0) for mark in (BARS, "\t", ",", ";"))
    is_csv = suffix == ".csv"
    # Sentences hold commas and semicolons, but hardly ever the other two.
    if max(bars, tab) > (max(comma, semicolon, 0.5) - _TIE if is_csv else 0):
        chosen, rivals = BARS if bars >= tab else "\t", is_csv and comma == 1 == max(bars, tab)
    elif is_csv or semicolon == 1 or (suffix != ".txt" and max(comma, semicolon) >= _NEARLY_ALL):
        chosen, rivals = "," if comma >= semicolon else ";", comma == semicolon > 0
    else:
        return "\t"
    if rivals or (suffix == ".tsv" and chosen == "," and len(sample) < 3):
        raise AlignError(
            f"{name}: the separator is ambiguous, as commas could be part of the texts. Give "
            "--separator ',', --separator ';' or --separator tab."
        )
    return chosen


def is_quoted(lines: Iterable[str], separator: str, name: str) -> bool:
    """Tell whether quotation marks are syntax.

    CSV has them unless shown not to; TSV is the reverse.
    """
    widths: set[int] = set()  # as plain lines
    needed = spans_lines = is_broken = False
    bare: Counter[bool] = Counter()  # cells with words, by whether they hold a comma
    wrapped: Counter[bool] = Counter()
    for row in parse(lines, separator, True, padded=True):
        widths |= {line.count(separator) for line in row.lines if line.strip()}
        if not obeys(row, separator, " *"):
            if '\\"' in row.lines[0] and obeys(row, separator, escaped=r'(?<=\\)"'):
                raise AlignError(
                    f"{name}, line {row.number}: a quotation mark is escaped with a backslash, as "
                    "Spark and R do. Save the file with such marks doubled (Spark: escape='\"'; R: "
                    'qmethod="double"), or give --no-quoted to keep every mark as text.'
                )
            if separator == "\t":
                return False
            is_broken |= bool(row.error) and not is_unclosed(row)
        elif separator == "\t":
            text = "".join(row.lines)
            for cell in filter(re.compile(r"[^\W\d]").search, row.cells):
                (wrapped if f'"{cell}"' in text else bare)["," in cell] += 1
            has_syntax = any(re.search('["\t]', cell) for cell in row.cells)
            needed |= '"' in text and has_syntax and len(row.lines) == 1
            spans_lines |= len(row.lines) > 1
    if separator != "\t":
        return not (is_broken and len(widths) == 1)
    if spans_lines and len(widths) == 1 and not needed:
        raise AlignError(
            f"{name}: a quotation runs over several lines, each of which could also be a row. Give "
            "--quoted if it is one cell, or --no-quoted."
        )
    # Some writers quote all texts, and Excel those with a comma.
    is_habit = (bool(wrapped) and not bare) or (wrapped[True] > 1 and not bare[True])
    return needed or spans_lines or is_habit
