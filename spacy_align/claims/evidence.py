"""How far some evidence backs a claim. What the claim leaves out is no fault.

`scripts/build_support.py` fits the weights.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import log1p
from typing import Any

import numpy as np

from ..english.likeness import likeness
from ..english.tables import DATA
from ..english.terms import CONTENT_TYPES, IGNORED_TYPES
from ..english.values import BOUNDS, is_within
from ..judge.matching import Matching, Statement, is_equal
from ..judge.phrases import Phrases
from ..judge.rewordings import Candidate
from ..learning import sigmoid
from ..learning.network import Features
from .retrieval import key_and_weight

FILE = DATA / "support.json"
BACKED = 0.4  # the credit from which a term counts as supported
_DOUBT = 0.7  # the share of the probability that a sure contradiction takes away

_SYNONYMS = ("same", "stem", "short form", "main_synonym", "same sense", "kind of")
_PLAIN = ("value", "negation", "modality", "opposite", "roles")  # rest on no doubtful link
_PHRASE = 3  # terms
_ALIASES = ("acronym", "same country", "same letters")


@cache
def load_weights() -> dict[str, Features]:
    """For Docs that are parsed, for unparsed ones, and with entailment."""
    return json.loads(FILE.read_bytes())


def probability(features: Features, fit: Features) -> float:
    """People's labels hold few plain contradictions, so those count once more by rule."""
    total = fit["bias"] + sum(fit.get(name, 0) * value for name, value in features.items())
    return float(sigmoid(np.array(total))) * (1 - _DOUBT * features["contradicted"])


def _negated(side: Statement) -> dict[int, int]:
    """The terms that are negated, each with its negation."""
    found: dict[Any, int] = {}
    for at in (at for at, term in enumerate(side.terms) if term.type == "negation"):
        scope = side.beside(at, 1, CONTENT_TYPES)
        heads = [head for head, _ in side.roles.get(at, ())] + [scope] * (scope is not None)
        found |= dict.fromkeys(heads, at)
    for at, term in enumerate(side.terms):
        head = side.of_word[side.text.heads[term.start]]
        if side.text.deps[term.start] == "conj" and head in found and side.form(at - 1) != "but":
            has_own = any(side.terms[n].pos == "AUX" for n in range(max(at - 2, head + 1), at))
            found |= {} if has_own else {at: found[head]}
    return found


class ClaimScorer:
    """`side` is the claim's in the matching. `probs` say how likely each candidate matters."""

    def __init__(
        self, matching: Matching, side: int, candidates: Sequence[Candidate], probs: Sequence[float]
    ) -> None:
        self.matching, self.side = matching, side
        self.claim, self.evidence = matching.sides[side], matching.sides[1 - side]
        self.judged = list(zip(candidates, probs, strict=True))

    def _ordered(self, ours: object, theirs: object) -> tuple:
        """The claim's and the evidence's, in the matching's order."""
        return (theirs, ours) if self.side else (ours, theirs)

    @cached_property
    def _closed_up(self) -> set[str]:
        """Runs of the evidence's words without their spaces, as "56, 000" is in tokenised text."""
        forms = self.evidence.text.forms
        starts = (at for at in range(len(forms) - 1) if forms[at + 1] in (",", ".", "-", ":"))
        return {
            "".join(forms[at - a : at + b]) for at in starts for a in (0, 1) for b in range(3, 8)
        }

    @cached_property
    def _in_place_of(self) -> dict[int, int]:
        """The claim's values, each with the one that the same words lead to in its evidence.

        Only the sentence that shares most with the claim counts.
        """
        terms, links = self.evidence.terms, (path[-1] for path in self.matching.paths)
        shared = Counter(
            terms[j].sentence for j in self.evidence.equal if terms[j].type in CONTENT_TYPES
        )
        main = [sentence for sentence, _ in shared.most_common(1)]
        found = ((link[self.side], link[1 - self.side]) for link in links)
        return {at: j for at, j in found if terms[j].sentence in main}

    def _credit(self, at: int) -> float:
        term, others = self.claim.terms[at], self.evidence.terms
        if at in self._in_place_of:  # it is not backed by what the evidence says of another thing
            others = [others[self._in_place_of[at]]]
        if at in self.claim.equal or any(is_equal(term, other) for other in others):
            return 1.0
        if term.type == "value":
            before = " ".join(self.claim.form(at - step) for step in (2, 1))
            is_rounded = any(is_within(other.key, term.key, before) for other in others)
            return is_rounded or "".join(term.word.form.split()) in self._closed_up
        best = 0.0
        for j in self.claim.links.get(at, ()) if term.type == "word" else ():
            alike = likeness(others[j].word, term.word)
            closeness = any(map(alike.get, _SYNONYMS)) or alike.get("cosine", 0)
            prob = self.matching.probs.get(self._ordered(at, j), 0)
            best = max(best, prob * closeness * ("opposite" not in alike))
        return best

    def _only_rounds(self, at: int) -> bool:
        value = self.claim.beside(at, 1, CONTENT_TYPES)
        if value is None or self.claim.terms[value].type != "value":
            return False
        words = " ".join(map(self.claim.form, range(at, value)))
        return words in BOUNDS and self._credit(value) == 1

    def backed_words(self) -> set[str]:
        """Those that the evidence says, if in another form."""
        terms = (term for at, term in enumerate(self.claim.terms) if self.credits.get(at, 1) == 1)
        return {
            word for term in terms for word in term.word.form.split() if term.type in CONTENT_TYPES
        }

    @cached_property
    def credits(self) -> dict[int, float]:
        """From 0 to 1, for each term of the claim that says something."""
        terms = enumerate(self.claim.terms)
        found = {at: self._credit(at) for at, term in terms if term.type in CONTENT_TYPES}
        found = {at: credit for at, credit in found.items() if not self._only_rounds(at)}
        for one, prob in self.judged:
            if all(one.phrases) and "reordered" not in one.features:
                credit = any(map(one.features.get, _ALIASES)) or (1 - prob) * (prob < 0.5)
                found |= {
                    at: max(found[at], credit) for at in one.phrases[self.side] if at in found
                }
        return found

    def _negations(self) -> Iterator[tuple[Phrases, str, float]]:
        """Where a word that both have is negated in one alone."""
        sides = self.matching.sides
        negated = list(map(_negated, sides))
        probs = {(s, at): p for one, p in self.judged for s in (0, 1) for at in one.phrases[s]}
        for s, side in enumerate(sides):
            own = {
                negation
                for at, negation in negated[s].items()
                if at in side.equal and side.equal[at] not in negated[1 - s]
            }
            for at in sorted(own - side.equal.keys()):
                yield ([[at], []] if s == 0 else [[], [at]]), "negation", probs.get((s, at), 0)  # type: ignore[misc]

    def _is_otherwise(self, one: Candidate) -> bool:
        ours, theirs = one.phrases[self.side], one.phrases[1 - self.side]
        if "reordered" in one.features:
            return any(name.startswith("voice") for name in one.features) or self._is_exchange(one)
        if one.kind == "modality" and not ours:  # a hedge that the claim has left out
            term, scope = (
                self.evidence.terms[theirs[0]],
                self.evidence.beside(theirs[0], 1, CONTENT_TYPES),
            )
            return term.key not in ("will", "must") and scope in self.evidence.equal
        if not (ours and theirs) or any(map(one.features.get, _ALIASES)):
            return False
        if "plain" in one.features and one.kind != "value":  # a value may only be rounded
            return True
        is_lacking = any(self.credits.get(at, 1) < BACKED for at in ours)
        if one.kind == "other":
            return is_lacking and "in place 2" in one.features and len(theirs) <= _PHRASE
        return is_lacking or one.kind == "modality"

    def _is_exchange(self, one: Candidate) -> bool:
        """Two like phrases of one sentence have changed places. A summary reorders much else."""
        features, first = one.features, self.matching.sides[0]
        are_alike = features.get("twins alike") or "twin other role object subject" in features
        if not one.swap or not are_alike or features["between a list"]:
            return False
        places = [(at, first.equal.get(at)) for at in one.swap]
        return "swapped 2" in features and all(
            None not in own and len({side.terms[at].sentence for at in own}) == 1
            for side, own in zip(self.matching.sides, zip(*places, strict=True), strict=True)
        )

    @cached_property
    def differences(self) -> list[tuple[Phrases, str, float]]:
        """What the evidence says otherwise, with its kind and probability."""
        found = [(one.phrases, one.kind, p) for one, p in self.judged if self._is_otherwise(one)]
        return [one for one in (*found, *self._negations()) if one[2] >= 0.5]

    def unsupported(self) -> list[list[int]]:
        """Runs of the claim's terms, with the small words between them."""
        lacking = {at for at, credit in self.credits.items() if credit < BACKED}
        for phrases, kind, _ in self.differences:
            lacking.update(phrases[self.side] if kind != "roles" else ())
        runs: list[list[int]] = []
        for at in sorted(lacking):
            between = range(runs[-1][-1] + 1, at) if runs else None
            if between is None or any(
                n in self.credits or self.claim.terms[n].type == "mark" for n in between
            ):
                runs.append([])
            runs[-1].append(at)
        return runs

    def _kept_roles(self) -> float:
        """The share of the claim's dependencies the evidence has too."""
        claim, theirs = self.claim, self.evidence.roles
        arcs = [(at, head) for at in self.credits for head, _ in claim.roles.get(at, ())]

        def is_kept(at: int, head: int) -> bool:
            pairs = ((a, b) for a in claim.links.get(at, ()) for b in claim.links.get(head, ()))
            return any(
                x == h for a, b in pairs for x, y in ((a, b), (b, a)) for h, _ in theirs.get(y, ())
            )

        return float(np.mean([is_kept(*arc) for arc in arcs])) if arcs else 1.0

    def features(self) -> Features:
        claim, credits = self.claim, self.credits
        weights = [key_and_weight(claim.terms[at].word.form)[1] + 0.01 for at in credits]
        lacking = [claim.terms[at].type for at, credit in credits.items() if credit < BACKED]
        places = [
            j for at, j in sorted(claim.equal.items()) if claim.terms[at].type not in IGNORED_TYPES
        ]
        sentences = [self.evidence.terms[j].sentence for j in places]
        linked = [claim.probs[at] for at in credits]
        plain = [one.phrases for one, _ in self.judged if "plain" in one.features]
        judged = [(kind in _PLAIN or own in plain, prob) for own, kind, prob in self.differences]
        return {
            "credit": float(np.average(list(credits.values()), weights=weights)) if credits else 1,
            "links": float(np.average(linked, weights=weights)) if credits else 1,
            "kept roles": self._kept_roles(),
            "breaks": log1p(sum(a != b for a, b in pairwise(sentences))),
            "lacking values": "value" in lacking,
            "lacking names": "name" in lacking,
            "contradicted": max((prob for is_plain, prob in judged if is_plain), default=0),
            "said otherwise": max((prob for is_plain, prob in judged if not is_plain), default=0),
        }
