"""The sentences that two versions of a text share, found without a tokenizer."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Levenshtein

from .layout import all_sentence_spans

Ranges = tuple[tuple[int, int], tuple[int, int]]  # in the old text, and in the new

_LEAST = 25  # characters; a shorter run, such as a heading, may be the same by chance


def equal_runs(old: Iterable[Hashable], new: Iterable[Hashable]) -> Iterator[Ranges]:
    """Yield the runs of items that are the same, in the same order."""
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    way = 1 if a <= b else -1  # so that swapping the sides mirrors the answer
    for block in Levenshtein.editops(*(a, b)[::way], score_hint=32).as_matching_blocks():
        if block.size:
            i, j = (block.a, block.b)[::way]
            yield (i, i + block.size), (j, j + block.size)


def shared_runs(
    old: str, new: str, places: Sequence[Callable[[int], Hashable]] = ()
) -> list[Ranges]:
    """Return the characters of each run of sentences that differs in layout at most.

    `places` say for each text where an offset is, such as in which cell. That must be equal too.
    """
    in_source, in_target = map(all_sentence_spans, (old, new))
    keys = (
        [(places and places[side](a), " ".join(text[a:b].split())) for a, b in spans]
        for side, (text, spans) in enumerate(((old, in_source), (new, in_target)))
    )
    return [
        ((in_source[a][0], in_source[b - 1][1]), (in_target[c][0], in_target[d - 1][1]))
        for (a, b), (c, d) in equal_runs(*keys)
        if in_source[b - 1][1] - in_source[a][0] >= _LEAST
        or a == c == 0
        or (b, d) == (len(in_source), len(in_target))
    ]


def between(runs: Iterable[Ranges], whole: Ranges) -> list[Ranges]:
    """Return what lies before, between and after some runs, even where that is nothing."""
    (start, end), (first, stop) = whole
    every = [((start, start), (first, first)), *runs, ((end, end), (stop, stop))]
    return [((a[0][1], b[0][0]), (a[1][1], b[1][0])) for a, b in pairwise(every)]


def gaps_and_runs(runs: Iterable[Ranges], old: Sized, new: Sized) -> list[tuple[Ranges, Ranges]]:
    """Return each gap between the runs of two sequences, with the run that follows it.

    An empty run follows the last gap.
    """
    runs = list(runs)
    gaps = between(runs, ((0, len(old)), (0, len(new))))
    return list(zip(gaps, [*runs, ((0, 0), (0, 0))], strict=True))


def parts_at(sequences: Iterable[Any], both: Iterable[tuple[int, int]]) -> list[Any]:
    """Cut a range out of each of two texts or lists."""
    return [items[start:end] for items, (start, end) in zip(sequences, both, strict=True)]


def links_in(runs: Iterable[Ranges]) -> list[tuple[int, int]]:
    """Pair the indices of some equal runs."""
    return [link for old, new in runs for link in zip(range(*old), range(*new), strict=True)]
