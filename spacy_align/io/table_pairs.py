"""Pairs as the rows of a table: TSV, CSV or `a ||| b`."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from .columns import choose_columns, find_column, usual_columns
from .delimited import Fields, Line, records, sniff
from .rows import SAMPLE_LINES, Layout, Row

_MOST_TITLE_ROWS = 20


def table_rows(
    sample: list[Line], rest: Iterable[Line], name: str, layout: Layout
) -> Iterator[Row]:
    separator = layout.separator
    if len(hint := sample[0][1].strip(' "')) == 5 and hint.lower().startswith("sep="):  # Excel's
        separator, sample = separator or hint[4], sample[1:]
    dialect = sniff(sample, name, separator, layout.quoted)
    is_bars = dialect.separator == "|||"
    stream = (
        r for r in records(chain(sample, rest), dialect) if any(r[1]) or (is_bars and len(r[1]) > 1)
    )
    first = list(islice(stream, SAMPLE_LINES))
    at = _find_header(first, layout, name)
    header, body = ([], first) if at is None else (first[at][1], first[at + 1 :])
    width = max(len(header) or dialect.width, 2)
    names = [(header[i] if i < len(header) else "") or str(i + 1) for i in range(width)]
    filled = [header] + [cells for _, cells in body if len(cells) == width]
    used = [i for i in range(width) if any(i < len(cells) and cells[i] for cells in filled)]
    # An id must not stand in for a text whose column is missing.
    ids = find_column(header, "id")
    texts = [i for i in (used if len(used) > 1 else range(width)) if i != ids]
    source, target = choose_columns(names, texts, layout.source, layout.target, name)
    keys = [n if names.index(n) == i else f"{n}_{i + 1}" for i, n in enumerate(names)]
    for number, cells in chain(body, stream):
        place = f"{name}, line {number}"
        if len(cells) <= max(source, target) or any(cells[width:]):
            fix = (
                f"Is the separator {dialect.name}? If not, give --separator."
                if len(cells) < width
                else (
                    f"Does a text hold {dialect.name}? Then put it in double quotes, or remove"
                    " that."
                )
            )
            count = f"{len(cells)} column{'s' * (len(cells) != 1)}"
            expected = (
                ", ".join(names)
                if header
                else "source, target"
                if width == 2
                else "like the other rows"
            )
            yield Row(place, problem=f"found {count}, expected {width} ({expected}). {fix}")
        else:
            cells += [""] * (width - len(cells))
            others = {
                keys[i]: cells[i]
                for i in range(width)
                if i not in (source, target) and (i in used or cells[i])
            }
            yield Row(place, cells[source], cells[target], others)


def _find_header(first: Sequence[Fields], layout: Layout, name: str) -> int | None:
    """The header's position. Rows above it are a title."""
    if layout.header is False:
        return None
    rows = [cells for _, cells in first[:_MOST_TITLE_ROWS]]
    wanted = [
        column for column in (layout.source, layout.target) if column and not column.isdecimal()
    ]
    widest = [at for at, cells in enumerate(rows) if sum(map(bool, cells)) > 1]
    for at, cells in enumerate(rows):
        named = (
            all(find_column(cells, column) is not None for column in wanted)
            if wanted
            else usual_columns(cells) or _is_half_a_header(cells)
        )
        # "old" and "new" further down a list of pairs are a pair.
        if named and sum(sum(map(bool, row)) >= sum(map(bool, cells)) for row in rows[:at]) <= (
            (at > 0 and len(cells) > 2) or " ".join(cells).lower() == "source target"
        ):
            return at
    if not widest:
        return None
    if layout.header or wanted:
        return widest[0]
    top, *others = (rows[at] for at in widest)
    if (
        len(set(top)) == len(top)
        and not any(" " in cell or cell[-1:] in ".!?" for cell in top)
        and len(others) > 1
        and all(" " in "".join(row) for row in others)
    ):
        warnings.warn(
            f"{name}, line {first[widest[0]][0]}: read as a pair, though it may be a header. "
            "--header skips it, and --no-header keeps it without this message.",
            stacklevel=2,
        )
    return None


def _is_half_a_header(cells: Sequence[str]) -> bool:
    return None not in (find_column(cells, "id"), find_column(cells, "source", "target"))
