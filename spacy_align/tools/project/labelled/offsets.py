"""Offsets in a row of JSON: which fields hold any, and what they count."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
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
        return [number for one in value for number in _numbers(one)]
    return [number] if type(number := whole_number(value)) is int else []


def points_into(name: str, value: Any, length: int) -> bool:
    """Tell whether a field holds, at any depth, a place in a text of this many characters."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    if _OFFSET_NAME.search(words) and any(
        0 <= number <= 2 * length or "hash" in words for number in _numbers(value)
    ):
        return True
    if isinstance(value, dict):
        return any(points_into(key, one, length) for key, one in value.items())
    if not isinstance(value, list):
        return False
    ranges = (_numbers(one) for one in value if isinstance(one, list))
    return any(len(one) > 1 and 0 <= one[0] <= one[1] <= 2 * length for one in ranges) or any(
        points_into("", one, length) for one in value
    )


def utf16_offsets(text: str) -> list[int]:
    """Return where JavaScript puts each character: it counts an emoji as two."""
    return [0, *accumulate(1 + (character > "\uffff") for character in text)]


def from_utf16(offsets: Sequence[int], at: Any) -> Any:
    return bisect_left(offsets, at) if type(at) is int and 0 <= at <= offsets[-1] else at


def _fits(text: str, start: int, end: int, quoted: Any) -> bool:
    if isinstance(quoted, str):
        return text[start:end] == quoted
    cuts_word = any(
        at and len(text) > at and text[at - 1 : at + 1].isalnum() for at in (start, end)
    )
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
