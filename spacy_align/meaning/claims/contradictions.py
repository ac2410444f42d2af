"""Compare a claim with its evidence term by term, and list what the evidence says otherwise.

What the claim leaves out is no fault.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

import numpy as np
from rapidfuzz.distance import LCSseq

from ...learning import sigmoid
from ...text.english.dates import contains_date
from ...text.english.likeness import likeness
from ...text.english.terms import CONTENT_TYPES, Term
from ...text.english.values import ROUNDINGS, Value, is_within
from ..judge.candidates import Candidate, Phrases, terms_of
from ..judge.judged_pair import JudgedPair
from ..judge.matching import is_equal
from ..judge.negation import negated_terms

_SYNONYMS = ("same", "stem", "short form", "main_synonym", "same sense", "kind of")
_ALIASES = ("acronym", "same country", "same letters")
_ROUGHLY = ("about", "around")
_BACKED = 0.4  # the credit from which a term counts as said by the evidence
_OTHER_LIMIT = 0.6  # the least probability of such a change
_IN_ORDER = 0.6  # the share of a claim's terms that one sentence has in order, for a near copy
_PHRASE = 3  # terms


def _holds(whole: Term, part: Term) -> bool:
    """Tell whether a value is an end of a range, or a part of a date."""
    a, b = whole.key, part.key
    if not (isinstance(a, Value) and isinstance(b, Value)):
        return False
    if a.dimension == "date":
        date = b.amount if b.dimension == "date" else part.word.form
        return contains_date(str(a.amount), str(date))
    is_alike = a.dimension == b.dimension or not (a.dimension and b.dimension)
    return is_alike and bool(b.numbers) and set(b.numbers) <= set(a.numbers)


class ClaimComparison:
    """A claim beside its evidence.

    `pair` has the evidence as its source and the claim as its target.
    """

    def __init__(self, pair: JudgedPair) -> None:
        self.pair, self.matching = pair, pair.matching
        self.side = int(not pair.is_swapped)  # the claim's, in the matching
        self.evidence, self.claim = pair.reordered(self.matching.sides)
        self.negated = list(map(negated_terms, self.matching.sides))
        self._keys = {term.key for term in self.evidence.terms}

    @cached_property
    def in_place_of(self) -> dict[int, int]:
        """The claim's values, each with the one that the same words lead to in its evidence.

        Only the sentence that shares most with the claim counts.
        """
        terms, links = self.evidence.terms, (path[-1] for path in self.matching.paths)
        matched = (terms[j] for j in self.evidence.equal)
        shared = Counter(term.sentence for term in matched if term.type in CONTENT_TYPES)
        main = [sentence for sentence, _ in shared.most_common(1)]
        oriented = ((link[self.side], link[1 - self.side]) for link in links)
        return {i: j for i, j in oriented if terms[j].sentence in main}

    def _value_credit(self, index: int) -> bool:
        term, others = self.claim.terms[index], self.evidence.terms
        if index in self.in_place_of:  # it is not backed by what the evidence says of another thing
            others = [others[self.in_place_of[index]]]
        before = " ".join(self.claim.form(index - step) for step in (2, 1))
        return index in self.claim.equal or any(
            is_equal(term, other) or _holds(other, term) or is_within(other.key, term.key, before)
            for other in others
            if other.type == "value"
        )

    def _credit(self, index: int) -> float:
        term = self.claim.terms[index]
        if term.type == "value":
            return self._value_credit(index)
        if index in self.claim.equal or term.key in self._keys or self._only_rounds(index):
            return 1.0
        best = 0.0
        if term.type == "word":
            for j in self.claim.links.get(index, ()):
                alike = likeness(self.evidence.terms[j].word, term.word)
                closeness = any(map(alike.get, _SYNONYMS)) or alike.get("cosine", 0)
                prob = self.matching.probs.get((j, index) if self.side else (index, j), 0)
                best = max(best, prob * closeness * ("opposite" not in alike))
        return best

    def _only_rounds(self, index: int) -> bool:
        value = self.claim.beside(index, 1, ["value"])
        words = " ".join(map(self.claim.form, range(index, value or 0)))
        return value is not None and words in ROUNDINGS and self._value_credit(value)

    @cached_property
    def credits(self) -> dict[int, float]:
        """How far the evidence says each content term of the claim, from 0 to 1."""
        terms = enumerate(self.claim.terms)
        return {i: self._credit(i) for i, term in terms if term.type in CONTENT_TYPES}

    def _negations(self, probs: list[float]) -> Iterator[tuple[Phrases, str, float]]:
        """Yield the places where a word that both have is negated in one alone."""
        scored = zip(self.pair.candidates, probs, strict=True)
        by_term = {term: prob for candidate, prob in scored for term in terms_of(candidate.phrases)}
        for number, side in enumerate(self.matching.sides):
            negated, others = self.negated[number], self.negated[1 - number]
            lone = {
                negated[i]
                for i in negated.keys() & side.equal.keys()
                if side.equal[i] not in others
            }
            for index in sorted(lone - side.equal.keys()):
                phrases: Phrases = ([], [index]) if number else ([index], [])
                yield phrases, "negation", by_term.get((number, index), 0)

    def _is_otherwise(self, candidate: Candidate) -> bool:
        said, claimed = self.pair.reordered(candidate.phrases)
        if candidate.is_reordering:
            return candidate.kind == "roles" or self._is_exchange(candidate)
        if candidate.kind == "modality" and not claimed:  # a hedge that the claim has left out
            term, scope = (self.evidence.terms[said[0]], self.evidence.scope(said[0]))
            return term.key not in ("will", "must") and scope in self.evidence.equal
        if not (said and claimed) or any(map(candidate.features.get, _ALIASES)):
            return False
        if candidate.is_other_value and candidate.kind != "value":  # a value may only be rounded
            return True
        is_lacking = any(self.credits.get(i, 1) < _BACKED for i in claimed)
        if candidate.kind == "other":
            is_in_place = "in place 2" in candidate.features and len(said) <= _PHRASE
            return (is_lacking or self._is_other_limit(candidate)) and is_in_place
        return is_lacking or candidate.kind == "modality"

    def _is_other_limit(self, candidate: Candidate) -> bool:
        """Tell whether a value has another preposition, as in "fell by" and "fell to"."""
        said, claimed = self.pair.reordered(candidate.phrases)
        if not len(said) == len(claimed) == 1:
            return False
        after = self.claim.beside(claimed[0], 1)
        terms = self.evidence.terms[said[0]], self.claim.terms[claimed[0]]
        are_prepositions = all(t.pos == "ADP" and t.word.form not in _ROUGHLY for t in terms)
        return are_prepositions and after is not None and self.claim.terms[after].type == "value"

    def _is_exchange(self, candidate: Candidate) -> bool:
        """Tell whether two like phrases of one sentence have changed places."""
        features, first = candidate.features, self.matching.sides[0]
        are_alike = features.get("twins alike") or "twin other role object subject" in features
        if not candidate.swap or not are_alike or features["between a list"]:
            return False
        places = [(i, first.equal.get(i)) for i in candidate.swap]
        return "swapped 2" in features and all(
            None not in terms and len({side.terms[i].sentence for i in terms}) == 1
            for side, terms in zip(self.matching.sides, zip(*places, strict=True), strict=True)
        )

    @cached_property
    def differences(self) -> list[tuple[Phrases, str, float]]:
        """What the evidence says otherwise, with its kind and probability."""
        candidates, otherwise = self.pair.candidates, []
        least = [
            _OTHER_LIMIT if is_limit else 0 for is_limit in map(self._is_other_limit, candidates)
        ]
        probs = list(map(max, sigmoid(self.pair.log_odds).tolist(), least))
        for candidate, prob in zip(candidates, probs, strict=True):
            is_roles = candidate.is_reordering and candidate.kind == "other"
            if self._is_otherwise(candidate):
                otherwise.append((candidate.phrases, "roles" if is_roles else candidate.kind, prob))
        return [change for change in (*otherwise, *self._negations(probs)) if change[2] >= 0.5]

    def differing(self) -> np.ndarray:
        """Flag the claim's terms that differ, or that the evidence negates or hedges."""
        flags, evidence = np.zeros(len(self.claim.terms), bool), self.evidence
        for phrases, _, _ in self.differences:
            said, claimed = self.pair.reordered(phrases)
            if not claimed:
                negated = self.negated[1 - self.side].items()
                scope = [evidence.scope(said[0])]
                scope += [term for term, negation in negated if negation == said[0]]
                claimed = [evidence.equal[term] for term in scope if term in evidence.equal]
            flags[claimed] = True
        return flags

    def altered_in_copy(self) -> np.ndarray:
        """Flag the values, limits and roles that differ in a near copy of one sentence."""
        flags = np.zeros(len(self.claim.terms), bool)
        keys = [term.key for term in self.claim.terms]
        sentences = groupby(self.evidence.terms, lambda term: term.sentence)
        shared = (LCSseq.similarity(keys, [term.key for term in terms]) for _, terms in sentences)
        lacking = sum(credit < 1 for credit in self.credits.values())
        if lacking <= 1 and max(shared, default=0) >= _IN_ORDER * len(keys):
            for candidate in filter(self._is_otherwise, self.pair.candidates):
                is_swap = candidate.kind == "roles" and self._is_exchange(candidate)
                is_plain = is_swap or candidate.is_other_value or candidate.kind == "opposite"
                is_plain |= bool(candidate.features.get("values of one dimension"))
                claimed = self.pair.reordered(candidate.phrases)[1]
                flags[claimed] |= is_plain or self._is_other_limit(candidate)
        return flags
