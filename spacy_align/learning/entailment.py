"""An encoder that was trained for entailment, as it is without our adapter."""

import numpy as np

from .graph import Graph
from .pretrained import EMBEDDINGS, Pretrained

_LABELS = ("entailment", "neutral", "contradiction")


class EntailmentModel:
    """From a premise and a hypothesis to the log-probabilities of `_LABELS`."""

    def __init__(self, base: Pretrained, exported: bytes, gpu: bool) -> None:
        graph, self.base = Graph(base, {}, gpu), base
        inputs = graph.fill(exported)
        self.inputs, self.session = [one.name for one in inputs], graph.session(["vectors"], inputs)

    def __call__(self, premise: str, hypothesis: str) -> np.ndarray:
        from scipy.special import erf, log_softmax

        weights, config = self.base.weights, self.base.config
        pieces, most = (
            self.base.tokenizer.encode(premise, hypothesis),
            config["max_position_embeddings"],
        )
        given = {
            "states": weights[EMBEDDINGS][pieces.ids],
            "types": np.array(pieces.type_ids, np.int64),
        }
        vectors = self.session.run(None, {name: given[name][None, -most:] for name in self.inputs})[
            0
        ]
        pooled = weights["pooler.dense.weight"] @ vectors[0, 0, -config["hidden_size"] :]
        pooled += weights["pooler.dense.bias"]
        pooled *= (1 + erf(pooled / np.sqrt(2))) / 2
        logits = weights["classifier.weight"] @ pooled + weights["classifier.bias"]
        return log_softmax(logits)[[config["label2id"][name] for name in _LABELS]]
