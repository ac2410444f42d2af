"""Which of the places where two texts differ matter.

Each candidate has a probability of changing the meaning, and the texts mean the same if none does.
So a verdict on a whole pair, which is all that most corpora have, teaches the candidates.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log1p

import numpy as np

from ..learning import sigmoid
from ..learning.network import FeatureNetwork, Features, fit_network
from .matching import Matching
from .reorderings import find_reorderings
from .rewordings import Candidate, find_rewordings

KINDS = ("value", "name", "negation", "modality", "opposite", "roles", "added", "dropped", "other")
# For each kind, what a user's own labels multiply its log-odds by, and what they add
Calibration = Mapping[str, Sequence[float]]

_BY_THEMSELVES = ("value", "negation", "modality", "opposite")  # matter whatever else has changed
_PRIOR = 0.3  # how firmly a calibration is held to no change


def find_candidates(matching: Matching) -> list[Candidate]:
    found = find_rewordings(matching)
    found += list(find_reorderings(matching, found))
    passages = [_passage(matching, one) for one in found]
    counts = Counter(zip(passages, ("reordered" in one.features for one in found), strict=True))
    for one, passage in zip(found, passages, strict=True):
        share, size = matching.shares[passage]
        one.features[f"kind {one.kind}"] = 1
        if one.kind not in _BY_THEMSELVES or "reordered" in one.features:
            one.features["unmatched"], one.features["size"] = 1 - share, log1p(size) / 4
            one.features["rewordings"] = log1p(counts[passage, False])
            one.features["reorderings"] = log1p(counts[passage, True])
    return [one._replace(passage=at) for one, at in zip(found, passages, strict=True)]


def _passage(matching: Matching, candidate: Candidate) -> int:
    at = int(not candidate.phrases[0])
    return matching.sides[at].passages[candidate.phrases[at][0]]


def calibrated(log_odds: np.ndarray, kinds: Sequence[str], own: Calibration | None) -> np.ndarray:
    fits = np.array([(own or {}).get(kind, (1, 0)) for kind in kinds]).reshape(-1, 2)
    return log_odds * fits[:, 0] + fits[:, 1]


def judge(candidates: Sequence[Candidate], log_odds: np.ndarray) -> tuple[float, dict[int, float]]:
    """The probability of the same meaning, and that of each candidate that is worth showing.

    Those are the likely ones, and as many more as it takes to account for the verdict on
    each passage and on the whole.
    """
    probs = sigmoid(log_odds)
    shown: dict[int, float] = {}
    order, same = np.argsort(-probs, kind="stable").tolist(), float(np.prod(1 - probs))
    passages = defaultdict(list)
    for at in order:
        passages[candidates[at].passage].append(at)
    for own in (*passages.values(), order):
        differs = np.prod(1 - probs[own]) < 0.5
        rest = np.prod([1 - shown[at] for at in own if at in shown])
        for at in (at for at in own if at not in shown):
            if probs[at] >= 0.5 or (differs and rest >= 0.5):
                shown[at], rest = float(probs[at]), rest * (1 - probs[at])
    swapped = {one.phrases[0][0]: at for at, one in enumerate(candidates) if one.swap}
    for at, prob in list(shown.items()):  # an exchange is shown as its two phrases
        if both := [swapped[first] for first in candidates[at].swap if first in swapped]:
            if at not in both:
                del shown[at]
            shown |= {one: max(shown.get(one, 0), prob) for one in both}
    return same, shown


def _loss(
    log_odds: np.ndarray, owners: np.ndarray, differs: np.ndarray
) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of each group's label, and its gradient for each row."""
    evidence = np.bincount(owners, np.logaddexp(0, log_odds), len(differs)).clip(1e-6, 30)
    loss = (1 - differs) * evidence - differs * np.log(-np.expm1(-evidence))
    slope = (1 - differs) - differs / np.expm1(evidence)
    return float(loss.sum()), slope[owners] * sigmoid(log_odds)


def fit_differences(
    groups: Sequence[Sequence[Features]], differs: np.ndarray, weights: np.ndarray
) -> FeatureNetwork:
    """`differs` says of each group of candidates whether any of them matters."""

    def gradient(outputs: np.ndarray, owners: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        found = _loss(outputs[:, 0].astype(float), owners, differs[chosen])[1]
        return (found * weights[chosen][owners])[:, None]

    return fit_network(groups, gradient, width=64)


def fit_corrections(
    groups: Sequence[Sequence[Features]], log_odds: Sequence[np.ndarray], differs: np.ndarray
) -> FeatureNetwork:
    """Like `fit_differences`, for what is to be added to the candidates' `log_odds`."""

    def gradient(outputs: np.ndarray, owners: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        given = np.concatenate([log_odds[at] for at in chosen])
        return _loss(outputs[:, 0] + given, owners, differs[chosen])[1][:, None]

    return fit_network(groups, gradient, width=16, epochs=20, decay=0.3)


def fit_calibration(
    log_odds: Sequence[np.ndarray], kinds: Sequence[Sequence[str]], same: np.ndarray
) -> Calibration:
    """From each pair's candidates, and whether a user finds that it means the same."""
    from scipy.optimize import minimize

    owners = np.repeat(np.arange(len(same)), list(map(len, kinds)))
    which = np.array([KINDS.index(kind) for own in kinds for kind in own], int)
    given, start = np.concatenate(log_odds), np.repeat([1.0, 0.0], len(KINDS))
    firmness = _PRIOR * np.repeat([10, 0.1], len(KINDS))

    def loss(fit: np.ndarray) -> tuple[float, np.ndarray]:
        scales, shifts = fit.reshape(2, -1)
        total, slopes = _loss(given * scales[which] + shifts[which], owners, 1.0 - same)
        by_kind = [np.bincount(which, part, len(KINDS)) for part in (slopes * given, slopes)]
        pull = firmness * (fit - start)
        return total + pull @ (fit - start) / 2, np.concatenate(by_kind) + pull

    bounds = [(0, None)] * len(KINDS) + [(None, None)] * len(KINDS)
    fitted = minimize(loss, start, jac=True, bounds=bounds).x.reshape(2, -1).round(4)
    return dict(zip(KINDS, fitted.T.tolist(), strict=True))
