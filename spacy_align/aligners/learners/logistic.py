"""One L1-regularised logistic regression for each pair of word types (section 3)."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, NumpyOps

from ...errors import AlignError
from ...learning import Weights, sigmoid
from ...registry import part
from ..cells import SURE
from . import FeatureTable, Labels

PAIR_TYPES = 36
_CERTAIN = 12.0  # the log-odds of a pair type that has only one class in the training data
_MANY_CELLS = 50_000  # from which starting processes pays


@registry.architectures("spacy_align.LogisticByType.v1")
def logistic_by_type() -> Model[FeatureTable, np.ndarray]:
    """Make a model with one logistic regression for each pair type.

    Parameters: `W` of shape (features, pair types), and `b` of shape (pair types,).
    """
    return Model("logistic_by_type", _forward, params={"W": None, "b": None}, ops=NumpyOps())


def _forward(model: Model, table: FeatureTable, is_train: bool) -> tuple[np.ndarray, Callable]:
    weights, bias = np.asarray(model.get_param("W")), np.asarray(model.get_param("b"))
    logits = bias[table.pair_types]
    # Summed in a fixed order, so that a cell's value does not depend on its batch.
    for by_type, values in zip(weights, table.values, strict=True):
        logits += by_type.take(table.pair_types) * values
    return logits[:, None], lambda gradient: table


@part("spacy_align.Logistic.v1")
@dataclass(frozen=True)
class Logistic:
    """The paper's learner: one logistic regression for each pair of word types.

    `folds`-fold cross-validation over sentence pairs picks each type's C by log loss. The same
    folds give the probabilities for the next stage, each from a model that has not seen the pair.
    """

    cs: Sequence[float] = (0.3, 1.0, 3.0, 10.0)
    folds: int = 5

    outputs = ("balanced",)

    def build(self, weights: Weights) -> Model[FeatureTable, np.ndarray]:
        model = logistic_by_type()
        for name in model.param_names:
            model.set_param(name, weights[name])  # type: ignore[arg-type]
        return model

    def neutral(self, weights: Weights) -> np.ndarray:
        return np.zeros(len(weights["W"]), np.float32)

    def fit(
        self, table: FeatureTable, labels: Labels, start: Weights | None
    ) -> tuple[Weights, np.ndarray]:
        if start is not None:
            raise AlignError(
                "Logistic regression cannot be adapted. Leave `adapt` out to train it anew, or "
                "adapt the model `fast`."
            )
        from joblib import Parallel, delayed

        cells = [np.flatnonzero(table.pair_types == pair_type) for pair_type in range(PAIR_TYPES)]
        with warnings.catch_warnings():
            # A rare type can be separable, and its weights then grow until the solver stops.
            warnings.filterwarnings("ignore", ".*(failed to|did not) converge")
            # Processes, because liblinear's random generator is shared between threads.
            fits = Parallel(n_jobs=-1 if len(labels.kinds) > _MANY_CELLS else 1)(
                delayed(self._fit_type)(table.values[:, of_type].T, labels.select(of_type))
                for of_type in cells
            )
        held_out = np.zeros((1, len(labels.kinds)), np.float32)
        for of_type, (_, logits) in zip(cells, fits, strict=True):
            held_out[0, of_type] = sigmoid(logits)
        fitted = np.array([coefficients for coefficients, _ in fits], np.float32).T
        return {"W": fitted[:-1].copy(), "b": fitted[-1].copy()}, held_out

    def _fit_type(self, values: np.ndarray, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
        linked, folds = labels.kinds == SURE, labels.pairs % self.folds
        held_out = np.zeros((len(self.cs), len(linked)))
        for fold in np.unique(folds):
            seen = folds != fold
            for logits, c in zip(held_out, self.cs, strict=True):
                fitted = _coefficients(values[seen], linked[seen], c)
                logits[~seen] = values[~seen] @ fitted[:-1] + fitted[-1]
        best = int(np.logaddexp(0, np.where(linked, -held_out, held_out)).sum(axis=1).argmin())
        return _coefficients(values, linked, self.cs[best]), held_out[best]


def estimator(c: float, l1: bool = True) -> Any:
    """Make a logistic regression, in the terms of the scikit-learn that is installed."""
    from sklearn.linear_model import LogisticRegression

    known = LogisticRegression().get_params()
    settings: dict[str, Any] = {"alpha": 1 / c} if "alpha" in known else {"C": c}
    if not l1:
        return LogisticRegression(max_iter=2000, **settings)
    if "alpha" in known:  # from 1.10
        settings |= {"solver": "newton-cd-gram", "l1_ratio": 1.0}
    else:  # liblinear penalises the intercept too; a larger scale makes that negligible
        settings |= {"penalty": "l1"} if known["l1_ratio"] is None else {"l1_ratio": 1.0}
        settings |= {"solver": "liblinear", "intercept_scaling": 10}
    return LogisticRegression(tol=1e-3, random_state=0, **settings)


def _coefficients(values: np.ndarray, linked: np.ndarray, c: float) -> np.ndarray:
    """Return the feature weights, then the intercept."""
    if linked.all() or not linked.any():
        return np.append(np.zeros(values.shape[1]), _CERTAIN if linked.any() else -_CERTAIN)
    fitted = estimator(c).fit(values, linked)
    return np.append(fitted.coef_[0], fitted.intercept_)
