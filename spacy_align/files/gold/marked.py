"""Pairs whose edits or chunks people have marked: arXivEdits, and interpretable STS."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...aligners.cells import Range
from ...errors import AlignError, quote
from ...text.lines import read_lines

_RELATIONS = {
    "EQUI": "same",
    "SPE1": "less specific",
    "SPE2": "more specific",
    "SIMI": "similar",
    "REL": "related",
    "OPPO": "opposite",
    "NOALI": "none",
    "ALIC": "none",
}
_CHUNKS = re.compile(r"([\d ]+)<==>([\d ]+)// *([A-Z]+\d?)\w* *// *([\d.]+|NIL)")


class GoldEdit(NamedTuple):
    """A revision that people marked, in tokens. An empty side is None."""

    source: Range | None
    target: Range | None
    intention: str


class EditedPair(NamedTuple):
    """Two sentences, with each accepted way to mark their revisions."""

    place: str
    source: list[str]
    target: list[str]
    alternatives: list[list[GoldEdit]]


class Chunks(NamedTuple):
    """The tokens of two chunks that people linked, with their relation."""

    source: list[int]
    target: list[int]
    relation: str
    score: float  # from 0 to 5


class ChunkedPair(NamedTuple):
    """Two sentences of iSTS, with their linked chunks."""

    place: str
    source: list[str]
    target: list[str]
    chunks: list[Chunks]


def has_edits(path: Path) -> bool:
    """Tell whether a file is in the format of arXivEdits."""
    start = islice(read_lines(path), 50)
    return ".json" in path.suffixes and any('"edits-combination-0"' in line for line in start)


def has_chunks(path: Path) -> bool:
    """Tell whether a file is in the format of interpretable STS."""
    return ".wa" in path.suffixes


def read_edits(path: Path) -> list[EditedPair]:
    """Read the pairs of arXivEdits, with the edits that people marked."""
    place = str(path)
    try:
        pairs = []
        for key, item in json.loads("\n".join(read_lines(path))).items():
            place = f"{path}, pair {key}"
            sets = [item[name] for name in item if name.startswith("edits-combination")]
            alternatives = [list(map(_edit, edits.values())) for edits in sets if edits] or [[]]
            sides = (item[f"sentence-{number}"].split() for number in (1, 2))
            pairs.append(EditedPair(place, next(sides), next(sides), alternatives))
        return pairs
    except AlignError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise AlignError(
            f"{place}: not in the format of arXivEdits ({type(error).__name__}: {error}). Copy the "
            "file again."
        ) from None


def _edit(item: dict) -> GoldEdit:
    ranges = (item[f"sentence-{number}-token-indices"] for number in (1, 2))
    source, target = ((ends[0], ends[1]) if ends else None for ends in ranges)
    return GoldEdit(source, target, item["intention"])


def read_chunks(path: Path) -> list[ChunkedPair]:
    """Read the pairs of interpretable STS, with their aligned chunks."""
    pairs = list(_chunked(path))
    if not pairs:
        raise AlignError(f"{path}: holds no <sentence>. Give a .wa file of interpretable STS.")
    return pairs


def _chunked(path: Path) -> Iterator[ChunkedPair]:
    texts: list[list[str]] = []
    chunks: list[Chunks] = []
    start, in_alignment = 0, False
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.startswith("<sentence"):
            start, texts, chunks = number, [], []
        elif line.startswith("//") and len(texts) < 2:
            texts.append(line[2:].split())
        elif line in ("<alignment>", "</alignment>"):
            in_alignment = line == "<alignment>"
        elif in_alignment and line:
            chunks.append(_chunks(line, texts, f"{path}, line {number}"))
        elif line == "</sentence>" and len(texts) == 2:
            yield ChunkedPair(f"{path}, line {start}", texts[0], texts[1], chunks)
            start = 0
    if start:
        raise AlignError(f"{path}, line {start}: this <sentence> never ends. Copy the file again.")


def _chunks(line: str, texts: list[list[str]], place: str) -> Chunks:
    if (match := _CHUNKS.match(line)) and match[3] in _RELATIONS and len(texts) == 2:
        sides = [[int(n) - 1 for n in match[side].split() if int(n)] for side in (1, 2)]
        if all(i < len(text) for chunk, text in zip(sides, texts, strict=True) for i in chunk):
            score = 0 if match[4] == "NIL" else float(match[4])
            return Chunks(sides[0], sides[1], _RELATIONS[match[3]], score)
    raise AlignError(
        f"{place}: {quote(line)} is no pair of this sentence's chunks. Write it like "
        "`1 2 <==> 3 // EQUI // 5`, counting tokens from 1."
    )
