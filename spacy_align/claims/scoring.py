"""From a claim's features to the probabilities of its words, of the claim, and of the answer.

Two sets of boosted trees give each word its log-odds of being unsupported. One has learnt from real
answers, which mostly add things; the other from small edits of sound sentences, which real answers
seldom make. Fitted together, they spoil each other. Logistic regressions then pool the
words into a claim, and the claims into an answer. With `large`, the encoder corrects the words of
the claims that the trees are unsure of. `scripts/build_support.py` fits all of these.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import log1p
from typing import Any, NamedTuple

import numpy as np

from ..judge.weights import judge_folder
from ..learning import log_odds_of, sigmoid
from ..learning.network import Features
from ..learning.trees import BoostedTrees, as_table
from .checking import Check
from .plain_faults import plain_faults
from .word_encoder import by_range, encoder_texts

# From the evidence, a claim's context and the claim to the output of `WordEncoder`, and the
# characters of the claim's word pieces
Encode = Callable[[str, str, str], tuple[np.ndarray, Sequence[tuple[int, int]]]]

# How far a claim is from its evidence. Each weight is the inverse of the column's standard
# deviation, or half of it: fitted weights carried over worse to other corpora.
_DISTANCE = {"link": -4.2, "runs of 3 in source": -3.7, "in order": -4.1, "new value in claim": 1.5}
_DISTANCE |= {"lost role share of claim": 6.1, "other sentence share of claim": 3.4}
_DISTANCE |= {"not in evidence share of claim": 5.5, "conflict in claim": 0.7}
_NEW_WORDS = 1.5
_EDIT_SCALE, _EDIT_SHIFT = 3, -2  # so that the trees for edits count only where they are sure
_SURE = 0.05, 0.97  # beyond these probabilities of a fault, the encoder is not asked
_PLAIN = 0.3  # the least log-odds of a plain fault
_WORST = 3  # claims that an answer's score rests on, so that its length does not count


class Scored(NamedTuple):
    """All are log-odds of being unsupported."""

    claim: float
    terms: np.ndarray  # the claim's own, without its context
    plain: Any = False  # which of those are plainly at fault

    def floored(self) -> "Scored":
        if not np.any(self.plain):
            return self
        terms = np.where(self.plain, np.logaddexp(self.terms, _PLAIN), self.terms)
        return Scored(float(np.logaddexp(self.claim, _PLAIN)), terms, self.plain)


def linear(weights: Features, features: dict) -> np.ndarray:
    return np.asarray(weights["bias"] + sum(weights[name] * features[name] for name in features))


class WordScores(NamedTuple):
    """The log-odds of a claim's terms, by each set of trees."""

    added: np.ndarray
    edited: np.ndarray


def pooled(words: WordScores, table: np.ndarray, columns: Sequence[str]) -> Features:
    """Return the features of a claim. `table` has the trees' inputs for its terms."""
    means = dict(zip(columns, table.mean(axis=0).tolist(), strict=True))
    distance = sum(weight * means[name] for name, weight in _DISTANCE.items())
    found = {"added": float(words.added.max()), "edited": float(words.edited.max())}
    in_prose = found | {"distance": distance + _NEW_WORDS * log1p(means["new in claim"]), "is": 1}
    is_prose = not means["share of fields"]  # against a record, every claim is worded anew
    return {
        **found,
        "mean": float(log_odds_of(sigmoid(words.added).mean())),
        **{f"{name} in prose": is_prose * value for name, value in in_prose.items()},
    }


def scored_by_trees(
    weights: Features, words: WordScores, table: np.ndarray, columns: Sequence[str]
) -> Scored:
    edited = _EDIT_SCALE * words.edited + _EDIT_SHIFT
    claim = np.logaddexp(linear(weights, pooled(words, table, columns)), edited.max())
    return Scored(
        float(claim), np.logaddexp(words.added, edited), plain_faults(table, columns)
    ).floored()


def is_unsure(scored: Scored) -> bool:
    return bool(_SURE[0] < sigmoid(np.array(scored.claim)) < _SURE[1])


def with_encoder(scored: Scored, encoded: Scored) -> tuple[dict, Features]:
    """Return the features of the words, and those of the claim, once the encoder has read it."""
    claim = {
        "trees": scored.claim,
        "encoder": encoded.claim,
        "encoder's highest": float(encoded.terms.max()),
    }
    return claim | {"word by trees": scored.terms, "word by encoder": encoded.terms}, claim


def read_by_encoder(encode: Encode, check: Check) -> Scored:
    log_odds, offsets = encode(*encoder_texts(check))
    spans = (span for span in check.term_spans if span is not None)
    ranges = [
        (span.start_char - check.part.start, span.end_char - check.part.start) for span in spans
    ]
    return Scored(float(log_odds[0]), by_range(log_odds, offsets, ranges))


def answer_features(scores: Sequence[float]) -> Features:
    """Describe an answer by its worst claims. `scores` are their probabilities of support."""
    return {"worst": float(log_odds_of(np.array(np.prod(sorted(scores)[:_WORST])), 1e-3))}


@dataclass(frozen=True)
class ClaimScorer:
    added: BoostedTrees
    edited: BoostedTrees
    weights: dict[str, Features]  # of the logistic regressions

    def by_trees(self, table: np.ndarray) -> Scored:
        words = WordScores(self.added(table), self.edited(table))
        return scored_by_trees(self.weights["claim"], words, table, self.added.columns)

    def corrected(self, scored: Scored, encoded: Scored) -> Scored:
        words, claim = with_encoder(scored, encoded)
        weights = self.weights
        return Scored(
            float(linear(weights["encoded claim"], claim)),
            linear(weights["encoded words"], words),
            scored.plain,
        ).floored()

    def __call__(self, check: Check, encode: Encode | None) -> Scored:
        table = as_table(check.features(), self.added.columns, len(check.is_own))
        scored = self.by_trees(table[check.is_own])
        if encode is None or not is_unsure(scored):
            return scored
        return self.corrected(scored, read_by_encoder(encode, check))

    def answer(self, scores: Sequence[float], has_encoder: bool) -> float:
        """Return the probability that every claim is supported. It is never above the lowest."""
        if not scores:
            return 1.0
        weights = self.weights["encoded answer" if has_encoder else "answer"]
        return min(float(sigmoid(linear(weights, answer_features(scores)))), *scores)


@cache
def load_scorer(version: int, inputs: str) -> ClaimScorer:
    """`inputs` is "parsed" or "unparsed"."""
    folder = judge_folder(version)
    weights = json.loads((folder / f"support-{inputs}.json").read_bytes())
    added, edited = (
        BoostedTrees.load(folder / f"support-{name}-{inputs}.npz") for name in ("added", "edited")
    )
    return ClaimScorer(added, edited, weights)
