"""Score `support` against people's labels, and calibrate it to them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ...aligners.cells import Range
from ...errors import AlignError
from ...learning import log_odds_of, sigmoid
from ...meaning.claims.claim import Claims
from ...meaning.judge.settings import Calibration
from ...pipeline.component import find_aligner
from ..support.answer_files import Labelled, LabelledAnswer
from ..support.sources import Sources
from ..support.supporting import support
from .statistics import interval

_PRIOR = 2.0  # how firmly a calibration's scale is held to 1


def auc(supported: np.ndarray, others: np.ndarray) -> float:
    """Return the probability that a supported item scores above another."""
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(supported, others).statistic / len(supported) / len(others))


def support_scores(scores: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """`labels` are True for what is supported. F1 is that of finding the others."""
    failed = scores < 0.5
    return {
        "auc": auc(scores[labels], scores[~labels]),
        "accuracy": float(np.mean(failed != labels)),
        "missed": float(np.mean(~failed[~labels])),
        "false_alarms": float(np.mean(failed[labels])),
        "f1": float(2 * (failed & ~labels).sum() / (failed.sum() + (~labels).sum())),
    }


def character_f1(answers: Iterable[tuple[Iterable[Range], Iterable[Range]]]) -> float:
    """Take each answer's marked ranges and its gold ones."""
    shared = total = 0
    for both in answers:
        marked, gold = ({i for span in side for i in range(*span)} for side in both)
        shared, total = shared + len(marked & gold), total + len(marked) + len(gold)
    return 2 * shared / max(total, 1)


def _checked(nlp: Language, gold: Sequence[Labelled]) -> tuple[list[Claims], np.ndarray]:
    labels = np.array(
        [answer.is_supported for labelled in gold for answer in labelled.answers], bool
    )
    if labels.all() or not labels.any():
        raise AlignError("The gold needs both supported and unsupported answers. Add some of each.")
    results: list[Claims] = []
    for labelled in gold:
        sources = Sources(nlp, labelled.sources)
        results += (
            support(nlp, sources, answer.text, labelled.question) for answer in labelled.answers
        )
    return results, labels


def _on_characters(
    answers: Sequence[LabelledAnswer], results: Sequence[Claims]
) -> dict[str, float]:
    both = list(zip(answers, results, strict=True))
    scores, is_faulty = np.array(
        [
            (
                claim.score,
                any(
                    a < claim.span.end_char and claim.span.start_char < b
                    for a, b in answer.unsupported or ()
                ),
            )
            for answer, claims in both
            for claim in claims
        ]
    ).T
    marks = (
        (
            [(s.start_char, s.end_char) for claim in claims for s in claim.unsupported],
            answer.unsupported or (),
        )
        for answer, claims in both
    )
    return {
        "claims_auc": auc(scores[is_faulty == 0], scores[is_faulty == 1]),
        "characters_f1": character_f1(marks),
    }


def support_report(nlp: Language, gold: Sequence[Labelled], worst: int = 0) -> dict[str, Any]:
    """Score `support` against labelled answers."""
    rows = [(labelled.place, answer) for labelled in gold for answer in labelled.answers]
    results, labels = _checked(nlp, gold)
    scores, answers = np.array([claims.score for claims in results]), [answer for _, answer in rows]
    are_marked = all(answer.unsupported is not None for answer in answers)
    return {
        "task": "support",
        "signature": find_aligner(nlp).signature(nlp),
        "pairs": len(rows),
        "scores": support_scores(scores, labels)
        | (_on_characters(answers, results) if are_marked else {}),
        "intervals": {"auc": interval(auc, [scores[labels], scores[~labels]])},
        "worst": [
            {
                "place": rows[i][0],
                "answer": answers[i].text,
                "supported": bool(labels[i]),
                "score": results[i].score,
            }
            for i in (-abs(scores - labels)).argsort(kind="stable")[:worst]
        ],
    }


def calibrate_support(nlp: Language, gold: Sequence[Labelled]) -> Calibration:
    """Fit a scale and a shift of the answers' log-odds. The pipeline must have no such fit yet."""
    from scipy.optimize import minimize

    results, labels = _checked(nlp, gold)
    scores = np.array([claims.score for claims in results])
    is_open = (scores > 0) & (scores < 1)
    log_odds, labels = log_odds_of(scores[is_open]), labels[is_open]

    def loss(fit: np.ndarray) -> tuple[float, np.ndarray]:
        fitted, pull = fit[0] * log_odds + fit[1], np.array([_PRIOR, 0.05]) * (fit - [1, 0])
        errors = sigmoid(fitted) - labels
        total = (np.logaddexp(0, fitted) - labels * fitted).sum() + pull @ (fit - [1, 0]) / 2
        return total, np.array([errors @ log_odds, errors.sum()]) + pull

    fit = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.05, None), (None, None)]).x
    return {"support": fit.round(4).tolist()}
