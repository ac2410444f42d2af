"""How well `support` tells the answers that people found supported from the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ..errors import AlignError
from ..evaluation.statistics import interval
from ..pipeline.component import find_aligner
from .checking import support
from .rows import Labelled
from .sources import Sources


def _auc(supported: np.ndarray, others: np.ndarray) -> float:
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(supported, others).statistic / len(supported) / len(others))


def support_scores(scores: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    return {
        "auc": _auc(scores[labels], scores[~labels]),
        "accuracy": float(np.mean((scores >= 0.5) == labels)),
        "missed": float(np.mean(scores[~labels] >= 0.5)),
        "false_alarms": float(np.mean(scores[labels] < 0.5)),
    }


def support_report(nlp: Language, gold: Sequence[Labelled], worst: int = 0) -> dict[str, Any]:
    """An answer has the score of its weakest claim."""
    rows = [(one.place, *answer) for one in gold for answer in one.answers]
    labels, found = np.array([label for *_, label in rows], bool), []
    if labels.all() or not labels.any():
        raise AlignError("The gold needs both supported and unsupported answers. Add some of each.")
    for one in gold:
        sources = Sources(nlp, one.sources)
        for answer, _ in one.answers:
            found.append(min((claim.score for claim in support(nlp, sources, answer)), default=1))
    scores = np.array(found, float)
    return {
        "task": "support",
        "signature": find_aligner(nlp).signature(nlp),
        "pairs": len(rows),
        "scores": support_scores(scores, labels),
        "intervals": {"auc": interval(_auc, [scores[labels], scores[~labels]])},
        "worst": [
            dict(zip(("place", "answer", "supported"), rows[at], strict=True))
            | {"score": found[at]}
            for at in (-abs(scores - labels)).argsort(kind="stable")[:worst]
        ],
    }
