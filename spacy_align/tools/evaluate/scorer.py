"""The scorer behind `spacy train` and `spacy evaluate`."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from spacy.util import registry
from wasabi import Printer

from ...aligners.link_scores import count_links, different_words, macro
from ...files.output import writing
from ...pipeline.results.alignment import Alignment
from ...pipeline.training.checks import displacy_options, running_command
from ...views import render

SCORES = ("align_p", "align_r", "align_f", "align_exact")
SCORES_OF_DIFFERENT = ("align_different_p", "align_different_r", "align_different_f")


def score_alignments(predicted: Sequence[Alignment], gold: Sequence[Alignment]) -> dict[str, Any]:
    """Score all links as the mean over pairs, and pool those between different words."""
    if not gold:
        warnings.warn(
            "No example has gold links, so the aligner is not scored. Make the file with "
            "`spacy-align convert`, and leave gold_preproc off.",
            stacklevel=2,
        )
        return dict.fromkeys(SCORES + SCORES_OF_DIFFERENT)
    links = [[set(result.pairs) for result in results] for results in (predicted, gold)]
    words = [[[token.text for token in doc] for doc in (g.source, g.target)] for g in gold]
    scores = dict(zip(SCORES, macro(count_links(*links)), strict=True))
    scores |= zip(SCORES_OF_DIFFERENT, different_words(links[0], links[1], words), strict=False)
    if running_command() == "evaluate":
        _report(scores, predicted)
    return scores


def _report(scores: dict[str, float], predicted: Sequence[Alignment]) -> None:
    """Add what `spacy evaluate` leaves out: its table and its pages know only spaCy's own pipes."""
    rows = {name.upper().replace("_", " "): f"{100 * score:.2f}" for name, score in scores.items()}
    Printer().table(rows, title="Alignment")
    options = displacy_options()
    if options.folder is not None:
        with writing(options.folder / "links.html") as file:
            file.write(render(predicted[: options.limit], page=True, jupyter=False).encode())


@registry.scorers("spacy_align.AlignmentScorer.v1")
def make_scorer() -> Callable:
    """Return the scorer that configs name."""
    return score_alignments
