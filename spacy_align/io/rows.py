"""What every reader of pairs takes and gives."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..errors import AlignError

SAMPLE_LINES = 200  # from which a file's layout is found out


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. None leaves it to be found out."""

    source: str | None = None
    target: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    header: bool | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Row:
    """One pair, each side a string, a list of tokens or a Doc; or the reason that there is none."""

    place: str
    source: Any = ""
    target: Any = ""
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def __post_init__(self) -> None:
        # spaCy makes a token of a no-break space, which would shift the links after it.
        for side in ("source", "target"):
            if isinstance(text := getattr(self, side), str) and not text.isascii():
                object.__setattr__(self, side, re.sub("[\u00a0\u202f]", " ", text))

    def checked(self) -> "Row":
        if self.problem is not None:
            raise AlignError(f"{self.place}: {self.problem}")
        return self
