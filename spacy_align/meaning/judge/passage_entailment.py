"""What the entailment encoder says about two passages or phrases, as features."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log1p

import numpy as np

from ...learning.feature_network import FeatureNetwork, Features
from ...text.english.terms import CONTENT_TYPES
from .candidates import Candidate, terms_of
from .matching import Matching
from .verdicts import by_passage

# From a premise and a hypothesis to the log-probabilities of entailment, neither and contradiction
Entail = Callable[[str, str], np.ndarray]

LONGEST = 1200  # characters of a passage that the encoder reads
_SURE = 0.9  # the probability of entailment, both ways, from which the encoder finds no difference
_LABELS = ("entails", "leaves open", "contradicts")


def needs_reading(matching: Matching, candidate: Candidate) -> bool:
    """Tell whether the encoder can judge a candidate better than the links do.

    It cannot where only marks and small words differ: it takes a mended sentence for another claim.
    """
    terms = (matching.sides[side].terms[i] for side, i in terms_of(candidate.phrases))
    has_content = any(term.type in CONTENT_TYPES or term.pos == "PRON" for term in terms)
    is_small = candidate.is_vague and not has_content
    return not (is_small or candidate.is_proved)


def both_ways(entail: Entail, source: str, target: str) -> Features:
    """Return the entailment model's outputs in both directions, as features."""
    features: Features = {}
    for side, logs in (("source", entail(source, target)), ("target", entail(target, source))):
        for name, value in zip(_LABELS, logs.tolist(), strict=True):
            features |= {f"{side} {name}": float(np.exp(value)), f"{side} log {name}": value / 4}
    return features


def passage_features(
    read: Features, candidates: Sequence[Candidate], log_odds: np.ndarray
) -> Features:
    """Describe one passage by the encoder's output, `read`, and by what its links show."""
    features = dict(read)  # the source is the longer text
    for name in (*_LABELS, *(f"log {label}" for label in _LABELS)):
        low, high = sorted(read[f"{side} {name}"] for side in ("source", "target"))
        features |= {f"least {name}": low, f"most {name}": high}
    evidence = np.logaddexp(0, log_odds)
    features["links"] = float(np.log(np.expm1(min(evidence.sum(), 8)) + 1e-3)) / 3
    features["likeliest"] = float(log_odds.max().clip(-7, 7)) / 3
    features["unmatched"] = max(candidate.features.get("unmatched", 0) for candidate in candidates)
    features["candidates"] = log1p(len(candidates))
    kinds: Counter[str] = Counter()
    for candidate, amount in zip(candidates, evidence.tolist(), strict=True):
        kind = "one side" if candidate.kind in ("added", "dropped") else candidate.kind
        kinds["order" if candidate.is_reordering else kind] += amount  # type: ignore[assignment]
    features |= {name: log1p(min(amount, 8)) for name, amount in kinds.items()}
    features["unshown"] = log1p(sum(not candidate.is_proved for candidate in candidates))
    return features


def with_entailments(
    log_odds: np.ndarray,
    candidates: Sequence[Candidate],
    entailments: dict[int, Features],
    network: FeatureNetwork,
) -> np.ndarray:
    """Correct the log-odds of the candidates in each passage that the encoder has read.

    Where it is sure that each text entails the other, a vague candidate gets even odds at most.
    The two readers then disagree, which is `unsure`.
    """
    corrected = log_odds.copy()
    for passage, indices in by_passage(candidates).items():
        if read := entailments.get(passage):
            row = passage_features(read, [candidates[i] for i in indices], corrected[indices])
            corrected[indices] = _rescaled(corrected[indices], network([row])[0, 0])
            if row["least entails"] > _SURE:
                vague = [index for index in indices if candidates[index].is_vague]
                corrected[vague] = corrected[vague].clip(None, 0)
    return corrected


def _rescaled(log_odds: np.ndarray, passage_log_odds: float) -> np.ndarray:
    """Scale the candidates' shares so that their noisy-or gives the passage's probability."""
    evidence = np.logaddexp(0, log_odds)
    evidence *= np.logaddexp(0, passage_log_odds) / evidence.sum()
    return np.log(np.expm1(evidence.clip(1e-9, 30)))
