"""Pairs from two files of parallel lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from ...errors import AlignError, counted
from ...text.lines import BAD_BYTES, has_bad_bytes, name_of, read_exact_lines
from .rows import Row

_NUMBERED = re.compile(r"(\d+)(?:\t|$)")


def read_parallel_pairs(source: Path, target: Path, encoding: str | None = None) -> Iterator[Row]:
    """Empty lines count, except at the end. SimAlign's start with a number and a tab."""
    paths = source, target
    if str(source) == str(target) == "-":
        raise AlignError("Only one of the files can be standard input. Name a file for the other.")
    if all(path.is_file() for path in paths):  # then a mismatch shows before any work is done
        for _ in _side_by_side(paths, encoding):
            pass
    is_numbered = None
    for number, texts in _side_by_side(paths, encoding):
        place, ids = f"{name_of(source)}, line {number}", [_NUMBERED.match(text) for text in texts]
        shared = ids[0] and ids[1] and ids[0][1] == ids[1][1] and ids[0][1]
        if is_numbered is None and any(texts):
            is_numbered = bool(shared) and "\t" in "".join(texts)
        if bad := [name_of(p) for p, text in zip(paths, texts, strict=True) if has_bad_bytes(text)]:
            yield Row(f"{bad[0]}, line {number}", problem=BAD_BYTES)
        elif not (is_numbered and any(texts)):
            yield Row(place, texts[0], texts[1])
        elif shared:
            in_source, in_target = (text[len(shared) + 1 :] for text in texts)
            yield Row(place, in_source, in_target, {"id": shared})
        else:
            yield Row(place, problem="the two lines lack a common number. Put the files in step.")


def _side_by_side(paths: Sequence[Path], encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    given, counts, uneven = 0, [0] * len(paths), False
    readers = [read_exact_lines(path, encoding) for path in paths]
    for number, lines in enumerate(zip_longest(*readers), 1):
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        texts = [(line or "").strip() for line in lines]
        uneven |= any(texts) and None in lines
        if any(texts) and not uneven:
            yield from ((empty, [""] * len(paths)) for empty in range(given + 1, number))
            yield number, texts
            given = number
    if uneven:
        a, b = (f"{name_of(paths[i])} has {counted(n, 'line')}" for i, n in enumerate(counts))
        raise AlignError(
            f"{a} and {b}. Parallel files need one line each for every pair; an empty side is an "
            "empty line."
        )
