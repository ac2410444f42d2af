"""A small network over named features. A feature that it was not fitted with counts for nothing."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from . import Weights, sigmoid

Features = dict[str, float]
# From the outputs of some groups' rows, each row's place among them, and the groups' numbers, to
# the gradient of the loss
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_FEWEST = 8  # rows that have a feature, for it to be used
_MEMBERS = 3  # networks that are averaged


def prefixed(prefix: str, features: Mapping[str, float]) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}


def _table(rows: Sequence[Features], columns: Mapping[str, int]) -> Any:
    from scipy.sparse import csr_array

    known = [[(columns[k], v) for k, v in row.items() if v and k in columns] for row in rows]
    at, values = np.array(list(chain.from_iterable(known)), float).reshape(-1, 2).T
    ends = np.cumsum([0, *map(len, known)])
    return csr_array((values.astype(np.float32), at.astype(int), ends), (len(rows), len(columns)))


@dataclass(frozen=True)
class FeatureNetwork:
    columns: Mapping[str, int]
    weights: Weights

    @classmethod
    def from_arrays(cls, arrays: Weights) -> "FeatureNetwork":
        names = arrays["columns"].tobytes().decode().split("\n")
        weights = {name: a.astype(np.float32) for name, a in arrays.items() if name != "columns"}
        return cls({name: at for at, name in enumerate(names)}, weights)

    def to_arrays(self) -> Weights:
        names = np.frombuffer("\n".join(self.columns).encode(), np.uint8)
        return {"columns": names} | {n: w.astype(np.float16) for n, w in self.weights.items()}

    def __call__(self, rows: Sequence[Features]) -> np.ndarray:
        """Shape (rows, outputs)."""
        w = self.weights
        hidden = np.maximum(_table(rows, self.columns) @ w["in"] + w["bias"], 0)
        return (hidden[:, :, None] * w["out"]).sum(axis=1, dtype=np.float64) + w["out_bias"]


def fit_network(
    groups: Sequence[Sequence[Features]],
    gradient: Gradient,
    outputs: int = 1,
    width: int = 48,
    epochs: int = 12,
    decay: float = 0.05,
) -> FeatureNetwork:
    """The rows of a group share a loss."""
    rows = list(chain.from_iterable(groups))
    counts = Counter(name for row in rows for name, value in row.items() if value)
    columns = {
        name: at for at, name in enumerate(sorted(n for n in counts if counts[n] >= _FEWEST))
    }
    table, sizes = _table(rows, columns), np.array(list(map(len, groups)))
    members = [
        _fit(table, sizes, gradient, (outputs, width), epochs, decay, np.random.default_rng(seed))
        for seed in range(_MEMBERS)
    ]
    every = {name: [member[name] for member in members] for name in members[0]}
    weights = {
        "in": np.hstack(every["in"]),
        "bias": np.hstack(every["bias"]),
        "out": np.vstack(every["out"]) / _MEMBERS,
        "out_bias": np.mean(every["out_bias"], axis=0),
    }
    return FeatureNetwork.from_arrays(FeatureNetwork(columns, weights).to_arrays())


def fit_probabilities(
    rows: Sequence[Features], targets: np.ndarray, **settings: Any
) -> FeatureNetwork:
    """One output: the log-odds of each row's target, which is from 0 to 1."""
    return fit_network(
        [[row] for row in rows],
        lambda outputs, _, chosen: sigmoid(outputs) - targets[chosen, None],
        **settings,
    )


def _fit(
    table: Any,
    sizes: np.ndarray,
    gradient: Gradient,
    shape: tuple[int, int],
    epochs: int,
    decay: float,
    random: np.random.Generator,
) -> Weights:
    from thinc.api import Adam

    outputs, width = shape
    w: Any = {
        "in": random.normal(0, 0.1, (table.shape[1], width)).astype(np.float32),
        "bias": np.zeros(width, np.float32),
        "out": random.normal(0, 0.1, (width, outputs)).astype(np.float32),
        "out_bias": np.zeros(outputs, np.float32),
    }
    optimizer = Adam(L2=decay, grad_clip=0, use_averages=False)
    starts, count = sizes.cumsum() - sizes, max(len(sizes) // 128, 24)
    steps = [
        b for _ in range(epochs) for b in np.array_split(random.permutation(len(sizes)), count)
    ]
    for step, chosen in enumerate(steps):
        owners = np.repeat(np.arange(len(chosen)), own := sizes[chosen])
        inputs = table[np.arange(len(owners)) + (starts[chosen] - own.cumsum() + own)[owners]]
        hidden = inputs @ w["in"] + w["bias"]
        active = ((hidden > 0) & (random.random(hidden.shape) > 0.2)) / np.float32(0.8)
        hidden *= active
        up = gradient(hidden @ w["out"] + w["out_bias"], owners, chosen).astype(np.float32)
        down = up @ w["out"].T * active
        changes = inputs.T @ down, down.sum(axis=0), hidden.T @ up, up.sum(axis=0)
        optimizer.learn_rate = 0.01 * (1 - step / len(steps))
        for name, change in zip(w, changes, strict=True):
            w[name], _ = optimizer((0, name), w[name], np.ascontiguousarray(change, np.float32))
    return w
