"""Rows that stand among pairs and are none: totals, units, a repeated header, two empty texts."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from .columns import NUMBER
from .rows import NO_TEXTS

_TOTAL = re.compile(r"(?i)(grand |sub-? ?)?(totals?|sum|mean|average|median|count)\b:?")
_FIGURE = re.compile(r"(?i)\W*(n ?= ?)?(\d[\d.,% ]*( ?[a-z]+)?)?\W*")  # "12 pairs", "n = 4", "-"
_UNIT = re.compile(r"\(.{0,20}\)|\[.{0,20}\]|-*")
_MOST_NAMED = 5


@dataclass
class Skipped:
    """Counts the rows of a file that hold no pair, and reports them once."""

    file: str
    count: int = 0
    places: list[str] = field(default_factory=list)

    def add(self, place: str, cause: str) -> None:
        self.count += 1
        if self.count <= _MOST_NAMED:
            self.places.append(f"{place.removeprefix(f'{self.file}, ')} ({cause})")

    def report(self) -> None:
        if self.count:
            rows = "1 row that is" if self.count == 1 else f"{self.count:,} rows that are"
            places = ", ".join(self.places) + (", …" if self.count > _MOST_NAMED else "")
            warnings.warn(f"{self.file}: skipped {rows} no pair: {places}.", stacklevel=2)


def why_no_pair(cells: Sequence[str], texts: Sequence[str], header: Sequence[str]) -> str | None:
    """Say why a table's row is no pair, if so. All cells are stripped."""
    if not any(texts):
        return NO_TEXTS
    if header and list(cells[: len(header)]) == list(header):
        return "the header again"
    if label := _TOTAL.match(first := next(filter(None, cells))):
        others = [text for text in texts if text != first] + [first[label.end() :]]
        if texts[0] != texts[1] and all(_FIGURE.fullmatch(text[:50]) for text in others):
            return "totals"
    return None


def holds_units(cells: Sequence[str], texts: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Tell whether the row under a header gives units: in brackets, or as words over numbers."""
    if all(map(_UNIT.fullmatch, texts)):
        has_sentences = any(" " in cell for row in below for cell in row)
        return has_sentences and any(text.strip("-") for text in texts)
    columns = zip(cells, zip(*below, strict=True), strict=False)
    over_numbers = [cell for cell, column in columns if cell and all(map(NUMBER.fullmatch, column))]
    are_words = texts[0] == texts[1] and texts[0].isalpha()  # "text", "text"
    return are_words and bool(over_numbers) and not any(map(NUMBER.fullmatch, over_numbers))
