"""The text formats of the MSR and MultiMWA alignment corpora."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import AlignError, quote
from ...text.lines import read_lines
from ..gold_pair import GoldPair
from ..pharaoh import parse_links

_MSR_WORD = re.compile(r"\s*(\S+)\s+\(\{([^{}/]*)/[^{}]*\}\)")
_MSR_INDEX = re.compile(r"(p?)([0-9]{1,9})")
MSR_START = re.compile(r"#\s*sentence pair", re.IGNORECASE)


def read_msr(path: Path) -> Iterator[GoldPair]:
    """Read the MSR corpus.

    Three lines a pair: a comment, the source, and the target words with 1-based links.
    """
    block: list[tuple[int, str]] = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            if block and MSR_START.match(line.strip()):
                yield _msr_pair(path, block)
                block = []
            block.append((number, line.strip()))
    if block:
        yield _msr_pair(path, block)


def _msr_pair(path: Path, block: list[tuple[int, str]]) -> GoldPair:
    if len(block) != 3 or not block[2][1].startswith("NULL"):
        raise AlignError(
            f"{path}, line {block[0][0]}: this pair has {len(block)} lines. Expected `# sentence "
            "pair N`, the source, and the target as `NULL ({ / / }) word ({ 1 / / }) ...`."
        )
    number, line = block[2]
    place = f"{path}, line {number}"
    pair = GoldPair(place, block[1][1].split(), [])
    position = 0
    while position < len(line):
        word = _MSR_WORD.match(line, position)
        indices = [_MSR_INDEX.fullmatch(item) for item in word[2].split()] if word else []
        if word is None or None in indices:
            raise AlignError(
                f"{place}: cannot read {quote(line[position:])}. Expected `word ({{ 8 p9 / / }})`."
            )
        if position:  # the first word is NULL
            for index in filter(None, indices):
                links = pair.possible if index[1] else pair.sure
                links.add((int(index[2]) - 1, len(pair.target)))
            pair.target.append(word[1])
        position = word.end()
    return pair


def is_multimwa(line: str) -> bool:
    """Tell whether a line has the columns of the MultiMWA corpora."""
    cells = [cell.strip().upper() for cell in line.split("\t")]
    return len(cells) >= 7 and cells[2] == cells[4] == "N/A"


def read_multimwa(path: Path) -> Iterator[GoldPair]:
    """Read a file of MultiMWA.

    Columns: id, source, N/A, target, N/A, 1, 1, sure links, possible links. No quoting.
    """
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place, cells = f"{path}, line {number}", line.split("\t")
            if len(cells) < 7:
                raise AlignError(
                    f"{place}: found {len(cells)} columns, expected 9 (id, source, N/A, target, "
                    "N/A, 1, 1, sure, possible). Is the separator a tab?"
                )
            cells += ["", ""]
            sure, possible = parse_links(cells[7], place)
            possible.update(*parse_links(cells[8], place))
            yield GoldPair(place, cells[1].split(), cells[3].split(), sure, possible)
