"""Similarity in any language: from links, characters and the encoder's rating."""

import numpy as np

from ...registry import scorers
from .. import Decision
from ..features import Grid
from ..features.grid import shift
from ..link_scores import harmonic_mean
from .coverage import best_cells, shares
from .papers import PARAPHRASE_ONLY, Evidence, counted_words

NAME = "spacy_align.LinkedShare.v1"
_RARE_LENGTH = 8  # letters, from which a longer word is no rarer


@scorers.register(NAME)
def linked_share(grid: Grid, decision: Decision) -> Evidence:
    """Measure the linked share of two texts, in any language.

    A word counts by its length, which stands in for its rarity.
    """
    sides, same = (grid.source, grid.target), grid.words.identical
    counted = counted_words(grid, *(side.mask & ~side.is_punctuation for side in sides))
    weights = [sides[n].words["length"].clip(0, _RARE_LENGTH) * counted[n] for n in (0, 1)]
    linked, identical = (shares(best_cells(cells), weights) for cells in (decision.probs, same))
    share, totals = harmonic_mean(*linked), np.array([w.sum(axis=1) for w in weights]).clip(1)
    matched = best_cells(same)
    numbers = np.array([(sides[n].words["has_digit"] & ~matched[n]).sum(axis=1) for n in (0, 1)])
    in_a_row = shares(best_cells(same & shift(same, 1, 1)), weights)
    evidence = {
        "linked": share,
        "identical": harmonic_mean(*identical),
        "numbers_differ": numbers.min(axis=0).clip(0, 1) * share,
        "number_missing": np.log1p(numbers.max(axis=0)) * share,
        PARAPHRASE_ONLY + "same_neighbours": harmonic_mean(*in_a_row),
        PARAPHRASE_ONLY + "length_ratio": totals.min(axis=0) / totals.max(axis=0),
    }
    if (encoder := decision.sentence_cosine) is not None:
        evidence |= {"encoder": encoder, "encoder_squared": encoder**2}
    return evidence
