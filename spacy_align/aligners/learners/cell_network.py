"""One small feed-forward network for all pair types, with an output for each convention.

Corpora that link differently then share all but the last layer. On these features a network
is applied several times faster in NumPy than boosted trees, and it can be adapted.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Adam, Linear, Model, NumpyOps, Relu, chain

from ...learning import Weights, sigmoid
from ...registry import part
from ..cells import CONVENTIONS, NEITHER
from . import HELD, FeatureTable, Labels, fill_unseen, targets_of
from .fixed_point import CODES, fixed_point

CODE_WIDTH = 6
_BATCH = 512
_EASY = 0.04  # the share of clearly unlinked cells that an epoch looks at
LEAST_DEVIATION = 0.25  # of an input, so that a rare flag is not blown up
CODE_DEVIATION = 0.1  # of a label's first embedding
_SAMPLE = 200_000  # cells from which the inputs' means and deviations are taken
_UNLINKED = 3  # cells that the first epoch looks at, for each linked one
_DOUBT = 0.05  # the probability from which a cell is looked at in every epoch
_FEWEST_STEPS = 300  # few cells need more epochs to get anywhere


@registry.architectures("spacy_align.CellNetwork.v1")
def cell_network(
    features: int, categories: int, widths: Sequence[int]
) -> Model[FeatureTable, np.ndarray]:
    """Make a trainable model from a table to log-odds of shape (cells, conventions)."""
    sizes = [features + CODE_WIDTH * categories, *widths]
    encode: Model = Model("encode", _encode, params={"mean": None, "scale": None, "E": None})
    hidden = [Relu(out, size) for size, out in zip(sizes, widths, strict=False)]
    model: Model = chain(encode, *hidden, Linear(len(CONVENTIONS), sizes[-1]))  # type: ignore[arg-type]
    ops = NumpyOps(use_blis=True)  # one thread
    for node in model.walk():
        node.ops = ops
    return model


def _encode(model: Model, table: FeatureTable, is_train: bool) -> tuple[np.ndarray, Callable]:
    """Standardise the numbers, and embed the categories."""
    mean, scale, embeddings = (np.asarray(model.get_param(name)) for name in ("mean", "scale", "E"))
    rows = (table.codes.T + CODES * np.arange(len(table.codes))).astype(np.int32, order="C")
    encoded = np.empty((len(rows), len(mean) + rows.shape[1] * CODE_WIDTH), np.float32)
    encoded[:, : len(mean)] = table.values.T
    encoded[:, len(mean) :] = embeddings.take(rows, axis=0).reshape(encoded[:, len(mean) :].shape)
    encoded[:, : len(mean)] -= mean
    encoded[:, : len(mean)] *= scale

    def backprop(gradient: np.ndarray) -> FeatureTable:
        by_row = np.ascontiguousarray(gradient[:, len(mean) :]).reshape(-1, CODE_WIDTH)
        summed: Any = np.zeros_like(embeddings)
        model.ops.scatter_add(summed, rows.ravel(), by_row)  # type: ignore[arg-type]
        model.inc_grad("E", summed)
        return table

    return encoded, backprop


def _weights_of(model: Model) -> Weights:
    return {
        f"{i}.{name}": np.array(layer.get_param(name))
        for i, layer in enumerate(model.layers)
        for name in layer.param_names
    }


@part("spacy_align.Network.v1")
@dataclass(frozen=True)
class Network:
    """A small network that scores each cell.

    `widths` are the hidden layers'. Adapting takes `adapt_steps` steps at `adapt_rate`.
    """

    widths: Sequence[int] = (128, 64)
    epochs: int = 8
    learn_rate: float = 0.003
    decay: float = 0.5
    adapt_steps: int = 100
    adapt_rate: float = 0.0003
    seed: int = 0

    outputs = CONVENTIONS

    def build(self, weights: Weights) -> Model[FeatureTable, np.ndarray]:
        return fixed_point(self.trainable(weights))

    def trainable(self, weights: Weights) -> Model[FeatureTable, np.ndarray]:
        model = cell_network(len(weights["0.mean"]), len(weights["0.E"]) // CODES, self.widths)
        for index, layer in enumerate(model.layers):
            for name in layer.param_names:
                layer.set_param(name, weights[f"{index}.{name}"].astype(np.float32))
        return model

    def neutral(self, weights: Weights) -> np.ndarray:
        return weights["0.mean"]

    def _initial(self, table: FeatureTable, random: np.random.Generator) -> Weights:
        sample = table.values[:, :: 1 + table.values.shape[1] // _SAMPLE]
        weights = {
            "0.mean": sample.mean(axis=1),
            "0.scale": 1 / np.maximum(sample.std(axis=1), LEAST_DEVIATION),
            "0.E": random.normal(0, CODE_DEVIATION, (CODES * len(table.codes), CODE_WIDTH)),
        }
        sizes = [len(sample) + CODE_WIDTH * len(table.codes), *self.widths, len(CONVENTIONS)]
        for index, (inputs, outputs) in enumerate(pairwise(sizes), 1):
            weights[f"{index}.W"] = random.normal(0, inputs**-0.5, (outputs, inputs))
            weights[f"{index}.b"] = np.zeros(outputs)
        return weights

    def fit(
        self, table: FeatureTable, labels: Labels, start: Weights | None
    ) -> tuple[Weights, np.ndarray]:
        random = np.random.default_rng(self.seed)
        model = self.trainable(start or self._initial(table, random))
        targets, known = targets_of(labels)
        if start:  # outputs that the new pairs say nothing about are held where they are
            targets = np.where(known, targets, _predict(model, table))
            known = np.maximum(known, HELD)
        else:
            fill_unseen(targets, known)
        rate = self.adapt_rate if start else self.learn_rate
        optimizer = Adam(rate, L2=0.0, use_averages=False, grad_clip=0.0)
        linked = (labels.kinds != NEITHER) | (labels.teacher_probs > _DOUBT)
        share = min(1, _UNLINKED * linked.mean() / max(1 - linked.mean(), 1e-6) + _EASY)
        chances = np.where(linked, 1, share)
        steps = max(1, chances.sum() // _BATCH)
        if start:
            epochs = int(np.ceil(self.adapt_steps / steps))
        else:
            epochs = int(max(self.epochs, _FEWEST_STEPS // steps))
        for epoch in range(epochs):
            if epoch in (1, epochs // 2):  # from now on, mostly the cells that are still in doubt
                doubt = 1 / _DOUBT * _predict(model, table).max(axis=1)
                chances = np.where(linked, 1, doubt.clip(_EASY, 1))
            cells = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
            batches = np.array_split(cells, max(1, len(cells) // _BATCH))
            for step, batch in enumerate(batches):
                now = optimizer.learn_rate = rate * (1 - (epoch + step / len(batches)) / epochs)
                logits, backprop = model.begin_update(table.select(batch))
                errors = (sigmoid(logits) - targets[batch]) * known[batch] / chances[batch, None]
                backprop((errors / _BATCH).astype(np.float32))
                model.finish_update(optimizer)
                if not start:
                    for layer in model.layers:
                        weights: Any = layer.get_param("W" if layer.has_param("W") else "E")
                        weights *= 1 - now * self.decay
        return _weights_of(model), _predict(model, table).T


def _predict(model: Model, table: FeatureTable) -> np.ndarray:
    return sigmoid(fixed_point(model).predict(table))
