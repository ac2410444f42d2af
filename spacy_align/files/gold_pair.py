"""Two token lists with their true links."""

import re
from dataclasses import dataclass, field

from ..aligners.cells import Link


@dataclass
class GoldPair:
    """Two lists of tokens, with their sure and their possible links."""

    place: str
    source: list[str]
    target: list[str]
    sure: set[Link] = field(default_factory=set)
    possible: set[Link] = field(default_factory=set)
    # Whether a space follows each token, where the file says so
    spaces: tuple[list[bool], list[bool]] | None = None

    @property
    def key(self) -> frozenset[str]:
        return overlap_key(" ".join(self.source), " ".join(self.target))


def overlap_key(source: str, target: str) -> frozenset[str]:
    """Return a key that is the same for a pair in either order, in any case and tokenisation."""
    texts = (re.sub("-[lr]rb-", "", text.casefold()) for text in (source, target))
    return frozenset("".join(filter(str.isalnum, text)) for text in texts)
