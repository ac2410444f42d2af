"""An encoder that was trained for entailment, with its classifier."""

from copy import deepcopy

import numpy as np

from ..errors import AlignError
from .deberta import deberta_session, distance_inputs, is_deberta
from .graph import Graph
from .pretrained import EMBEDDINGS, Pretrained

LABELS = ("entailment", "neutral", "contradiction")
_HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")
_NEVER = -12.0  # the log-probability of a label that a model does not have


class EntailmentModel:
    """Called with a premise and a hypothesis, it returns the log-probabilities of `LABELS`.

    Several threads may call it at once.
    """

    def __init__(self, base: Pretrained, gpu: bool = False) -> None:
        self.config = base.config
        labels = {name.lower(): int(at) for at, name in base.config.get("id2label", {}).items()}
        labels.setdefault("neutral", labels.get("not_entailment", -1))
        if not (is_deberta(base.config) and "entailment" in labels):
            raise AlignError(
                f"The model in {base.folder} is no DeBERTa v3 with a label `entailment`. Name one "
                "that is, or leave the setting `entailment` unset."
            )
        self._outputs = [labels.get(name, -1) for name in LABELS]
        self._tokenizer = deepcopy(base.tokenizer)
        self._tokenizer.enable_truncation(base.config["max_position_embeddings"])
        self._embeddings, self._head = base.weights[EMBEDDINGS], [base.weights[n] for n in _HEAD]
        self._session = deberta_session(Graph(base, {}, gpu))

    def __call__(self, premise: str, hypothesis: str) -> np.ndarray:
        from scipy.special import erf, log_softmax

        ids = self._tokenizer.encode(premise, hypothesis).ids
        inputs = {"states": self._embeddings[ids][None], **distance_inputs(len(ids), self.config)}
        pooler, pooler_bias, classifier, classifier_bias = self._head
        pooled = pooler @ self._session.run(None, inputs)[0][0, 0] + pooler_bias
        pooled *= (1 + erf(pooled / np.sqrt(2))) / 2
        return np.append(log_softmax(classifier @ pooled + classifier_bias), _NEVER)[self._outputs]
