"""Units from pint and currencies from Babel, as one table of spellings."""

from collections import defaultdict
from datetime import date

import pint
from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_align.text.english.tables import load_tables

Unit = tuple[str, float]  # a dimension, and the size in its base unit

_PREFIXES = {"n": "nano", "μ": "micro", "m": "milli", "c": "centi", "d": "deci", "k": "kilo"}
_PREFIXES |= {"M": "mega", "G": "giga", "T": "tera"}
_PREFIXED = """meter gram liter second watt watt_hour volt ampere joule hertz pascal mole bit byte
baud newton calorie electron_volt ohm gray sievert""".split()  # noqa: SIM905
# Spellings that English has and pint lacks, or that pint gives to another unit
_SPELLINGS = {"mcg": "microgram", "kilo": "kilogram", "gramme": "gram", "feet": "foot"}
_SPELLINGS |= {"inches": "inch", "yr": "year", "centuries": "century", "decade": "10 year"}
_SPELLINGS |= {"KB": "kilobyte", "degrees": "degree", "°": "degree", "nm": "nanometer"}
# These have the base units of the gray and the watt, and measure something else.
_OTHER_QUANTITIES = {"sievert": "equivalent dose", "volt_ampere": "apparent power"}
_COMMON = 40  # ten times a Zipf frequency
_EVERYDAY = frozenset(
    """m g l h L W MB Mb ms mi ha hp sec min second minute hour day week month year century
    inch foot yard mile ton cup barrel degree bit dollar pound euro""".split()  # noqa: SIM905
)
_CURRENT = date(2025, 1, 1)


def _is_ordinary(word: str) -> bool:
    """Tell whether a name after a number is mostly no unit: "5 in", "2 bags", "1990 s"."""
    tables = load_tables()
    is_common = len(word) == 1 or tables.frequency[tables.ids.get(word.lower(), 0)] > _COMMON
    return is_common and word not in _EVERYDAY


def _measures() -> dict[str, Unit]:
    registry = pint.UnitRegistry()

    def unit(name: str) -> Unit:
        quantity = registry.parse_expression(name)
        base = quantity.to_base_units()
        others = (what for end, what in _OTHER_QUANTITIES.items() if end in str(quantity.units))
        return next(others, str(base.units)), float(base.magnitude)

    by_spelling = {}
    for spelling in registry:
        if spelling.isalpha() and not _is_ordinary(spelling):
            quantity = registry.Quantity(1, spelling)
            if quantity._is_multiplicative and not quantity.to_base_units().unitless:
                by_spelling[spelling] = unit(spelling)
    for name in _PREFIXED:
        definition = registry._units[name]
        for letter, prefix in _PREFIXES.items():
            words = [word for word in (name, *definition.aliases) if len(word) > 2]
            symbols = [word for word in (definition.symbol, *definition.aliases) if len(word) <= 3]
            if name == "bit" and letter.isupper():
                symbols.append("b")
            spellings = [prefix + word.replace("_", "") for word in words]
            spellings += [letter + symbol for symbol in symbols]
            kept = (word for word in spellings if word.isalpha() and not _is_ordinary(word))
            by_spelling |= dict.fromkeys(kept, unit(prefix + name))
    return by_spelling | {word: unit(name) for word, name in _SPELLINGS.items()}


def _currencies() -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return the code of each symbol, and the codes that share each name, such as "dollar"."""
    english = Locale("en")
    codes = {
        code
        for territory in get_global("territory_currencies")
        for code in get_territory_currencies(territory, _CURRENT)
    }
    symbols = {code: code for code in sorted(codes) if code.lower() not in STOP_WORDS}
    names = defaultdict(list)
    for code in sorted(codes):
        symbols[english.currency_symbols.get(code, code)] = code
        names[english.currencies[code].split()[-1].lower()].append(code)
    return symbols | {"US$": "USD", "C$": "CAD", "AU$": "AUD", "RMB": "CNY"}, dict(names)


def unit_table() -> dict[str, object]:
    """`units` has each spelling's dimension and size. `readings` resolves an ambiguous name."""
    units, (symbols, names) = _measures(), _currencies()
    readings = {}
    for name, codes in names.items():
        if name.isalpha() and not _is_ordinary(name):
            measures = [units[name]] if name in units else []  # "pound"
            readings[name] = [(code, 1.0) for code in codes] + measures
            units[name] = name, 1.0
    return {"units": dict(sorted(units.items())), "symbols": symbols, "readings": readings}
