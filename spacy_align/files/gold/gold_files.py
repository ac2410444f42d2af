"""Read gold links from a file of any known format."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from ...aligners.cells import Link
from ...errors import AlignError, quote
from ...text.lines import read_lines
from ..gold_pair import GoldPair
from ..pairs.docbin import is_docbin, read_gold_docbin
from ..pairs.one_file import read_pairs
from ..pairs.parallel import read_parallel_pairs
from ..pairs.parquet import is_parquet
from ..pairs.rows import Layout
from ..pairs.workbook import is_workbook
from ..pharaoh import check_range, parse_links
from .corpora import MSR_START, is_multimwa, read_msr, read_multimwa
from .gold_rows import line_for_each, read_gold_rows, without_links

SureAndPossible = tuple[set[Link], set[Link]]


def read_gold(
    path: Path, *, target: Path | None = None, links: Path | None = None, layout: Layout = Layout()
) -> list[GoldPair]:
    """Read gold links in any format.

    `target` is a file of lines parallel to `path`, and `links` one of Pharaoh links.
    """
    if str(path) == "-":
        raise AlignError("Gold links cannot be read from standard input. Name a file.")
    if links is not None:
        rows = read_pairs(path, layout)
        if target is not None:
            rows = read_parallel_pairs(path, target, layout.encoding)
        pairs = [without_links(row.checked()) for row in rows]
        for pair, of_pair in zip(pairs, read_links(links, pairs), strict=True):
            pair.sure, pair.possible = of_pair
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


def _same_pairs(path: Path, pairs: Sequence[GoldPair], key: Callable) -> list[GoldPair]:
    """Read another file of links, whose tokens must equal those of `pairs` by `key`."""
    others = read_gold(path)
    if len(others) != len(pairs):
        raise AlignError(
            f"{others[min(len(others), len(pairs) + 1) - 1].place}: the file has {len(others):,} "
            f"pairs, and the gold has {len(pairs):,}. Both must hold the same pairs."
        )
    for pair, other in zip(pairs, others, strict=True):
        if key(pair.source) != key(other.source) or key(pair.target) != key(other.target):
            raise AlignError(
                f"{other.place}: has other tokens than {pair.place}. Both files must hold the same "
                "pairs, with the gold's own tokens and in its order."
            )
    return others


def add_possible(pairs: Sequence[GoldPair], path: Path) -> None:
    """Take the further links of a denser gold file for the same pairs as possible links."""
    for pair, other in zip(pairs, _same_pairs(path, pairs, list), strict=True):
        pair.possible |= (other.sure | other.possible) - pair.sure


def without(pairs: Iterable[GoldPair], others: Iterable[GoldPair]) -> list[GoldPair]:
    """Leave out the pairs that are also among `others`."""
    seen = {pair.key for pair in others}
    return [pair for pair in pairs if pair.key not in seen]


def read_predicted_links(path: Path, pairs: Sequence[GoldPair]) -> list[SureAndPossible]:
    """Read another aligner's links for these pairs: Pharaoh lines, or a file in any gold format."""
    is_binary = is_docbin(path) or is_parquet(path) or is_workbook(path)
    first = "?" if is_binary else next(filter(str.strip, read_lines(path)), "")
    if not first.strip() or (first.split()[0][0].isdigit() and not is_multimwa(first)):
        return read_links(path, pairs)
    return [(pair.sure, pair.possible) for pair in _same_pairs(path, pairs, len)]


def read_links(path: Path, pairs: Sequence[GoldPair]) -> list[SureAndPossible]:
    """Read the sure and possible links of each pair, from one line each, numbered or not."""
    links = []
    for number, line in enumerate(line_for_each(path, len(pairs), "the gold", "has no links"), 1):
        pair, place = pairs[number - 1], f"{path}, line {number}"
        links.append(parse_links(re.sub(r"^\d+(\t|\s*$)", "", line), place))
        place += f" (pair {number}, {quote(' '.join(pair.source))})"
        check_range(set.union(*links[-1]), len(pair.source), len(pair.target), place)
    return links


def _read(path: Path, layout: Layout) -> Iterable[GoldPair]:
    if is_docbin(path):
        return read_gold_docbin(path)
    if is_parquet(path) or is_workbook(path):
        return read_gold_rows(path, layout)
    for first in islice(filter(str.strip, read_lines(path, layout.encoding)), 1):
        if MSR_START.match(first.strip()):
            return read_msr(path)
        if is_multimwa(first):
            return read_multimwa(path)
    return read_gold_rows(path, layout)
