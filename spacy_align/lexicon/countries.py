"""Find the names of countries and nationalities in a row of words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ..spelling import bare
from .tables import json_table


@cache
def _names() -> dict[str, tuple[int, bool] | None]:
    """With None for the first words of a longer name."""
    found: dict[str, tuple[int, bool]] = {}
    for kind in ("names", "people"):
        # A country with more names is the better known: "American" is not for American Samoa.
        for number, country in sorted(
            enumerate(json_table("countries"), 1), key=lambda entry: -len(entry[1]["names"])
        ):
            for name in country[kind]:
                found.setdefault(name, (number, kind == "people"))
                if kind == "people":
                    found.setdefault(name + "s", (number, True))
    words = [name.split() for name in found]
    return {" ".join(w[:end]): None for w in words for end in range(1, len(w))} | found


def opens_country(word: str) -> bool:
    return word in _names()


def find_countries(
    forms: Sequence[str], starts: Iterable[int]
) -> Iterator[tuple[int, int, int, bool]]:
    """Yield start, end, the country's number and whether this names its people.

    The longest name is taken at each of `starts`, unless that is within the name before.
    """
    names, end = _names(), 0
    for start in starts:
        if start >= end:
            words, longest = "", None
            for at in range(start, len(forms)):
                words = f"{words} {bare(forms[at])}".lstrip()
                if words not in names:
                    break
                if country := names[words]:
                    end, longest = at + 1, country
            if longest:
                yield start, end, *longest
