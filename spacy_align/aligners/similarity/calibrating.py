"""From a scorer's evidence to `similarity` and `is_paraphrase`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...registry import look_up, scorers
from .. import Decision
from ..features import Grid
from ..learners.logistic import estimator
from .papers import PARAPHRASE_ONLY, Evidence

_WEAK_PENALTY = 10  # scikit-learn's C: there are few inputs and many pairs


@dataclass(frozen=True)
class SimilarityScorer:
    """Weights hold one number per feature and then a bias. With none, the first feature counts."""

    scorer: str
    similarity_weights: Sequence[float] = ()
    paraphrase_weights: Sequence[float] = ()
    paraphrase_threshold: float = 0.5

    def __post_init__(self) -> None:
        numbers = [*self.similarity_weights, *self.paraphrase_weights, self.paraphrase_threshold]
        if not np.isfinite(numbers).all():
            raise ValueError("some weights are not numbers")

    def evidence(self, grid: Grid, decision: Decision) -> Evidence:
        return look_up(scorers, self.scorer)(grid, decision)

    def verdicts(self, evidence: Evidence) -> list[tuple[float, bool]]:
        table = _table(evidence)
        similarity = _weigh(table, self.similarity_weights).clip(0, 1).round(4)
        is_paraphrase = _weigh(table, self.paraphrase_weights) > self.paraphrase_threshold
        return list(zip(similarity.tolist(), is_paraphrase.tolist(), strict=True))

    def fit_similarity(
        self, evidence: Evidence, ratings: np.ndarray, sets: np.ndarray | None = None
    ) -> "SimilarityScorer":
        """Fit a ridge regression to ratings from 0 to 1.

        With the number of each pair's set in `sets`, only differences within a set count, since
        each set's raters use the scale in their own way.
        """
        from sklearn.linear_model import Ridge

        table = _table(evidence) * [not name.startswith(PARAPHRASE_ONLY) for name in evidence]
        both = np.column_stack([table, ratings])
        if sets is not None:
            means = np.array([both[sets == i].mean(axis=0) for i in range(sets.max() + 1)])
            both += both.mean(axis=0) - means[sets]
        # S1 has 1. Many features carry over to other text better when they are held back more.
        alpha = 1.0 if len(evidence) <= 2 else 0.001 * len(ratings)
        ridge = Ridge(alpha=alpha).fit(both[:, :-1], both[:, -1])
        return replace(self, similarity_weights=_rounded(ridge.coef_, ridge.intercept_))

    def fit_paraphrase(self, evidence: Evidence, labels: np.ndarray) -> "SimilarityScorer":
        """Fit `is_paraphrase` to labels.

        The most accurate threshold on a single score's last form, else logistic regression.
        """
        table = _table(evidence)
        if is_single(evidence):
            weights = _rounded(np.eye(len(evidence))[-1], 0)
            threshold = _best_threshold(table[:, -1], labels)
            return replace(self, paraphrase_weights=weights, paraphrase_threshold=threshold)
        fitted = estimator(_WEAK_PENALTY, l1=False).fit(table, labels)
        weights = _rounded(fitted.coef_[0], fitted.intercept_[0])
        return replace(self, paraphrase_weights=weights, paraphrase_threshold=0.0)


def is_single(evidence: Evidence) -> bool:
    """Tell whether there is one score, perhaps with a form of its own for `is_paraphrase`."""
    return len({name.removeprefix(PARAPHRASE_ONLY) for name in evidence}) == 1


def _table(evidence: Evidence) -> np.ndarray:
    """Stack the evidence into an array of shape (pairs, features)."""
    return np.stack(list(evidence.values()), axis=1, dtype=np.float64)


def _weigh(table: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    if not weights:
        return table[:, 0]
    if len(weights) != table.shape[1] + 1:
        raise ValueError(f"{len(weights)} weights do not fit {table.shape[1]} features")
    return (table * np.array(weights[:-1])).sum(axis=1) + weights[-1]


def _rounded(weights: np.ndarray, bias: float) -> list[float]:
    return np.append(weights, bias).astype(np.float64).round(5).tolist()


def _best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    values, which = np.unique(scores.round(6), return_inverse=True)
    # Raising the threshold past a value makes its negative pairs right and its positive ones wrong.
    gains = np.append(0, np.bincount(which, np.where(labels, -1, 1)).cumsum())
    between = [values[0] - 1e-3, *(values[1:] + values[:-1]) / 2, values[-1] + 1e-3]
    return round(float(between[gains.argmax()]), 7)
