"""An encoder that was trained for entailment, with its classifier."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np

from . import Weights
from .graph import Graph
from .pretrained import EMBEDDINGS, Pretrained

LABELS = ("entailment", "neutral", "contradiction")


class EntailmentModel:
    """Called with a premise and a hypothesis, it returns the log-probabilities of `LABELS`."""

    def __init__(
        self, base: Pretrained, exported: bytes, gpu: bool, adapter: Weights | None = None
    ) -> None:
        graph, self.base = Graph(base, adapter or {}, gpu), base
        inputs = graph.fill(exported)
        self.inputs, self.session = [one.name for one in inputs], graph.session(["vectors"], inputs)

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = deepcopy(self.base.tokenizer)
        tokenizer.enable_truncation(self.base.config["max_position_embeddings"])
        return tokenizer

    def vectors(self, ids: Sequence[int], types: Sequence[int]) -> np.ndarray:
        """Return the middle and the last layer side by side, of shape (pieces, 2 * width)."""
        given = {"states": self.base.weights[EMBEDDINGS][ids], "types": np.array(types, np.int64)}
        return self.session.run(None, {name: given[name][None] for name in self.inputs})[0][0]

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        from scipy.special import erf, log_softmax

        weights, config = self.base.weights, self.base.config
        pooled = weights["pooler.dense.weight"] @ vectors[0, -config["hidden_size"] :]
        pooled += weights["pooler.dense.bias"]
        pooled *= (1 + erf(pooled / np.sqrt(2))) / 2
        logits = weights["classifier.weight"] @ pooled + weights["classifier.bias"]
        return log_softmax(logits)[[config["label2id"][name] for name in LABELS]]

    def __call__(self, premise: str, hypothesis: str) -> np.ndarray:
        pieces = self._tokenizer.encode(premise, hypothesis)
        return self.classify(self.vectors(pieces.ids, pieces.type_ids))
