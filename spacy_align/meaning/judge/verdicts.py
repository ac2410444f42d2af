"""From the proofs and the candidates' probabilities to `same`, `unsure` or `changed`.

Only a proof makes a change `same`, and only a probability makes it `changed`. Each passage is
judged alone, so that small doubts do not add up over a long text.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .candidates import VAGUE_KINDS, Candidate, Finding, Phrases, terms_of
from .word_proofs import MISTYPED, UNPROVED

VERDICTS = SAME, UNSURE, CHANGED = "same", "unsure", "changed"
CHANGED_FROM = 0.56  # the probability that one candidate matters
ADDING_UP = 0.95  # or that any of a passage does
_UNRATED = 0.05  # the probability that a doubt matters in which the networks find no candidate
_TELLING = ("value", "name", "negation", "modality", "opposite")
_NEAR = 2  # terms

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


@dataclass
class Graded:
    """A place where two texts differ, with its verdict."""

    phrases: Phrases
    kind: str
    prob: float
    verdict: str
    reason: str
    is_listed: bool = True  # unless it is part of another difference


class Judgement(NamedTuple):
    """The verdict on a pair, with that on each place where it differs."""

    verdict: str
    same_meaning: float
    places: list[Graded]


def worst(verdicts: Iterable[str]) -> str:
    """Return the gravest verdict; `same` if there is none."""
    return max(verdicts, key=VERDICTS.index, default=SAME)


def reason_for(verdict: str, kind: str) -> str:
    """Give the usual reason for a verdict other than `same`."""
    return _WHY_CHANGED.get(kind, "") if verdict == CHANGED else UNPROVED.reason


def by_passage(candidates: Sequence[Candidate]) -> dict[int, list[int]]:
    """Group the candidates' indices by their passage."""
    passages = defaultdict(list)
    for index, candidate in enumerate(candidates):
        passages[candidate.passage].append(index)
    return passages


def _by_probability(
    candidates: Sequence[Candidate], probs: np.ndarray, strictness: float
) -> tuple[list[Graded], float]:
    """Grade the candidates by their probabilities alone. Also return that of the same meaning."""
    scored = zip(candidates, probs.tolist(), strict=True)
    graded = [Graded(c.phrases, c.kind, prob, SAME, "") for c, prob in scored]
    flagged, harmless = 1.0, 1.0
    for indices in by_passage(candidates).values():
        indices.sort(key=lambda index: -probs[index])
        if (same := float(np.prod(1 - probs[indices]))) >= strictness:
            harmless = min(harmless, same)
            continue
        flagged *= same
        # The likeliest candidate takes the blame, and so does any that is likely by itself.
        for index in indices:
            if probs[index] >= CHANGED_FROM or index == indices[0]:
                is_sure = probs[index] >= CHANGED_FROM or 1 - same >= ADDING_UP
                graded[index].verdict = CHANGED if is_sure else UNSURE
            elif 1 - probs[index] < strictness:
                graded[index].verdict = UNSURE
    return graded, flagged * harmless


def _hand_over(giver: Graded, takers: Iterable[Graded]) -> None:
    """Let other places answer for one, so that it is not listed beside them."""
    takers = list(takers)
    for taker in takers:
        taker.verdict = worst([taker.verdict, giver.verdict])
        taker.prob = max(taker.prob, giver.prob)
    if takers and not any(taker is giver for taker in takers):
        giver.verdict, giver.is_listed = SAME, False


def _blame_reorderings(candidates: Sequence[Candidate], graded: Sequence[Graded]) -> None:
    """Move a reordering's verdict to the two phrases that it swaps, or to its reworded words."""
    both = list(zip(candidates, graded, strict=True))
    swapped = {candidate.phrases[0][0]: place for candidate, place in both if candidate.swap}
    reworded = {i: place for c, place in both if "best link" in c.features for i in c.phrases[0]}
    for candidate, place in [(c, place) for c, place in both if place.verdict != SAME]:
        _hand_over(place, (swapped[first] for first in candidate.swap if first in swapped))
    for candidate, place in both:
        is_reworded = all(i in reworded for i in candidate.phrases[0])
        if candidate.is_reordering and not candidate.swap and is_reworded:
            _hand_over(place, (reworded[i] for i in candidate.phrases[0]))


def grade(
    candidates: Sequence[Candidate],
    probs: np.ndarray,
    findings: Sequence[Finding],
    strictness: float,
    passed_kinds: Sequence[str],
    is_synonym: Callable[[Phrases], bool],
) -> Judgement:
    """Grade every place. A doubt of one of the `passed_kinds` is left to its probability."""
    graded, same_meaning = _by_probability(candidates, probs, strictness)
    _blame_reorderings(candidates, graded)
    rulings = {}
    for finding in findings:
        reason, kind = finding.ruling
        verdict = UNSURE if kind and kind not in passed_kinds else SAME
        prob = _UNRATED if kind else 0.0
        rulings[id(finding)] = Graded(finding.phrases, kind, prob, verdict, reason)
    for candidate, place in zip(candidates, graded, strict=True):
        its_rulings = [rulings[id(finding)] for finding in candidate.findings]
        if place.verdict == CHANGED and _may_be_harmless(candidate, is_synonym):
            place.verdict = UNSURE
        _join(candidate, place, [ruled for ruled in its_rulings if ruled.kind])
        place.reason = _reason(candidate, place, its_rulings)
    _hide_near_reorderings(candidates, graded, rulings.values())
    places = [*(place for place in graded if place.is_listed), *rulings.values()]
    if any(finding.ruling.doubt for finding in findings):
        same_meaning = min(same_meaning, 1 - _UNRATED)
    return Judgement(worst(place.verdict for place in places), same_meaning, places)


def _may_be_harmless(candidate: Candidate, is_synonym: Callable[[Phrases], bool]) -> bool:
    """Tell whether a rewording is proved, mistyped or a synonym, and so is at worst `unsure`."""
    if candidate.is_reordering:
        return False
    doubts = {finding.ruling for finding in candidate.findings if finding.ruling.doubt}
    if candidate.is_proved or doubts == {MISTYPED}:
        return True
    phrases = [candidate.phrases, *(finding.phrases for finding in candidate.findings)]
    return candidate.is_vague and any(map(is_synonym, phrases))


def _join(candidate: Candidate, place: Graded, doubts: Sequence[Graded]) -> None:
    """List a candidate or the doubts about it, whichever says more."""
    is_named = all(doubt.reason != UNPROVED.reason for doubt in doubts)
    is_moved = candidate.is_reordering and all(doubt.kind != "order" for doubt in doubts)
    if place.verdict == SAME or (is_named and (place.kind in VAGUE_KINDS or is_moved)):
        _hand_over(place, doubts)
        for doubt in doubts:
            if doubt.kind == "other" and place.kind in _TELLING:
                doubt.kind = place.kind
    elif not candidate.is_reordering:
        for doubt in doubts:
            doubt.is_listed = False


def _reason(candidate: Candidate, place: Graded, rulings: Sequence[Graded]) -> str:
    if candidate.is_ambiguous:
        return "the date can be read in two ways"
    if place.verdict == SAME:
        return rulings[0].reason if rulings else "unlikely to matter"
    if candidate.is_proved:
        return f"{rulings[0].reason}, which may matter here"
    if [ruling.reason for ruling in rulings] == [MISTYPED.reason]:
        return MISTYPED.reason
    return reason_for(place.verdict, place.kind)


def _hide_near_reorderings(
    candidates: Sequence[Candidate], graded: Sequence[Graded], doubts: Iterable[Graded]
) -> None:
    """Hide the doubts that are next to a reordering.

    Phrases that have other roles bring other small words with them, which add nothing.
    """
    near = {
        (side, i + step)
        for candidate, place in zip(candidates, graded, strict=True)
        if candidate.is_reordering and place.verdict != SAME
        for side, i in terms_of(place.phrases)
        for step in range(-_NEAR, _NEAR + 1)
    }
    for doubt in doubts:
        doubt.is_listed &= doubt.verdict == CHANGED or near.isdisjoint(terms_of(doubt.phrases))
