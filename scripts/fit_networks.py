"""Fit the small networks of the judge, which the package only applies."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from spacy_align.learning import sigmoid
from spacy_align.learning.feature_network import FeatureNetwork, Features
from spacy_align.meaning.judge.log_odds import noisy_or_loss
from spacy_align.meaning.judge.relations import RELATIONS, mirrored_name

# Takes the outputs of a batch's rows, each row's group within the batch, and the batch's groups.
# Returns the gradient of the loss with respect to the outputs.
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
_FEWEST = 8  # rows that have a feature, for it to be used
_MEMBERS = 3  # networks that are averaged


def fit_revisions(rows: Sequence[Features], is_right: np.ndarray) -> FeatureNetwork:
    return fit_probabilities(rows, is_right, width=32, epochs=15, decay=0.2)


def fit_relations(rows: Sequence[Features], labels: Sequence[str]) -> FeatureNetwork:
    from scipy.special import softmax

    rows = [*rows, *({mirrored_name(name): value for name, value in row.items()} for row in rows)]
    labels = [*labels, *map(mirrored_name, labels)]
    targets = np.eye(len(RELATIONS))[list(map(RELATIONS.index, labels))]
    return fit_network(
        [[row] for row in rows],
        lambda outputs, _, chosen: softmax(outputs, axis=1) - targets[chosen],
        len(RELATIONS),
        epochs=8,
        decay=0.6,
    )


def fit_term_differences(rows: Sequence[Features], values: np.ndarray) -> FeatureNetwork:
    return fit_probabilities(rows, values, epochs=4, decay=0.3)


def fit_noisy_or(
    groups: Sequence[Sequence[Features]], differs: np.ndarray, weights: np.ndarray, **settings: Any
) -> FeatureNetwork:
    """Fit each row's log-odds. `differs` says of each group whether any of its rows matters."""

    def gradient(outputs: np.ndarray, owners: np.ndarray, batch: np.ndarray) -> np.ndarray:
        slopes = noisy_or_loss(outputs[:, 0].astype(float), owners, differs[batch])[1]
        return (slopes * weights[batch][owners])[:, None]

    return fit_network(groups, gradient, **settings)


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
        name: index for index, name in enumerate(sorted(n for n in counts if counts[n] >= _FEWEST))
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
