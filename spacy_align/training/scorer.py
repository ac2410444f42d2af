"""The scorer behind `spacy train` and `spacy evaluate`."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from spacy.util import registry

from ..aligners.scores import count_links, macro
from ..results.alignment import Alignment

SCORES = ("align_p", "align_r", "align_f", "align_exact")


def score_alignments(predicted: Sequence[Alignment], gold: Sequence[Alignment]) -> dict[str, Any]:
    if not gold:
        warnings.warn(
            "No example has gold links, so the aligner is not scored. Make the file with "
            "`spacy-align convert`, and leave gold_preproc off.",
            stacklevel=2,
        )
        return dict.fromkeys(SCORES)
    counts = count_links((set(one.pairs) for one in predicted), (set(one.pairs) for one in gold))
    return dict(zip(SCORES, macro(counts), strict=True))


@registry.scorers("spacy_align.AlignmentScorer.v1")
def make_scorer() -> Callable:
    return score_alignments
