"""The scorer behind `spacy train` and `spacy evaluate`."""

import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from spacy.util import registry
from wasabi import Printer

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
    scores = dict(zip(SCORES, macro(counts), strict=True))
    if _is_spacy_evaluate():  # its own table has a fixed list of scores
        rows = {name.upper().replace("_", " "): f"{100 * one:.2f}" for name, one in scores.items()}
        Printer().table(rows, title="Alignment")
    return scores


def _is_spacy_evaluate() -> bool:
    program = Path(sys.argv[0])
    is_spacy = (program.parent.name if program.stem == "__main__" else program.stem) == "spacy"
    return is_spacy and (
        sys.argv[1:2] == ["evaluate"] or sys.argv[1:3] == ["benchmark", "accuracy"]
    )


@registry.scorers("spacy_align.AlignmentScorer.v1")
def make_scorer() -> Callable:
    return score_alignments
