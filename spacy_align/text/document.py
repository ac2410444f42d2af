"""A whole text from a file, and what its places are called."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Document(NamedTuple):
    name: str
    text: str
    unit: str  # line, paragraph or page
    starts: Sequence[int]  # of each unit
    left_out: Sequence[str] = ()  # what the file holds beside this text

    @classmethod
    def of_lines(cls, name: str, text: str) -> "Document":
        return cls(name, text, "line", [0, *(end.end() for end in re.finditer("\n", text))])

    def number(self, offset: int) -> int:
        """Of the unit that holds a character, from 1."""
        return max(bisect_right(self.starts, offset), 1)

    def place(self, offset: int) -> str:
        return f"{self.unit} {self.number(offset)}"
