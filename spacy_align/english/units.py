"""Units of measure and currencies, each with its dimension and its size."""

from collections.abc import Sequence

Unit = tuple[str, float]

# For each dimension, units with their size in the first
_UNITS = {
    "length": "m,meter,metre=1 km,kilometer,kilometre=1e3 cm,centimeter,centimetre=.01"
    " mm,millimeter,millimetre=.001 μm,micron=1e-6 nm=1e-9 inch,inches=.0254 ft,foot,feet=.3048"
    " yd,yard=.9144 mi,mile=1609.344",
    "mass": "g,gram,gramme=1 mg,milligram=.001 mcg,μg,microgram=1e-6 ng=1e-9 kg,kilo,kilogram=1e3"
    " tonne,ton=1e6 oz,ounce=28.35",
    "volume": "l,liter,litre=1 ml,milliliter,millilitre=.001 μl=1e-6 cl=.01 dl=.1 gallon=3.785",
    "time": "sec,second=1 ms,millisecond=.001 μs=1e-6 ns=1e-9 min,minute=60 h,hr,hour=3600"
    " day=86400 week=604800 fortnight=1209600",
    "months": "month=1 yr,year=12 decade=120",
    "dollars": "$,us$,dollar,usd=1 cent=.01",
    "euros": "€,euro,eur=1",
    "pounds": "£,pound,gbp,lb=1",
    "yen": "¥,yen,jpy=1",
    "rupees": "₹,rupee,inr=1",
    "francs": "franc,chf=1",
    "yuan": "yuan,cny,rmb=1",
    "canadian dollars": "c$,ca$,cad=1",
    "australian dollars": "a$,au$,aud=1",
    "percent": "%,percent,pct=1",
    "bytes": "byte=1 kb,kilobyte=1e3 mb,megabyte=1e6 gb,gigabyte=1e9 tb,terabyte=1e12",
    "times": "times=1",
}
UNITS: dict[str, Unit] = {
    name: (dimension, float(entry.split("=")[1]))
    for dimension, entries in _UNITS.items()
    for entry in entries.split()
    for name in entry.split("=")[0].split(",")
}
# Those that stand before their number
CURRENCIES = frozenset(
    "$ us$ c$ ca$ a$ au$ € £ ¥ ₹ usd eur gbp jpy inr chf cny rmb cad aud".split()  # noqa: SIM905
)
_OF_TWO_WORDS: dict[tuple[str, ...], Unit] = {
    ("per", "cent"): UNITS["%"],
    **{
        (word, point): ("percentage points", size)
        for word, size in (("percentage", 1), ("basis", 0.01))
        for point in ("point", "points")
    },
    **{
        (degrees, name): (scale, 1)
        for degrees in ("°", "degree", "degrees")
        for scale in ("celsius", "fahrenheit")
        for name in (scale, scale[0])
    },
}
_PREFIXES = {"μ": "micro", "m": "milli", "": "", "k": "kilo", "M": "mega", "G": "giga", "T": "tera"}
_PREFIXED = {"W": "watt", "Wh": "watthour", "V": "volt", "A": "amp", "J": "joule", "Hz": "hertz"}
_PREFIXED |= {"Pa": "pascal", "mol": "mole", "b": "bit", "bps": "bps"}
_AMBIGUOUS = ("A", "J", "V", "b", "Pa", "μb", "mb", "kb", "mbps")  # also words, or other units
# Their case counts: 5 mW are not 5 MW, and 10 Mb are not 10 MB.
_SYMBOLS: dict[str, Unit] = {
    spelt: (name, 1000.0 ** (power - 2))
    for power, (letter, prefix) in enumerate(_PREFIXES.items())
    for symbol, name in _PREFIXED.items()
    for spelt in (letter + symbol, prefix + name, f"{prefix}{name}s")
    if spelt not in _AMBIGUOUS
}
# "KW" and "ghz", but not "mw"
_IN_ANY_CASE = {
    spelt.lower(): unit
    for spelt, unit in _SYMBOLS.items()
    if spelt.lower() not in ("w", "mw", "mwh", "mv", "ma", "mj", "ga", "ta", "tv", "ka")
}
MEASURES = frozenset(
    unit[0] for table in (UNITS, _OF_TWO_WORDS, _SYMBOLS) for unit in table.values()
)


def find_unit(words: Sequence[str]) -> tuple[int, Unit] | None:
    """The unit at the start of some words, with its count of words. They keep their case."""
    lower = tuple(word.lower() for word in words[:2])
    if unit := _OF_TWO_WORDS.get(lower):
        return 2, unit
    if not words:
        return None
    word = lower[0]
    unit = _SYMBOLS.get(words[0]) or UNITS.get(word) or UNITS.get(word.removesuffix("s"))
    return (1, unit) if (unit := unit or _IN_ANY_CASE.get(word)) else None
