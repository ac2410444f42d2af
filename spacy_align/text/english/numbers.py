"""The value of a number, in digits or in words."""

import re

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_ORDINAL_UNITS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES: dict[str, float] = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: value for value, word in enumerate(_ORDINAL_UNITS.split())},
    **{word: 20 + 10 * i for i, word in enumerate(_TENS.split())},
    **{word[:-1] + "ieth": 20 + 10 * i for i, word in enumerate(_TENS.split())},
    **{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9},
    **{"trillion": 1e12, "mln": 1e6, "bn": 1e9, "bln": 1e9},
}
_DIGITS = re.compile(
    r"([-+]?(?:\d{1,15}|\d{1,3}(?:,\d{3}){1,4}|(?=\.\d))(?:\.\d{1,9})?)(?:st|nd|rd|th)?"
)


def number_value(word: str) -> float | None:
    """The value of a normalised word such as 1,200 or 3rd or twenty-five; None for any other."""
    if word in _VALUES:
        return _VALUES[word]
    if word.isalpha():
        return None
    if match := _DIGITS.fullmatch(word):
        return float(match[1].replace(",", ""))
    tens, _, units = word.partition("-")
    if tens in _TENS.split() and 0 < _VALUES.get(units, 0) < 10:
        return _VALUES[tens] + _VALUES[units]
    return None
