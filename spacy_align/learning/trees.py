"""Boosted trees that scikit-learn fits, kept and applied as plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class BoostedTrees:
    """The nodes of all trees, end to end. A leaf is its own child."""

    columns: Sequence[str]
    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray  # (nodes, 2)
    values: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "BoostedTrees":
        with np.load(path) as stored:
            arrays: Any = dict(stored)
        return cls(**arrays | {"columns": arrays["columns"].tolist()})

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def __call__(self, table: np.ndarray) -> np.ndarray:
        """Return the log-odds for a table of shape (rows, columns)."""
        nodes = np.tile(self.roots, len(table))
        offsets = np.repeat(np.arange(len(table)) * table.shape[1], len(self.roots))
        active = np.arange(len(nodes))
        while len(active):
            current = nodes[active]
            inputs = table.take(offsets[active] + self.features[current])
            is_above = inputs > self.thresholds[current]
            nodes[active] = following = self.children[current, 1 * is_above]
            active = active[following != current]
        return self.values[nodes].reshape(len(table), len(self.roots)).sum(axis=1, dtype=float)


def as_table(columns: Mapping[str, Any], names: Sequence[str], rows: int) -> np.ndarray:
    """Stack named columns. A single value fills its column, and a missing one is 0."""
    table = np.empty((len(names), rows), np.float32)
    for column, name in zip(table, names, strict=True):
        column[:] = columns.get(name, 0)
    return np.ascontiguousarray(table.T)
