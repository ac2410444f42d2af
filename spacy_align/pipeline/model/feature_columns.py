"""Name a model's feature columns, so that it keeps reading the ones that it was trained on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...aligners import TwoStage
from ...aligners.features import Grid
from ...aligners.stage import compute_group
from ...registry import rebuild
from ...text.english import Lexicon, read_parsed


def trial_grid(lexicon: Lexicon) -> Grid:
    """Make a small grid on which feature groups can be run to learn their columns."""
    sentence = read_parsed(Doc(Vocab(), ["Dogs", "bark"], heads=[1, 1], deps=["nsubj", "ROOT"]))
    return Grid([(sentence, sentence)], lexicon)


def with_columns(settings: Any, lexicon: Lexicon, known: Mapping[str, Sequence[str]]) -> Any:
    """An aligner's settings with each group's columns: those `known`, or else those of today."""
    if not isinstance(settings, dict):
        return settings
    if settings.get("@misc") != TwoStage.registered_as or settings.get("columns"):  # type: ignore[attr-defined]
        return {key: with_columns(value, lexicon, known) for key, value in settings.items()}
    grid = trial_grid(lexicon)
    probs = np.zeros(grid.shape, np.float32)
    columns = {
        group: list(known.get(group) or compute_group(group, grid, probs))
        for stage, _ in rebuild(settings).stages
        for group in stage.groups
    }
    return settings | {"columns": columns}
