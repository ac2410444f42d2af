"""The two-stage aligner of Sultan, Bethard and Sumner (2015).

Stage 1 gives each cell a probability from its own features. Stage 2 decides, knowing the
probabilities of the cells that cooperate and compete with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import registry
from ..errors import AlignError
from ..features import Grid
from ..lexicon import Lexicon
from ..links import SURE
from ..links.cells import CONVENTIONS
from .batching import batches
from .learners import Labels, Learner, Table, sigmoid
from .protocol import Decision, Gold, Options, Weights, under, within
from .stage import Stage, gather, scatter


@registry.part("spacy_align.TwoStage.v1")
@dataclass(frozen=True)
class TwoStage:
    """`first` and `second` name each stage's feature groups; with no `second`, stage 1 decides.

    `without` leaves groups out of both, for an ablation.
    """

    first: Sequence[str]
    second: Sequence[str]
    learner: Any
    without: Sequence[str] = ()
    threshold: float = 0.5

    symmetric = True
    has_probabilities = True
    styles = ("balanced",)

    def __post_init__(self) -> None:
        for name in self.first:
            registry.look_up(registry.features, name)
        for name in self.second:
            if name not in registry.features:
                registry.look_up(registry.second_stage_features, name)
        if unused := set(self.without) - {*self.first, *self.second}:
            raise AlignError(
                f"`without` names {', '.join(sorted(unused))}, which neither stage uses. "
                f"Choose from {', '.join([*self.first, *self.second])}."
            )
        if set(self.without) >= set(self.first):
            raise AlignError("Stage 1 has no features. Name at least one group in `first`.")

    @property
    def stages(self) -> list[tuple[Stage, Learner]]:
        first, second = (
            [g for g in groups if g not in self.without] for groups in (self.first, self.second)
        )
        return [(Stage(groups, 0.0), self.learner) for groups in (first, second) if groups]

    def build(self, weights: Weights) -> "FittedTwoStage":
        return FittedTwoStage(self, weights)

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        pairs = [(pair.source, pair.target) for pair in gold]
        groups = list(batches(pairs))
        before: list[np.ndarray | None] = [None] * len(groups)
        weights: Weights = {}
        for number, (stage, learner) in enumerate(self.stages, 1):
            tables, labels, chosen = [], [], []
            grids = [Grid([pairs[at] for at in group], lexicon) for group in groups]
            for grid, group, probs in zip(grids, groups, before, strict=True):
                chosen.append(cells := stage.cells(grid, probs))
                tables.append(gather(grid, stage.features(grid, probs), cells))
                labels.append(_labels(grid, gold, group).select(cells))
            fitted, held_out = learner.fit(
                Table(*(np.concatenate(c, axis=-1) for c in zip(*tables, strict=True))),
                Labels(*(np.concatenate(c) for c in zip(*labels, strict=True))),
                start and within(start, f"stage{number}"),
            )
            weights |= under(fitted, f"stage{number}")
            parts = np.split(held_out, np.cumsum([len(cells) for cells in chosen])[:-1], axis=1)
            before = list(map(scatter, grids, chosen, parts, before))
        return weights


def _labels(grid: Grid, gold: Sequence[Gold], group: list[int]) -> Labels:
    kinds = np.zeros(grid.shape, np.int8)
    for row, at in enumerate(group):
        kinds[row, gold[at].links.source, gold[at].links.target] = gold[at].links.kind
    conventions = np.array([CONVENTIONS.index(gold[at].convention) for at in group], np.int8)
    size = kinds[0].size
    return Labels(
        kinds.ravel(),
        conventions.repeat(size),
        np.repeat(group, size),
        np.ones(kinds.size, np.float32),
    )


class FittedTwoStage:
    def __init__(self, settings: TwoStage, weights: Weights) -> None:
        self.settings = settings
        self.stages = [
            (stage, learner.build(within(weights, f"stage{number}")))
            for number, (stage, learner) in enumerate(settings.stages, 1)
        ]

    def __call__(self, grid: Grid, options: Options) -> Decision:
        probs = None
        for stage, model in self.stages:
            cells = stage.cells(grid, probs)
            logits = model.predict(gather(grid, stage.features(grid, probs), cells))
            probs = scatter(grid, cells, sigmoid(logits), probs)
        assert probs is not None
        threshold = self.settings.threshold if options.threshold is None else options.threshold
        kinds = (SURE * ((probs[0] >= threshold) & grid.mask)).astype(np.int8)
        return Decision(
            probs[0], kinds, np.zeros_like(kinds), [f"stage {min(2, len(self.stages))}"]
        )
