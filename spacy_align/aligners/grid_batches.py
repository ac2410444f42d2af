"""Arrange pairs so that their grids hold little padding."""

from collections.abc import Iterator, Sequence

from ..text import Sentence

_CELLS = 40_000  # per grid: enough to spread NumPy's cost per call, few enough to stay in cache
_BAND = 8  # source lengths within one band are sorted by target length


def batches(pairs: Sequence[tuple[Sentence, Sentence]]) -> Iterator[list[int]]:
    """Yield the indices of the pairs, in groups of similar shape."""
    shapes = [(len(source), len(target)) for source, target in pairs]

    def place(index: int) -> tuple[int, int]:
        band = shapes[index][0] // _BAND
        return band, shapes[index][1] * (-1) ** band

    batch: list[int] = []
    rows = columns = 0
    for index in sorted(range(len(pairs)), key=place):
        n, m = shapes[index]
        rows, columns = max(rows, n), max(columns, m)
        # Neighbourhoods are square in one side, so a thin grid is not a small one.
        if batch and (len(batch) + 1) * max(rows * columns, max(rows, columns) ** 2 // 3) > _CELLS:
            yield batch
            batch, rows, columns = [], n, m
        batch.append(index)
    if batch:
        yield batch


def batches_within(
    pairs: Sequence[tuple[Sentence, Sentence]], folds: Sequence[int]
) -> Iterator[list[int]]:
    """Yield the indices of pairs in groups of similar shape, each from one fold."""
    for fold in sorted(set(folds)):
        members = [i for i, own_fold in enumerate(folds) if own_fold == fold]
        for batch in batches([pairs[i] for i in members]):
            yield [members[i] for i in batch]
