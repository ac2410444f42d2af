"""A small feed-forward network over named features. It ignores names that are new to it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from . import Weights, sigmoid

Features = dict[str, float]
# Takes the outputs of a batch's rows, each row's group within the batch, and the batch's groups.
# Returns the gradient of the loss with respect to the outputs.
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_FEWEST = 8  # rows that have a feature, for it to be used
_MEMBERS = 3  # networks that are averaged


def prefixed(prefix: str, features: Mapping[str, float]) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}


@dataclass(frozen=True)
class FeatureNetwork:
    columns: Mapping[str, int]
    weights: Weights

    @classmethod
    def load(cls, path: Path) -> "FeatureNetwork":
        with np.load(path) as arrays:
            names = arrays["columns"].tobytes().decode().split("\n")
            weights = {key: arrays[key].astype(np.float32) for key in arrays if key != "columns"}
        return cls({name: at for at, name in enumerate(names)}, weights)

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


def _sparse_table(rows: Sequence[Features], columns: Mapping[str, int]) -> Any:
    from scipy.sparse import csr_array

    known = [[(columns[k], v) for k, v in row.items() if v and k in columns] for row in rows]
    indices, values = np.array(list(chain.from_iterable(known)), float).reshape(-1, 2).T
    ends = np.cumsum([0, *map(len, known)])
    shape = len(rows), len(columns)
    return csr_array((values.astype(np.float32), indices.astype(int), ends), shape)


def _sparse_relu(inputs: int, width: int) -> Any:
    """Make a thinc layer like `Relu` that takes a sparse table."""
    from thinc.api import Model

    def forward(model: Any, table: Any, is_train: bool) -> tuple[np.ndarray, Callable]:
        hidden = np.maximum(table @ model.get_param("W") + model.get_param("b"), 0)

        def backprop(gradient: np.ndarray) -> None:
            gradient = gradient * (hidden > 0)
            model.inc_grad("W", np.ascontiguousarray(table.T @ gradient))
            model.inc_grad("b", gradient.sum(axis=0))

        return hidden, backprop

    weights = np.random.normal(0, 0.1, (inputs, width)).astype(np.float32)
    params: Any = {"W": weights, "b": np.zeros(width, np.float32)}
    return Model("sparse_relu", forward, params=params)


def fit_network(
    groups: Sequence[Sequence[Features]],
    gradient: Gradient,
    outputs: int = 1,
    width: int = 48,
    epochs: int = 12,
    decay: float = 0.05,
) -> FeatureNetwork:
    """Fit several networks with thinc, and average them. The rows of a group share a loss."""
    from thinc.api import Adam, Dropout, Linear, fix_random_seed
    from thinc.api import chain as in_sequence

    rows = list(chain.from_iterable(groups))
    counts = Counter(name for row in rows for name, value in row.items() if value)
    columns = {
        name: at for at, name in enumerate(sorted(n for n in counts if counts[n] >= _FEWEST))
    }
    table, sizes = _sparse_table(rows, columns), np.array(list(map(len, groups)))
    starts, batches = sizes.cumsum() - sizes, max(len(sizes) // 128, 24)
    layers: list[tuple[Any, Any]] = []
    for seed in range(_MEMBERS):
        fix_random_seed(seed)
        hidden, last = _sparse_relu(len(columns), width), Linear(outputs, width).initialize()
        model: Any = in_sequence(hidden, Dropout(0.2), last)
        optimizer, random = (
            Adam(L2=decay, grad_clip=0, use_averages=False),
            np.random.default_rng(seed),
        )
        orders = (random.permutation(len(sizes)) for _ in range(epochs))
        steps = [batch for order in orders for batch in np.array_split(order, batches)]
        for step, batch in enumerate(steps):
            owners = np.repeat(np.arange(len(batch)), sizes[batch])
            offsets = starts[batch] - sizes[batch].cumsum() + sizes[batch]
            inputs = table[np.arange(len(owners)) + offsets[owners]]
            predicted, backprop = model.begin_update(inputs)
            backprop(gradient(predicted, owners, batch).astype(np.float32))
            optimizer.learn_rate = 0.01 * (1 - step / len(steps))
            model.finish_update(optimizer)
        layers.append((hidden, last))
    weights = {
        "in": np.hstack([hidden.get_param("W") for hidden, _ in layers]),
        "bias": np.hstack([hidden.get_param("b") for hidden, _ in layers]),
        "out": np.vstack([last.get_param("W").T for _, last in layers]) / _MEMBERS,
        "out_bias": np.mean([last.get_param("b") for _, last in layers], axis=0),
    }
    return FeatureNetwork(columns, weights)


def fit_probabilities(
    rows: Sequence[Features], targets: np.ndarray, **settings: Any
) -> FeatureNetwork:
    """Fit one output: the log-odds of each row's target, which is from 0 to 1."""
    return fit_network(
        [[row] for row in rows],
        lambda outputs, _, batch: sigmoid(outputs) - targets[batch, None],
        **settings,
    )
