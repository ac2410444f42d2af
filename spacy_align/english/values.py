"""Numbers with their units, dates and frequencies, so that equal values compare equal."""

import re
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..text import Sentence
from ..text.spelling import bare
from .quantities import find_quantity, may_open, parts_of
from .units import UNITS

MONTHS = """january february march april may june july august september october november
december""".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_NAMED: dict[str, tuple[str, float]] = {
    **{name: ("month", at) for at, full in enumerate(MONTHS) for name in (full, full[:3])},
    **{name: ("weekday", at) for at, full in enumerate(WEEKDAYS) for name in (full, f"{full}s")},
    **{"sept": ("month", 8), "noon": ("clock", 720), "midnight": ("clock", 0)},
    **{"once": ("times", 1), "twice": ("times", 2), "thrice": ("times", 3)},
    **{"hourly": UNITS["hour"], "daily": UNITS["day"], "weekly": UNITS["week"]},
    **{"fortnightly": UNITS["fortnight"], "monthly": UNITS["month"], "quarterly": ("months", 3)},
    **dict.fromkeys(["yearly", "annual", "annually"], UNITS["year"]),
    **{"yesterday": ("day", -1), "today": ("day", 0), "tomorrow": ("day", 1)},
    **{
        word: ("frequency", at)
        for at, words in enumerate(
            ["rarely seldom", "sometimes occasionally", "often frequently", "usually", "always"]
        )
        for word in words.split()
    },
}
_ALSO_WORDS = ("may", "march", "mar", "jan", "august")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d))?(am|pm)?")
# Words that a numeral may follow as a label
_LABELLED = frozenset(
    """§ act annex appendix article book chapter class clause grade level paragraph part phase
    release schedule section stage tier title type v version volume""".split()  # noqa: SIM905
)
_ROMAN = {
    "X" * tens + ones: 10 * tens + at
    for tens in range(4)
    for at, ones in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
}
_ENDS_IN_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
# The ratios to a round figure that people still state as that figure
BOUNDS = {
    **dict.fromkeys(["more than", "over"], (1.0, 2.0)),
    **dict.fromkeys(["less than", "fewer than", "under"], (0.5, 1.0)),
    **dict.fromkeys(["nearly", "almost"], (0.85, 1.0)),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some"], (0.9, 1.1)),
}
_LONGEST = 10  # words of a number


class Value(NamedTuple):
    dimension: str
    amount: float | str  # in the dimension's first unit; a string where it is no one number

    @classmethod
    def of(cls, dimension: str, amount: float) -> "Value":
        return cls(dimension, float(f"{amount:.15g}"))


def is_amount(key: Hashable) -> bool:
    """Whether it is a value that is one number."""
    return isinstance(key, Value) and not isinstance(key.amount, str)


def _clock(words: Sequence[str]) -> tuple[int, Value] | None:
    for size in (2, 1):
        text = words[0] + "".join(map(bare, words[1:size]))
        if (match := _CLOCK.fullmatch(text)) and (match[3] or ":" in text) and size <= len(words):
            hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
            return size, Value("clock", 60 * hour + int(match[2] or 0))
    return None


def _quantity(texts: Sequence[str]) -> tuple[int, Value] | None:
    """It has to end where a word does, as "10-day" does and "one-way" does not."""
    words = list(map(parts_of, texts))
    parts, ends = [part for own in words for part in own], list(accumulate(map(len, words)))
    while (found := find_quantity(parts)) is not None:
        size, dimension, amount = found
        size += size not in ends and parts[size].lower() in ("old", "long")
        if size in ends:
            return ends.index(size) + 1, Value.of(dimension, amount)
        if not (parts := parts[: max((end for end in ends if end < size), default=0)]):
            break
    return None


def _label(text: Sentence, at: int) -> Value | None:
    """Phase II is phase 2, and version 2.10 is not version 2.1."""
    is_labelled = at > 0 and text.forms[at - 1] in _LABELLED
    if is_labelled and text.texts[at] in _ROMAN:
        return Value("", _ROMAN[text.texts[at]])
    is_named = at > 0 and text.pos[at - 1] in ("NOUN", "PROPN") and text.texts[at - 1][0].isupper()
    is_numeral = (is_labelled or is_named) and _ENDS_IN_ZERO.fullmatch(text.forms[at])
    return Value("", text.forms[at]) if is_numeral else None


def find_value(text: Sentence, at: int) -> tuple[int, Value] | None:
    """The value that starts at a word, with its count of words."""
    forms, form, end = text.forms, text.forms[at], at + _LONGEST
    if (name := form.rstrip(".")) in _NAMED:
        before_number = any(word[0].isdigit() for word in forms[max(at - 1, 0) : at + 2])
        is_word = name in _ALSO_WORDS and text.pos[at] != "PROPN" and not before_number
        return None if is_word else (1, Value(*_NAMED[name]))
    found = _clock(forms[at:end]) if form[0].isdigit() else None
    # A dash before a number is its sign only if it stands apart from what came before.
    is_dash = form in ("-", "+") and (text.spaces[at] or (at and not text.spaces[at - 1]))
    if not (found or is_dash) and any(map(may_open, parts_of(text.texts[at])[:1])):
        found = _quantity(text.texts[at:end])
    if not (found and found[1].dimension) and (label := _label(text, at)):
        return 1, label
    if found or not form[0].isdigit():
        return found
    # 3/4/2025 is 3-4-2025, but 5/10 is not 5-10.
    return 1, Value("", spaced if (spaced := re.sub(r"\W+", " ", form)).count(" ") > 1 else form)


def is_within(value: Hashable, bound: Hashable, words: str) -> bool:
    """Whether 116 is "more than" 100, or "about" 120. `words` stand before the bound."""
    if not (isinstance(value, Value) and isinstance(bound, Value)):
        return False
    if value.dimension != bound.dimension or isinstance(value.amount, str):
        return False
    if isinstance(bound.amount, str) or bound.amount <= 0 or _is_year(bound):
        return False
    limits = (span for name, span in BOUNDS.items() if f" {words}".endswith(f" {name}"))
    low, high = next(limits, (1, 1))
    return low <= value.amount / bound.amount <= high


def _is_year(value: Value) -> bool:
    return (
        not value.dimension and 1000 < float(value.amount) < 2100 and float(value.amount) % 100 > 0
    )
