"""Words that make a value a limit: "at least 5" is "no fewer than 5", "5 or more" and "≥ 5"."""

from collections.abc import Hashable
from typing import NamedTuple

from .. import Sentence
from .values import Value, find_value

_BEFORE = {
    "≥": "≥, > =, >=, at least, no less than, not less than, no fewer than, not fewer than",
    "≤": "≤, < =, <=, at most, no more than, not more than, no greater than, up to",
    ">": ">, more than, greater than, in excess of, over, above",
    "<": "<, less than, fewer than, under, below",
}
_AFTER = {"≥": "or more, or over, or above", "≤": "or less, or fewer, or under, or below"}
_LEADING, _TRAILING = (
    {tuple(phrase.split()): sign for sign, row in table.items() for phrase in row.split(",")}
    for table in (_BEFORE, _AFTER)
)
_OPENERS = {phrase[0] for phrase in _LEADING}


class Bound(NamedTuple):
    """A limit on a value, such as "at least 5"."""

    sign: str
    value: Value

    @property
    def is_lower(self) -> bool:
        return self.sign in "≥>"


def _is_measured(value: Value) -> bool:
    return len(value.numbers) == 1 and (value.is_measure or not value.dimension)


def find_bound(text: Sentence, index: int, before: Hashable) -> tuple[int, Bound] | None:
    """Find the limit that starts at a word, and its length. `before` is the last term's key."""
    forms = text.forms
    if isinstance(before, Value) and (sign := _TRAILING.get(tuple(forms[index : index + 2]))):
        return 2, Bound(sign, before)
    if forms[index] in _OPENERS:
        for size in (3, 2, 1):
            sign = _LEADING.get(tuple(forms[index : index + size]))
            value = find_value(text, index + size) if sign and index + size < len(text) else None
            if sign and value and _is_measured(value[1]):
                return size, Bound(sign, value[1])
    return None
