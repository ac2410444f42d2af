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
from ..learning import Weights, log_odds_of, sigmoid, under, within
from ..text.english import Lexicon
from ..text.english.link_counts import LinkCounts
from .cells import POSSIBLE, SURE
from .features import Grid, word_pairs
from .grid_batches import batches_within
from .learners import Labels, Learner
from .mining import count_links, folds_of
from .protocol import Decision, Gold, Options
from .stage import Stage, gather, joined, label_batches, mute, scatter

_COUNTS = "link_counts"  # among the weights


@registry.part("spacy_align.TwoStage.v1")
@dataclass(frozen=True)
class TwoStage:
    """The aligner of 2015: a classifier of cells, and a second one that reads its output.

    `first` and `second` name each stage's feature groups; with no `second`, stage 1 decides. Stage
    2 has `second_learner` if that is given, and skips the cells that are below `floor`. `without`
    leaves groups out of both stages, for an ablation. The final log-odds are divided by
    `temperature`, for calibration. Training fills in `columns`, the features of each group.
    """

    first: Sequence[str]
    second: Sequence[str]
    learner: Any
    second_learner: Any = None
    without: Sequence[str] = ()
    floor: float = 0.0
    temperature: float = 1.0
    threshold: float = 0.5
    sparing_threshold: float = 0.5
    possible_threshold: float = 0.5
    columns: Any = None

    symmetric = True
    has_probabilities = True

    @property
    def styles(self) -> Sequence[str]:
        return [name for name in self.learner.outputs if name != "dense"]

    def __post_init__(self) -> None:
        for name in self.first:
            registry.look_up(registry.features, name)
        for name in self.second:
            if registry.find(registry.features, name) is None:
                registry.look_up(registry.second_stage_features, name)
        if unused := set(self.without) - {*self.first, *self.second}:
            raise AlignError(
                f"`without` names {', '.join(sorted(unused))}, which neither stage uses. "
                f"Choose from {', '.join([*self.first, *self.second])}."
            )
        if self.second_learner and self.second_learner.outputs != self.learner.outputs:
            raise AlignError("`learner` and `second_learner` must be of one kind.")
        if set(self.without) >= set(self.first):
            raise AlignError("Stage 1 has no features. Name at least one group in `first`.")

    @property
    def stages(self) -> list[tuple[Stage, Learner]]:
        stages = [(self.first, 0.0, self.learner)]
        stages.append((self.second, self.floor, self.second_learner or self.learner))
        return [
            (Stage(used, floor, self.columns or {}), learner)
            for groups, floor, learner in stages
            if (used := [group for group in groups if group not in self.without])
        ]

    def build(self, weights: Weights) -> "FittedTwoStage":
        return FittedTwoStage(self, weights)

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        gold = [pair for pair in gold if pair.rating is None]
        pairs = [(pair.source, pair.target) for pair in gold]
        weights: Weights = {}
        folds, held_out_counts = [0] * len(gold), [LinkCounts()]
        if any(group in word_pairs.GROUPS for stage, _ in self.stages for group in stage.groups):
            folds, known = folds_of(gold), LinkCounts(**within(start or {}, _COUNTS))
            *held_out_counts, counts = count_links(gold, folds, lexicon, known)
            weights |= under({"keys": counts.keys, "counts": counts.counts}, _COUNTS)
        groups = list(batches_within(pairs, folds))
        before: list[np.ndarray | None] = [None] * len(groups)
        labels = list(label_batches(gold, groups))
        for number, (stage, learner) in enumerate(self.stages, 1):
            tables, chosen = [], []
            for group, probs in zip(groups, before, strict=True):
                grid = Grid([pairs[i] for i in group], lexicon)
                grid.link_counts = held_out_counts[folds[group[0]]]
                chosen.append(stage.cells(grid, probs))
                tables.append(gather(grid, stage.features(grid, probs), chosen[-1]))
            if not any(map(len, chosen)):
                raise AlignError("Stage 1 has learnt no link. Train on more pairs.")
            parts = (label.select(cells) for label, cells in zip(labels, chosen, strict=True))
            targets = Labels(*map(np.concatenate, zip(*parts, strict=True)))
            given = start and within(start, f"stage{number}")
            fitted, held_out = learner.fit(joined(tables), targets, given)
            weights |= under(fitted, f"stage{number}")
            split = np.split(held_out, np.cumsum(list(map(len, chosen)))[:-1], axis=1)
            shapes = (label.kinds.shape for label in labels)
            before = list(map(scatter, shapes, chosen, split, before))
        return weights

    def decision(self, grid: Grid, probs: np.ndarray, options: Options, origin: str) -> Decision:
        """Return the links for probabilities of shape (outputs, pairs, n, m)."""
        outputs = self.learner.outputs
        if self.temperature != 1:
            probs = sigmoid(log_odds_of(probs) / np.float32(self.temperature)) * grid.mask
        style_probs = probs[outputs.index(options.style)]
        default = self.sparing_threshold if options.style == "sparing" else self.threshold
        kinds = np.zeros(grid.shape, np.int8)
        if "dense" in outputs:
            kinds[probs[outputs.index("dense")] >= self.possible_threshold] = POSSIBLE
        # Compared as they are reported
        threshold = default if options.threshold is None else options.threshold
        kinds[style_probs.round(4) >= np.float32(threshold)] = SURE
        return Decision(style_probs, kinds * grid.mask, np.zeros_like(kinds), [origin])


class FittedTwoStage:
    """Runs the trained stages on a grid."""

    def __init__(self, settings: TwoStage, weights: Weights) -> None:
        self.settings = settings
        self.link_counts = LinkCounts(**within(weights, _COUNTS))
        self.stages = []
        for number, (stage, learner) in enumerate(settings.stages, 1):
            learnt = within(weights, f"stage{number}")
            self.stages.append((stage, learner.build(learnt), learner.neutral(learnt)))

    def probabilities(self, grid: Grid, muted: tuple[str, int] | None = None) -> np.ndarray:
        """Return the last stage's probabilities, of shape (outputs, pairs, n, m).

        `muted` is a group, and the flat cell that lacks it.
        """
        probs, grid.link_counts = None, self.link_counts
        for stage, model, neutral in self.stages:
            cells, groups = stage.cells(grid, probs), stage.features(grid, probs)
            if len(cells):
                table = gather(grid, groups, cells)
                if muted is not None:
                    mute(table, groups, muted[0], cells == muted[1], neutral)
                probs = scatter(grid.shape, cells, sigmoid(model.predict(table).T), probs)
        shape = len(self.settings.learner.outputs), *grid.shape
        return np.zeros(shape, np.float32) if probs is None else probs

    def try_out(self, grid: Grid) -> Decision:
        for style in self.settings.styles:
            decision = self(grid, Options(style=style))
        return decision

    def explain(self, grid: Grid, options: Options, cell: int) -> dict[str, float]:
        """Say by how much the cell's log-odds fall when each group says nothing about it."""
        output = self.settings.learner.outputs.index(options.style)

        def log_odds(muted: tuple[str, int] | None) -> float:
            return float(log_odds_of(self.probabilities(grid, muted)[output].ravel()[cell]))

        whole = log_odds(None)
        groups = dict.fromkeys(group for stage, _, _ in self.stages for group in stage.groups)
        return {group: whole - log_odds((group, cell)) for group in groups}

    def __call__(self, grid: Grid, options: Options) -> Decision:
        origin = f"stage {len(self.stages)}"
        return self.settings.decision(grid, self.probabilities(grid), options, origin)
