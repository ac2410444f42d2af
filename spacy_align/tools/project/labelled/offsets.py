"""Offsets in a row of JSON: which fields hold any, and what they count."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import inf
from typing import Any

from ....errors import AlignError

_OFFSET_NAME = re.compile(
    r"(?:^|[\W_])(?:start|end|begin|offset|span|position|head|child|hash)(?:e?s)?(?:$|[\W_])"
)


def whole_number(value: Any) -> Any:
    """Return 8 for `8.0` and `"8"`, as spreadsheets and pandas write offsets; else the value."""
    is_whole = type(value) in (float, str) and re.fullmatch(r"\d{1,9}(\.0*)?", str(value).strip())
    return int(float(value)) if is_whole else value


def _numbers(value: Any) -> list[int]:
    if isinstance(value, list):
        return [number for inner in value for number in _numbers(inner)]
    return [number] if type(number := whole_number(value)) is int else []


def points_into(name: str, value: Any, length: float = inf) -> bool:
    """Tell whether a field holds, at any depth, a place in a text of this many characters."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    numbers = _numbers(value) if _OFFSET_NAME.search(words) else ()
    if any(0 <= number <= 2 * length or "hash" in words for number in numbers):
        return True
    if isinstance(value, dict):
        return any(points_into(key, inner, length) for key, inner in value.items())
    if not isinstance(value, list):
        return False
    ranges = (_numbers(inner) for inner in value if isinstance(inner, list))
    has_range = any(len(ends) > 1 and 0 <= ends[0] <= ends[1] <= 2 * length for ends in ranges)
    return has_range or any(points_into("", inner, length) for inner in value)


def utf16_offsets(text: str) -> list[int]:
    """Return where JavaScript puts each character: it counts an emoji as two."""
    return [0, *accumulate(1 + (character > "\uffff") for character in text)]


def from_utf16(offsets: Sequence[int], offset: Any) -> Any:
    """Convert an offset in UTF-16 units to one in characters."""
    is_inside = type(offset) is int and 0 <= offset <= offsets[-1]
    return bisect_left(offsets, offset) if is_inside else offset


def _fits(text: str, start: int, end: int, quoted: Any) -> bool:
    if isinstance(quoted, str):
        return text[start:end] == quoted
    cuts_word = any(i and len(text) > i and text[i - 1 : i + 1].isalnum() for i in (start, end))
    return end <= len(text) and text[start:end] == text[start:end].strip() and not cuts_word


def counts_utf16(rows: Iterable[tuple[str, Any, Iterable[Sequence[Any]]]]) -> bool:
    """Tell from the spans that fit in only one way. A row is its place, its text and its marks."""
    places: dict[bool, str] = {}
    for place, text, marks in rows:
        if isinstance(text, str) and max(text, default="") > "\uffff":
            offsets = utf16_offsets(text)
            for start, end, _, quoted, *_ in (m for m in marks if type(m[0]) is type(m[1]) is int):
                as_utf16 = _fits(text, from_utf16(offsets, start), from_utf16(offsets, end), quoted)
                if as_utf16 != _fits(text, start, end, quoted):
                    places.setdefault(as_utf16, place)
    if len(places) > 1:
        raise AlignError(
            f"{places[True]}: its offsets count an emoji as two characters (UTF-16), and those of "
            f"{places[False]} count it as one. Make the file count in one way."
        )
    return True in places
