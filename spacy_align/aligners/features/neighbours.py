"""Compare the neighbourhoods of two words, for all cells at once.

A neighbourhood is an array of shape (pairs, n, n) with 1 at [pair, word, neighbour].
"""

import numpy as np

_SUBSET_LIMITS = (2, 4, 6, 8)  # matchings are solved together up to each of these sizes
_MOST_WEIGHTS = 4_000_000  # held at once


def best_other(values: np.ndarray, axis: int) -> np.ndarray:
    """Give each cell the highest of the other values along an axis, and at least 0."""
    # NumPy reduces over a short inner axis slowly, so that axis is made the outermost.
    values = np.ascontiguousarray(np.moveaxis(values, axis, 0))
    top = values.max(axis=0, initial=0)
    is_top = values == top
    second = (values * ~is_top).max(axis=0, initial=0)
    tied = is_top.sum(axis=0, dtype=np.int16) > 1
    return np.moveaxis(top - is_top * ((top - second) * ~tied), 0, axis).copy()


def total_size(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the number of words in the two neighbourhoods of each cell, and at least 1."""
    return np.maximum(source.sum(axis=2)[:, :, None] + target.sum(axis=2)[:, None, :], 1)


def count_matched(matches: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the number of words in the two neighbourhoods that have a match in the other."""
    matches, target = matches.astype(np.float32), target.swapaxes(1, 2)
    return source @ np.minimum(matches @ target, 1) + np.minimum(source @ matches, 1) @ target


def best_matching(weights: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the weight of a maximum-weight bipartite matching between the two neighbourhoods."""
    edges = (weights > 0).astype(np.float32)
    source = source * edges.max(axis=2)[:, None, :]
    target = target * edges.max(axis=1)[:, None, :]
    # The plain sum is the answer unless some word has two edges.
    best = source @ weights @ target.swapaxes(1, 2)
    contested = 2 * (source @ edges @ target.swapaxes(1, 2)) > count_matched(edges, source, target)
    pair, i, j = np.nonzero(contested)
    if not len(pair):
        return best
    padded = np.pad(weights, ((0, 0), (0, 1), (0, 1)))
    rows, columns = _members(source), _members(target)
    row_counts, column_counts = source.sum(axis=2)[pair, i], target.sum(axis=2)[pair, j]
    sizes = np.searchsorted(_SUBSET_LIMITS, np.minimum(row_counts, column_counts))
    buckets = 2 * sizes + (row_counts < column_counts)
    for bucket in np.unique(buckets).tolist():
        cells = np.flatnonzero(buckets == bucket)
        height, width = int(row_counts[cells].max()), int(column_counts[cells].max())
        for chunk in np.array_split(cells, 1 + len(cells) * height * width // _MOST_WEIGHTS):
            p, a, b = pair[chunk], i[chunk], j[chunk]
            first = (p * padded.shape[1] + rows[p, a, :height].T) * padded.shape[2]
            problems = padded.take(first[:, None, :] + columns[p, b, :width].T[None, :, :])
            best[p, a, b] = _solve(problems.swapaxes(0, 1) if bucket % 2 else problems)
    return best


def _members(neighbourhood: np.ndarray) -> np.ndarray:
    """Each word's neighbours as a list, filled up with the position one past the last word."""
    count = neighbourhood.shape[2]
    return np.sort(np.where(neighbourhood > 0, np.arange(count), count), axis=2)


def _solve(problems: np.ndarray) -> np.ndarray:
    """The best matching in each of (rows, columns, problems), where columns are the fewer."""
    _, width, count = problems.shape
    if width > _SUBSET_LIMITS[-1]:
        from scipy.optimize import linear_sum_assignment

        singly = problems.transpose(2, 0, 1)
        return np.array([each[linear_sum_assignment(each, maximize=True)].sum() for each in singly])
    # best[s] is the best matching of the rows so far that uses only the columns in the subset s.
    best = np.zeros((2**width, count), np.float32)
    for row in problems:
        before = best.copy()
        for column, weight in enumerate(row):
            shape = (-1, 2, 2**column, count)
            with_column = best.reshape(shape)[:, 1]
            np.maximum(with_column, before.reshape(shape)[:, 0] + weight, out=with_column)
    return best[-1]
