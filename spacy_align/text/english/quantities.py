"""A number with its sign and its unit, however it is spelt and tokenised."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from math import gcd

from ..spelling import WORDS_CACHED, normalise
from .numbers import number_value
from .units import currency_code, find_unit
from .word_runs import value_of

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
_FRACTION = re.compile(r"(?:(\d{1,9}) )?(\d\d?) / (\d\d?)(?!\S| /)")
_SIGNS = {"-": -1, "minus": -1, "negative": -1, "+": 1}
_ONE = ("a", "an", "per", "every", "each")
# After an article most names of units are ordinary words: "a bit", "a second look", "a point".
_AFTER_ARTICLE = frozenset(
    """minute hour day week fortnight month year decade century inch foot yard mile metre meter
    kilometre kilometer ounce pound kilo ton tonne litre liter gallon pint dollar euro""".split()  # noqa: SIM905
)
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_OPENERS = frozenset({*_SIGNS, *_ONE, "half"})


@lru_cache(maxsize=WORDS_CACHED)
def parts_of(word: str) -> list[str]:
    """Split a word such as "-$5" or "250mg" into numbers, letters and signs, in their case."""
    word = _VULGAR.sub(r" \g<0>", _RAISED.sub(r"^\g<0>", word))
    word = unicodedata.normalize("NFKC", word).replace("⁄", "/")
    plain = "".join(c if c.isalpha() else normalise(c) or (" " if c == " " else "") for c in word)
    return _PART.findall(plain)


@lru_cache(maxsize=WORDS_CACHED)
def may_open(text: str) -> bool:
    """Test quickly whether a quantity can start with this word."""
    for part in parts_of(text)[:1]:
        word = part.lower()
        is_number = word[0].isdigit() or number_value(word) is not None
        return is_number or word in _OPENERS or bool(currency_code(part))
    return False


def _scale(word: str) -> float | None:
    is_scale = word.endswith("illion") or word in ("dozen", "hundred", "thousand")
    return number_value(word) if is_scale else None


def _whole(words: Sequence[str]) -> tuple[int, float] | None:
    """Read the longest number at the start. Return its count of words, and its value."""
    if power := _POWER.match(" ".join(words[:5])):
        base, exponent = int(power[1]), int(power[3]) * (-1 if power[2] else 1)
        return (len(power[0].split()), float(base) ** exponent) if 0 < base <= 10 else None
    if _EXPONENT.fullmatch(words[0]):
        return 1, float(words[0])
    if words[0] == "a" and _scale("".join(words[1:2])):
        return _whole(["one", *words[1:]])
    if (first := number_value(words[0])) is None:
        return None
    count = 1
    while count < len(words) and (
        words[count] in ("and", "oh")
        or (words[count][0].isalpha() and number_value(words[count]) is not None)
    ):
        count += 1
    longer = ((size, value_of(words[:size])) for size in range(count, 1, -1))
    size, amount = next((reading for reading in longer if reading[1] is not None), (1, first))
    if scale := _scale("".join(words[size : size + 1])):  # text2num has no dozens or trillions
        return size + 1, (amount or 0) * scale
    return size, amount or 0


def _denominator(word: str) -> float:
    """Read "third" or "eighth". Any other word gives 0."""
    if word == "quarter":
        return 4
    return (word.endswith(("th", "third")) and word.isalpha() and number_value(word)) or 0


def _fraction(words: Sequence[str]) -> tuple[int, float] | None:
    if match := _FRACTION.match(" ".join(words[:5])):
        above, below = int(match[2]), int(match[3])
        # Any other is a date or a score, and 2/4 is not 1/2 there.
        if above < below and gcd(above, below) == 1 and match[3][0] != "0":
            return len(match[0].split()), int(match[1] or 0) + above / below
    first, second, third = [*words, "", ""][:3]
    if first == "half":
        if second == "a" and (scale := _scale(third)):
            return 3, scale / 2
        return (2 if second in ("a", "an") and third in _AFTER_ARTICLE else 1), 0.5
    count = (first.isalpha() and number_value(first)) or float(first == "a" and third == "of")
    parts = 2 if second == "half" else _denominator(second.removesuffix("s"))
    return (2, count / parts) if 0 < count < parts and second.endswith("s") == (count > 1) else None


def _number(words: Sequence[str]) -> tuple[int, float] | None:
    if not words or not (whole := _whole(words)):
        return None
    size, amount = whole
    if list(words[size : size + 3]) == ["and", "a", "half"]:
        scale = _scale("".join(words[size + 3 : size + 4]))
        return size + 3 + bool(scale), (amount + 0.5) * (scale or 1)
    # Contracts say it twice: "thirty (30) days".
    opening, again, closing = [*words[size : size + 3], "", "", ""][:3]
    is_repeated = opening + closing == "()" and number_value(again) == amount
    return size + 3 if is_repeated else size, amount


def _unsigned(parts: Sequence[str]) -> Quantity | None:
    words = [part.lower() for part in parts]
    if code := currency_code(parts[0]):
        sign = _SIGNS.get("".join(words[1:2]), 0)
        if not (number := _number(words[1 + abs(sign) :])):
            return None
        size = 1 + abs(sign) + number[0]
        scale = _SHORT_SCALES.get("".join(words[size : size + 1]))
        return size + bool(scale), code, number[1] * (scale or 1) * (sign or 1)
    fraction = _fraction(words)
    number = fraction or _number(words)
    if not number and words[0] in _ONE and "".join(words[1:2]) in _AFTER_ARTICLE:
        number = 1, 1
    if not number:
        return None
    size, amount = number
    of_a = 2 if fraction and words[size : size + 2] in (["of", "a"], ["of", "an"]) else 0
    is_ordinal = words[size - 1].endswith(("st", "nd", "rd", "th")) and not fraction
    unit = find_unit(parts[size + of_a :])
    if unit and not (is_ordinal and not _scale(words[size - 1])):  # "the third day"
        count, (dimension, scale) = unit
        return size + of_a + count, dimension, amount * scale
    return (size, "percent", 100 * amount) if fraction and amount < 1 else (size, "", amount)


def find_quantity(parts: Sequence[str]) -> Quantity | None:
    """Read the quantity at the start of some parts of words."""
    if (sign := _SIGNS.get(parts[0].lower())) is None:
        return _unsigned(parts)
    unsigned = _unsigned(parts[1:]) if len(parts) > 1 and parts[1].lower() not in _ONE else None
    return unsigned and (unsigned[0] + 1, unsigned[1], sign * unsigned[2])
