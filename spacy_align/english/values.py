"""Numbers with their units, dates and frequencies, so that equal values compare equal."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..text.spelling import bare, hyphen_parts
from .joining import value_of
from .numbers import number_value

# For each dimension, units with their size in the first
_UNITS = {
    "length": "m,meter,metre=1 km,kilometer,kilometre=1e3 cm,centimeter,centimetre=.01"
    " mm,millimeter,millimetre=.001 nm=1e-9 inch,inches=.0254 ft,foot,feet=.3048 yd,yard=.9144"
    " mi,mile=1609.344",
    "mass": "g,gram,gramme=1 mg,milligram=.001 mcg,μg,microgram=1e-6 kg,kilo,kilogram=1e3"
    " tonne,ton=1e6 oz,ounce=28.35",
    "volume": "l,liter,litre=1 ml,milliliter,millilitre=.001 cl=.01 gallon=3.785",
    "time": "sec,second=1 ms,millisecond=.001 min,minute=60 h,hr,hour=3600 day=86400"
    " week=604800 fortnight=1209600",
    "months": "month=1 yr,year=12 decade=120",
    "dollars": "$,us$,dollar,usd=1 cent=.01",
    "euros": "€,euro,eur=1",
    "pounds": "£,pound,gbp,lb=1",
    "yen": "¥,yen=1",
    "percent": "%,percent,pct=1",
    "bytes": "byte=1 kb,kilobyte=1e3 mb,megabyte=1e6 gb,gigabyte=1e9 tb,terabyte=1e12",
    "times": "times=1",
}
UNITS = {
    name: (dimension, float(entry.split("=")[1]))
    for dimension, entries in _UNITS.items()
    for entry in entries.split()
    for name in entry.split("=")[0].split(",")
}
CURRENCIES = frozenset({"$", "us$", "€", "£", "¥", "usd", "eur", "gbp"})
MONTHS = """january february march april may june july august september october november
december""".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_NAMED: dict[str, tuple[str, float]] = {
    **{name: ("month", at) for at, full in enumerate(MONTHS) for name in (full, full[:3])},
    **{name: ("weekday", at) for at, full in enumerate(WEEKDAYS) for name in (full, f"{full}s")},
    **{"sept": ("month", 8), "noon": ("clock", 720), "midnight": ("clock", 0)},
    **{"once": ("times", 1), "twice": ("times", 2), "thrice": ("times", 3), "half": ("", 0.5)},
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
_ONE = ("a", "an", "per", "every", "each")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d))?(am|pm)?")
_WITH_UNIT = re.compile(r"([\d.,]+)([^\d.,]+)")
_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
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


def _unit(word: str) -> tuple[str, float] | None:
    return UNITS.get(word.rstrip(".")) or UNITS.get(word.removesuffix("s"))


def _number(words: Sequence[str]) -> tuple[int, float] | None:
    """The longest at the start: its count of words, and its value."""
    if (first := number_value(words[0])) is None:
        return None
    count = 1
    while count < len(words) and (
        words[count] in ("and", "oh")
        or (words[count][0].isalpha() and number_value(words[count]) is not None)
    ):
        count += 1
    longer = ((size, value_of(words[:size])) for size in range(count, 1, -1))
    return next(((size, value) for size, value in longer if value is not None), (1, first))


def _clock(words: Sequence[str]) -> tuple[int, Value] | None:
    for size in (2, 1):
        text = words[0] + "".join(map(bare, words[1:size]))
        if (match := _CLOCK.fullmatch(text)) and (match[3] or ":" in text) and size <= len(words):
            hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
            return size, Value("clock", 60 * hour + int(match[2] or 0))
    return None


def _quantity(words: Sequence[str]) -> tuple[int, Value] | None:
    if words[0] in CURRENCIES and len(words) > 1 and (number := _number(words[1:])):
        size, amount = number
        scale = _SCALES.get("".join(words[size + 1 : size + 2]))
        return 1 + size + bool(scale), Value.of(UNITS[words[0]][0], amount * (scale or 1))
    if (number := (1, 1) if words[0] in _ONE else _number(words)) is None:
        return None
    size, amount = number
    rest = [*words[size : size + 2], "", ""]
    if rest[:2] == ["per", "cent"]:
        return size + 2, Value("percent", amount)
    is_ordinal = words[0] in _ONE and rest[0] == "second"
    if (unit := _unit(rest[0])) and not is_ordinal:
        return size + 1, Value.of(unit[0], amount * unit[1])
    return None if words[0] in _ONE else (size, Value("", amount))


def find_value(forms: Sequence[str], at: int, pos: str) -> tuple[int, Value] | None:
    """The value that starts at a word, with its count of words."""
    form, words = forms[at], forms[at : at + _LONGEST]
    if (name := form.rstrip(".")) in _NAMED:
        before_number = any(word[0].isdigit() for word in forms[max(at - 1, 0) : at + 2])
        is_word = name in _ALSO_WORDS and pos != "PROPN" and not before_number
        return None if is_word else (1, Value(*_NAMED[name]))
    if found := (form[0].isdigit() and _clock(words)) or _quantity(words):
        return found
    # "10-day", "five-year-old", "250mg"
    parts = list(m.groups()) if (m := _WITH_UNIT.fullmatch(form)) else hyphen_parts(form)
    found = _quantity(parts) if parts else None
    if found and set(parts[found[0] :]) <= {"old", "long"}:
        return 1, found[1]
    return (1, Value("", re.sub(r"\W+", " ", form))) if form[0].isdigit() else None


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
