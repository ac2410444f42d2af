"""A number with its sign and its unit, however it is spelt and tokenised."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from math import gcd

from ..text.spelling import WORDS_CACHED, normalise
from .joining import value_of
from .numbers import number_value
from .units import CURRENCIES, UNITS, find_unit

Quantity = tuple[int, str, float]  # its count of parts, its dimension, and its amount

_PART = re.compile(
    r"\d+(?:\.\d+)?e[-+]?\d\d?(?!\w)|[.]?\d(?:[\d,.]*\d)?(?:st|nd|rd|th)?|[^\W\d_]{0,2}\$"
    r"|[^\W\d_]+|(?<!\w)[-.]|[-.](?=\d)|[^\s.-]",
    re.IGNORECASE,
)
_RAISED = re.compile(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_POWER = re.compile(r"(\d{1,9}) \^ (?:(-) )?(\d\d?)(?!\S)")
_EXPONENT = re.compile(r"\d{1,9}(\.\d{1,9})?e[-+]?\d\d?")
_FRACTION = re.compile(r"(?:(\d{1,9}) )?(\d) / (\d\d?)(?!\S| /)")
_SIGNS = {"-": -1, "minus": -1, "negative": -1, "+": 1}
_ONE = ("a", "an", "per", "every", "each")
_ALSO_WORDS = ("second", "bit", "mole")  # no units after an article
_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_SHARES = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "seven": 7, "nine": 9}
_OPENERS = frozenset({*_SIGNS, *_ONE, *CURRENCIES, "half"})


@lru_cache(maxsize=WORDS_CACHED)
def parts_of(word: str) -> list[str]:
    """Its numbers, letters and signs, in their case: "-$5", "250mg", "five-year-old"."""
    word = _VULGAR.sub(r" \g<0>", _RAISED.sub(r"^\g<0>", word))
    word = unicodedata.normalize("NFKC", word).replace("⁄", "/")
    return _PART.findall(
        "".join(c if c.isalpha() else normalise(c) or " " * (c == " ") for c in word)
    )


def may_open(part: str) -> bool:
    """A quick test for the first part of a quantity."""
    return (word := part.lower()) in _OPENERS or word[0].isdigit() or number_value(word) is not None


def _whole(words: Sequence[str]) -> tuple[int, float] | None:
    """The longest number at the start: its count of words, and its value."""
    if power := _POWER.match(" ".join(words[:5])):
        base, exponent = int(power[1]), int(power[3]) * (-1 if power[2] else 1)
        return (len(power[0].split()), float(base) ** exponent) if 0 < base <= 10 else None
    if _EXPONENT.fullmatch(words[0]):
        return 1, float(words[0])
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


def _scale(word: str) -> float | None:
    return number_value(word) if word.endswith("illion") else None


def _fraction(words: Sequence[str]) -> tuple[int, float] | None:
    if found := _FRACTION.match(" ".join(words[:5])):
        above, below = int(found[2]), int(found[3])
        # Any other is a date or a score, and 2/4 is not 1/2 there.
        if above < below and gcd(above, below) == 1 and found[3][0] != "0":
            return len(found[0].split()), int(found[1] or 0) + above / below
    first, second, third = [*words, "", ""][:3]
    if first == "half":
        if second == "a" and (scale := _scale(third)):
            return 3, scale / 2
        return (2 if second in ("a", "an") and find_unit([third]) else 1), 0.5
    count = 1 if first == "a" and third == "of" else _COUNTS.get(first, 0)
    share = _SHARES.get(second.removesuffix("s") if count > 1 else second, 0)
    is_plural = second.endswith("s")
    return (2, count / share) if 0 < count < share and is_plural == (count > 1) else None


def _number(words: Sequence[str]) -> tuple[int, float] | None:
    if not words or not (found := _whole(words)):
        return None
    size, amount = found
    if list(words[size : size + 3]) == ["and", "a", "half"]:
        scale = _scale("".join(words[size + 3 : size + 4]))
        return size + 3 + bool(scale), (amount + 0.5) * (scale or 1)
    # Contracts say it twice: "thirty (30) days".
    opening, again, closing = [*words[size : size + 3], "", "", ""][:3]
    is_repeated = opening + closing == "()" and number_value(again) == amount
    return size + 3 * is_repeated, amount


def _unsigned(parts: Sequence[str]) -> Quantity | None:
    words = [part.lower() for part in parts]
    if words[0] in CURRENCIES:
        sign = _SIGNS.get("".join(words[1:2]), 0)
        if not (number := _number(words[1 + abs(sign) :])):
            return None
        size = 1 + abs(sign) + number[0]
        scale = _SCALES.get("".join(words[size : size + 1]))
        return size + bool(scale), UNITS[words[0]][0], number[1] * (scale or 1) * (sign or 1)
    fraction = _fraction(words)
    if not (number := fraction or ((1, 1) if words[0] in _ONE else _number(words))):
        return None
    size, amount = number
    is_article = words[0] in _ONE and not fraction
    if (found := find_unit(parts[size:])) and not (is_article and words[1] in _ALSO_WORDS):
        count, (dimension, scale) = found
        return size + count, dimension, amount * scale
    if fraction and amount < 1:
        return size, "percent", 100 * amount
    return None if is_article else (size, "", amount)


def find_quantity(parts: Sequence[str]) -> Quantity | None:
    """The one at the start of some parts of words."""
    if (sign := _SIGNS.get(parts[0].lower())) is None:
        return _unsigned(parts)
    found = _unsigned(parts[1:]) if len(parts) > 1 and parts[1].lower() not in _ONE else None
    return found and (found[0] + 1, found[1], sign * found[2])
