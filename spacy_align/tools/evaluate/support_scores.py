"""Score `support` against people's labels, and calibrate it to them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ...aligners.cells import Range
from ...errors import AlignError
from ...files.answer_files import Labelled, LabelledAnswer
from ...learning import log_odds_of
from ...meaning.claims.claim import Claims
from ...meaning.judge.log_odds import fit_calibration
from ...meaning.judge.settings import Calibration
from ...pipeline.component import find_aligner
from ..support.sources import Sources
from ..support.supporting import support
from .statistics import interval


def auc(supported: Any, others: Any) -> float:
    """Return the probability that a supported item scores above another."""
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(supported, others).statistic / len(supported) / len(others))


def support_scores(scores: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Score the probabilities of support.

    `labels` are True for what is supported. F1 is that of finding the others.
    """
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
    labels = np.array([answer.is_supported for row in gold for answer in row.answers], bool)
    if labels.all() or not labels.any():
        raise AlignError("The gold needs both supported and unsupported answers. Add some of each.")
    results: list[Claims] = []
    for row in gold:
        sources = Sources(nlp, row.sources)
        results += (support(nlp, sources, answer.text, row.question) for answer in row.answers)
    return results, labels


def _on_characters(answers: list[LabelledAnswer], results: list[Claims]) -> dict[str, float]:
    sound: list[float] = []
    faulty: list[float] = []
    marks = []
    for answer, claims in zip(answers, results, strict=True):
        gold = answer.unsupported or ()
        for claim in claims:
            is_faulty = any(a < claim.span.end_char and claim.span.start_char < b for a, b in gold)
            (faulty if is_faulty else sound).append(claim.score)
        marks.append(([(s.start_char, s.end_char) for c in claims for s in c.unsupported], gold))
    return {"claims_auc": auc(sound, faulty), "characters_f1": character_f1(marks)}


def support_report(nlp: Language, gold: Sequence[Labelled], worst: int = 0) -> dict[str, Any]:
    """Score `support` against labelled answers."""
    rows = [(labelled.place, answer) for labelled in gold for answer in labelled.answers]
    results, labels = _checked(nlp, gold)
    scores, answers = np.array([claims.score for claims in results]), [answer for _, answer in rows]
    summary = support_scores(scores, labels)
    if all(answer.unsupported is not None for answer in answers):
        summary |= _on_characters(answers, results)
    worst_rows = (-abs(scores - labels)).argsort(kind="stable")[:worst]
    return {
        "task": "support",
        "signature": find_aligner(nlp).signature(nlp),
        "pairs": len(rows),
        "scores": summary,
        "intervals": {"auc": interval(auc, [scores[labels], scores[~labels]])},
        "worst": [
            {
                "place": place,
                "answer": answer.text,
                "supported": answer.is_supported,
                "score": score,
            }
            for (place, answer), score in ((rows[i], results[i].score) for i in worst_rows)
        ],
    }


def calibrate_support(nlp: Language, gold: Sequence[Labelled]) -> Calibration:
    """Fit a scale and a shift of the answers' log-odds. The pipeline must have no such fit yet."""
    results, labels = _checked(nlp, gold)
    scores = np.array([claims.score for claims in results])
    is_open = (scores > 0) & (scores < 1)
    # Each answer is one candidate for a difference, whose log-odds are those against support.
    log_odds = list(-log_odds_of(scores[is_open, None]))
    kinds = [["support"]] * len(log_odds)
    scale, shift = fit_calibration(log_odds, kinds, labels[is_open], ["support"])["support"]
    return {"support": [scale, -shift]}
