"""Read gold links from a file of any known format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import AlignError, quote
from ..textfile import read_lines
from .columns import find_column
from .corpora import MSR_START, is_multimwa, read_msr, read_multimwa
from .docbin import is_docbin, read_gold_docbin
from .gold_pair import GoldPair, overlap_key
from .pairs import Layout, Row, read_pairs, read_parallel_pairs
from .parquet import is_parquet, read_parquet
from .pharaoh import Link, check_range, parse_links
from .spreadsheet import tokens_from_cell

_SURE = ("links", "sureAlign", "sure", "alignment", "alignments", "3")
_POSSIBLE = ("possible", "possibleAlign")


def read_gold(
    path: Path, *, target: Path | None = None, links: Path | None = None, layout: Layout = Layout()
) -> list[GoldPair]:
    """`target` is a file of lines parallel to `path`, and `links` one of Pharaoh links."""
    if str(path) == "-":
        raise AlignError("Gold links cannot be read from standard input. Name a file.")
    if links is not None:
        rows = (
            read_pairs(path, layout)
            if target is None
            else read_parallel_pairs(path, target, layout.encoding)
        )
        pairs = [_tokens(row.checked()) for row in rows]
        pairs = [
            replace(pair, sure=s, possible=p)
            for pair, (s, p) in zip(pairs, read_links(links, pairs), strict=True)
        ]
    elif target is not None:
        raise AlignError(f"{path} and {target} hold no links. Give their file with --links.")
    else:
        pairs = list(_read(path, layout))
    if not pairs:
        raise AlignError(f"{path}: holds no pairs. Check that it is the right file.")
    for number, pair in enumerate(pairs, 1):
        pair.possible -= pair.sure
        which = "" if f"pair {number}" in pair.place else f"pair {number}, "
        place = f"{pair.place} ({which}{quote(' '.join(pair.source))})"
        check_range(pair.sure | pair.possible, len(pair.source), len(pair.target), place)
    return pairs


def add_possible(pairs: Sequence[GoldPair], path: Path) -> None:
    """Take the further links of a denser gold file for the same pairs as possible links."""
    denser = read_gold(path)
    if len(denser) != len(pairs):
        raise AlignError(
            f"{path}: has {len(denser):,} pairs, and the gold has {len(pairs):,}. Both must hold"
            " the same pairs."
        )
    for pair, other in zip(pairs, denser, strict=True):
        if (pair.source, pair.target) != (other.source, other.target):
            raise AlignError(
                f"{other.place}: has other tokens than {pair.place}. Both files must hold the same"
                " pairs."
            )
        pair.possible |= (other.sure | other.possible) - pair.sure


def without(pairs: Iterable[GoldPair], others: Iterable[GoldPair]) -> list[GoldPair]:
    def key(pair: GoldPair) -> frozenset[str]:
        return overlap_key(" ".join(pair.source), " ".join(pair.target))

    seen = set(map(key, others))
    return [pair for pair in pairs if key(pair) not in seen]


def read_predicted_links(
    path: Path, pairs: Sequence[GoldPair]
) -> list[tuple[set[Link], set[Link]]]:
    """Another aligner's links for these pairs: Pharaoh lines, or a file in any gold format."""
    first = (
        "?"
        if is_docbin(path) or is_parquet(path)
        else next(filter(str.strip, read_lines(path)), "")
    )
    if not first.strip() or (first.split()[0][0].isdigit() and not is_multimwa(first)):
        return read_links(path, pairs)
    theirs = read_gold(path)
    if len(theirs) != len(pairs):
        raise AlignError(
            f"{theirs[min(len(theirs), len(pairs) + 1) - 1].place}: the file has {len(theirs):,} "
            f"pairs, and the gold has {len(pairs):,}. Both must hold the same pairs."
        )
    for pair, other in zip(pairs, theirs, strict=True):
        if (len(pair.source), len(pair.target)) != (len(other.source), len(other.target)):
            raise AlignError(
                f"{other.place}: has other tokens than {pair.place}. Align the gold's own tokens,"
                " in its order."
            )
    return [(pair.sure, pair.possible) for pair in theirs]


def read_links(path: Path, pairs: Sequence[GoldPair]) -> list[tuple[set[Link], set[Link]]]:
    """The sure and possible links of each pair, from one line each."""
    lines = list(read_lines(path))
    while len(lines) > len(pairs) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(pairs):
        raise AlignError(
            f"{path}, line {min(len(lines), len(pairs)) + 1}: the file has {len(lines):,} lines "
            f"for {len(pairs):,} pairs. Give one line for each pair, empty where it has no links."
        )
    found = []
    for number, (line, pair) in enumerate(zip(lines, pairs, strict=True), 1):
        place = f"{path}, line {number}"
        found.append(parse_links(line, place))
        check_range(
            set.union(*found[-1]),
            len(pair.source),
            len(pair.target),
            f"{place} (pair {number}, {quote(' '.join(pair.source))})",
        )
    return found


def _read(path: Path, layout: Layout) -> Iterable[GoldPair]:
    if is_docbin(path):
        return read_gold_docbin(path)
    if is_parquet(path):
        return _from_rows(path, layout)
    for first in islice(filter(str.strip, read_lines(path, layout.encoding)), 1):
        if MSR_START.match(first.strip()):
            return read_msr(path)
        if is_multimwa(first):
            return read_multimwa(path)
    return _from_rows(path, layout)


def _from_rows(path: Path, layout: Layout) -> Iterator[GoldPair]:
    """Jacana's JSON, the results of `align`, and tables of source, target and links."""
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
    if _field(first, *_SURE) is None:
        raise AlignError(
            f"{first.place}: found no links, so this is no known corpus format. Expected Jacana "
            "JSON, MSR text, MultiMWA TSV, a DocBin, the results of `align`, or the columns "
            "source, target and links; Pharaoh links in a file of their own go in --links."
        )
    for row in (first, *rows):
        if error := _field(row.checked(), "error"):
            raise AlignError(f"{row.place}: this row was not aligned ({error}). Mend or remove it.")
        pair = _tokens(row)
        pair.sure, pair.possible = _links(_field(row, *_SURE), row.place)
        pair.possible.update(*_links(_field(row, *_POSSIBLE) or "", row.place))
        yield pair


def _field(row: Row, *names: str) -> Any:
    at = find_column(list(row.fields), *names)
    return None if at is None else list(row.fields.values())[at]


def _links(value: Any, place: str) -> tuple[set[Link], set[Link]]:
    if isinstance(value, str):
        return parse_links(value, place)
    if isinstance(value, list) and all(
        isinstance(link, list) and [type(at) for at in link] == [int, int] for link in value
    ):
        return {(i, j) for i, j in value}, set()
    raise AlignError(f'{place}: the links are {quote(value)}. Write "0-0 1-2" or [[0, 0], [1, 2]].')


def _tokens(row: Row) -> GoldPair:
    sides, spaces = [], []
    for side, text in (("source", row.source), ("target", row.target)):
        given = _field(row, f"{side}_tokens")
        if given is None:
            tokens = text.split() if isinstance(text, str) else text
        else:
            tokens = tokens_from_cell(given) if isinstance(given, str) else given
        if not isinstance(tokens, list) or not all(
            isinstance(t, str) and _is_storable(t) for t in tokens
        ):
            raise AlignError(
                f"{row.place}: the {side} tokens are {quote(tokens)}. Give a list of strings that"
                " are valid text and not empty."
            )
        sides.append(tokens)
        spaces.append(_spaces(text, tokens))
    return GoldPair(row.place, sides[0], sides[1], spaces=(spaces[0], spaces[1]))


def _is_storable(token: str) -> bool:
    return bool(token) and token.encode(errors="ignore").decode() == token


def _spaces(text: Any, tokens: list[str]) -> list[bool]:
    """Whether a space follows each token, by the text if the tokens spell it out."""
    spaces, at = [], 0
    if isinstance(text, str):
        at = int(text[:1] == "'" and not text.startswith(tokens[0] if tokens else ""))
        for token in tokens:
            if not text.startswith(token, at):
                break
            spaces.append(text.startswith(" ", at + len(token)))
            at += len(token) + spaces[-1]
    return (
        spaces if len(spaces) == len(tokens) else [i < len(tokens) - 1 for i in range(len(tokens))]
    )
