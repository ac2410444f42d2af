"""Find the names of countries and nationalities in a row of words."""

from collections.abc import Iterator, Sequence
from functools import cache

from .tables import json_table


@cache
def _by_first_word() -> dict[str, list[tuple[list[str], int, bool]]]:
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
    index: dict[str, list[tuple[list[str], int, bool]]] = {}
    for name in sorted(found, key=len, reverse=True):
        index.setdefault(name.split()[0], []).append((name.split(), *found[name]))
    return index


def opens_country(word: str) -> bool:
    return word in _by_first_word()


def find_countries(words: Sequence[str]) -> Iterator[tuple[int, int, int, bool]]:
    """Yield start, end, the country's number and whether this names its people, for bare words."""
    index, end = _by_first_word(), 0
    for start, word in enumerate(words):
        if start >= end and word in index:
            for name, country, is_people in index[word]:
                if list(words[start : start + len(name)]) == name:
                    end = start + len(name)
                    yield start, end, country, is_people
                    break
