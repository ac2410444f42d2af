"""What an entailment model says about two texts, as features."""

from collections.abc import Callable, Sequence

import numpy as np

from ..learning.network import Features
from .matching import Matching, Statement
from .phrases import Phrases
from .rewordings import Candidate

# From a premise and a hypothesis to the log-probabilities of entailment, neither and contradiction
Entail = Callable[[str, str], np.ndarray]

_LONGEST = 120  # terms of a passage


def text_of(side: Statement, terms: Sequence[int]) -> str:
    words = (w for at in terms for w in range(side.terms[at].start, side.terms[at].end))
    return " ".join(side.text.texts[word] for word in words)


def both_ways(entail: Entail, source: str, target: str) -> Features:
    found: Features = {}
    for side, logs in (("source", entail(source, target)), ("target", entail(target, source))):
        for name, value in zip(
            ("entails", "leaves open", "contradicts"), logs.tolist(), strict=True
        ):
            found |= {f"{side} {name}": float(np.exp(value)), f"{side} log {name}": value / 4}
    return found


def of_phrases(entail: Entail, matching: Matching, phrases: Phrases) -> Features:
    return both_ways(
        entail,
        *(text_of(s, own[:_LONGEST]) for s, own in zip(matching.sides, phrases, strict=True)),
    )


def of_candidates(
    entail: Entail, matching: Matching, candidates: Sequence[Candidate], log_odds: np.ndarray
) -> list[Features]:
    """Each one's passage beside its own log-odds; empty where that is on one side only, or long."""
    terms: dict[int, tuple[list[int], list[int]]] = {one.passage: ([], []) for one in candidates}
    evidence = dict.fromkeys(terms, 0.0)
    for at_side, side in enumerate(matching.sides):
        for at, passage in enumerate(side.passages):
            if passage in terms:
                terms[passage][at_side].append(at)
    for one, value in zip(candidates, np.logaddexp(0, log_odds), strict=True):
        evidence[one.passage] += value
    read = {
        passage: of_phrases(entail, matching, both)
        | {"evidence": float(np.log(evidence[passage] + 0.01)) / 3}
        for passage, both in terms.items()
        if all(0 < len(own) <= _LONGEST for own in both)
    }
    return [
        read[one.passage]
        | {"log-odds": value / 4, one.kind: 1, "unmatched": 1 - matching.shares[one.passage][0]}
        if one.passage in read
        else {}
        for one, value in zip(candidates, log_odds.tolist(), strict=True)
    ]
