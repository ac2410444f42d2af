"""BERT's layers as an ONNX graph, built from plain arrays.

On a CPU the matrix products are in 8 bits. Each token has its own scale, so that no result
depends on the other texts in a batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import AlignError, require

PROJECTIONS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
# Without VNNI, x86 adds two products in 16 bits, which weights of 7 bits cannot overflow.
_WEIGHT_STEPS = 63


class Graph:
    """Takes `states` of shape (texts, pieces, width), all texts of one length."""

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray], quantise: bool
    ) -> None:
        self.onnx = require("onnx", "accurate")
        self.config, self.weights, self.quantise = config, weights, quantise
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, count: int = 1, **attributes: Any) -> Any:
        """Add a node, whose inputs are names or arrays, and give the names of its outputs."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(self.constants)}"
                self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(value), name))
            names.append(value if isinstance(value, str) else name)
        outputs = [f"value{len(self.nodes)}.{at}" for at in range(count)]
        self.nodes.append(self.onnx.helper.make_node(kind, names, outputs, **attributes))
        return outputs if count > 1 else outputs[0]

    def linear(self, states: str, *names: str) -> str:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        if not self.quantise:
            return self.op("Add", self.op("MatMul", states, matrix), bias)
        steps = np.maximum(abs(matrix).max(axis=0), 1e-8) / np.float32(_WEIGHT_STEPS)
        top = self.op("ReduceMax", self.op("Abs", states), np.array([-1], np.int64))
        top = self.op("Max", top, np.float32(1e-6))
        step, zero = np.float32(1 / 127), np.uint8(128)
        whole = self.op("QuantizeLinear", self.op("Div", states, top), step, zero)
        rounded = np.rint(matrix / steps).astype(np.int8)
        product = self.op(
            "MatMulIntegerToFloat", whole, rounded, step, steps, zero, domain="com.microsoft"
        )
        return self.op("Add", self.op("Mul", product, top), bias)

    def normalise(self, states: str, name: str) -> str:
        scale, bias = (
            self.weights[f"{name}.LayerNorm.weight"],
            self.weights[f"{name}.LayerNorm.bias"],
        )
        return self.op(
            "LayerNormalization", states, scale, bias, epsilon=self.config["layer_norm_eps"]
        )

    def layers(self, states: str, numbers: range) -> str:
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        for number in numbers:
            names = [f"encoder.layer.{number}.{name}" for name in PROJECTIONS]
            shape = np.array([0, 0, 3 * heads, -1], np.int64)
            by_head = self.op("Reshape", self.linear(states, *names[:3]), shape)
            by_head = self.op("Transpose", by_head, perm=[0, 2, 1, 3])
            query, key, value = self.op("Split", by_head, count=3, axis=1, num_outputs=3)
            scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
            scores = self.op("Softmax", self.op("Mul", scores, np.float32((width / heads) ** -0.5)))
            mixed = self.op("Transpose", self.op("MatMul", scores, value), perm=[0, 2, 1, 3])
            mixed = self.op("Reshape", mixed, np.array([0, 0, -1], np.int64))
            states = self._residual(states, mixed, names[3])
            states = self._residual(
                states, self.op("Gelu", self.linear(states, names[4])), names[5]
            )
        return states

    def _residual(self, states: str, update: str, name: str) -> str:
        total = self.op("Add", self.linear(update, name), states)
        return self.normalise(total, name.removesuffix(".dense"))

    def session(self, outputs: list[str], gpu: bool) -> Any:
        helper, runtime = self.onnx.helper, require("onnxruntime", "accurate")
        if gpu and "CUDAExecutionProvider" not in runtime.get_available_providers():
            raise AlignError(
                'device is "gpu", but ONNX Runtime has no CUDA. Install onnxruntime-gpu in place '
                'of onnxruntime, or set device to "cpu".'
            )
        first, *last = (
            helper.make_tensor_value_info(
                name, self.onnx.TensorProto.FLOAT, [None, None, self.config["hidden_size"]]
            )
            for name in ("states", *outputs)
        )
        model = helper.make_model(
            helper.make_graph(self.nodes, "encoder", [first], last, self.constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        options = runtime.SessionOptions()
        # Like spaCy, one thread for each process. A thread pool would also not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # shapes hardly ever repeat
        options.log_severity_level = 3
        providers = ["CUDAExecutionProvider"] * gpu + ["CPUExecutionProvider"]
        return runtime.InferenceSession(model.SerializeToString(), options, providers=providers)
