"""Gold links in the rows of a file: Jacana's JSON, the results of `align`, or a table."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...aligners.cells import Link
from ...errors import AlignError, quote
from ...text.lines import read_lines
from ...text.spreadsheet import tokens_from_cell
from ..gold_pair import GoldPair
from ..pairs.columns import field_of
from ..pairs.one_file import read_pairs
from ..pairs.parquet import is_parquet, read_parquet
from ..pairs.rows import Layout, Row
from ..pharaoh import parse_links

LINK_COLUMNS = ("links", "sureAlign", "sure", "alignment", "alignments")
_SURE = (*LINK_COLUMNS, "3")
_POSSIBLE = ("possible", "possibleAlign")


def read_gold_rows(path: Path, layout: Layout) -> Iterator[GoldPair]:
    """Read gold links from the rows of JSON or of a table."""
    read = read_parquet if is_parquet(path) else read_pairs
    rows = read(path, layout)
    try:
        first = next(rows, None)
    except AlignError:
        if layout.source or layout.target:
            raise
        # With no header, the columns are source, target and links.
        rows = read(path, replace(layout, source="1", target="2"))
        first = next(rows, None)
    if first is None:
        return
    if field_of(first.fields, *_SURE) is None:
        raise AlignError(
            f"{first.place}: found no links, so this is no known corpus format. Expected Jacana "
            "JSON, MSR text, MultiMWA TSV, a DocBin, the results of `align`, or the columns "
            "source, target and links; Pharaoh links in a file of their own go in --links."
        )
    unchecked = 0
    for row in (first, *rows):
        if str(field_of(row.fields, "checked")).lower() == "false" and not layout.unchecked:
            unchecked += 1
            continue
        if error := field_of(row.checked().fields, "error"):
            raise AlignError(f"{row.place}: this row was not aligned ({error}). Mend or remove it.")
        pair = without_links(row)
        pair.sure, pair.possible = _links(field_of(row.fields, *_SURE), row.place)
        pair.possible.update(*_links(field_of(row.fields, *_POSSIBLE) or "", row.place))
        yield pair
    if unchecked:
        warnings.warn(
            f"{path}: {unchecked:,} pairs were not checked, and are left out: their links are a "
            "model's guesses. `adapt --unchecked` learns from them too.",
            stacklevel=2,
        )


def _links(value: Any, place: str) -> tuple[set[Link], set[Link]]:
    if isinstance(value, str):
        return parse_links(value, place)
    if isinstance(value, list) and all(map(_is_link, value)):
        return {(i, j) for i, j in value}, set()
    raise AlignError(f'{place}: the links are {quote(value)}. Write "0-0 1-2" or [[0, 0], [1, 2]].')


def _is_link(value: Any) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int, int]


def without_links(row: Row) -> GoldPair:
    """Make a gold pair of a row's tokens, with no links yet."""
    sides, spaces = [], []
    for side, text in (("source", row.source), ("target", row.target)):
        given = field_of(row.fields, f"{side}_tokens")
        if given is None:
            tokens = text.split() if isinstance(text, str) else text
        else:
            tokens = tokens_from_cell(given) if isinstance(given, str) else given
        if not isinstance(tokens, list) or not all(map(_is_storable, tokens)):
            raise AlignError(
                f"{row.place}: the {side} tokens are {quote(tokens)}. Give a list of strings that"
                " are valid text and not empty."
            )
        sides.append(tokens)
        spaces.append(_spaces(text, tokens))
    return GoldPair(row.place, sides[0], sides[1], spaces=(spaces[0], spaces[1]))


def _is_storable(token: Any) -> bool:
    return isinstance(token, str) and token.encode(errors="ignore").decode() == token != ""


def _spaces(text: Any, tokens: list[str]) -> list[bool]:
    """Return whether a space follows each token, by the text if the tokens spell it out."""
    spaces, offset = [], 0
    if isinstance(text, str):
        offset = int(text[:1] == "'" and not text.startswith(tokens[0] if tokens else ""))
        for token in tokens:
            if not text.startswith(token, offset):
                break
            spaces.append(text.startswith(" ", offset + len(token)))
            offset += len(token) + spaces[-1]
    is_spelt_out = len(spaces) == len(tokens)
    return spaces if is_spelt_out else [i < len(tokens) - 1 for i in range(len(tokens))]


def line_for_each(path: Path, count: int, of: object, when_empty: str) -> list[str]:
    """Read a file that must have one line for each of the `count` pairs of another."""
    lines = list(read_lines(path))
    while len(lines) > count and not lines[-1].strip():
        lines.pop()
    if len(lines) != count:
        raise AlignError(
            f"{path}, line {min(len(lines), count) + 1}: the file has {len(lines):,} lines for "
            f"{count:,} pairs of {of}. Give one line for each pair, empty where it {when_empty}."
        )
    return lines
