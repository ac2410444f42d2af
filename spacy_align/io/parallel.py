"""Pairs from two files of parallel lines."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from ..errors import AlignError
from ..text.files import name_of, read_lines
from .rows import Row


def read_parallel_pairs(source: Path, target: Path, encoding: str | None = None) -> Iterator[Row]:
    """Empty lines count, except at the end."""
    paths = source, target
    if str(source) == str(target) == "-":
        raise AlignError("Only one of the files can be standard input. Name a file for the other.")
    if all(path.is_file() for path in paths):  # then a mismatch shows before any work is done
        for _ in _side_by_side(paths, encoding):
            pass
    for number, texts in _side_by_side(paths, encoding):
        yield Row(f"{name_of(source)}, line {number}", texts[0], texts[1])


def _side_by_side(paths: Sequence[Path], encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    given = 0
    counts = [0] * len(paths)
    uneven = False
    for number, lines in enumerate(zip_longest(*(read_lines(path, encoding) for path in paths)), 1):
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        texts = [(line or "").strip() for line in lines]
        uneven |= any(texts) and None in lines
        if any(texts) and not uneven:
            yield from ((empty, [""] * len(paths)) for empty in range(given + 1, number))
            yield number, texts
            given = number
    if uneven:
        sizes = " and ".join(
            f"{name_of(p)} has {n:,} line{'s' * (n != 1)}"
            for p, n in zip(paths, counts, strict=True)
        )
        raise AlignError(
            f"{sizes}. Parallel files need one line each for every pair; an empty side is an empty"
            " line."
        )
