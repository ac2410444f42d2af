"""A small feed-forward network over named features. It ignores names that are new to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import Weights

Features = dict[str, float]


def prefixed(prefix: str, features: Mapping[str, float]) -> Features:
    """Put a word before the name of each feature."""
    return {f"{prefix} {name}": value for name, value in features.items()}


@dataclass(frozen=True)
class FeatureNetwork:
    """One hidden layer. `scripts/fit_networks.py` fits it."""

    columns: Mapping[str, int]
    weights: Weights

    @classmethod
    def load(cls, path: Path) -> "FeatureNetwork":
        with np.load(path) as arrays:
            names = arrays["columns"].tobytes().decode().split("\n")
            weights = {key: arrays[key].astype(np.float32) for key in arrays if key != "columns"}
        return cls({name: i for i, name in enumerate(names)}, weights)

    def save(self, path: Path) -> None:
        arrays: Any = {name: array.astype(np.float16) for name, array in self.weights.items()}
        arrays["columns"] = np.frombuffer("\n".join(self.columns).encode(), np.uint8)
        np.savez_compressed(path, **arrays)

    def __call__(self, rows: Sequence[Features]) -> np.ndarray:
        """Return the outputs, of shape (rows, outputs). No row's output depends on the others."""
        weights, columns = self.weights, self.columns
        outputs = np.empty((len(rows), len(weights["out_bias"])))
        for output, row in zip(outputs, rows, strict=True):
            names = [name for name, value in row.items() if value and name in columns]
            values = np.array([row[name] for name in names], np.float32)
            hidden = values @ weights["in"][[columns[name] for name in names]] + weights["bias"]
            output[:] = np.maximum(hidden, 0) @ weights["out"]
        return outputs + weights["out_bias"]
