"""A result's differences in meaning, as Spans of its Docs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import attrgetter

import numpy as np
from spacy.tokens import Doc, Span

from ..aligners import Cells
from ..aligners.cells import Link
from ..aligners.prediction import Pair
from ..aligners.symmetry import longer_first
from ..aligners.tokens import to_words, token_range, word_of
from ..english import read_parsed, read_unparsed
from ..english.likeness import TABLES
from ..english.tables import load_tables
from ..revisions.edits import derived, shared_span
from ..text.reading import PARSE
from .entailment import Entail, of_candidates, of_phrases
from .matching import Matching
from .phrases import Phrases
from .plain import PLAIN_LOG_ODDS
from .relations import RELATIONS, plain_relation, relation_features, term_differences
from .rewordings import Candidate
from .verdicts import Calibration, calibrated, find_candidates, fit_calibration, judge
from .weights import Fits, load_entailment_fits, load_fits

_MIRRORED = {"added": "dropped", "more specific": "less specific"}
_MIRRORED |= {other: name for name, other in _MIRRORED.items()}


@dataclass(frozen=True, eq=False)
class Difference:
    """Where one side has nothing, its Span is empty and marks the place."""

    source: Span
    target: Span
    kind: str  # value, name, negation, modality, opposite, roles, added, dropped or other
    prob: float  # that it changes the meaning
    source_text: str = derived(attrgetter("source.text"))
    target_text: str = derived(attrgetter("target.text"))

    def __repr__(self) -> str:
        texts = " -> ".join(repr(span.text) for span in (self.source, self.target))
        return f"{self.kind} {texts} ({self.prob:.2f})"


class JudgedPair:
    """Two Docs compared in canonical order, so that swapping them mirrors every answer."""

    def __init__(
        self,
        docs: tuple[Doc, Doc],
        cells: Cells,
        calibration: Calibration | None = None,
        entail: Entail | None = None,
    ) -> None:
        self.is_parsed = all(doc.has_annotation(name) for doc in docs for name in PARSE)
        self.calibration, self.entail = calibration, entail
        texts = (
            read_parsed(doc) if self.is_parsed else read_unparsed(doc, load_tables(TABLES))
            for doc in docs
        )
        given = Pair(*texts)
        words, ordered = to_words(cells, *given), longer_first(given)
        self.way = 1 if ordered is given else -1  # a step that puts two things in the other order
        self.docs = docs[:: self.way]
        self.matching = Matching(*ordered, words if ordered is given else words.mirrored())

    @cached_property
    def fits(self) -> Fits:
        return load_fits(self.is_parsed)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return find_candidates(self.matching)

    def named(self, name: str) -> str:
        """A kind or a relation, between the canonical order and the given one."""
        return name if self.way == 1 else _MIRRORED.get(name, name)

    @cached_property
    def kinds(self) -> list[str]:
        return [self.named(one.kind) for one in self.candidates]

    @cached_property
    def log_odds(self) -> np.ndarray:
        """Of the candidates, before any calibration."""
        found = self.fits.differences([one.features for one in self.candidates])[:, 0]
        if self.entail is not None:
            rows = of_candidates(self.entail, self.matching, self.candidates, found)
            found = found + load_entailment_fits().differences(rows)[:, 0] * list(map(bool, rows))
        is_plain = ["plain" in one.features for one in self.candidates]
        return np.where(is_plain, found.clip(PLAIN_LOG_ODDS), found)

    @cached_property
    def verdict(self) -> tuple[float, list[Difference]]:
        log_odds = calibrated(self.log_odds, self.kinds, self.calibration)
        same, shown = judge(self.candidates, log_odds)
        found = [
            Difference(*self.spans(self.candidates[at].phrases), self.kinds[at], round(prob, 4))
            for at, prob in shown.items()
        ]
        found.sort(key=lambda one: (one.target.start, one.target.end, one.source.start))
        return float(np.floor(same * 1e4) / 1e4), found

    def spans(self, phrases: Phrases) -> tuple[Span, Span]:
        """The source's and the target's."""
        found = []
        for at, phrase in enumerate(phrases):
            if phrase:
                first, last = min(phrase), max(phrase)
                if not all(phrases):
                    first, last = self.matching.sides[at].with_its_marks(first, last)
                start, end = self._tokens(at, first)[0], self._tokens(at, last)[1]
            else:
                before = self._last_equals[1 - at][phrases[1 - at][0]]
                start = end = 0 if before is None else self._tokens(at, before)[1]
            found.append(shared_span(self.docs[at][start:end]))
        source, target = found[:: self.way]
        return source, target

    @cached_property
    def _last_equals(self) -> list[list[int | None]]:
        """For each term, the other text's equal of the last term before it that has one."""
        found: list[list[int | None]] = [[None], [None]]
        for side, own in zip(self.matching.sides, found, strict=True):
            for at in range(len(side.terms)):
                own.append(side.equal.get(at, own[-1]))
        return found

    def _tokens(self, at_side: int, at: int) -> tuple[int, int]:
        side = self.matching.sides[at_side]
        term = side.terms[at]
        return token_range(side.text, (term.start, term.end))

    @cached_property
    def terms(self) -> list[dict[int, int]]:
        """On each side, the term of each token that is in one."""
        return [
            {at: side.of_word[word] for at, word in word_of(side.text).items()}
            for side in self.matching.sides
        ]

    def phrases(self, source: Sequence[int], target: Sequence[int]) -> Phrases:
        """The terms of some tokens."""
        ours, theirs = (
            sorted({terms[at] for at in tokens if at in terms})
            for terms, tokens in zip(self.terms, (source, target)[:: self.way], strict=True)
        )
        return ours, theirs

    def with_values_in_place(self, links: Sequence[Link]) -> list[Link]:
        """Links of tokens, mended where a value was linked with its equal in another role."""
        mended: list[Link] = []
        for path in self.matching.paths:
            for link in path:
                a, b = [range(*self._tokens(side, at)) for side, at in enumerate(link)][:: self.way]
                mended += zip(a, b, strict=True) if len(a) == len(b) else product(a, b)
        taken = [{link[side] for link in mended} for side in (0, 1)]
        return mended + [(i, j) for i, j in links if i not in taken[0] and j not in taken[1]]

    def touching(self, source: Sequence[int], target: Sequence[int]) -> list[int]:
        """The places among the candidates of the rewordings of these tokens."""
        phrases = self.phrases(source, target)
        return [
            at
            for at, one in enumerate(self.candidates)
            if "reordered" not in one.features
            and any(set(a) & set(b) for a, b in zip(one.phrases, phrases, strict=True))
        ]

    def relation(self, source: Sequence[int], target: Sequence[int]) -> str:
        phrases = self.phrases(source, target)
        if not all(phrases):
            return "none"
        features = relation_features(self.matching, phrases)
        if plain := plain_relation(features):
            return self.named(plain)
        network = self.fits.relations
        if self.entail is not None:
            features |= of_phrases(self.entail, self.matching, phrases)
            network = load_entailment_fits().relations
        return self.named(RELATIONS[network([features])[0].argmax()])

    def token_differences(self) -> tuple[np.ndarray, np.ndarray]:
        found = []
        for at, (doc, terms) in enumerate(zip(self.docs, self.terms, strict=True)):
            found.append(values := np.zeros(len(doc), np.float32))
            by_term = term_differences(self.matching, at, self.fits.terms)
            values[list(terms)] = by_term[list(terms.values())]
        source, target = found[:: self.way]
        for one in self.verdict[1]:  # equal words in another role do not say the same
            for values, span in ((source, one.source), (target, one.target)):
                values[span.start : span.end].clip(one.prob / 2, out=values[span.start : span.end])
        return source, target


def calibrate(meanings: Iterable[JudgedPair], same: np.ndarray) -> Calibration:
    """Fit how much each kind of difference matters to a user's verdicts on whole pairs."""
    found = [(meaning.log_odds, meaning.kinds) for meaning in meanings]
    return fit_calibration([one for one, _ in found], [kinds for _, kinds in found], same)
