"""The scorer behind `spacy train` and `spacy evaluate`."""

import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from spacy.util import registry

from ..alignment import Alignment
from ..links.scores import count_links, macro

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
    scores = dict(zip(SCORES, macro(counts), strict=True))
    if _is_spacy_evaluate():
        print("  ".join(f"{name} {100 * value:.2f}" for name, value in scores.items()))
    return scores


def _is_spacy_evaluate() -> bool:
    """That command's table has rows for spaCy's own scores only."""
    command = sys.argv[1:2] == ["evaluate"] or sys.argv[1:3] == ["benchmark", "accuracy"]
    return command and "spacy" in (Path(sys.argv[0]).stem, Path(sys.argv[0]).parent.name)


@registry.scorers("spacy_align.AlignmentScorer.v1")
def make_scorer() -> Callable:
    return score_alignments
