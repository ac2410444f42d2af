"""Dates and times of day, in digits or in words."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from ..spelling import WORDS_CACHED, bare
from .numbers import number_value

MONTHS = """january february march april may june july august september october november
december""".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTH_NUMBERS = {name: i for i, full in enumerate(MONTHS) for name in (full, full[:3])}
MONTH_NUMBERS["sept"] = 8

Date = tuple[int | None, int, int | None]  # year, month and day

# A letter for each word: day, Month, year, the, of, and a comma
_WRITTEN = re.compile(r"t?do?M(?:,?y)?|Mt?d(?:,?y)?|M[o,]?y")
SHORT_YEAR = re.compile(r"\d\d?/\d\d?/\d\d")  # it may be of any century
_IN_DIGITS = re.compile(
    rf"\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{{4}}|{SHORT_YEAR.pattern}"
)
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d)|:(0))?(am|pm|o'clock)?")
_MINUTES = {"half": 30, "quarter": 15, "five": 5, "ten": 10, "twenty": 20, "twenty-five": 25}
# Parts that a date leaves out are taken from these, and so come out differently.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


@lru_cache(maxsize=WORDS_CACHED)
def _shape(form: str) -> str:
    if form.rstrip(".") in MONTH_NUMBERS:
        return "M"
    if form.isdecimal() and len(form) == 4:
        return "y"
    number = number_value(form)
    is_day = form[0].isdigit() or form.endswith(("st", "nd", "rd", "th"))
    if is_day and number in range(1, 32):
        return "d"
    return {"the": "t", "of": "o", ",": ","}.get(form, " ")


def find_date(forms: Sequence[str]) -> tuple[int, str] | None:
    """Find a date of two parts or more at the start. Return its count of words, and its text."""
    if _IN_DIGITS.fullmatch(forms[0]):
        return 1, forms[0]
    if _shape(forms[0]) == " " or not (match := _WRITTEN.match("".join(map(_shape, forms[:7])))):
        return None
    parts = dict(zip(match[0], forms, strict=False))
    day = [f"{number_value(parts['d']):.0f}"] if "d" in parts else []
    month = MONTHS[MONTH_NUMBERS[parts["M"].rstrip(".")]]
    return match.end(), " ".join([*day, month, parts.get("y", "")]).strip()


@lru_cache(maxsize=WORDS_CACHED)
def date_readings(text: str) -> frozenset[Date]:
    """Return each date that the text of `find_date` can mean: 03/04/2025 has two."""
    from dateparser import parse  # slow to import, and only needed where two dates differ

    readings = set()
    is_ambiguous = not (text[:4].isdigit() or " " in text)
    for order in ("DMY", "MDY") if is_ambiguous else ("YMD" if text[:4].isdigit() else "DMY",):
        settings = ({"DATE_ORDER": order, "RELATIVE_BASE": base} for base in _DEFAULTS)
        first, second = (parse(text, languages=["en"], settings=setting) for setting in settings)  # type: ignore[arg-type]
        if first and second:
            year = first.year if first.year == second.year else None
            readings.add((year, first.month, first.day if first.day == second.day else None))
    return frozenset(readings)


def contains_date(whole: str, part: str) -> bool:
    """Tell whether a date of `find_date` holds all of another, or a bare month or year."""
    if " " not in whole:
        dates = (f"{day} {MONTHS[month - 1]} {year}" for year, month, day in date_readings(whole))
        return any(contains_date(date, part) for date in dates)
    return set(part.split()) <= set(whole.split())


def find_time(forms: Sequence[str]) -> tuple[int, int] | None:
    """Find a time of day at the start. Return its count of words, and its minutes from midnight."""
    start = int(forms[0] == "a")
    minutes, direction, hour = [*forms[start : start + 3], "", "", ""][:3]
    is_past = direction == "past"
    # "Five to ten" is mostly a range.
    is_spoken = minutes in _MINUTES and (is_past or (minutes, direction) == ("quarter", "to"))
    if is_spoken and (value := number_value(hour)) in range(1, 13):
        on_the_clock = _on_the_clock([hour, *forms[start + 3 : start + 4]])
        size, time = on_the_clock or (1, 60 * int(value or 0))
        return start + 2 + size, time + _MINUTES[minutes] * (1 if is_past else -1)
    return _on_the_clock(forms)


def _on_the_clock(forms: Sequence[str]) -> tuple[int, int] | None:
    first = forms[0].rstrip(".").replace(".m", "m")
    if first.isalpha() and (value := number_value(first)) in range(1, 13):
        first = f"{value:.0f}"
    for size in (2, 1)[len(forms) < 2 :]:
        text = first + "".join(map(bare, forms[1:size]))
        is_apart = size == 1 or forms[1][0].isalpha()
        if is_apart and (match := _CLOCK.fullmatch(text)) and (match[4] or ":" in text):
            hour = int(match[1])
            if match[4] in ("am", "pm"):
                hour = hour % 12 + 12 * (match[4] == "pm")
            return size, 60 * hour + int(match[2] or 0)
    return None
