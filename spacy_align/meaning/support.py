"""How far some evidence backs a claim. What the claim leaves out is no fault.

`scripts/build_support.py` fits the weights.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import log1p

import numpy as np

from ..aligners.learners import sigmoid
from ..english.likeness import likeness
from ..english.tables import DATA
from ..english.terms import MUTE, SAYING
from ..english.values import is_within
from .matching import Matching, Statement, is_equal
from .network import Features
from .phrases import Phrases
from .retrieval import key_and_weight
from .rewordings import Candidate

FILE = DATA / "support.json"
BACKED = 0.4  # the credit from which a term counts as supported
# What can only speak against a claim. All other features can only speak for it.
AGAINST = ("lacking", "lacking values", "lacking names", "contradicted", "said otherwise")
AGAINST += ("breaks", "contradiction", "new words", "rarest new word", "new pairs", "out of order")
AGAINST += ("new roles", "new subject")

_SYNONYMS = ("same", "stem", "short form", "main_synonym", "same sense", "kind of")
_PLAIN = ("value", "negation", "modality", "opposite", "roles")  # rest on no doubtful link
_PHRASE = 3  # terms
_ALIASES = ("acronym", "same country", "same letters")


@cache
def load_weights() -> dict[str, Features]:
    """For Docs that are parsed, for unparsed ones, and with entailment."""
    return json.loads(FILE.read_bytes())


def by_manner(features: Features) -> Features:
    """Each feature as it is, for claims that are copied, and for those in their own words.

    A copied claim goes wrong where its pieces are joined, and a free one by its words.
    """
    copied = float(sigmoid(np.array(12 * (features["copied"] - 0.65))))
    own = {name: value for name, value in features.items() if name != "copied"} | {"bias": 1}
    return {
        f"{manner}: {name}": share * value
        for manner, share in (("any", 1), ("copied", copied), ("free", 1 - copied))
        for name, value in own.items()
    }


def probability(features: Features, fit: Features) -> float:
    total = sum(fit.get(name, 0) * value for name, value in by_manner(features).items())
    return float(sigmoid(np.array(total)))


def _negated(side: Statement) -> dict[int, int]:
    """The terms that are negated, each with its negation."""
    found = {}
    for at in (at for at, term in enumerate(side.terms) if term.type == "negation"):
        scope = side.beside(at, 1, SAYING)
        heads = [head for head, _ in side.roles.get(at, ())] + [scope] * (scope is not None)
        found |= dict.fromkeys(heads, at)
    for at, term in enumerate(side.terms):
        head = side.of_word[side.text.heads[term.start]]
        if side.text.deps[term.start] == "conj" and head in found and side.form(at - 1) != "but":
            has_own = any(side.terms[n].pos == "AUX" for n in range(max(at - 2, head + 1), at))
            found |= {} if has_own else {at: found[head]}
    return found


class Backing:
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

    def _credit(self, at: int) -> float:
        term, others = self.claim.terms[at], self.evidence.terms
        if at in self.claim.equal or any(is_equal(term, other) for other in others):
            return 1.0
        if term.type == "value":
            before = " ".join(self.claim.form(at - step) for step in (2, 1))
            return any(
                is_within(others[j].key, term.key, before) for j in self.claim.links.get(at, ())
            )
        best = 0.0
        for j in self.claim.links.get(at, ()) if term.type == "word" else ():
            alike = likeness(others[j].word, term.word)
            closeness = any(map(alike.get, _SYNONYMS)) or alike.get("cosine", 0)
            prob = self.matching.probs.get(self._ordered(at, j), 0)
            best = max(best, prob * closeness * ("opposite" not in alike))
        return best

    @cached_property
    def credits(self) -> dict[int, float]:
        """From 0 to 1, for each term of the claim that says something."""
        terms = enumerate(self.claim.terms)
        found = {at: self._credit(at) for at, term in terms if term.type in SAYING}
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
            term, scope = self.evidence.terms[theirs[0]], self.evidence.beside(theirs[0], 1, SAYING)
            return term.key not in ("will", "must") and scope in self.evidence.equal
        if not (ours and theirs) or any(map(one.features.get, _ALIASES)):
            return False
        is_lacking = any(self.credits.get(at, 1) < BACKED for at in ours)
        if one.kind == "other":
            return is_lacking and "in place 2" in one.features and len(theirs) <= _PHRASE
        return is_lacking or one.kind == "modality"

    def _is_exchange(self, one: Candidate) -> bool:
        """Two like phrases of one sentence have changed places. A summary reorders much else."""
        features, first = one.features, self.matching.sides[0]
        if not one.swap or not features.get("twins alike") or features["between a list"]:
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

    def _roles(self) -> Features:
        """How many of the claim's dependencies the evidence has too."""
        claim, theirs = self.claim, self.evidence.roles
        arcs = [(at, *role) for at in self.credits for role in claim.roles.get(at, ())]

        def is_kept(at: int, head: int) -> bool:
            pairs = ((a, b) for a in claim.links.get(at, ()) for b in claim.links.get(head, ()))
            return any(
                x == h for a, b in pairs for x, y in ((a, b), (b, a)) for h, _ in theirs.get(y, ())
            )

        new = [name for at, head, name in arcs if not is_kept(at, head)]
        return {
            "kept roles": 1 - len(new) / max(len(arcs), 1),
            "new roles": log1p(len(new)),
            "new subject": "subject" in new,
        }

    def features(self) -> Features:
        claim, credits = self.claim, self.credits
        weights = [key_and_weight(claim.terms[at].word.form)[1] + 0.01 for at in credits]
        lacking = [claim.terms[at].type for at, credit in credits.items() if credit < BACKED]
        places = [j for at, j in sorted(claim.equal.items()) if claim.terms[at].type not in MUTE]
        sentences = [self.evidence.terms[j].sentence for j in places]
        linked = [claim.probs[at] for at in credits]
        return {
            "credit": float(np.average(list(credits.values()), weights=weights)) if credits else 1,
            "links": float(np.average(linked, weights=weights)) if credits else 1,
            "weakest link": min(linked, default=1),
            **self._roles(),
            "one sentence": float(np.bincount([0, *sentences]).max() / (len(sentences) + 1)),
            "breaks": log1p(sum(a != b for a, b in pairwise(sentences))),
            "lacking": log1p(len(lacking)),
            "lacking values": "value" in lacking,
            "lacking names": "name" in lacking,
            "contradicted": max((p for _, k, p in self.differences if k in _PLAIN), default=0),
            "said otherwise": max(
                (p for _, k, p in self.differences if k not in _PLAIN), default=0
            ),
        }
