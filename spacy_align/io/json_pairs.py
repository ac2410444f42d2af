"""Pairs as JSON Lines, or as one JSON list."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ..errors import AlignError, quote
from .columns import choose_columns, find_column
from .delimited import Line
from .rows import Layout, Row


def _start(sample: Sequence[Line]) -> str:
    return "".join("".join(text[:100] for _, text in sample[:3]).split())


def is_json(sample: Sequence[Line], name: str) -> bool:
    if name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        return True
    start = _start(sample)
    return start.startswith(('{"', '[{"', '[["')) or (
        start.startswith('["') and sample[0][1].rstrip().endswith("]")
    )


def _loads(text: str) -> Any:
    """The value, or the error as a value."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def json_items(sample: list[Line], rest: Iterable[Line], name: str) -> Iterator[tuple[str, Any]]:
    """The lines of JSON Lines, or the items of one JSON list."""
    first, text = sample[0]
    start = _start(sample)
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
