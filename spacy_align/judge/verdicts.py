"""From the candidates' probabilities to `same`, `unsure` or `changed`.

Each passage is judged alone, so that small doubts do not add up over a long text.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .candidates import Candidate

VERDICTS = SAME, UNSURE, CHANGED = "same", "unsure", "changed"
CHANGED_FROM = 0.56  # the probability that one candidate matters
ADDING_UP = 0.95  # or that any of a passage does
UNSHOWN_DOUBT = 0.35  # the least doubt about a change that nothing shows to be harmless

_WHY_CHANGED = {
    "value": "another value",
    "name": "another name",
    "negation": "a negation came or went",
    "modality": "another duty or degree of certainty",
    "opposite": "the opposite is said",
    "roles": "the same words have other roles",
    "added": "something is added",
    "dropped": "something is dropped",
    "other": "it is said otherwise",
}
_WHY_SAME = {
    "spelling": "another spelling",
    "short form": "another name for the same thing",
    "synonym": "a synonym",
    "grammar": "a change of grammar",
    "punctuation": "a change of punctuation",
    "order": "a change of order or voice",
}


class Judgement(NamedTuple):
    verdict: str
    same_meaning: float
    verdicts: list[str]  # of the candidates
    probs: np.ndarray  # that each of them matters


def worst(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index, default=SAME)


def reason_for(verdict: str, kind: str, evidence: str = "", is_ambiguous: bool = False) -> str:
    """Say in words why a candidate has its verdict."""
    if verdict == CHANGED:
        return _WHY_CHANGED[kind]
    if is_ambiguous:
        return "the date can be read in two ways"
    if not evidence:
        return "nothing shows that it is harmless" if verdict == UNSURE else "unlikely to matter"
    return _WHY_SAME[evidence] + ", which may matter here" * (verdict == UNSURE)


def by_passage(candidates: Sequence[Candidate]) -> dict[int, list[int]]:
    """Group the candidates' indices by their passage."""
    passages = defaultdict(list)
    for at, candidate in enumerate(candidates):
        passages[candidate.passage].append(at)
    return passages


def judge_candidates(
    candidates: Sequence[Candidate], probs: np.ndarray, doubts: np.ndarray, strictness: float
) -> Judgement:
    """Grade each candidate. `doubts` are the `probs`, raised where evidence is lacking."""
    verdicts = [UNSURE if 1 - doubt < strictness else SAME for doubt in doubts.tolist()]
    flagged, harmless = 1.0, 1.0
    for indices in by_passage(candidates).values():
        indices.sort(key=lambda at: -probs[at])
        same = float(np.prod(1 - probs[indices]))
        if same < strictness:
            is_sure = probs[indices[0]] >= CHANGED_FROM or 1 - same >= ADDING_UP
            verdict = CHANGED if is_sure else UNSURE
            # The likeliest candidate takes the blame, and so does any that is likely by itself.
            likely = [at for at in indices if probs[at] >= CHANGED_FROM]
            for at in likely or indices[:1]:
                verdicts[at] = verdict
        if all(verdicts[at] == SAME for at in indices):
            harmless = min(harmless, same)
        else:
            flagged *= same
    probs = probs.copy()
    _blame_both_of_a_swap(candidates, verdicts, probs)
    return Judgement(worst(verdicts), flagged * harmless, verdicts, probs)


def _blame_both_of_a_swap(
    candidates: Sequence[Candidate], verdicts: list[str], probs: np.ndarray
) -> None:
    """Move the verdict on an exchange of two phrases to those phrases."""
    swapped = {one.phrases[0][0]: at for at, one in enumerate(candidates) if one.swap}
    for at in [at for at, verdict in enumerate(verdicts) if verdict != SAME]:
        both = [swapped[first] for first in candidates[at].swap if first in swapped]
        for other in both:
            verdicts[other] = worst([verdicts[other], verdicts[at]])
            probs[other] = max(probs[other], probs[at])
        if both and at not in both:
            verdicts[at] = SAME
