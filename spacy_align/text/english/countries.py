"""Find the names of countries and nationalities in a row of words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from ..spelling import bare

CountryMention = tuple[int, int, int, bool]


class Countries:
    """The names of countries and of their people."""

    def __init__(self, table: Sequence[Mapping[str, Sequence[str]]]) -> None:
        by_name: dict[str, tuple[int, bool]] = {}
        # A country with more names is the better known: "American" is not for American Samoa.
        by_fame = sorted(enumerate(table, 1), key=lambda entry: -len(entry[1]["names"]))
        for kind, (number, country) in product(("names", "people"), by_fame):
            for name in country[kind]:
                by_name.setdefault(name, (number, kind == "people"))
                if kind == "people":
                    by_name.setdefault(name + "s", (number, True))
        words = [name.split() for name in by_name]
        # With None for the first words of a longer name
        self.names = {" ".join(w[:end]): None for w in words for end in range(1, len(w))} | by_name

    def find(self, forms: Sequence[str], starts: Iterable[int]) -> Iterator[CountryMention]:
        """Yield start, end, the country's number and whether this names its people.

        The longest name is taken at each of `starts`, unless that is within the name before.
        """
        end = 0
        for start in starts:
            if start >= end:
                words, longest = "", None
                for index in range(start, len(forms)):
                    words = f"{words} {bare(forms[index])}".lstrip()
                    if words not in self.names:
                        break
                    if country := self.names[words]:
                        end, longest = index + 1, country
                if longest:
                    yield start, end, *longest
