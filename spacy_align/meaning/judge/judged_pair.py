"""A result's differences in meaning, as Spans of its Docs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ...aligners import Cells
from ...aligners.cells import Link, links_between
from ...aligners.prediction import Pair, longer_first
from ...aligners.tokens import to_words, token_range
from ...learning import sigmoid
from ...learning.feature_network import FeatureNetwork, Features
from ...text.english import read_parsed, read_unparsed
from ...text.english.likeness import TABLES
from ...text.english.tables import load_tables
from ...text.reading import PARSE
from ..revisions.edits import derived, shared_span
from ..revisions.substitutions import kind_of
from .candidates import Candidate, Finding, Phrases
from .log_odds import calibrated, find_candidates, fit_calibration, overruled
from .matching import Matching
from .passage_entailment import LONGEST, Entail, both_ways, needs_reading, with_entailments
from .proofs import find_proofs
from .relations import RELATIONS, plain_relation, relation_features, term_differences
from .settings import Calibration, Judge
from .verdicts import CHANGED, SAME, Graded, Judgement, grade, reason_for

_LONGEST_SYNONYM = 4  # terms
_MIRRORED = {"added": "dropped", "more specific": "less specific"}
_MIRRORED |= {other: name for name, other in _MIRRORED.items()}


@dataclass(frozen=True, eq=False)
class Difference:
    """A place where two texts differ. A side that has nothing there has an empty Span."""

    source: Span
    target: Span
    kind: str  # one of `KINDS`
    prob: float  # that it changes the meaning
    verdict: str = CHANGED  # or "unsure"
    reason: str = ""  # for the verdict, in words
    source_text: str = derived(attrgetter("source.text"))
    target_text: str = derived(attrgetter("target.text"))

    def __repr__(self) -> str:
        texts = " -> ".join(repr(span.text) for span in (self.source, self.target))
        doubt = "unsure: " if self.verdict == "unsure" else ""
        return f"{doubt}{self.kind} {texts} ({self.prob:.2f})"


class JudgedPair:
    """Two Docs compared in canonical order, so that swapping them mirrors every answer."""

    def __init__(
        self,
        docs: tuple[Doc, Doc],
        cells: Cells,
        judge: Judge = Judge(),  # noqa: B008 - immutable
        entail: Entail | None = None,
        retokenised: tuple[Doc, Doc] | None = None,
    ) -> None:
        """Read and match two Docs.

        Tokens are counted in the `retokenised` Docs, if those are given, apart from `cells`.
        """
        self.is_parsed = all(doc.has_annotation(name) for doc in docs for name in PARSE)
        self.judge, self.entail = judge, entail
        read = read_parsed if self.is_parsed else partial(read_unparsed, tables=load_tables(TABLES))
        given = Pair(*map(read, docs))
        words, ordered = to_words(cells, *given), longer_first(given)
        self.is_swapped = ordered is not given
        self.docs, self._as_read = self.reordered(retokenised or docs), self.reordered(docs)
        self.matching = Matching(*ordered, words if ordered is given else words.mirrored())

    def reordered(self, both: Sequence[Any]) -> Sequence[Any]:
        """Convert two things between the canonical order and the given one."""
        return both[::-1] if self.is_swapped else both

    def network(self, name: str) -> FeatureNetwork:
        return self.judge.network(name, "parsed" if self.is_parsed else "unparsed")

    @cached_property
    def findings(self) -> list[Finding]:
        return find_proofs(self.matching)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return find_candidates(self.matching, self.findings)

    def named(self, name: str) -> str:
        """Convert a kind or a relation between the canonical order and the given one."""
        return name if not self.is_swapped else _MIRRORED.get(name, name)

    @cached_property
    def kinds(self) -> list[str]:
        return [self.named(candidate.kind) for candidate in self.candidates]

    @cached_property
    def passage_texts(self) -> dict[int, list[str]]:
        """The texts of each passage that needs reading, is on both sides, and is not too long."""
        to_read = (c.passage for c in self.candidates if needs_reading(self.matching, c))
        parts: dict[int, list[list[str]]] = {passage: [[], []] for passage in to_read}
        for number, (side, doc) in enumerate(zip(self.matching.sides, self.docs, strict=True)):
            sentences = [term.sentence for term in side.terms]
            for _, run in groupby(range(len(sentences)), sentences.__getitem__):
                terms = list(run)
                if (passage := side.passages[terms[0]]) in parts:
                    start, end = self._tokens(number, terms[0], terms[-1])
                    parts[passage][number].append(doc[start:end].text_with_ws)
        texts = {key: [" ".join("".join(s).split()) for s in both] for key, both in parts.items()}
        return {n: both for n, both in texts.items() if all(0 < len(t) <= LONGEST for t in both)}

    @cached_property
    def entailments(self) -> dict[int, Features]:
        """The encoder's output for each passage that it reads."""
        if self.entail is None:
            return {}
        return {key: both_ways(self.entail, *both) for key, both in self.passage_texts.items()}

    def phrase_texts(self, phrases: Phrases) -> list[str]:
        sides = zip(self.matching.sides, phrases, strict=True)
        return [" ".join(map(side.written, phrase))[:LONGEST] for side, phrase in sides]

    @cached_property
    def log_odds(self) -> np.ndarray:
        """How likely each candidate matters, before any calibration."""
        candidates = self.candidates
        scores = self.network("differences")([candidate.features for candidate in candidates])[:, 0]
        if self.entailments:
            network = self.judge.network("differences", "entailed")
            scores = with_entailments(scores, candidates, self.entailments, network)
        return overruled(scores, candidates)

    def _is_synonym(self, phrases: Phrases) -> bool:
        """Tell whether an edit of these phrases has the kind "synonym"."""
        is_short = all(0 < len(phrase) <= _LONGEST_SYNONYM for phrase in phrases)
        return is_short and kind_of(*self.spans(phrases)) == "synonym"

    def judged(self, log_odds: np.ndarray) -> Judgement:
        probs = sigmoid(calibrated(log_odds, self.kinds, self.judge.checked_calibration()))
        passed_kinds = ["grammar"] if self.judge.copy_editing else []
        return grade(
            self.candidates,
            probs,
            self.findings,
            self.judge.strictness,
            passed_kinds,
            self._is_synonym,
        )

    @cached_property
    def judgement(self) -> Judgement:
        return self.judged(self.log_odds)

    def difference(self, place: Graded) -> Difference:
        """Describe one place, whatever its verdict."""
        kind, reason = place.kind, place.reason
        if kind == "other" and not all(place.phrases):
            kind = "added" if place.phrases[1] else "dropped"
        if reason == reason_for(CHANGED, kind):
            reason = reason_for(CHANGED, self.named(kind))
        spans, prob = self.spans(place.phrases), round(place.prob, 4)
        return Difference(*spans, self.named(kind), prob, place.verdict, reason)

    @cached_property
    def differences(self) -> list[Difference]:
        """The places that are not `same`, in the target's order."""
        places = (p for p in self.judgement.places if p.is_listed and p.verdict != SAME)
        by_prob = sorted(map(self.difference, places), key=attrgetter("prob"))
        spans_of = attrgetter("target.start", "target.end", "source.start", "source.end")
        likeliest = {spans_of(difference): difference for difference in by_prob}
        return sorted(likeliest.values(), key=spans_of)

    def spans(self, phrases: Phrases) -> tuple[Span, Span]:
        """Return the source's Span and the target's, for two phrases."""
        in_order = []
        for index, phrase in enumerate(phrases):
            if phrase:
                first, last = min(phrase), max(phrase)
                if not all(phrases):
                    first, last = self.matching.sides[index].with_its_marks(first, last)
                start, end = self._tokens(index, first, last)
            else:
                before = self._last_equals[1 - index][phrases[1 - index][0]]
                start = end = 0 if before is None else self._tokens(index, before)[1]
            in_order.append(shared_span(self.docs[index][start:end]))
        source, target = self.reordered(in_order)
        return source, target

    @cached_property
    def _last_equals(self) -> list[list[int | None]]:
        """For each term, the other text's equal of the last term before it that has one."""
        equals: list[list[int | None]] = [[None], [None]]
        for side, side_equals in zip(self.matching.sides, equals, strict=True):
            for index in range(len(side.terms)):
                side_equals.append(side.equal.get(index, side_equals[-1]))
        return equals

    def _tokens(self, at_side: int, first: int, last: int | None = None) -> tuple[int, int]:
        """Return the range of the tokens of a term, or of all up to the `last`."""
        side = self.matching.sides[at_side]
        words = side.terms[first].start, side.terms[first if last is None else last].end
        start, end = token_range(side.text, words)
        if self._as_read[at_side] is self.docs[at_side]:
            return start, end
        read, doc = self._as_read[at_side][start:end], self.docs[at_side]
        now: Any = doc.char_span(read.start_char, read.end_char, alignment_mode="expand")
        return now.start, now.end

    @cached_property
    def terms(self) -> list[dict[int, int]]:
        """On each side, the term of each token that is in one."""
        return [
            {
                token: term
                for term in range(len(side.terms))
                for token in range(*self._tokens(number, term))
                if not doc[token].is_space
            }
            for number, (side, doc) in enumerate(zip(self.matching.sides, self.docs, strict=True))
        ]

    def phrases(self, source: Sequence[int], target: Sequence[int]) -> Phrases:
        """Return the terms of some tokens."""
        in_source, in_target = (
            sorted({terms[i] for i in tokens if i in terms})
            for terms, tokens in zip(self.terms, self.reordered((source, target)), strict=True)
        )
        return in_source, in_target

    def with_values_in_place(self, links: Sequence[Link]) -> list[Link]:
        """Mend links of tokens where a value was linked with its equal in another role."""
        mended: list[Link] = []
        for link in chain(*self.matching.paths):
            a, b = self.reordered([range(*self._tokens(side, i)) for side, i in enumerate(link)])
            mended += links_between(a, b)
        taken = [{link[side] for link in mended} for side in (0, 1)]
        return mended + [(i, j) for i, j in links if i not in taken[0] and j not in taken[1]]

    def relation(self, source: Sequence[int], target: Sequence[int]) -> str:
        phrases = self.phrases(source, target)
        if not all(phrases):
            return "none"
        features = relation_features(self.matching, phrases)
        if plain := plain_relation(features):
            return self.named(plain)
        network = self.network("relations")
        if self.entail is not None:
            features |= both_ways(self.entail, *self.phrase_texts(phrases))
            network = self.judge.network("relations", "entailed")
        return self.named(RELATIONS[network([features])[0].argmax()])

    def token_differences(self) -> tuple[np.ndarray, np.ndarray]:
        by_side = []
        for index, (doc, terms) in enumerate(zip(self.docs, self.terms, strict=True)):
            by_side.append(values := np.zeros(len(doc), np.float32))
            by_term = term_differences(self.matching, index, self.network("terms"))
            values[list(terms)] = by_term[list(terms.values())]
        source, target = self.reordered(by_side)
        for difference in self.differences:  # equal words in another role do not say the same
            for values, span in ((source, difference.source), (target, difference.target)):
                within = values[span.start : span.end]
                within.clip(difference.prob / 2, out=within)
        return source, target


def calibrate(meanings: Iterable[JudgedPair], same: np.ndarray) -> Calibration:
    """Fit how much each kind of difference matters to a user's verdicts on whole pairs."""
    log_odds, kinds = zip(*((pair.log_odds, pair.kinds) for pair in meanings), strict=True)
    return fit_calibration(list(log_odds), list(kinds), same)
