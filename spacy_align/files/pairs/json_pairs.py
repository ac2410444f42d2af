"""Pairs as JSON Lines, or as one JSON list or table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...errors import AlignError, quote
from ...text.lines import BAD_BYTES, has_bad_bytes
from ..suffixes import JSON_SUFFIXES
from .columns import choose_columns, usual_columns
from .rows import SAMPLE_LINES, Layout, Row

Item = tuple[str, Any]  # its place, and a value or the error in its stead


def is_json(sample: Sequence[str], suffix: str) -> bool:
    """Tell JSON from a table, by the suffix and the first lines."""
    if suffix in (".csv", ".tsv") and not isinstance(_loads(next(filter(str.strip, sample))), dict):
        return False
    start = _start(sample)
    is_list = start.startswith('["') and next(filter(str.strip, sample)).rstrip().endswith("]")
    is_named = suffix in JSON_SUFFIXES
    return is_named or is_list or start.startswith(('{"', '[{"', '[["'))


def _start(sample: Sequence[str]) -> str:
    return "".join("".join(line[:100] for line in islice(filter(str.strip, sample), 3)).split())


def _loads(text: str) -> Any:
    """Parse JSON, and return any error in place of the value."""
    try:
        return UnicodeError() if has_bad_bytes(text) else json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def json_items(sample: list[str], rest: Iterable[str], name: str, suffix: str) -> Iterator[Item]:
    """Yield each value of JSON Lines, or of one list or table, with its place."""
    first, *others = filter(str.strip, sample)
    is_list = _start(sample).startswith(("[{", "[[", "[]")) and not _is_token_pair(_loads(first))
    is_one_value = not others and suffix != ".jsonl" and first.lstrip()[0] == "{"
    if not (is_list or is_one_value or first.strip() in "[{"):
        for number, line in enumerate(chain(sample, rest), 1):
            if line.strip():
                yield f"{name}, line {number}", _loads(line)
        return
    value = _loads("".join(chain(sample, rest)))
    if isinstance(value, UnicodeError):
        raise AlignError(f"{name}: {BAD_BYTES}")
    if isinstance(value, Exception):
        raise AlignError(
            f"{name}, line {getattr(value, 'lineno', 1)}: not valid JSON "
            f"({getattr(value, 'msg', value)}). Write a list of objects, or one on each line."
        )
    for number, item in enumerate(value if isinstance(value, list) else _by_row(value), 1):
        yield f"{name}, pair {number}", item


def _by_row(table: dict[str, Any]) -> list[Any]:
    """Return the rows of a table as pandas and `datasets` write it.

    Any other object is one pair.
    """
    values = list(table.values())
    if values and all(isinstance(column, dict) for column in values):
        if usual_columns(list(values[0])):
            return values
        index = dict.fromkeys(chain.from_iterable(values))
        return [{name: column.get(label) for name, column in table.items()} for label in index]
    is_square = all(isinstance(value, list) and len(value) == len(values[0]) for value in values)
    if is_square and any(" " in str(cell) for column in values for cell in column):
        return [dict(zip(table, row, strict=True)) for row in zip(*values, strict=True)]
    return [table]


def _is_token_pair(item: Any) -> bool:
    is_pair = isinstance(item, list) and len(item) == 2
    return is_pair and all(_is_tokens(side) and " " not in "".join(side) for side in item)


def _is_tokens(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(token, str) for token in value)


def _as_object(item: Any) -> Any:
    return {str(i): value for i, value in enumerate(item, 1)} if isinstance(item, list) else item


def json_rows(items: Iterable[Item], layout: Layout) -> Iterator[Row]:
    """Turn JSON objects into rows.

    The texts' keys are chosen once: in the first object with usual ones, or else the first.
    """
    objects = ((place, _as_object(item)) for place, item in items)
    sample = list(islice(objects, SAMPLE_LINES))
    keys, problem = ["source", "target"], None
    dicts = [(place, item) for place, item in sample if isinstance(item, dict)]
    for place, item in sorted(dicts, key=lambda placed: not usual_columns(list(placed[1]))):
        names = list(item)
        alike = [other for _, other in dicts if other.keys() == item.keys()]
        columns = {i: [other[name] for other in alike] for i, name in enumerate(names)}
        try:
            chosen = choose_columns(names, columns, layout.source, layout.target, place)
        except AlignError as error:
            problem = problem or error
            if not (layout.source or layout.target):
                break
        else:
            keys, problem = [names[column] for column in chosen], None
            break
    if problem:
        raise problem
    for place, item in chain(sample, objects):
        yield json_row(item, place, keys)


def json_row(item: Any, place: str, keys: Sequence[str]) -> Row:
    """Make a row of one JSON object, whose two texts are under `keys`."""
    if isinstance(item, UnicodeError):
        return Row(place, problem=BAD_BYTES)
    if not isinstance(item, dict):
        cause = f"found {quote(item)}"
        if isinstance(item, Exception):
            cause = f"not valid JSON ({getattr(item, 'msg', item)})"
        example = '{"source": "...", "target": "..."}'
        return Row(place, problem=f"{cause}. Write one object like {example} on each line.")
    fields = {key: value for key, value in item.items() if key not in keys}
    for key in keys:
        if not (isinstance(item.get(key), str) or _is_tokens(item.get(key))):
            cause = quote(item[key]) if key in item else "missing"
            fix = 'Give a string or a list of tokens; an empty side is "".'
            return Row(place, fields=fields, problem=f"{quote(key)} is {cause}. {fix}")
    return Row(place, item[keys[0]], item[keys[1]], fields)
