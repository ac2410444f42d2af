"""What an aligner takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ..learning import Weights
from ..text import Sentence
from ..text.english import Lexicon
from ..text.padding import flagged
from .cells import NEITHER, Cells
from .features import Grid

FLOOR = 0.01  # unlinked cells below this probability are not stored


class Options(NamedTuple):
    """The user's settings that decide which cells become links."""

    threshold: float | None = None
    style: str = "balanced"


class Gold(NamedTuple):
    """A training pair. Its links count words, not tokens."""

    source: Sentence
    target: Sentence
    links: Cells
    convention: str
    is_predicted: bool = False  # a network then learns the probabilities, and not just the links
    rating: float | None = None  # of similarity, from 0 to 1. Such a pair teaches no links

    def mirrored(self) -> "Gold":
        return self._replace(source=self.target, target=self.source, links=self.links.mirrored())


@dataclass
class Decision:
    """An aligner's answer for a grid. Arrays have shape (pairs, n, m), and are 0 in padding."""

    probs: np.ndarray
    kinds: np.ndarray  # NEITHER, POSSIBLE or SURE
    origins: np.ndarray  # indices into `origin_names`
    origin_names: Sequence[str]
    sentence_cosine: np.ndarray | None = None  # (pairs,): how alike an encoder finds the texts

    def cells(self) -> list[Cells]:
        """Return the cells of each pair that are linked or above the floor."""
        coordinates = flagged((self.probs >= FLOOR) | (self.kinds != NEITHER))
        origins = np.array(self.origin_names, object)[self.origins[coordinates]]
        probs = self.probs[coordinates].astype(np.float64).round(4)
        every = Cells(coordinates[1], coordinates[2], probs, self.kinds[coordinates], origins)
        ends = np.searchsorted(coordinates[0], np.arange(len(self.probs) + 1)).tolist()
        return [every[start:end] for start, end in pairwise(ends)]


class Fitted(Protocol):
    """An aligner with its weights, which decides the links of a grid."""

    def __call__(self, grid: Grid, options: Options) -> Decision: ...

    def try_out(self, grid: Grid) -> Decision:
        """Use the settings and weights once, without fetching anything."""

    def explain(self, grid: Grid, options: Options, cell: int) -> dict[str, float]:
        """The log-odds that each group of evidence adds to one cell, given by its flat index."""


class Aligner(Protocol):
    """The settings of a method. Its weights are plain arrays, kept apart."""

    @property
    def symmetric(self) -> bool:
        """Whether each pair is to be put in a canonical order first."""

    @property
    def has_probabilities(self) -> bool: ...

    @property
    def styles(self) -> Sequence[str]: ...

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        """Train, going on from `start` if that is given."""

    def build(self, weights: Weights) -> Fitted: ...
