"""Takes a table of cells' features, and gives each cell's log-odds, in either stage.

Read `logistic.py` first, which is the paper's learner.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from thinc.api import Model

from ...learning import Weights
from ..cells import CONVENTIONS, NEITHER, SURE

HELD = 0.3  # in adapting, the weight of an output that the new pairs say nothing about


class FeatureTable(NamedTuple):
    """The features of some cells."""

    values: np.ndarray  # (features, cells), float32
    codes: np.ndarray  # (categorical features, cells), uint8
    pair_types: np.ndarray  # (cells,)

    def select(self, cells: np.ndarray | slice) -> "FeatureTable":
        return FeatureTable(*(column[..., cells] for column in self))


class Labels(NamedTuple):
    """One item per cell."""

    kinds: np.ndarray  # NEITHER, POSSIBLE or SURE
    teacher_probs: np.ndarray  # from the model that made the links; negative in gold
    conventions: np.ndarray  # index into CONVENTIONS
    pairs: np.ndarray  # the number of the cell's sentence pair
    marks_possible: np.ndarray  # the pair's corpus tells possible links from no links

    def select(self, cells: np.ndarray) -> "Labels":
        return Labels(*(column.ravel()[cells] for column in self))


class Learner(Protocol):
    """Fits a stage's classifier, and builds it again from its weights."""

    @property
    def outputs(self) -> Sequence[str]:
        """The conventions that it predicts. The first is `balanced`."""

    def fit(
        self, table: FeatureTable, labels: Labels, start: Weights | None
    ) -> tuple[Weights, np.ndarray]:
        """The weights, and the probabilities that the next stage trains on: (outputs, cells)."""

    def neutral(self, weights: Weights) -> np.ndarray:
        """Return for each feature the value that says nothing."""

    def build(self, weights: Weights) -> Model[FeatureTable, np.ndarray]:
        """Return the fitted model, from a table to log-odds of shape (cells, outputs)."""


def targets_of(labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Say for each cell and convention how likely it is a link, and whether that is known.

    Sparing gold also teaches the balanced output, which has to serve every kind of text.
    """
    balanced, sparing, dense = (labels.conventions == i for i in range(len(CONVENTIONS)))
    is_gold = labels.teacher_probs < 0
    sure = np.where(is_gold, labels.kinds == SURE, labels.teacher_probs)
    targets = np.stack([sure, sure, labels.kinds != NEITHER], axis=-1)
    known = [balanced | sparing & is_gold, sparing, dense | labels.marks_possible]
    return targets.astype(np.float32), np.stack(known, axis=-1).astype(np.float32)


def fill_unseen(targets: np.ndarray, known: np.ndarray) -> None:
    """Teach the sure links to each convention that no pair follows."""
    unseen = ~known.any(axis=0)
    targets[:, unseen], known[:, unseen] = targets[:, :1], 1
