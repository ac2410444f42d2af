"""A trained cell network in the form that is quickest to apply.

NumPy's products are faster than thinc's, but their order of summation depends on a cell's place in
its batch. With states in whole numbers and weights in steps of 1/512, float32 sums are exact.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from . import FeatureTable

CODES = 128  # values of a categorical feature
_UNIT = 256  # a state's 1
_STEPS = 512
_TILE = 24  # cells in one product, which is then small enough to stay on one thread
_BLOCK = 48 * _TILE  # cells that stay in the processor's cache


def fixed_point(network: Model) -> Model[FeatureTable, np.ndarray]:
    """Convert a network to whole numbers. It is right within about 0.02 in log-odds."""
    encode, *layers = network.layers
    mean, scale, embeddings = (np.asarray(encode.get_param(n)) for n in ("mean", "scale", "E"))
    weights = [np.rint(_STEPS * np.asarray(layer.get_param("W"))) / _STEPS for layer in layers]
    biases = [np.asarray(layer.get_param("b")) for layer in layers]
    numbers, codes = np.split(weights[0], [len(mean)], axis=1)
    biases[0] = biases[0] - (numbers * mean * scale).sum(axis=1)
    # `_forward` lays the embeddings out component by component.
    codes = codes.reshape(len(codes), -1, embeddings.shape[1]).swapaxes(1, 2)
    weights[0] = np.hstack([numbers, codes.reshape(len(codes), -1)])
    params: dict[str, Any] = {"scale": _UNIT * scale[:, None]}
    params["E"] = np.rint(_UNIT * embeddings.T.copy())
    for index, (matrix, bias) in enumerate(zip(weights, biases, strict=True)):
        # Rows as long as a tile make NumPy's loops longer.
        params |= {f"W{index}": matrix.T.copy(), f"b{index}": np.tile(_UNIT * bias, (_TILE, 1))}
    attrs = {"depth": len(layers)}
    return Model("fixed_point", _forward, params=params, attrs=attrs, ops=NumpyOps())


def _forward(model: Model, table: FeatureTable, is_train: bool) -> tuple[np.ndarray, Callable]:
    scale, embeddings = (np.asarray(model.get_param(name)) for name in ("scale", "E"))
    layers = [
        (np.asarray(model.get_param(f"W{i}")), np.asarray(model.get_param(f"b{i}")))
        for i in range(model.attrs["depth"])
    ]
    offsets = CODES * np.arange(len(table.codes))[:, None]
    logits = np.empty((len(table.pair_types), layers[-1][0].shape[1]), np.float32)
    for start in range(0, len(logits), _BLOCK):
        values, codes, _ = table.select(slice(start, start + _BLOCK))
        count = values.shape[1]
        inputs = np.zeros((len(layers[0][0]), count + -count % _TILE), np.float32)
        np.rint(values * scale, out=inputs[: len(values), :count])
        inputs[len(values) :, :count] = embeddings.take(codes + offsets, axis=1).reshape(-1, count)
        states = inputs.reshape(len(inputs), -1, _TILE).transpose(1, 2, 0)
        for index, (matrix, bias) in enumerate(layers):
            if index:
                np.maximum(states, np.zeros(states.shape[1:], np.float32), out=states)
                np.rint(states, out=states)
            states = states @ matrix
            states += bias
        logits[start : start + count] = states.reshape(-1, logits.shape[1])[:count]
    return logits / _UNIT, lambda gradient: table
