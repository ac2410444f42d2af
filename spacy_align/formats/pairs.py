"""Files of text pairs: TSV, CSV, `a ||| b`, JSON Lines, DocBin, or two files of parallel lines."""

import json
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from ..errors import AlignError, quote
from ..textfile import name_of, read_lines
from .columns import choose_columns, find_column, usual_columns
from .delimited import Line, Record, records, sniff

SAMPLE_LINES = 200
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. None leaves it to be found out."""

    source: str | None = None
    target: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    header: bool | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Row:
    """One pair, each side a string, a list of tokens or a Doc; or the reason that there is none."""

    place: str
    source: Any = ""
    target: Any = ""
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def __post_init__(self) -> None:
        # spaCy makes a token of a no-break space, which would shift the links after it.
        for side in ("source", "target"):
            if isinstance(text := getattr(self, side), str) and not text.isascii():
                object.__setattr__(self, side, re.sub("[\u00a0\u202f]", " ", text))

    def checked(self) -> "Row":
        if self.problem is not None:
            raise AlignError(f"{self.place}: {self.problem}")
        return self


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
    if layout.separator is None and _is_json(sample, name):
        for place, item in _json_items(sample, lines, name):
            yield json_row(item, place, layout)
    else:
        yield from _table_rows(sample, lines, name, layout)


def _is_json(sample: Sequence[Line], name: str) -> bool:
    if name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        return True
    start = "".join("".join(text[:100] for _, text in sample[:3]).split())
    return start.startswith(('{"', '[{"', '[["')) or (
        start.startswith('["') and sample[0][1].rstrip().endswith("]")
    )


def _loads(text: str) -> Any:
    """The value, or the error as a value."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def _json_items(sample: list[Line], rest: Iterable[Line], name: str) -> Iterator[tuple[str, Any]]:
    """The lines of JSON Lines, or the items of one JSON list."""
    first, text = sample[0]
    start = "".join("".join(text[:100] for _, text in sample[:3]).split())
    if (
        start.startswith(("[{", "[[", "[]")) and not _is_token_pair(_loads(text))
    ) or text.strip() in "[{":
        items = _loads("\n".join(text for _, text in chain(sample, rest)))
        if isinstance(items, Exception):
            line = first + getattr(items, "lineno", 1) - 1
            raise AlignError(
                f"{name}, line {line}: not valid JSON ({getattr(items, 'msg', items)}). Write one "
                "list of objects, or one object on each line."
            )
        for number, item in enumerate(items if isinstance(items, list) else [items], 1):
            yield f"{name}, pair {number}", item
    else:
        for number, text in chain(sample, rest):
            if text.strip():
                yield f"{name}, line {number}", _loads(text)


def _is_token_pair(item: Any) -> bool:
    return (
        isinstance(item, list)
        and len(item) == 2
        and all(
            isinstance(side, list) and all(isinstance(t, str) and " " not in t for t in side)
            for side in item
        )
    )


def json_row(item: Any, place: str, layout: Layout) -> Row:
    if isinstance(item, list):
        item = {str(number): value for number, value in enumerate(item, 1)}
    if not isinstance(item, dict):
        found = (
            f"not valid JSON ({getattr(item, 'msg', item)})"
            if isinstance(item, Exception)
            else f"found {quote(item)}"
        )
        return Row(
            place,
            problem=(
                f'{found}. Write one object like {{"source": "...", "target": "..."}} on each line.'
            ),
        )
    keys = list(item)
    # In an object, a key that is missing must not make another stand in for it.
    used = range(len(keys)) if find_column(keys, "id", "source", "target") is None else ()
    try:
        chosen = [
            keys[at] for at in choose_columns(keys, used, layout.source, layout.target, place)
        ]
    except AlignError as error:
        return Row(place, fields=item, problem=str(error).removeprefix(f"{place}: "))
    fields = {key: value for key, value in item.items() if key not in chosen}
    sides: list[Any] = []
    for key in chosen:
        value = item[key]
        if isinstance(value, str):
            sides.append(unicodedata.normalize("NFC", value).strip())
        elif isinstance(value, list) and all(isinstance(token, str) for token in value):
            sides.append([unicodedata.normalize("NFC", token) for token in value])
        else:
            return Row(
                place,
                fields=fields,
                problem=(
                    f"{quote(key)} is {quote(value)}. Give a string or a list of tokens; an empty"
                    ' side is "".'
                ),
            )
    return Row(place, sides[0], sides[1], fields)


def _table_rows(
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
    source, target = choose_columns(
        names, used if len(used) > 1 else range(width), layout.source, layout.target, name
    )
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


def _find_header(first: Sequence[Record], layout: Layout, name: str) -> int | None:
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
            else usual_columns(cells)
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


def read_parallel(
    paths: Sequence[Path], encoding: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The numbered lines of several files side by side. Empty lines count, except at the end."""
    if sum(str(path) == "-" for path in paths) > 1:
        raise AlignError("Only one of the files can be standard input. Name a file for the other.")
    if all(path.is_file() for path in paths):  # then a mismatch shows before any work is done
        for _ in _side_by_side(paths, encoding):
            pass
    return _side_by_side(paths, encoding)


def _side_by_side(paths: Sequence[Path], encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    given = 0
    counts = [0] * len(paths)
    uneven = False
    for number, lines in enumerate(zip_longest(*(read_lines(path, encoding) for path in paths)), 1):
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        texts = [(line or "").strip() for line in lines]
        uneven |= any(texts) and None in lines
        if any(texts) and not uneven:
            yield from ((empty, [""] * len(paths)) for empty in range(given + 1, number))
            yield number, texts
            given = number
    if uneven:
        sizes = " and ".join(
            f"{name_of(p)} has {n:,} line{'s' * (n != 1)}"
            for p, n in zip(paths, counts, strict=True)
        )
        raise AlignError(
            f"{sizes}. Parallel files need one line each for every pair; an empty side is an empty"
            " line."
        )


def read_parallel_pairs(source: Path, target: Path, encoding: str | None = None) -> Iterator[Row]:
    for number, texts in read_parallel([source, target], encoding):
        yield Row(f"{name_of(source)}, line {number}", texts[0], texts[1])
