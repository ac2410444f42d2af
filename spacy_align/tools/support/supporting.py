"""`support`: check each claim of an answer against its sources."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...errors import AlignError, NotText, quote, warn_once
from ...learning import log_odds_of, sigmoid
from ...meaning.claims.asides import Citation
from ...meaning.claims.claim import DOUBTFUL_BELOW, Claim, Claims
from ...meaning.claims.premises import load_reader, read_all
from ...meaning.claims.retrieval import CONTENT_WEIGHT, key_and_weight
from ...meaning.claims.scoring import COPIED, Scored, load_scorer, marked_terms
from ...meaning.judge.judged_pair import Difference
from ...meaning.judge.settings import Judge
from ...meaning.judge.verdicts import CHANGED, reason_for
from ...meaning.revisions.edits import shared_span
from ...pipeline.as_doc import as_doc
from ...pipeline.component import find_aligner
from .checking import Check, compare_with_evidence, find_evidence
from .sources import Sources, Texts

_OLD_CALIBRATION = (
    "This model's calibration of `support` was fitted to an earlier release's scores, and is not "
    "applied. Fit it again: spacy-align refit ANSWERS --model OLD.model -o NEW.model"
)
_CITED_COVER = 0.75  # the share of the best evidence's words that a cited source must hold


def support(
    nlp: Language, sources: Texts | Sources, answer: str | Doc | Span, question: str | None = None
) -> Claims:
    """Find each claim's evidence, and say how likely the sources support it and its words.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    sources: One text or record, a list or dict of those, or `Sources` made from them.
    answer (str, Doc or Span): The text to check.
    question (str or None): It helps to read a short answer, and supports nothing.
    RETURNS (Claims): A `Claim` for each sentence, list item or cell, and the answer's `score`.
    """
    if not isinstance(answer, str | Doc | Span):
        raise NotText(f"The answer is {quote(answer)}. Pass a string or a Doc.")
    if not isinstance(question, str | None):
        raise NotText(f"The question is {quote(question)}. Pass a string.")
    known = sources if isinstance(sources, Sources) else Sources(nlp, sources)
    if known.nlp is not nlp:
        raise AlignError("These Sources are of another pipeline. Make them with this `nlp`.")
    doc, aligner = as_doc(nlp, answer, "answer", copy=False), find_aligner(nlp)
    if len(doc) > aligner.max_tokens:
        raise AlignError(
            f"The answer has {len(doc):,} tokens, and the limit is {aligner.max_tokens:,}. Split "
            "it, or raise `max_tokens`."
        )
    checks = [check for check in find_evidence(known, doc, question) if len(check.span)]
    compare_with_evidence(nlp, checks)
    unread = [c for c in checks if c.sentences and c.is_own.any() and not c.is_copy]
    questions = [check.question() for check in unread]
    readings = read_all(load_reader(aligner.entailment), questions) if unread else []
    scorer = load_scorer()
    scored = dict(zip(unread, map(scorer, (c.facts for c in unread), readings), strict=True))
    claims = [_claim(check, scored.get(check)) for check in checks]
    scores = [claim.score for claim in claims if claim.checked]
    # An answer with no claim passes only if it declines.
    score = scorer.answer(scores) if scores else float(any(check.part.declines for check in checks))
    claims = [replace(claim, score=_calibrated(claim.score, aligner.judge)) for claim in claims]
    return Claims(claims, _calibrated(score, aligner.judge))


def _calibrated(score: float, judge: Judge) -> float:
    fit = (judge.calibration or {}).get("support")
    if fit and judge.calibrated_to != judge.version:
        warn_once(_OLD_CALIBRATION)
    elif fit and score not in (0, 1):  # those are for no evidence, and no claim
        score = float(sigmoid(fit[0] * log_odds_of(np.array(score)) + fit[1]))
    return round(score, 4)


def _claim(check: Check, scored: Scored | None) -> Claim:
    if not check.part.claimed:
        return Claim(check.span, 1.0, checked=False, token_scores=np.ones(len(check.span), "f"))
    if check.is_copy:
        scored = Scored(COPIED, np.zeros(check.is_own.sum()))
    claim = _without_evidence(check) if scored is None else _with_evidence(check, scored)
    wrong = dict(_miscited(check))
    places: Any = (check.span.doc.char_span(*c[1:], alignment_mode="expand") for c in wrong)
    names = list(dict.fromkeys(wrong.values()))
    return replace(claim, statement=check.part.statement, miscited=names, miscitations=list(places))


def _without_evidence(check: Check) -> Claim:
    span, claimed, start = check.span, check.part.claimed, check.part.start
    is_claimed = [bool(claimed[t.idx - start : t.idx - start + len(t)].strip()) for t in span]
    first, *_, last = [*np.flatnonzero(is_claimed).tolist() * 2] or (0, len(span) - 1)
    unsupported, token_scores = [shared_span(span[first : last + 1])], 1 - np.array(is_claimed, "f")
    reason = "no sentence of the sources comes near"
    return Claim(span, 0.0, unsupported=unsupported, token_scores=token_scores, reason=reason)


def _joined_spans(spans: Iterable[Span], flags: Iterable[bool]) -> Iterator[Span]:
    """Join the flagged Spans that follow each other. Punctuation at a run's ends is left out."""
    for is_flagged, run in groupby(zip(spans, flags, strict=True), itemgetter(1)):
        words = [span for span, _ in run if not all(token.is_punct for token in span)]
        if is_flagged and words:
            yield shared_span(words[0].doc[words[0].start : words[-1].end])


def _differences(check: Check) -> Iterator[Difference]:
    for phrases, kind, prob in check.comparison.differences:
        said, claimed = check.comparison.pair.spans(phrases)
        source, target = check.evidence.span(said), check.claim.span(claimed)
        if source is not None:
            target = check.span[:0] if target is None else target  # it is in the claim's context
            spans = shared_span(source), shared_span(target)
            yield Difference(*spans, kind, round(prob, 4), CHANGED, reason_for(CHANGED, kind))


def _with_evidence(check: Check, scored: Scored) -> Claim:
    span, sources, fails = check.span, check.sources, scored.score < DOUBTFUL_BELOW
    terms = [term for term in check.term_spans if term is not None]
    is_marked = marked_terms(scored, check.comparison.differing()[check.is_own] if fails else None)
    token_scores = np.ones(len(span), np.float32)
    lacks = is_marked & (scored.lacking if fails else True)
    is_blamed = lacks if lacks.any() else is_marked
    term_scores = (1 - scored.words) * np.where(is_blamed, scored.score, 1)
    for term, score in zip(terms, term_scores.tolist(), strict=True):
        token_scores[max(term.start - span.start, 0) : term.end - span.start] = score
    unsupported = list(_joined_spans(terms, is_marked))
    if fails and not unsupported:
        unsupported = [shared_span(span)]
    differences = sorted(_differences(check), key=lambda d: d.target.start) if fails else []
    links = check.original_links()
    used = {a for a, b in links if key_and_weight(b.text)[1] > CONTENT_WEIGHT}
    used.update(d.source.doc[max(d.source.end - 1, 0)] for d in differences)
    kept = [i for i in check.sentences if not used.isdisjoint(sources.excerpt(i).origins)]
    is_shown = not fails or scored.is_contradicted or check.part.context
    shown: Any = sources.spans(kept or check.sentences[: bool(is_shown)])
    names, evidence, paths = ([piece[column] for piece in shown] for column in range(3))
    marked = {token.i for marks in unsupported for token in marks}
    in_evidence = {token for piece in evidence for token in piece}
    links = [(a, b) for a, b in links if b.i not in marked and a in in_evidence]
    return Claim(
        span,
        min(max(scored.score, 1e-4), 0.9999),
        evidence,
        names,
        unsupported,
        differences,
        links,
        token_scores=token_scores,
        paths=paths,
        reason=scored.reason,
        is_contradicted=scored.is_contradicted,
    )


def _miscited(check: Check) -> Iterator[tuple[Citation, Any]]:
    """Yield the citations of sources that hold too little of the claim, or that do not exist."""
    sources = check.sources
    cited = {citation: sources.cited(citation.name) for citation in check.part.cited}
    count = len(set(cited.values()) - {None})
    for citation, source in cited.items():
        if source is None:  # a single source may number its own passages
            if citation.name.isdecimal() and len(sources.names) > 1:
                yield citation, citation.name
        # Several cited sources may each hold a part.
        elif check.search(source)[1] < _CITED_COVER * check.cover / count:
            yield citation, sources.names[source]
