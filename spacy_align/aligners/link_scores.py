"""Precision and recall of links, as the published tables compute them."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np

from .cells import Link

WordLists = Sequence[Sequence[str]]  # a pair's two sides


class Scores(NamedTuple):
    """Precision, recall, F1, and the share of pairs that are exactly right."""

    precision: float
    recall: float
    f1: float
    exact: float


def count_links(predicted: Iterable[Set[Link]], gold: Iterable[Set[Link]]) -> np.ndarray:
    """Count the right, predicted and gold links, in one row for each pair."""
    rows = [(len(a & b), len(a), len(b)) for a, b in zip(predicted, gold, strict=True)]
    return np.array(rows, np.int64).reshape(-1, 3)


def per_pair(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's precision and recall.

    No links on either side is right, and none on one side is wrong.
    """
    right, predicted, gold = np.moveaxis(counts, -1, 0)
    empty = (predicted == 0) & (gold == 0)
    return right / np.maximum(predicted, 1) + empty, right / np.maximum(gold, 1) + empty


def harmonic_mean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the harmonic mean, which is 0 where both are 0."""
    return 2 * a * b / np.maximum(a + b, 1e-12)


def _scores(precision: np.ndarray, recall: np.ndarray, counts: np.ndarray) -> Scores:
    exact = (counts == counts[:, :1]).all(axis=1).mean()
    return Scores(*map(float, (precision, recall, harmonic_mean(precision, recall), exact)))


def macro(counts: np.ndarray) -> Scores:
    """Average precision and recall over pairs, and take F1 of the two means."""
    precision, recall = per_pair(counts)
    return _scores(precision.mean(), recall.mean(), counts)


def micro(counts: np.ndarray) -> Scores:
    """Score all links together, so that each counts the same."""
    return _scores(*per_pair(counts.sum(axis=0)), counts)


def different_words(
    predicted: Iterable[Set[Link]], gold: Iterable[Set[Link]], words: Sequence[WordLists]
) -> Scores:
    """Pool the links whose two words differ in lower case."""

    def kept(links: Iterable[Set[Link]]) -> list[set[Link]]:
        return [
            {(i, j) for i, j in pair_links if source[i].lower() != target[j].lower()}
            for pair_links, (source, target) in zip(links, words, strict=True)
        ]

    return micro(count_links(kept(predicted), kept(gold)))
