"""What every reader of pairs takes and gives."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from ...errors import AlignError

SAMPLE_LINES = 200  # from which a file's layout is found out
MAX_TEXT = 1_000_000  # characters: spaCy's limit
NO_TEXTS = "both texts are empty"  # such a row keeps its place, and never stops a run


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. None leaves it to be found out."""

    source: str | None = None
    target: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = field(default=None, repr=False)  # `--resume` compares the repr
    unchecked: bool = field(default=False, repr=False)  # also read gold that nobody has checked


def _tidy(text: Any) -> Any:
    """Compose a text's accents, and make its spaces plain.

    spaCy makes tokens of outer and no-break spaces, which would shift the links after them.
    """
    if not isinstance(text, str):
        return text
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ").strip()


@dataclass
class Row:
    """One pair, each side a string, a list of tokens or a Doc; or the reason that there is none."""

    place: str
    source: Any = ""
    target: Any = ""
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None
    exact: tuple[Any, Any] | None = None  # the sides as the file has them, if they were tidied

    def __post_init__(self) -> None:
        given = self.source, self.target
        texts = ("".join(t) if isinstance(t, list) else t for t in given)
        size = max((len(text) for text in texts if isinstance(text, str)), default=0)
        if size > MAX_TEXT:
            self.source = self.target = ""
            self.problem = f"a text has {size:,} characters; the limit is {MAX_TEXT:,}. Split it."
        elif (tidied := (_tidy(given[0]), _tidy(given[1]))) != given:
            (self.source, self.target), self.exact = tidied, given

    @property
    def file(self) -> str:
        return re.sub(r", \w+ [\d,]+$", "", self.place)

    @property
    def is_empty(self) -> bool:
        are_empty = self.source in ("", []) and self.target in ("", [])
        return are_empty and self.problem in (None, NO_TEXTS)

    def checked(self) -> "Row":
        if self.problem is not None:
            raise AlignError(f"{self.place}: {self.problem}")
        return self
