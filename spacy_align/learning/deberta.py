"""DeBERTa v3 (He et al. 2021) as an ONNX graph, with its classifier for entailment."""

from copy import deepcopy
from typing import Any

import numpy as np

from ..errors import AlignError
from .graph import Graph
from .pretrained import EMBEDDINGS, Pretrained

_ARCHITECTURE = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
}
LABELS = ("entailment", "neutral", "contradiction")
_HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")
_NEVER = -12.0  # the log-probability of a label that a model does not have


def is_deberta(config: dict[str, Any]) -> bool:
    """Tell whether a model's config is of the kind of DeBERTa that the graph implements."""
    has_same_parts = all(config.get(name) == value for name, value in _ARCHITECTURE.items())
    return has_same_parts and not config.get("conv_kernel_size")


def distance_inputs(length: int, config: dict[str, Any]) -> dict[str, np.ndarray]:
    """Say which rows of the table of distances a text needs, and which for each two pieces."""
    span = config["position_buckets"]
    near, distances = span // 2, np.arange(length)[:, None] - np.arange(length)
    # Beyond `near`, distances share rows on a logarithmic scale.
    growth = (near - 1) / np.log((config["max_position_embeddings"] - 1) / near)
    far = np.ceil(np.log(abs(distances).clip(near) / near) * growth).astype(np.int64) + near
    buckets = np.where(abs(distances) <= near, distances, far * np.sign(distances))
    rows = (buckets + span).clip(0, 2 * span - 1)
    first, shape = rows.min(), (1, config["num_attention_heads"], length, length)
    return {
        "first": np.array([first]),
        "end": np.array([rows.max() + 1]),
        "by_query": np.broadcast_to(rows - first, shape).copy(),
        "by_key": np.broadcast_to(rows.T - first, shape).copy(),
    }


def deberta_session(graph: Graph) -> Any:
    """Build the session. It takes `states` and the `distance_inputs`."""
    weights, config = graph.weights, graph.config
    table = weights["encoder.rel_embeddings.weight"]
    table = table - table.mean(axis=1, keepdims=True)
    table /= np.sqrt(table.var(axis=1, keepdims=True) + config["layer_norm_eps"])
    table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
    states = graph.normalise("states", "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        mixed = _attention(graph, states, f"{layer}.attention.self", table)
        if number == config["num_hidden_layers"] - 1:  # only the first piece is classified
            mixed, states = (graph.op("Gather", x, np.array([0]), axis=1) for x in (mixed, states))
        states = graph.feed_forward(states, mixed, layer)
    declare, types = graph.onnx.helper.make_tensor_value_info, graph.onnx.TensorProto
    inputs = [declare("states", types.FLOAT, [1, None, config["hidden_size"]])]
    inputs += [declare(name, types.INT64, [1]) for name in ("first", "end")]
    inputs += [declare(name, types.INT64, [None] * 4) for name in ("by_query", "by_key")]
    return graph.session([states], inputs)


def _attention(graph: Graph, states: str, name: str, table: np.ndarray) -> str:
    """Score content against content, and each side's content against the distance."""
    heads, op = graph.config["num_attention_heads"], graph.op
    projections = [f"{name}.{part}_proj" for part in ("query", "key", "value")]
    query, key, value = graph.by_head(states, projections)

    def with_distances(content: str, projection: str, index: str) -> str:
        matrix, bias = (graph.weights[f"{name}.{projection}.{x}"] for x in ("weight", "bias"))
        rows = (table @ matrix.T + bias).reshape(len(table), heads, -1).transpose(1, 2, 0).copy()
        scores = op("MatMul", content, op("Slice", rows, "first", "end", np.array([2])))
        return op("GatherElements", scores, index, axis=3)

    by_key = op("Transpose", with_distances(key, "query_proj", "by_key"), perm=[0, 1, 3, 2])
    scores = op("MatMul", query, op("Transpose", key, perm=[0, 1, 3, 2]))
    scores = op("Add", op("Add", scores, with_distances(query, "key_proj", "by_query")), by_key)
    return graph.attend(scores, value, (3 * graph.config["hidden_size"] / heads) ** -0.5)


class EntailmentModel:
    """Takes a premise and a hypothesis, and gives the log-probabilities of `LABELS`.

    Several threads may call it at once.
    """

    def __init__(self, base: Pretrained, gpu: bool = False) -> None:
        self.config = base.config
        labels = {name.lower(): int(i) for i, name in base.config.get("id2label", {}).items()}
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
