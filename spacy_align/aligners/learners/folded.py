"""A trained cell network in the form that is quickest to apply."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model, NumpyOps

from . import Table

CODES = 128  # values of a categorical feature
# Every product has this many cells, so that a cell's sums are the same in a batch of any size.
# Products this small also stay on one thread.
_TILE = 24
_BLOCK = 48 * _TILE  # cells that stay in the processor's cache


def folded(network: Model) -> Model[Table, np.ndarray]:
    """The standardisation is folded into the first layer. There are no gradients."""
    encode, *layers = network.layers
    mean, scale, embeddings = (np.asarray(encode.get_param(n)) for n in ("mean", "scale", "E"))
    weights, biases = ([np.asarray(layer.get_param(n)) for layer in layers] for n in ("W", "b"))
    numbers, codes = np.split(weights[0], [len(mean)], axis=1)
    numbers = numbers * scale
    biases[0] = biases[0] - (numbers * mean).sum(axis=1)
    # `_forward` lays the embeddings out component by component.
    codes = codes.reshape(len(codes), -1, embeddings.shape[1]).swapaxes(1, 2)
    weights[0] = np.hstack([numbers, codes.reshape(len(codes), -1)])
    params = {"E": embeddings.T.copy()}
    for at, (matrix, bias) in enumerate(zip(weights, biases, strict=True)):
        params |= {f"W{at}": matrix.T.copy(), f"b{at}": bias}
    return Model("folded", _forward, params=params, attrs={"depth": len(layers)}, ops=NumpyOps())  # type: ignore[arg-type]


def _forward(model: Model, table: Table, is_train: bool) -> tuple[np.ndarray, Callable]:
    embeddings = np.asarray(model.get_param("E"))
    layers = [
        (np.asarray(model.get_param(f"W{at}")), np.asarray(model.get_param(f"b{at}")))
        for at in range(model.attrs["depth"])
    ]
    offsets = CODES * np.arange(len(table.codes))[:, None]
    logits = np.empty((len(table.pair_types), len(layers[-1][1])), np.float32)
    for start in range(0, len(logits), _BLOCK):
        values, codes, _ = table.select(slice(start, start + _BLOCK))
        count = values.shape[1]
        inputs = np.zeros((len(layers[0][0]), count + -count % _TILE), np.float32)
        inputs[: len(values), :count] = values
        inputs[len(values) :, :count] = embeddings.take(codes + offsets, axis=1).reshape(-1, count)
        states = inputs.reshape(len(inputs), -1, _TILE).transpose(1, 2, 0)
        for at, (matrix, bias) in enumerate(layers):
            if at:
                np.maximum(states, np.zeros(states.shape[1:], np.float32), out=states)
            states = states @ matrix
            states += np.tile(bias, (_TILE, 1))
        logits[start : start + count] = states.reshape(-1, logits.shape[1])[:count]
    return logits, lambda gradient: table
