"""The unsupervised aligner of Sultan, Bethard and Sumner (2014): takes a grid, and gives links.

It has nine stages, the surest first. Read this file first, and then `stages.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import AlignError
from ...learning import Weights
from ...registry import part
from ...text.english import Lexicon
from ..cells import SURE
from ..features import Grid
from ..protocol import Decision, Gold, Options
from . import entities, stages
from .state import PairState, pair_states

STAGES: dict[str, Callable[[PairState], None]] = {
    "final token": stages.final_token,
    "identical run": stages.identical_runs,
    "hyphens": stages.hyphens,
    "named entity": entities.named_entities,
    "content by dependencies": stages.content_by_dependencies,
    "content by text": stages.content_by_text,
    "hyphen part": stages.hyphen_parts_again,
    "stop word by dependencies": stages.stop_words_by_dependencies,
    "stop word by text": stages.stop_words_by_text,
}


@part("spacy_align.Rules.v1")
@dataclass(frozen=True)
class Rules:
    """The aligner of 2014, which links in stages. `without` names stages to leave out."""

    without: Sequence[str] = ()

    symmetric = False
    has_probabilities = False
    styles = ("balanced",)

    def __post_init__(self) -> None:
        if unknown := set(self.without) - set(STAGES):
            raise AlignError(f"`without` names {sorted(unknown)}. The stages are {list(STAGES)}.")

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        raise AlignError("The model `rules` has nothing to train. Use `spacy-align config fast`.")

    def build(self, weights: Weights) -> "Rules":
        return self

    def try_out(self, grid: Grid) -> Decision:
        return self(grid, Options())

    def explain(self, grid: Grid, options: Options, cell: int) -> dict[str, float]:
        raise AlignError(
            "The model `rules` weighs no evidence. `result.origins` names the stage that made "
            "each link."
        )

    def __call__(self, grid: Grid, options: Options) -> Decision:
        probs, origins = np.zeros(grid.shape, np.float32), np.zeros(grid.shape, np.int8)
        for pair, state in enumerate(pair_states(grid)):
            for state.stage, (name, stage) in enumerate(STAGES.items()):
                if name not in self.without:
                    stage(state)
            for (i, j), number in state.links.items():
                # A word linked as part of a larger match, such as an acronym, is an exact match.
                probs[pair, i, j], origins[pair, i, j] = state.candidates.get((i, j), 1), number
        return Decision(probs, (SURE * (probs > 0)).astype(np.int8), origins, list(STAGES))
