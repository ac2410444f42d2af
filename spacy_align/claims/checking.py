"""Find each claim's evidence, and compare the two. `scoring` then weighs what was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..aligners import SURE
from ..aligners.prediction import Pair
from ..aligners.tokens import to_tokens, token_range
from ..judge.comparison import JudgedPair
from ..pipeline.batching import in_batches
from ..pipeline.component import find_aligner
from .answers import AnswerPart, read_answer
from .contradictions import ClaimComparison
from .excerpts import Excerpt
from .features import Columns, claim_features
from .retrieval import search_words
from .sources import Sources

_BATCH = 64  # claims


@dataclass(eq=False)
class Check:
    """One part of an answer. Without evidence, it has only its first four fields."""

    part: AnswerPart
    span: Span
    sources: Sources
    sentences: Sequence[int] = ()  # of the sources, best first
    cover: float = 0.0  # the share of the claim's words in those
    claim: Excerpt = None  # type: ignore[assignment]
    evidence: Excerpt = None  # type: ignore[assignment]
    comparison: ClaimComparison = None  # type: ignore[assignment]
    links: Sequence[tuple[int, int]] = ()  # of the tokens of `evidence` and `claim`

    @cached_property
    def term_spans(self) -> list[Span | None]:
        """Each term of the claim in the answer; None for one of its context."""
        side, doc = self.comparison.claim, self.claim.doc
        ranges = (token_range(side.text, term[:2]) for term in side.terms)
        return [self.claim.span(doc[start:end]) for start, end in ranges]

    @cached_property
    def is_own(self) -> np.ndarray:
        return np.array([span is not None for span in self.term_spans])

    def features(self) -> Columns:
        return claim_features(self.comparison, self.sources, self.sentences, self.is_own)


def find_evidence(sources: Sources, doc: Doc, question: str | None = None) -> list[Check]:
    """Cut an answer into its parts, and search the sources for each claim."""
    checks, offsets = [], doc.to_array("IDX").astype(int)
    for part in read_answer(doc.text, sources.given_names, question):
        start, end = np.searchsorted(offsets, (part.start, part.end)).tolist()
        if not search_words(part.claimed):
            part.claimed = ""
        checks.append(check := Check(part, doc[start:end], sources))
        if part.claimed:
            check.sentences, check.cover = sources.index.search(part.claimed, part.context)
            if not check.sentences:  # what stands under a lead-in may contradict an unknown item
                check.sentences = sources.index.search(part.context)[0] if part.context else []
    return checks


def compare_with_evidence(nlp: Language, checks: Sequence[Check]) -> None:
    """Parse and align the claims that have evidence, and fill in their `Check`s."""
    aligner = find_aligner(nlp)
    model, parser = aligner.predictor.for_support, aligner.parser(nlp)
    judge = aligner.judge._replace(entailment=False, calibration=None)
    for batch in in_batches((check for check in checks if check.sentences), _BATCH, lambda _: 0):
        for check in batch:
            part = check.part
            check.claim = Excerpt.of(nlp, check.span.doc, part.start, part.claimed, part.context)
        evidence = [
            [check.sources.excerpt(at) for at in sorted(check.sentences)] for check in batch
        ]
        excerpts = [*dict.fromkeys(e for some in evidence for e in some), *(c.claim for c in batch)]
        for excerpt, parsed in zip(excerpts, parser([one.doc for one in excerpts]), strict=True):
            excerpt.doc = parsed
            parsed.tensor = parsed.tensor[:0].copy()  # most of a parsed Doc's memory
        for check, some in zip(batch, evidence, strict=True):
            check.evidence = Excerpt.join(some)
        pairs = [
            Pair(model.read(check.evidence.doc), model.read(check.claim.doc)) for check in batch
        ]
        for check, pair, found in zip(
            batch, pairs, model.predict(pairs, aligner.options), strict=True
        ):
            cells, docs = to_tokens(found, *pair).cells, (check.evidence.doc, check.claim.doc)
            check.links = cells.links(SURE)
            check.comparison = ClaimComparison(JudgedPair(docs, cells, judge))
