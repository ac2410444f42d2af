"""How well `similarity` and `is_paraphrase` agree with people's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from ...aligners.link_scores import harmonic_mean
from ...errors import AlignError
from ...files.gold.rated import RatedSet, read_ratings
from ...pipeline.aligning import align_pairs
from ...pipeline.component import find_aligner
from ...pipeline.results.alignment import Alignment
from .statistics import interval, wilcoxon_p


@dataclass(frozen=True)
class Predictions:
    """One system's ratings."""

    signature: str
    values: Sequence[np.ndarray]  # for each set, one value per scored pair


def predict(nlp: Language, sets: Sequence[RatedSet], same_meaning: bool = False) -> Predictions:
    """Score each rated pair with a pipeline."""

    def verdict(result: Alignment) -> bool:
        return result.same_meaning >= 0.5 if same_meaning else result.is_paraphrase

    values = []
    for rated_set in sets:
        results = align_pairs(nlp, ((pair.source, pair.target) for pair in rated_set.scored))
        scores = [verdict(r) if rated_set.is_binary else r.similarity for r in results]
        values.append(np.array(scores, float))
    return Predictions(find_aligner(nlp).signature(nlp), values)


def read_predictions(path: Path, sets: Sequence[RatedSet]) -> Predictions:
    """Read one number a line, for every pair of the sets in turn."""
    count = sum(len(rated_set.pairs) for rated_set in sets)
    lines = enumerate(read_ratings(path, count, ", ".join(rated_set.name for rated_set in sets)), 1)
    values = []
    for rated_set in sets:
        predictions = []
        for pair, (number, value) in zip(rated_set.pairs, lines, strict=False):
            if pair.rating is not None:
                if value is None or (rated_set.is_binary and value not in (0, 1)):
                    wanted = "0 or 1" if rated_set.is_binary else "a number"
                    raise AlignError(f"{path}, line {number}: the gold scores it. Give {wanted}.")
                predictions.append(value)
        values.append(np.array(predictions))
    return Predictions(f"file:{path.name}", values)


def _standardised(rows: np.ndarray) -> np.ndarray:
    return (rows - rows.mean(axis=0)) / np.maximum(rows.std(axis=0), 1e-12)


def pearson(*sets: np.ndarray) -> float:
    """Return Pearson's r of each set of (predicted, gold) rows, weighted by size.

    0 for a constant.
    """
    each = [np.corrcoef(rows.T)[0, 1] if np.ptp(rows, axis=0).all() else 0 for rows in sets]
    return float(np.average(each, weights=list(map(len, sets))))


def _classification(*sets: np.ndarray) -> dict[str, float]:
    predicted, gold = np.concatenate(sets).T
    right = (predicted * gold).sum()
    precision, recall = right / max(predicted.sum(), 1), right / max(gold.sum(), 1)
    scores = (predicted == gold).mean(), precision, recall, harmonic_mean(precision, recall)
    return dict(zip(("accuracy", "precision", "recall", "f1"), map(float, scores), strict=True))


def report(
    predictions: Predictions,
    sets: Sequence[RatedSet],
    worst: int = 0,
    against: Predictions | None = None,
) -> dict[str, Any]:
    """Return all scores as JSON-safe data."""
    is_binary = sets[0].is_binary
    score = _classification if is_binary else lambda *tables: {"pearson": pearson(*tables)}

    def rows_of(predicted: Predictions) -> list[np.ndarray]:
        gold = ([pair.rating for pair in rated_set.scored] for rated_set in sets)
        return [np.stack(both, axis=1) for both in zip(predicted.values, gold, strict=True)]  # type: ignore[arg-type]

    def errors(tables: list[np.ndarray]) -> np.ndarray:
        comparable = np.concatenate(tables if is_binary else list(map(_standardised, tables)))
        return abs(comparable[:, 0] - comparable[:, 1])

    tables, pairs = rows_of(predictions), [pair for rated_set in sets for pair in rated_set.scored]
    values, scores = np.concatenate(predictions.values), score(*tables)
    fields: dict[str, Any] = {
        "task": "paraphrase" if is_binary else "similarity",
        "signature": predictions.signature,
        "pairs": len(pairs),
        "unscored": sum(len(rated_set.pairs) for rated_set in sets) - len(pairs),
        "scores": scores,
        "intervals": {n: interval(lambda *rows, n=n: score(*rows)[n], tables) for n in scores},
        "by_set": {
            rated.name: score(rows) | {"pairs": len(rows), "unscored": len(rated.pairs) - len(rows)}
            for rated, rows in zip(sets, tables, strict=True)
        },
        "worst": [
            {
                "place": pairs[i].place,
                "gold": pairs[i].rating,
                "predicted": float(values[i]),
                "source": str(pairs[i].source),
                "target": str(pairs[i].target),
            }
            for i in (-errors(tables)).argsort(kind="stable")[:worst]
        ],
    }
    if against is not None:
        others = rows_of(against)
        fields["against"] = {
            "signature": against.signature,
            "scores": score(*others),
            "wilcoxon_p": wilcoxon_p(errors(tables), errors(others)),
        }
    return fields
