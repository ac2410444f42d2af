"""Links as text: `i-j` for a sure link and `ipj` or `i?j` for a possible one."""

import re
from collections.abc import Iterable

from ..aligners.cells import Link
from ..errors import AlignError, quote

_LINK = re.compile(r"([0-9]{1,9})([-–p?])([0-9]{1,9})(?::[0-9.]+)?")


def parse_links(text: str, place: str) -> tuple[set[Link], set[Link]]:
    """Return the sure and the possible links.

    A probability after a link, as in `0-1:0.9`, is ignored.
    """
    sure: set[Link] = set()
    possible: set[Link] = set()
    for item in text.split():
        match = _LINK.fullmatch(item)
        if match is None:
            raise AlignError(
                f"{place}: {quote(item)} is not a link. Write i-j, or ipj for a possible link, "
                "with 0-based token numbers and spaces between links."
            )
        (possible if match[2] in "p?" else sure).add((int(match[1]), int(match[3])))
    return sure, possible - sure


def format_links(sure: Iterable[Link], possible: Iterable[Link] = ()) -> str:
    """Write sure and possible links as one line."""
    marked = [(i, j, "-") for i, j in sure] + [(i, j, "p") for i, j in possible]
    return " ".join(f"{i}{mark}{j}" for i, j, mark in sorted(marked))


def check_range(links: Iterable[Link], source: int, target: int, place: str) -> None:
    """Refuse a link that points past the end of a text."""
    for i, j in sorted(links):
        if not (0 <= i < source and 0 <= j < target):
            raise AlignError(
                f"{place}: the link {i}-{j} is out of range, as the source has {source} tokens "
                f"and the target {target}. Links count from 0, source first."
            )
