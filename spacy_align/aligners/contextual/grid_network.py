"""The network over the source x target grid, written once for NumPy and for torch.

Its first layer is stage 1: each cell's own features, with the encoder's view of the two words.
The blocks after it are stage 2: each cell meets the cells that cooperate with it, in the text and
in the tree, and the strongest that compete with it in its row and its column.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...learning import Weights
from ...learning.word_pieces import Pieces
from ...text.padding import spread
from ..cells import CONVENTIONS
from ..features import Grid
from ..learners.cell_network import CODE_DEVIATION, CODE_WIDTH, LEAST_DEVIATION
from ..learners.fixed_point import CODES
from ..stage import Stage, gather

Arrays = Mapping[str, Any]  # of either library
_COMPARISONS = 16  # learned dot products of the two words' vectors
_COMPARISON_WIDTH = 24
_TREE_WIDTH = 12
_LOW_GAIN = 0.3  # of weights that add to a sum, so that a new network starts near its plain inputs
_FIRST_LOG_ODDS = -4.0  # about one cell in fifty is a link


class Inputs(NamedTuple):
    """What the grid network reads of a batch, as padded arrays."""

    values: Any  # (pairs, n, m, features)
    source_codes: Any  # (pairs, n, categorical features): rows of the embedding table
    target_codes: Any
    mask: Any  # (pairs, n, m, 1)
    source_dependents: Any  # (pairs, n, n)
    target_dependents: Any


class Backend(Protocol):
    """What the two libraries spell differently."""

    def relu(self, values: Any) -> Any: ...
    def top(self, values: Any, axis: int) -> Any: ...
    def join(self, arrays: Sequence[Any]) -> Any: ...
    def convolve(self, values: Any, kernel: Any) -> Any: ...


class NumpyBackend:
    """The grid network's operations in NumPy, for prediction."""

    def relu(self, values: np.ndarray) -> np.ndarray:
        return np.maximum(values, 0)

    def top(self, values: np.ndarray, axis: int) -> np.ndarray:
        return values.max(axis=axis, keepdims=True)

    def join(self, arrays: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(arrays, axis=-1)

    def convolve(self, values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
        """Convolve values of shape (pairs, n, m, in) with a kernel of shape (3, 3, in, out)."""
        # In the padded grid laid out flat, each neighbour is a fixed number of cells away.
        padded = np.pad(values, ((0, 0), (1, 2), (1, 1), (0, 0)))
        flat, stride = padded.reshape(-1, values.shape[3]), padded.shape[2]
        count = len(flat) - 2 * stride - 2
        total = np.zeros((len(flat), kernel.shape[3]), np.float32)
        for i, j in np.ndindex(3, 3):
            total[:count] += flat[i * stride + j :][:count] @ kernel[i, j]
        return total.reshape(*padded.shape[:3], -1)[:, :-3, :-2]


def word_vectors(grid: Grid, pairs: Sequence[Pieces]) -> tuple[np.ndarray, np.ndarray]:
    """Average the pieces of each word into vectors of shape (pairs, n or m, width)."""
    source = [pair.source @ pair.states[: pair.source.shape[1]] for pair in pairs]
    target = [pair.target @ pair.states[pair.source.shape[1] :] for pair in pairs]
    source_words = spread(np.concatenate(source), grid.source.mask)
    return source_words, spread(np.concatenate(target), grid.target.mask)


def read_inputs(grid: Grid, stage: Stage, pairs: Sequence[Pieces]) -> Inputs:
    """Gather a batch's features and trees for the grid network."""
    groups = stage.features(grid, None)
    cosines = np.zeros((len(pairs[0].cosines), *grid.shape), np.float32)
    for index, pair in enumerate(pairs):
        cosines[:, index, : len(pair.source), : len(pair.target)] = pair.cosines
    groups["encoder"] = dict(zip(("shared", "final"), cosines, strict=False))
    table = gather(grid, groups, np.arange(grid.mask.size))
    codes = table.codes.T.reshape(*grid.shape, -1) + CODES * np.arange(len(table.codes))
    half = len(table.codes) // 2  # categories describe one word, and the source's come first
    return Inputs(
        np.ascontiguousarray(table.values.T).reshape(*grid.shape, -1),
        codes[:, :, 0, :half],
        codes[:, 0, :, half:],
        grid.mask[..., None].astype(np.float32),
        grid.source.dependents,
        grid.target.dependents,
    )


def initial_weights(
    sample: list[Inputs], vector_width: int, width: int, blocks: int, random: np.random.Generator
) -> Weights:
    """Draw the weights of an untrained grid network."""
    values = np.concatenate([example.values[example.mask[..., 0] > 0] for example in sample])
    categories = sample[0].source_codes.shape[2]

    def matrix(*shape: int, gain: float = 1.0) -> np.ndarray:
        return random.normal(0, gain * float(np.prod(shape[:-1])) ** -0.5, shape)

    weights = {
        "mean": values.mean(axis=0),
        "scale": 1 / np.maximum(values.std(axis=0), LEAST_DEVIATION),
        "codes": random.normal(0, CODE_DEVIATION, (2 * categories * CODES, CODE_WIDTH)),
        "compare": matrix(vector_width, _COMPARISONS * _COMPARISON_WIDTH),
        "values": matrix(values.shape[1], 2 * width),
        "comparisons": matrix(_COMPARISONS, 2 * width),
        "source": matrix(vector_width + categories * CODE_WIDTH, 2 * width, gain=_LOW_GAIN),
        "target": matrix(vector_width + categories * CODE_WIDTH, 2 * width, gain=_LOW_GAIN),
        "bias": np.zeros(2 * width),
        "narrow": matrix(2 * width, width),
        "output": matrix(width, len(CONVENTIONS), gain=_LOW_GAIN),
        "output_bias": np.full(len(CONVENTIONS), _FIRST_LOG_ODDS),
    }
    for block in range(blocks):
        weights |= {
            f"{block}.text": matrix(3, 3, width, width),
            f"{block}.tree": matrix(4 * _TREE_WIDTH, width, gain=_LOW_GAIN),
            f"{block}.row": matrix(width, width, gain=_LOW_GAIN),
            f"{block}.column": matrix(width, width, gain=_LOW_GAIN),
            f"{block}.bias": np.zeros(width),
            f"{block}.back": matrix(width, width, gain=_LOW_GAIN),
        }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _times(values: Any, matrix: Any) -> Any:
    """Multiply in one product, where NumPy would make one for each row of the grid."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


def log_odds(ops: Backend, weights: Arrays, inputs: Inputs, source: Any, target: Any) -> Any:
    """Word vectors of shape (pairs, n or m, width) to log-odds (pairs, n, m, conventions)."""
    states = _own_evidence(ops, weights, inputs, source, target)
    for block in range(sum(name.endswith(".text") for name in weights)):
        seen = ops.relu(states) * inputs.mask
        update = ops.convolve(seen, weights[f"{block}.text"])
        update = update + _times(_along_trees(ops, seen, inputs), weights[f"{block}.tree"])
        of_row = _times(ops.top(seen, 2), weights[f"{block}.row"])
        update = update + (of_row + weights[f"{block}.bias"])
        update = update + _times(ops.top(seen, 1), weights[f"{block}.column"])
        states = states + _times(ops.relu(update), weights[f"{block}.back"])
    return _times(ops.relu(states), weights["output"]) + weights["output_bias"]


def _own_evidence(ops: Backend, weights: Arrays, inputs: Inputs, source: Any, target: Any) -> Any:
    in_source, in_target = (
        _times(words, weights["compare"]).reshape(*words.shape[:2], _COMPARISONS, -1).swapaxes(1, 2)
        for words in (source, target)
    )
    comparisons = (in_source @ in_target.swapaxes(2, 3)).swapaxes(1, 2).swapaxes(2, 3)

    def of_side(name: str, words: Any, codes: Any) -> Any:
        embedded = weights["codes"][codes].reshape(*codes.shape[:2], -1)
        return _times(ops.join([words, embedded]), weights[name])

    rows = of_side("source", source, inputs.source_codes) + weights["bias"]
    columns = of_side("target", target, inputs.target_codes)
    total = _times((inputs.values - weights["mean"]) * weights["scale"], weights["values"])
    total = total + _times(comparisons, weights["comparisons"] * _COMPARISON_WIDTH**-0.5)
    return _times(ops.relu(total + rows[:, :, None] + columns[:, None]), weights["narrow"])


def _along_trees(ops: Backend, states: Any, inputs: Inputs) -> Any:
    """Gather some channels from the cells of both heads, of the dependents, and of one head."""
    tree_states = states[..., :_TREE_WIDTH]
    down, across = inputs.source_dependents, inputs.target_dependents[:, None]

    def by_source(relation: Any) -> Any:
        flat = tree_states.reshape(*tree_states.shape[:2], -1)
        return (relation @ flat).reshape(tree_states.shape)

    heads = by_source(down.swapaxes(1, 2))
    up = across.swapaxes(2, 3)
    return ops.join([up @ heads, across @ by_source(down) / 2, heads, up @ tree_states])
