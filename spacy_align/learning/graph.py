"""An encoder as an ONNX graph, filled with plain arrays.

On a CPU the matrix products are in 8 bits. Each token has its own scale, so that no result
depends on the other texts in a batch.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import AlignError, require
from . import Weights
from .pretrained import Pretrained

PROJECTIONS = [
    *(f"attention.self.{name}" for name in ("query", "key", "value")),
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# Without VNNI, x86 adds two products in 16 bits, which weights of 7 bits cannot overflow.
_WEIGHT_STEPS = 63
OPSET = 20
_CUDA = "CUDAExecutionProvider"


class Graph:
    """Takes `states` of shape (texts, pieces, width), all texts of one length."""

    def __init__(self, base: Pretrained, adapter: Weights, gpu: bool) -> None:
        """Start a graph on the encoder's weights, with the low-rank adapter merged into them."""
        self.onnx = require("onnx", "accurate")
        self.config, self.weights, self.gpu = base.config, dict(base.weights), gpu
        for name in (key.removesuffix(".up") for key in adapter if key.endswith(".up")):
            change = adapter[f"{name}.up"] @ adapter[f"{name}.down"]
            self.weights[f"{name}.weight"] = base.weights[f"{name}.weight"] + change
            self.weights[f"{name}.bias"] = base.weights[f"{name}.bias"] + adapter[f"{name}.bias"]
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
        outputs = [f"value{len(self.nodes)}.{i}" for i in range(count)]
        self.nodes.append(self.onnx.helper.make_node(kind, names, outputs, **attributes))
        return outputs if count > 1 else outputs[0]

    def product(self, states: str, matrix: np.ndarray) -> str:
        if self.gpu:
            return self.op("MatMul", states, matrix)
        steps = np.maximum(abs(matrix).max(axis=0), 1e-8) / np.float32(_WEIGHT_STEPS)
        top = self.op("ReduceMax", self.op("Abs", states), np.array([-1], np.int64))
        top = self.op("Max", top, np.float32(1e-6))
        step, zero = np.float32(1 / 127), np.uint8(128)
        whole = self.op("QuantizeLinear", self.op("Div", states, top), step, zero)
        rounded = np.rint(matrix / steps).astype(np.int8)
        inputs = whole, rounded, step, steps, zero
        product = self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        return self.op("Mul", product, top)

    def fill(self, exported: bytes) -> list[Any]:
        """Take over a graph whose weights are named inputs. Gives its other inputs."""
        # Data in other files, and operators from outside the standard, could do more than compute.
        if b"location" in exported or b"microsoft" in exported:
            raise ValueError("its graph is not plain arithmetic")
        graph, matrices = self.onnx.load_from_string(exported).graph, {}
        fixed = set(self.weights)
        for node in graph.node:
            if fixed.issuperset(node.input):
                fixed.update(node.output)
            if node.op_type == "Transpose" and node.input[0] in self.weights:
                matrices[node.output[0]] = self.weights[node.input[0]].T
            elif node.op_type == "MatMul" and node.input[1] in matrices and node.input[0] in fixed:
                # The runtime works this out once, unless it is in 8 bits. For DeBERTa's table of
                # distances that is half of all the work.
                self.op("MatMul", node.input[0], matrices[node.input[1]])
                self.nodes[-1].output[0] = node.output[0]
            elif node.op_type == "MatMul" and node.input[1] in matrices:
                self.product(node.input[0], matrices[node.input[1]])
                self.nodes[-1].output[0] = node.output[0]
            else:
                self.nodes.append(node)
        used = sorted({name for node in self.nodes for name in node.input} & self.weights.keys())
        self.constants += (self.onnx.numpy_helper.from_array(self.weights[n], n) for n in used)
        return [graph_input for graph_input in graph.input if graph_input.name not in self.weights]

    def linear(self, states: str, *names: str) -> str:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        return self.op("Add", self.product(states, matrix), bias)

    def normalise(self, states: str, name: str) -> str:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def layers(self, states: str, numbers: range) -> str:
        """Add BERT's layers, for the models that cut it in two: their files hold no graph."""
        scale = (self.config["hidden_size"] / self.config["num_attention_heads"]) ** -0.5
        for layer in (f"encoder.layer.{number}" for number in numbers):
            query, key, value = self.by_head(states, [f"{layer}.{x}" for x in PROJECTIONS[:3]])
            scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
            states = self.feed_forward(states, self.attend(scores, value, scale), layer)
        return states

    def by_head(self, states: str, names: Sequence[str]) -> list[str]:
        """Project to queries, keys and values, each of shape (texts, heads, pieces, width)."""
        shape = np.array([0, 0, 3 * self.config["num_attention_heads"], -1], np.int64)
        projected = self.op("Reshape", self.linear(states, *names), shape)
        projected = self.op("Transpose", projected, perm=[0, 2, 1, 3])
        return self.op("Split", projected, count=3, axis=1, num_outputs=3)

    def attend(self, scores: str, value: str, scale: float) -> str:
        """Mix the values by the scores, and join the heads again."""
        shares = self.op("Softmax", self.op("Mul", scores, np.float32(scale)))
        mixed = self.op("Transpose", self.op("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self.op("Reshape", mixed, np.array([0, 0, -1], np.int64))

    def feed_forward(self, states: str, mixed: str, layer: str) -> str:
        """Add the rest of a layer, after its attention."""
        attention, inner, outer = (f"{layer}.{name}" for name in PROJECTIONS[3:])
        states = self._residual(states, mixed, attention)
        return self._residual(states, self.op("Gelu", self.linear(states, inner)), outer)

    def _residual(self, states: str, update: str, name: str) -> str:
        total = self.op("Add", self.linear(update, name), states)
        return self.normalise(total, name.removesuffix(".dense"))

    def session(self, outputs: list[str], inputs: Sequence[Any] = ()) -> Any:
        helper, runtime = self.onnx.helper, require("onnxruntime", "accurate")
        first, *last = (
            helper.make_tensor_value_info(name, self.onnx.TensorProto.FLOAT, [None] * 3)
            for name in ("states", *outputs)
        )
        model = helper.make_model(
            helper.make_graph(self.nodes, "encoder", inputs or [first], last, self.constants),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        options = runtime.SessionOptions()
        # Like spaCy, one thread for each process. A thread pool would also not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # shapes hardly ever repeat
        options.log_severity_level = 3
        providers = [_CUDA, "CPUExecutionProvider"] if self.gpu else ["CPUExecutionProvider"]
        session = runtime.InferenceSession(model.SerializeToString(), options, providers=providers)
        if self.gpu and _CUDA not in session.get_providers():
            raise AlignError(
                'device is "gpu", but ONNX Runtime could not start CUDA. Install onnxruntime-gpu '
                'in place of onnxruntime, with CUDA and cuDNN, or set device to "cpu".'
            )
        return session
