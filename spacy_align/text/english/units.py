"""Units of measure and currencies. `scripts/tables/units.py` takes them from pint and Babel."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .tables import DATA

FILE = DATA / "units.json"

Unit = tuple[str, float]  # a dimension, and the size in its base unit

# Neither library has these as English writes them.
_OTHERS: dict[tuple[str, ...], Unit] = {
    **dict.fromkeys([("%",), ("percent",), ("pct",), ("per", "cent")], ("percent", 1)),
    **{("time",): ("times", 1), ("cent",): ("dollar", 0.01)},
    **{("percentage", "point"): ("points", 1), ("basis", "point"): ("points", 0.01)},
    **{
        (degree, name): (scale, 1)
        for degree in ("°", "degree", "degrees")
        for scale in ("celsius", "fahrenheit")
        for name in (scale, scale[0])
    },
}


class _Table(NamedTuple):
    units: dict[str, Unit]  # by their exact spelling
    in_any_case: dict[str, Unit]
    symbols: dict[str, str]  # of currencies, in lower case, with their codes
    readings: dict[str, list[Unit]]


@cache
def _table() -> _Table:
    stored = json.loads(FILE.read_bytes())
    units = {name: (dimension, size) for name, (dimension, size) in stored["units"].items()}
    by_lower = defaultdict(set)
    for name, unit in units.items():
        by_lower[name.lower()].add(unit)
    # "KW" is "kW", but "mw" may be "mW" or "MW".
    in_any_case = {name: min(meant) for name, meant in by_lower.items() if len(meant) == 1}
    symbols = {symbol.lower(): code for symbol, code in stored["symbols"].items()}
    return _Table(units, in_any_case, symbols, stored["readings"])


def currency_code(symbol: str) -> str | None:
    """Return the code of a symbol such as "€" or "CHF". A code counts only in capitals."""
    is_word = symbol.isalpha() and not symbol.isupper()
    return None if is_word else _table().symbols.get(symbol.lower())


def unit_readings(dimension: str) -> Sequence[Unit]:
    """List the units that an ambiguous name may mean: a "pound" is one of mass or of money."""
    return [(dimension, 1.0), *_table().readings.get(dimension, ())]


def find_unit(words: Sequence[str]) -> tuple[int, Unit] | None:
    """Find the unit at the start of some words, and count its words. They keep their case."""
    if not words:
        return None
    table, word = _table(), words[0]
    lower = [word.lower() for word in words[:2]]
    for size in (2, 1):
        *first, last = lower[:size]
        if unit := _OTHERS.get((*first, last)) or _OTHERS.get((*first, last.removesuffix("s"))):
            return len(first) + 1, unit
    if code := currency_code(word):
        return 1, (code, 1)
    unit = table.units.get(word) or table.units.get(word.removesuffix("s"))
    if not unit and len(word) > 1:
        unit = table.in_any_case.get(lower[0]) or table.in_any_case.get(lower[0].removesuffix("s"))
    return (1, unit) if unit else None
