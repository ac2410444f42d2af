"""Find the candidates of two texts, and fit the networks that say how likely each matters.

Two texts mean the same if no candidate matters. So the candidates are trained from pair labels, by
multiple-instance learning with a noisy-or.
"""

from collections import Counter
from collections.abc import Sequence
from math import log1p

import numpy as np

from ...learning import sigmoid
from .candidates import KINDS, Candidate, Finding, terms_of
from .grammar import find_inflections, find_marks
from .matching import Matching
from .reorderings import find_reorderings
from .rewordings import find_rewordings
from .settings import Calibration
from .word_proofs import SYNONYM

_BY_THEMSELVES = ("negation", "modality", "opposite")  # matter whatever else has changed
_OTHER_VALUE = 3.0  # the least log-odds of two amounts that differ; the corpora hold few
_PROVED = -3.5  # the most log-odds of a change that is proved harmless
_LEAST_SCALE = 0.05  # of a calibration, so that it keeps the order of the scores
_PRIOR = (3.0, 0.03)  # how firmly a calibration's scales and its shifts are held to no change
_NEAR = 3  # terms from a phrase to the findings of those that moved past it


def find_candidates(matching: Matching, findings: Sequence[Finding]) -> list[Candidate]:
    """List every place where two texts differ, with its features and its findings."""
    candidates = find_rewordings(matching)
    candidates += [*find_reorderings(matching, candidates), *find_inflections(matching)]
    words = len(candidates)
    candidates += list(find_marks(matching, candidates))
    _add_findings(candidates, findings)
    for candidate in candidates:
        side = int(not candidate.phrases[0])
        candidate.passage = matching.sides[side].passages[candidate.phrases[side][0]]
    counts = Counter((c.passage, c.is_reordering) for c in candidates[:words])
    for candidate in candidates:
        share, size = matching.shares[candidate.passage]
        features = candidate.features
        features[f"kind {candidate.kind}"] = 1
        features["proved"] = candidate.is_proved
        features |= {f"found {finding.ruling.reason}": 1 for finding in candidate.findings}
        if candidate.kind not in _BY_THEMSELVES or candidate.is_reordering:
            features["unmatched"], features["size"] = 1 - share, log1p(size) / 4
            features["rewordings"] = log1p(counts[candidate.passage, False])
            features["reorderings"] = log1p(counts[candidate.passage, True])
    return candidates


def _add_findings(candidates: Sequence[Candidate], findings: Sequence[Finding]) -> None:
    """Give each candidate the findings that share a term with it, and are of order if it is.

    A phrase that others moved past shares none, and gets those beside it.
    """
    by_term = {(f.is_reordering, *term): f for f in findings for term in terms_of(f.phrases)}
    for candidate in candidates:
        terms, is_order = terms_of(candidate.phrases), candidate.is_reordering
        choices = [[(is_order, *term) for term in terms]]
        if is_order:
            steps = range(-_NEAR, _NEAR + 1)
            choices.append([(True, side, i + step) for side, i in terms for step in steps])
            choices.append([(False, *term) for term in terms])
        shared = ({id(f): f for f in map(by_term.get, keys) if f} for keys in choices)
        candidate.findings = [*next(filter(None, shared), {}).values()]


def overruled(log_odds: np.ndarray, candidates: Sequence[Candidate]) -> np.ndarray:
    """Overrule the networks where the values, or a proof other than one synonym, settle it."""
    is_settled = [
        candidate.is_proved and all(finding.ruling != SYNONYM for finding in candidate.findings)
        for candidate in candidates
    ]
    log_odds = np.where(is_settled, log_odds.clip(None, _PROVED), log_odds)
    log_odds = np.where([candidate.is_ambiguous for candidate in candidates], 0, log_odds)
    is_other = [candidate.is_other_value for candidate in candidates]
    return np.where(is_other, log_odds.clip(_OTHER_VALUE), log_odds)


def calibrated(log_odds: np.ndarray, kinds: Sequence[str], calibration: Calibration) -> np.ndarray:
    """Scale and shift each candidate's log-odds as a user's labels say for its kind."""
    scales, shifts = np.array([calibration.get(kind, (1, 0)) for kind in kinds]).reshape(-1, 2).T
    return log_odds * scales + shifts


def noisy_or_loss(
    log_odds: np.ndarray, owners: np.ndarray, differs: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the negative log-likelihood of the groups' labels, and its gradient for each row."""
    evidence = np.bincount(owners, np.logaddexp(0, log_odds), len(differs)).clip(1e-6, 30)
    loss = (1 - differs) * evidence - differs * np.log(-np.expm1(-evidence))
    slope = (1 - differs) - differs / np.expm1(evidence)
    return float(loss.sum()), slope[owners] * sigmoid(log_odds)


def fit_calibration(
    log_odds: list[np.ndarray], kinds: list, same: np.ndarray, names: Sequence[str] = KINDS
) -> Calibration:
    """Fit a scale and a shift for each kind, to a user's labels on whole pairs."""
    from scipy.optimize import minimize

    owners = np.repeat(np.arange(len(same)), list(map(len, kinds)))
    which = np.array([names.index(kind) for pair in kinds for kind in pair], int)
    given, start = np.concatenate([[], *log_odds]), np.repeat([1.0, 0.0], len(names))
    firmness = np.repeat(_PRIOR, len(names))

    def loss(fit: np.ndarray) -> tuple[float, np.ndarray]:
        scales, shifts = fit.reshape(2, -1)
        total, slopes = noisy_or_loss(given * scales[which] + shifts[which], owners, 1.0 - same)
        by_kind = [np.bincount(which, part, len(names)) for part in (slopes * given, slopes)]
        pull = firmness * (fit - start)
        return total + pull @ (fit - start) / 2, np.concatenate(by_kind) + pull

    bounds = [(_LEAST_SCALE, None)] * len(names) + [(None, None)] * len(names)
    fitted = minimize(loss, start, jac=True, bounds=bounds).x.reshape(2, -1).round(4)
    return dict(zip(names, fitted.T.tolist(), strict=True))
