"""From a claim's features to the probabilities of its words, of the claim, and of the answer.

Boosted trees give each word its log-odds of being unsupported. Logistic regressions then pool the
words into a claim, and the claims into an answer. With `large`, the encoder corrects the words of
the claims that the trees are unsure of. `scripts/build_support.py` fits all of these.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..judge.weights import judge_folder
from ..learning import log_odds_of, sigmoid
from ..learning.network import Features
from ..learning.trees import BoostedTrees, as_table
from .checking import Check
from .word_encoder import by_range, encoder_texts

# From the evidence, a claim's context and the claim to the output of `WordEncoder`, and the
# characters of the claim's word pieces
Encode = Callable[[str, str, str], tuple[np.ndarray, Sequence[tuple[int, int]]]]

_CLAIM_COLUMNS = ("new in claim", "runs of 4 in source", "in order", "differs most")
_SURE = 0.05, 0.97  # beyond these probabilities of a fault, the encoder is not asked
_WORST = 3  # claims that an answer's score rests on, so that its length does not count


class Scored(NamedTuple):
    """All are log-odds of being unsupported."""

    claim: float
    terms: np.ndarray  # the claim's own, without its context


def linear(weights: Features, features: dict) -> np.ndarray:
    return np.asarray(weights["bias"] + sum(weights[name] * features[name] for name in features))


def pooled(terms: np.ndarray, table: np.ndarray, columns: Sequence[str]) -> Features:
    """Return the features of a claim. `table` has the word model's inputs for its terms."""
    probs = sigmoid(terms)
    return {
        "highest": float(terms.max()),
        "total": float(np.log(probs.sum())),
        "mean": float(log_odds_of(probs.mean())),
        **{name: float(table[0, columns.index(name)]) for name in _CLAIM_COLUMNS},
    }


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
    return {"worst": float(log_odds_of(np.prod(sorted(scores)[:_WORST]), 1e-3))}


@dataclass(frozen=True)
class ClaimScorer:
    trees: BoostedTrees
    weights: dict[str, Features]  # of the logistic regressions

    def by_trees(self, table: np.ndarray) -> Scored:
        terms = self.trees(table)
        return Scored(
            float(linear(self.weights["claim"], pooled(terms, table, self.trees.columns))), terms
        )

    def corrected(self, scored: Scored, encoded: Scored) -> Scored:
        words, claim = with_encoder(scored, encoded)
        weights = self.weights
        return Scored(
            float(linear(weights["encoded claim"], claim)), linear(weights["encoded words"], words)
        )

    def __call__(self, check: Check, encode: Encode | None) -> Scored:
        table = as_table(check.features(), self.trees.columns, len(check.is_own))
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
    return ClaimScorer(BoostedTrees.load(folder / f"support-{inputs}.npz"), weights)
