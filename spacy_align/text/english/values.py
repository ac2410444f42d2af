"""Numbers with their units, dates and frequencies, so that equal values compare equal."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from .. import Sentence
from ..spelling import WORDS_CACHED, bare
from .dates import MONTH_NUMBERS, SHORT_YEAR, WEEKDAYS, date_readings, find_date, find_time
from .numbers import number_value
from .quantities import find_quantity, may_open, parts_of
from .units import find_unit, unit_readings

_NAMED: dict[str, tuple[str, float]] = {
    **{name: ("month", number) for name, number in MONTH_NUMBERS.items()},
    **{name: ("weekday", i) for i, full in enumerate(WEEKDAYS) for name in (full, f"{full}s")},
    **{"noon": ("clock", 720), "midnight": ("clock", 0)},
    **{"once": ("times", 1), "twice": ("times", 2), "thrice": ("times", 3)},
    **{"yesterday": ("day", -1), "today": ("day", 0), "tomorrow": ("day", 1)},
}
# Each says "per" so many of a unit.
_PERIODS = {
    **{f"{unit}ly": (unit, 1) for unit in ("hour", "week", "fortnight", "month", "year")},
    "daily": ("day", 1),
    "quarterly": ("month", 3),
    "annual": ("year", 1),
    "annually": ("year", 1),
}
_ALSO_WORDS = ("may", "march", "mar", "jan", "august")
# Words that a numeral may follow as a label
_LABELLED = frozenset(
    """§ act annex appendix article book chapter class clause grade level paragraph part phase
    release schedule section stage tier title type v version volume""".split()  # noqa: SIM905
)
ROMAN = {
    "X" * tens + ones: 10 * tens + i
    for tens in range(4)
    for i, ones in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
}
_ENDS_IN_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_HYPHENATED_RANGE = re.compile(r"([^-–]*\d[^-–]*)[-–](\W?\d[^-–]*)")
# The ratios to a round figure that people still state as that figure
ROUNDINGS = {
    **dict.fromkeys(["more than", "over"], (1.0, 2.0)),
    **dict.fromkeys(["less than", "fewer than", "under"], (0.5, 1.0)),
    **dict.fromkeys(["nearly", "almost"], (0.85, 1.0)),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some"], (0.9, 1.1)),
}
_LONGEST = 10  # words of a number


class Value(NamedTuple):
    """An amount, a date or a time.

    `amount` is a number in the dimension's base unit, a range of two, or else a text.
    """

    dimension: str
    amount: float | tuple[float, float] | str

    @classmethod
    def of(cls, dimension: str, *amounts: float) -> "Value":
        first, *others = (float(f"{amount:.13g}") for amount in amounts)
        return cls(dimension, (first, *others) if others else first)  # type: ignore[arg-type]

    @property
    def numbers(self) -> tuple[float, ...]:
        amount = self.amount
        return () if isinstance(amount, str) else amount if isinstance(amount, tuple) else (amount,)

    @property
    def is_measure(self) -> bool:
        """Whether it has a unit, unlike a bare number or a point in time."""
        return self.dimension not in ("", "date", "month", "weekday", "day", "clock")

    def readings(self) -> frozenset[Hashable]:
        """Return all that it may mean: "5 pounds" is money or mass, and 03/04/2025 two days."""
        if self.dimension == "date":
            return date_readings(str(self.amount)) or frozenset([self])
        units = unit_readings(self.dimension) if self.numbers else ()
        scaled = (Value.of(name, *(size * n for n in self.numbers)) for name, size in units)
        return frozenset([self, *scaled])


def is_amount(key: Hashable) -> bool:
    """Tell whether a term's key is a number, a range or a date."""
    return isinstance(key, Value) and (bool(key.numbers) or key.dimension == "date")


def compare_values(a: Value, b: Value) -> bool | None:
    """Tell whether two values are equal. None means that it depends on how one is read."""
    if a == b or (a.dimension == "date") != (b.dimension == "date"):
        return a == b
    if a.dimension == b.dimension == "date" and all(" " in str(value.amount) for value in (a, b)):
        return False  # both are in words, and `find_date` spells those alike
    first, second = a.readings(), b.readings()
    if a.dimension == "date" and any(SHORT_YEAR.fullmatch(str(value.amount)) for value in (a, b)):
        first, second = (
            frozenset((date[0] and date[0] % 100, *date[1:]) for date in date_readings(str(text)))
            for text in (a.amount, b.amount)
        )
    if first.isdisjoint(second):
        return False
    return None if a.dimension == "date" and len(first | second) > 1 else True


@lru_cache(maxsize=WORDS_CACHED)
def value_class(form: str) -> str:
    """Name the kind of value that one word can be, such as "month" or "number"; else ""."""
    if (name := form.rstrip(".")) in _NAMED:
        return _NAMED[name][0]
    if name in _PERIODS:
        return "period"
    if bare(form) in ("am", "pm"):
        return "half of the day"
    return "number" if form[0].isdigit() or number_value(form) is not None else ""


def _quantity(texts: Sequence[str]) -> tuple[int, Value] | None:
    """Read a quantity that ends where a word does, as "10-day" does and "one-way" does not."""
    words = list(map(parts_of, texts))
    parts, ends = [part for word in words for part in word], list(accumulate(map(len, words)))
    while parts and (quantity := find_quantity(parts)) is not None:
        size, dimension, amount = quantity
        size += size not in ends and parts[size].lower() in ("old", "long")
        if size in ends:
            return ends.index(size) + 1, Value.of(dimension, amount)
        parts = parts[: max((end for end in ends if end < size), default=0)]
    return None


def _single(texts: Sequence[str]) -> tuple[int, Value] | None:
    if not (texts and may_open(texts[0])) and texts[:1] != ["quarter"]:
        return None
    if time := find_time([text.lower().replace("’", "'") for text in texts[:5]]):
        return time[0], Value.of("clock", time[1])
    return _quantity(texts)


def _range(texts: Sequence[str]) -> tuple[int, Value] | None:
    """Read "10-15 minutes", "ten to fifteen minutes" or "between 10 and 15 minutes"."""
    shift = 0  # from a count of these words to a count of the given ones
    if match := _HYPHENATED_RANGE.fullmatch(texts[0]):
        texts, shift = [match[1], "to", match[2], *texts[1:]], -2
    elif texts[0].lower() == "between":
        texts, shift = texts[1:], 1
    for cut in range(1, min(len(texts) - 1, 5)):
        if texts[cut] in (("and",) if shift == 1 else ("to", "-", "–")):
            low, high = _single(texts[:cut]), _single(texts[cut + 1 :])
            if not (low and high and low[0] == cut):
                break
            if not low[1].dimension:  # it shares the unit or scale of the other end
                low = _single([*texts[:cut], *_unit_of(texts[cut + 1 :][: high[0]])]) or low
            if low[1].dimension in ("", high[1].dimension):
                ends = *low[1].numbers, *high[1].numbers
                return cut + 1 + high[0] + shift, Value.of(high[1].dimension, *ends)
    return None


def _unit_of(texts: Sequence[str]) -> list[str]:
    """Return what follows the number in a quantity."""
    parts = [part for text in texts for part in parts_of(text)]
    is_number = [number_value(p.lower()) is not None and not p.endswith("illion") for p in parts]
    return parts[max((i + 1 for i, flag in enumerate(is_number) if flag), default=0) :]


def _label(text: Sentence, index: int) -> Value | None:
    """Read a numeral that names something: phase II is phase 2, and version 2.10 is not 2.1."""
    is_labelled = index > 0 and text.forms[index - 1] in _LABELLED
    if is_labelled and text.texts[index] in ROMAN:
        return Value("", ROMAN[text.texts[index]])
    is_named = index > 0 and text.pos[index - 1] in ("NOUN", "PROPN")
    is_named &= text.texts[index - 1][0].isupper()
    is_numeral = (is_labelled or is_named) and _ENDS_IN_ZERO.fullmatch(text.forms[index])
    return Value("", text.forms[index]) if is_numeral else None


def find_value(text: Sentence, index: int) -> tuple[int, Value] | None:
    """Find the value that starts at a word, and count its words."""
    forms, form, end = text.forms, text.forms[index], index + _LONGEST
    if date := find_date(forms[index:end]):
        return date[0], Value("date", date[1])
    if (name := form.rstrip(".")) in _NAMED:
        is_word = name in _ALSO_WORDS and text.pos[index] != "PROPN"
        return None if is_word else (1, Value(*_NAMED[name]))
    if name in _PERIODS and (unit := find_unit([_PERIODS[name][0]])):
        return 1, Value.of(unit[1][0], unit[1][1] * _PERIODS[name][1])
    # A dash before a number is its sign only if it stands apart from what came before.
    is_dash = form in ("-", "+") and (text.spaces[index] or (index and not text.spaces[index - 1]))
    quantity = None
    if not is_dash and (may_open(text.texts[index]) or form in ("between", "quarter")):
        quantity = _range(text.texts[index:end]) or _single(text.texts[index:end])
    if not (quantity and quantity[1].dimension) and (label := _label(text, index)):
        return 1, label
    if quantity or not form[0].isdigit():
        return quantity
    return 1, Value("", form)


def is_within(value: Hashable, bound: Hashable, words: str) -> bool:
    """Tell whether 116 is "more than" 100, or "about" 120. `words` stand before the bound."""
    if not (isinstance(value, Value) and isinstance(bound, Value)):
        return False
    if value.dimension != bound.dimension or not len(value.numbers) == len(bound.numbers) == 1:
        return False
    (amount,), (limit,) = value.numbers, bound.numbers
    if limit <= 0 or (not bound.dimension and 1000 < limit < 2100 and limit % 100):  # a year
        return False
    ratios = (span for name, span in ROUNDINGS.items() if f" {words}".endswith(f" {name}"))
    low, high = next(ratios, (1, 1))
    return low <= amount / limit <= high
