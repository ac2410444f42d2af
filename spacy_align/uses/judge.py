"""From a scorer's evidence to `similarity` and `is_paraphrase`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..aligners import Decision
from ..features import Grid
from ..registry import look_up, scorers


@dataclass(frozen=True)
class Judge:
    """Weights hold one number per feature and then a bias. With none, the first feature counts."""

    scorer: str
    similarity_weights: Sequence[float] = ()
    paraphrase_weights: Sequence[float] = ()
    paraphrase_threshold: float = 0.5

    def __post_init__(self) -> None:
        numbers = [*self.similarity_weights, *self.paraphrase_weights, self.paraphrase_threshold]
        if not np.isfinite(numbers).all():
            raise ValueError("some weights are not numbers")

    def evidence(self, grid: Grid, decision: Decision) -> np.ndarray:
        """Shape (pairs, features)."""
        return np.stack(list(look_up(scorers, self.scorer)(grid, decision).values()), axis=1)

    def verdicts(self, evidence: np.ndarray) -> list[tuple[float, bool]]:
        similarity = _weigh(evidence, self.similarity_weights).clip(0, 1).round(4)
        is_paraphrase = _weigh(evidence, self.paraphrase_weights) > self.paraphrase_threshold
        return list(zip(similarity.tolist(), is_paraphrase.tolist(), strict=True))

    def fit_similarity(self, evidence: np.ndarray, ratings: np.ndarray) -> "Judge":
        """Ridge regression, on ratings from 0 to 1."""
        from sklearn.linear_model import Ridge

        # S1 has 1. Many features carry over to other text better when they are held back more.
        alpha = 1.0 if evidence.shape[1] <= 2 else 0.003 * len(ratings)
        ridge = Ridge(alpha=alpha).fit(evidence, ratings)
        return replace(self, similarity_weights=_rounded(ridge.coef_, ridge.intercept_))

    def fit_paraphrase(self, evidence: np.ndarray, labels: np.ndarray) -> "Judge":
        """The most accurate threshold on a single score; logistic regression on several."""
        if evidence.shape[1] == 1:
            threshold = _best_threshold(evidence[:, 0], labels)
            return replace(self, paraphrase_weights=(), paraphrase_threshold=threshold)
        from sklearn.linear_model import LogisticRegression

        fitted = LogisticRegression(C=10, max_iter=2000).fit(evidence, labels)
        weights = _rounded(fitted.coef_[0], fitted.intercept_[0])
        return replace(self, paraphrase_weights=weights, paraphrase_threshold=0.0)


def _weigh(evidence: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    if not weights:
        return evidence[:, 0].astype(np.float64)
    if len(weights) != evidence.shape[1] + 1:
        raise ValueError(f"{len(weights)} weights do not fit {evidence.shape[1]} features")
    return (evidence * np.array(weights[:-1])).sum(axis=1) + weights[-1]


def _rounded(weights: np.ndarray, bias: float) -> list[float]:
    return np.append(weights, bias).astype(np.float64).round(5).tolist()


def _best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    values, which = np.unique(scores.round(6), return_inverse=True)
    # Raising the threshold past a value makes its negative pairs right and its positive ones wrong.
    gains = np.append(0, np.bincount(which, np.where(labels, -1, 1)).cumsum())
    between = np.concatenate(
        [values[:1] - 1e-3, (values[1:] + values[:-1]) / 2, values[-1:] + 1e-3]
    )
    return round(float(between[gains.argmax()]), 7)
