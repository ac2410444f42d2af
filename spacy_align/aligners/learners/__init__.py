"""What turns a cell's features into a probability, in either stage."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from thinc.api import Model

from ..protocol import Weights


class Table(NamedTuple):
    """The features of some cells."""

    values: np.ndarray  # (features, cells), float32
    codes: np.ndarray  # (categorical features, cells), uint8
    pair_types: np.ndarray  # (cells,)

    def select(self, cells: np.ndarray | slice) -> "Table":
        return Table(*(column[..., cells] for column in self))


class Labels(NamedTuple):
    """One item per cell."""

    kinds: np.ndarray  # NEITHER, POSSIBLE or SURE
    conventions: np.ndarray  # index into CONVENTIONS
    pairs: np.ndarray  # the number of the cell's sentence pair
    weights: np.ndarray

    def select(self, cells: np.ndarray) -> "Labels":
        return Labels(*(column[cells] for column in self))


class Learner(Protocol):
    @property
    def outputs(self) -> Sequence[str]:
        """The conventions that it predicts. The first is `balanced`."""

    def fit(
        self, table: Table, labels: Labels, start: Weights | None
    ) -> tuple[Weights, np.ndarray]:
        """The weights, and the probabilities that the next stage trains on: (outputs, cells)."""

    def build(self, weights: Weights) -> Model[Table, np.ndarray]:
        """The fitted model, from a table to log-odds of shape (outputs, cells)."""


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
