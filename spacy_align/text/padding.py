"""Rows of unequal length as one array."""

from collections.abc import Iterable, Sequence, Sized
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike


def mask_of(rows: Sequence[Sized]) -> np.ndarray:
    """Flag where each row has an item, in shape (rows, longest) and at least one column."""
    lengths = np.fromiter(map(len, rows), np.intp, len(rows))
    return np.arange(int(lengths.max(initial=1))) < lengths[:, None]


def spread(values: np.ndarray, mask: np.ndarray, fill: Any = 0) -> np.ndarray:
    """Put the items of all rows, given end to end, in their places."""
    padded = np.full(mask.shape + values.shape[1:], fill, values.dtype)
    padded[mask] = values
    return padded


def pad(
    rows: Iterable[Iterable[Any]], mask: np.ndarray, dtype: DTypeLike = np.intp, fill: Any = 0
) -> np.ndarray:
    """Put rows of unequal length into an array of the shape of `mask`."""
    return spread(np.fromiter(chain.from_iterable(rows), dtype), mask, fill)


def flagged(flags: np.ndarray) -> tuple[np.ndarray, ...]:
    """Do what `np.nonzero` does, several times as fast for a grid with few flags."""
    return np.unravel_index(np.flatnonzero(flags), flags.shape)
