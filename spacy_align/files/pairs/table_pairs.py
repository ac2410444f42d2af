"""Pairs as the rows of a table: TSV, CSV, `a ||| b`, or a sheet of a workbook."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from ...errors import AlignError, counted
from ...text.lines import BAD_BYTES, has_bad_bytes
from .columns import choose_columns, find_column, usual_columns
from .delimited import (
    BARS,
    SEPARATORS,
    TableRow,
    find_separator,
    is_quoted,
    is_unclosed,
    obeys,
    parse,
)
from .non_pairs import Skipped, holds_units, why_no_pair
from .rows import SAMPLE_LINES, Layout, Row

_MOST_TITLE_ROWS = 20


def cut_into_cells(
    sample: list[str],
    rest: Iterable[str],
    again: Callable[[], Iterable[str]] | None,
    name: str,
    suffix: str,
    layout: Layout,
) -> tuple[Iterator[TableRow], str]:
    """Find a file's dialect, and return its rows and its separator.

    `again` gives all lines once more, unless they come through a pipe.
    """
    separator, quoted = layout.separator, layout.quoted
    if len(hint := sample[0].strip(' "\r\n')) == 5 and hint.lower().startswith("sep="):  # Excel's
        separator, sample[0] = separator or hint[4], "\n"
    separator = separator or find_separator(sample, name, suffix)
    if separator == BARS:
        quoted = False
    elif len(separator) != 1 or separator in '"\r\n':
        raise AlignError(f"The separator is {separator!r}. Use one character, `tab` or `|||`.")
    elif quoted is None and separator == "\t":
        lines = again or sample.copy
        quoted = any('"' in line for line in lines()) and is_quoted(lines(), separator, name)
    elif quoted is None:
        quoted = is_quoted(sample, separator, name)
    padded = separator != " " and any(
        not obeys(row, separator) and obeys(row, separator, " *")
        for row in parse(sample, separator, quoted, padded=True)
    )
    rows = parse(chain(sample, rest), separator, quoted, padded)
    if again is None and layout.quoted is None and not quoted and separator == "\t":
        rows = _warn_of_late_quoting(rows, name)
    return rows, separator


def _warn_of_late_quoting(rows: Iterable[TableRow], name: str) -> Iterator[TableRow]:
    for row in (rows := iter(rows)):
        yield row
        if row.number > SAMPLE_LINES and any(cell[:1] == '"' for cell in row.cells):
            message = "quotation marks are read as text. If they are syntax, give --quoted."
            warnings.warn(f"{name}, line {row.number}: {message}", stacklevel=2)
            yield from rows


def table_rows(
    rows: Iterable[TableRow], unit: str, name: str, layout: Layout, separator: str = ""
) -> Iterator[Row]:
    """Turn a table's rows into pairs.

    `unit` and a row's number make its place. A sheet has no separator.
    """
    stream = (row for row in rows if row.is_filled or (separator == BARS and len(row.cells) > 1))
    first = list(islice(stream, SAMPLE_LINES))
    if not first:
        return
    top = [[cell.strip() for cell in row.cells] for row in first[:_MOST_TITLE_ROWS]]
    header_index = _find_header(top, layout)
    header = [] if header_index is None else first[header_index].cells
    body = first if header_index is None else first[header_index + 1 :]
    widths = [len(row.cells) for row in body if len(row.cells) > 1]
    width = max(len(header) or max(dict.fromkeys(widths), key=widths.count, default=0), 2)
    names = [(header[i].strip() if i < len(header) else "") or str(i + 1) for i in range(width)]
    whole = [row.cells for row in body if len(row.cells) == width]
    values = [[cells[i] for cells in whole if cells[i].strip()] for i in range(width)]
    used = [i for i in range(width) if values[i] or (header[i : i + 1] or [""])[0].strip()]
    columns = {i: values[i] for i in (used if len(used) > 1 else range(width))}
    shown = header or (whole or [names])[0]
    source, target = choose_columns(names, columns, layout.source, layout.target, name, shown)
    if not header and layout.header is None and (doubtful := _possible_header(top)) is not None:
        raise AlignError(
            f"{unit} {first[doubtful].number}: may be a title or a header, since the rows below "
            "are longer. --header skips it with all above it, and --no-header reads it as a pair."
        )
    keys = [n if names.index(n) == i else f"{n}_{i + 1}" for i, n in enumerate(names)]
    # Spaces that also stand around the header's cells, or in all rows, are no part of the texts.
    lined_up = [any(c != c.strip() for c in cells) for cells in ([header] if header else whole)]
    strips = separator == BARS or (all(lined_up) and (bool(header) or len(lined_up) > 1))
    if strips and not header and separator != BARS:
        warnings.warn(f"{name}: the spaces around its cells are left out.", stacklevel=2)
    expected = ", ".join(names) if header else "source, target" if width == 2 else "like the others"
    mark = SEPARATORS.get(separator, repr(separator))

    skipped, heads = Skipped(name), [cell.strip() for cell in header]

    for row in chain(body, stream):
        place, cells = f"{unit} {row.number}", row.cells
        if strips:
            cells = [cell.strip() for cell in cells]
        if not separator:
            cells = cells + [""] * (width - len(cells))
        stripped = [cell.strip() for cell in cells] + [""] * (width - len(cells))
        texts = [stripped[source], stripped[target]]
        # The lines of `a ||| b` keep their places, since links are matched with them by position.
        may_skip = separator != BARS and not (row.error or row.formulas or any(cells[width:]))
        cause = why_no_pair(stripped, texts, heads) if may_skip else None
        if may_skip and header and row is body[0] and holds_units(stripped, texts, whole[1:]):
            cause = "units"
        if cause and len(cells) > 1:
            skipped.add(place, cause)
        elif row.error:
            problem = f"{row.problem} If the marks are text, give --no-quoted."
            if is_unclosed(row):  # where the next row starts is not known
                raise AlignError(f"{place}: {problem}")
            yield Row(place, problem=problem)
        elif formula := row.formulas.get(source) or row.formulas.get(target):
            fix = "Open the workbook in a spreadsheet program, and save it."
            yield Row(place, problem=f"the formula in {formula} has no stored value. {fix}")
        elif any(map(has_bad_bytes, cells)):
            yield Row(place, problem=BAD_BYTES)
        elif len(cells) <= max(source, target) or (separator and "".join(cells[width:]).strip()):
            fix = f"Does a text hold {mark}? Then put it in double quotes, or remove that."
            if len(cells) < width:
                fix = f"Is the separator {mark}? If not, give --separator."
            count = counted(len(cells), "column")
            yield Row(place, problem=f"found {count}, expected {width} ({expected}). {fix}")
        else:
            cells = cells + [""] * (width - len(cells))
            others = {
                keys[i] if i < width else str(i + 1): cell
                for i, cell in enumerate(cells)
                if i not in (source, target) and (i in used or cell.strip())
            }
            yield Row(place, cells[source], cells[target], others)
    skipped.report()


def _find_header(rows: list[list[str]], layout: Layout) -> int | None:
    """Return the header's position. Rows above it are a title."""
    if layout.header is False:
        return None
    wanted = [name for name in (layout.source, layout.target) if name and not name.isdecimal()]
    wide = [i for i, cells in enumerate(rows) if sum(map(bool, cells)) > 1]
    for index, cells in enumerate(rows):
        if wanted and all(find_column(cells, column) is not None for column in wanted):
            return index
        has_id = None not in (find_column(cells, "id"), find_column(cells, "source", "target"))
        if not wanted and (usual_columns(cells) or has_id):
            # "old" and "new" further down a list of words are a pair.
            is_among_words = len(cells) == 2 and any(map(_are_names, rows[index + 1 :]))
            pairs_above = sum(map(_are_sentences, rows[:index]))
            if index == wide[0] or not (is_among_words or pairs_above):
                return index
    is_expected = layout.header or wanted
    return (_possible_header(rows) or next(iter(wide), None)) if is_expected else None


def _possible_header(rows: list[list[str]]) -> int | None:
    """Find a row of short cells near the top that has only longer ones below."""
    last = max((i for i, cells in enumerate(rows) if _are_names(cells)), default=len(rows))
    is_near_top = last < min(3, len(rows) - 1) and not any(map(_are_sentences, rows[:last]))
    return last if is_near_top and len(set(rows[last]) - {""}) > 1 else None


def _are_sentences(cells: Sequence[str]) -> bool:
    return sum(cell.endswith(tuple(".!?")) for cell in cells) > 1


def _are_names(cells: Sequence[str]) -> bool:
    return all(cell.count(" ") < 3 and not cell.endswith(tuple(".!?")) for cell in cells)
