"""From what is known of a claim to its probability, and from the claims to the answer's.

Three things decide. The entailment model reads the sentence, boosted trees weigh each word, and
`exact_checks.py` checks figures, names and flags. A regression joins the first two, and
`build_support.py` fits it and the trees. A claim that the model rejects, or that has an exact
fault, fails whatever the regression says.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...learning import log_odds_of, sigmoid
from ...learning.feature_network import Features
from ...learning.trees import BoostedTrees, as_table
from ..judge.settings import judge_folder
from .claim import DOUBTFUL_BELOW
from .exact_checks import Fault, find_fault
from .premises import Reading
from .word_features import Facts

COPIED = 0.99  # the score of a sentence that a source holds word for word
# The log-odds at which the model rejects a claim. It leaves many sound paraphrases open, so it must
# be sure: less so if the claim adds words, and least if the evidence has nearly all of them.
_CONTRADICTS = 3.0
_OPEN, _OPEN_IF_ADDED, _OPEN_IF_CLOSE = -6.0, -3.0, -1.5
_ADDED = 0.7  # the weight of the new words that have no link: two common ones, or a rare one
_NEARLY_ALL = 0.1  # the share of the claim's weight that the evidence lacks
_MARKED_BELOW = 0.7  # a claim's score
_MARKED_FROM = 0.15  # the probability that a word is unsupported
_NEAR_WORST = 0.4  # a marked word has at least this share of the worst word's probability
_KNOWN_WORD = -4.0  # the log-odds of a usual word of the evidence
_WORST = 3  # claims that an answer's score rests on, so that its length does not count


class Scored(NamedTuple):
    """A claim's probability, with those of its words and the reason that it fails."""

    score: float  # the probability that the claim is supported
    words: np.ndarray  # for each of its own terms, the probability that it is not
    reason: str = ""
    is_contradicted: bool = False
    fault: Fault | None = None
    lacking: np.ndarray | None = None  # of a claim that fails: the terms that the evidence lacks


def linear(weights: Features, features: Features) -> float:
    """Return a regression's log-odds."""
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())


def word_table(facts: Facts, columns: Sequence[str]) -> np.ndarray:
    """Return the word model's inputs: one row for each of the claim's own terms."""
    return as_table(facts.columns, columns, len(facts.is_own))[facts.is_own]


def pooled(facts: Facts, words: np.ndarray, reading: Reading) -> Features:
    """Return a claim's features for the regression. `words` are its terms' log-odds."""
    follows = reading.follows if facts.must_follow else -reading.is_contradicted
    return {
        "follows": follows,
        "is contradicted": reading.is_contradicted,
        "worst word": float(words.max()),
        "mean word": float(log_odds_of(sigmoid(words).mean())),
        "is from a record": float(facts.columns["share of fields"][0] > 0),
    }


def _is_rejected(facts: Facts, reading: Reading) -> bool:
    term = facts.columns
    line = _OPEN_IF_ADDED if term["new"] @ term["unlinked"] >= _ADDED else _OPEN
    line = _OPEN_IF_CLOSE if term["not in evidence share of claim"][0] < _NEARLY_ALL else line
    is_open = reading.follows < line and facts.must_follow and not term["share of fields"][0]
    return is_open or reading.is_contradicted > _CONTRADICTS


def scored_claim(weights: Features, facts: Facts, words: np.ndarray, reading: Reading) -> Scored:
    """Join the three verdicts on a claim. `words` are the log-odds of its terms."""
    score = 1 - float(sigmoid(np.array(linear(weights, pooled(facts, words, reading)))))
    fault, is_contradicted = find_fault(facts), reading.is_contradicted > 0
    if fault or _is_rejected(facts, reading):
        score *= DOUBTFUL_BELOW
    if score >= DOUBTFUL_BELOW:
        return Scored(score, sigmoid(words))
    if fault:
        reason, is_contradicted = fault.reason, is_contradicted or fault.is_contradiction
    elif is_contradicted:
        reason = "the evidence says otherwise"
    elif reading.follows < 0:
        reason = "it does not follow from the evidence"
    else:
        reason = "the sources lack the marked words"
    lacking = facts.columns["not in evidence"][facts.is_own] > 0
    return Scored(score, sigmoid(words), reason, is_contradicted, fault, lacking)


def marked_terms(scored: Scored, differing: np.ndarray | None) -> np.ndarray:
    """Flag the terms to show as unsupported. The evidence has the `differing` ones otherwise."""
    words = scored.words
    if scored.score >= _MARKED_BELOW:
        return np.zeros(len(words), bool)
    marks = words >= max(_MARKED_FROM, _NEAR_WORST * words.max())
    if scored.fault:
        is_all = scored.lacking is not None and not (scored.lacking & ~scored.fault.terms).any()
        return scored.fault.terms if is_all else marks | scored.fault.terms
    if scored.lacking is None or differing is None:
        return marks
    # A claim that fails has marks, and the most telling that there are.
    runs = np.cumsum(~marks)
    with_lacking = marks & np.isin(runs, runs[marks & scored.lacking])
    choices = differing & scored.is_contradicted, with_lacking, marks, scored.lacking, differing
    return next(filter(np.any, choices), words >= words.max() / 2)


def answer_features(scores: Sequence[float]) -> Features:
    """Describe an answer by its worst claims. `scores` are their probabilities of support."""
    return {"worst": float(log_odds_of(np.array(np.prod(sorted(scores)[:_WORST])), 1e-3))}


@dataclass(frozen=True)
class ClaimScorer:
    """The fitted word model and regressions."""

    trees: BoostedTrees
    weights: dict[str, Features]  # of the regressions for a claim and for an answer

    def words(self, facts: Facts) -> np.ndarray:
        """Return the log-odds that each term is unsupported. A bare yes or no is no new word."""
        log_odds = self.trees(word_table(facts, self.trees.columns))
        return np.minimum(log_odds, _KNOWN_WORD) if facts.part.is_reply else log_odds

    def __call__(self, facts: Facts, reading: Reading) -> Scored:
        return scored_claim(self.weights["claim"], facts, self.words(facts), reading)

    def answer(self, scores: Sequence[float]) -> float:
        """Return the probability that every claim is supported. It is never above the lowest."""
        log_odds = linear(self.weights["answer"], answer_features(scores))
        return min(float(sigmoid(np.array(log_odds))), *scores)


@cache
def load_scorer() -> ClaimScorer:
    """Load the bundled scorer."""
    weights = json.loads((judge_folder() / "support.json").read_bytes())
    return ClaimScorer(BoostedTrees.load(judge_folder() / "support-words.npz"), weights)
