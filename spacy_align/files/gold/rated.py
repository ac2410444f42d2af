"""Pairs with a similarity rating or a paraphrase label: STS, MSRP, or a table of the user's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...errors import AlignError, quote
from ...text.lines import read_lines
from ..pairs.columns import find_column
from ..pairs.one_file import read_pairs
from ..pairs.rows import Layout
from .gold_rows import LINK_COLUMNS, line_for_each

_LABEL_COLUMNS = [
    "quality",
    "label",
    "score",
    "gold",
    "rating",
    "is_duplicate",
    "is_paraphrase",
    "similarity",
    "3",
]
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@dataclass(frozen=True)
class RatedPair:
    """Two texts, with people's rating or label."""

    place: str
    source: Any
    target: Any
    rating: float | None  # None: not scored


@dataclass(frozen=True)
class RatedSet:
    """The pairs of one file. In a binary one, each rating is 0 or 1."""

    name: str
    pairs: list[RatedPair]
    is_binary: bool

    @property
    def scored(self) -> list[RatedPair]:
        return [pair for pair in self.pairs if pair.rating is not None]


def is_sts(path: Path) -> bool:
    """Tell whether a file or folder is named as in the STS tasks."""
    return path.name.startswith(("STS.input.", "STS.gs.")) or any(path.glob("STS.input.*.txt"))


def has_ratings(path: Path, layout: Layout = Layout()) -> bool:
    """Tell whether this is STS, or a table with a column of labels and none of links."""
    if is_sts(path):
        return True
    try:
        first = next(read_pairs(path, layout), None)
    except AlignError:
        return False
    names = list(first.fields) if first else []
    links = find_column(names, *LINK_COLUMNS)
    return links is None and find_column(names, *_LABEL_COLUMNS[:-1]) is not None


def read_rated(path: Path, layout: Layout = Layout(), label: str | None = None) -> list[RatedSet]:
    """Read rated pairs: one set for a file, and one for each test set in a year's folder of STS."""
    if is_sts(path):
        named = path.parent / path.name.replace(".gs.", ".input.", 1)
        sets = list(map(_read_sts, sorted(path.glob("STS.input.*.txt")) or [named]))
    else:
        pairs = list(_read_table(path, layout, label))
        sets = [RatedSet(path.name, pairs, {pair.rating for pair in pairs} <= {0, 1, None})]
    for rated_set in sets:
        if not rated_set.scored:
            raise AlignError(f"{path}: {rated_set.name} has no rated pair. Is it the right file?")
    return sets


def parse_rating(value: Any, place: str) -> float | None:
    """Read a rating or a label as a number, or raise an error that names its `place`."""
    text = "" if value is None else str(value).strip().lower()
    if not text or text in _TRUTH:
        return _TRUTH.get(text)
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or "_" in text:
        raise AlignError(
            f"{place}: the score {quote(value)} is not a number. Write one like 3.5, or leave an"
            " unscored pair's empty."
        )
    return number


def read_ratings(path: Path, count: int, of: object) -> list[float | None]:
    """Read one rating for each of `count` pairs. A second column is ignored."""
    lines = enumerate(line_for_each(path, count, of, "is not scored"), 1)
    return [parse_rating(line.strip().split("\t")[0], f"{path}, line {n}") for n, line in lines]


def _read_sts(path: Path) -> RatedSet:
    lines = list(read_lines(path))
    while lines and not lines[-1].strip():
        lines.pop()
    ratings = read_ratings(path.parent / path.name.replace(".input.", ".gs.", 1), len(lines), path)
    pairs = []
    for number, (line, rating) in enumerate(zip(lines, ratings, strict=True), 1):
        place, cells = f"{path}, line {number}", line.split("\t")
        if len(cells) < 2:
            raise AlignError(f"{place}: found 1 column, expected 2. Is the separator a tab?")
        pairs.append(RatedPair(place, cells[0].strip(), cells[1].strip(), rating))
    return RatedSet(path.name.removeprefix("STS.input.").removesuffix(".txt"), pairs, False)


def _read_table(path: Path, layout: Layout, label: str | None) -> Iterator[RatedPair]:
    try:
        next(read_pairs(path, layout), None)
    except AlignError:
        # With no header, the columns are source, target and label.
        layout = replace(layout, source=layout.source or "1", target=layout.target or "2")
    for row in (row for row in read_pairs(path, layout) if not row.is_empty):
        names = list(row.checked().fields)
        column = find_column(names, *([label] if label else _LABEL_COLUMNS))
        if column is None:
            raise AlignError(
                f"{row.place}: has no column {quote(label or 'label')} beside the two texts, only "
                f"{quote(names)}. Name the column with --label-column."
            )
        rating = parse_rating(row.fields[names[column]], row.place)
        yield RatedPair(row.place, row.source, row.target, rating)
