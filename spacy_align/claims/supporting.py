"""`support`: check each claim of an answer against its sources."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import AlignError, NotText, quote
from ..judge.comparison import Difference
from ..judge.verdicts import CHANGED, reason_for
from ..judge.weights import Calibration
from ..learning import log_odds_of, sigmoid
from ..pipeline.component import find_aligner
from ..pipeline.inputs import as_doc
from ..revisions.edits import shared_span
from .checking import Check, compare_with_evidence, find_evidence
from .claim import DOUBTFUL_BELOW, SUPPORTED_FROM, Claim, Claims
from .retrieval import CONTENT_WEIGHT, key_and_weight
from .scoring import Scored, load_scorer
from .sources import Sources, Texts
from .word_encoder import load_word_encoder

MARKED_FROM = 0.25  # the probability that a word is unsupported
_NEAR_WORST = 0.4  # a marked word has at least this share of the worst word's probability
_CITED_COVER = 0.75  # the share of the best evidence's words that a cited source must hold


def support(
    nlp: Language, sources: Texts | Sources, answer: str | Doc | Span, question: str | None = None
) -> Claims:
    """Find each claim's evidence, and say how likely the sources support it and its words.

    `sources` are one text or record, a list or dict of those, or `Sources` made from them. The
    `question` helps to read a short answer, and supports nothing.
    """
    if not isinstance(answer, str | Doc | Span):
        raise NotText(f"The answer is {quote(answer)}. Pass a string or a Doc.")
    if not isinstance(question, str | None):
        raise NotText(f"The question is {quote(question)}. Pass a string.")
    known = sources.check(nlp) if isinstance(sources, Sources) else Sources(nlp, sources)
    doc, aligner = as_doc(nlp, answer, "answer", copy=False), find_aligner(nlp)
    if len(doc) > aligner.max_tokens:
        raise AlignError(
            f"The answer has {len(doc):,} tokens, and the limit is {aligner.max_tokens:,}. Split "
            "it, or raise `max_tokens`."
        )
    checks = find_evidence(known, doc, question)
    compare_with_evidence(nlp, checks)
    model, calibration = aligner.predictor, aligner.judge.checked_calibration()
    scorer = load_scorer(model.judge_version, "parsed" if model.annotations else "unparsed")
    encode = (lambda *texts: load_word_encoder(model)(*texts)) if model.entails else None
    claims = []
    for check in (check for check in checks if len(check.span)):
        claim = (
            _with_evidence(check, scorer(check, encode))
            if check.sentences
            else _without_evidence(check)
        )
        claims.append(replace(claim, miscited=_miscited(check, claim)))
    score = scorer.answer([claim.score for claim in claims if claim.checked], model.entails)
    claims = [replace(claim, score=_calibrated(claim.score, calibration)) for claim in claims]
    return Claims(claims, _calibrated(score, calibration))


def _calibrated(score: float, calibration: Calibration) -> float:
    scale, shift = calibration.get("support", (1, 0))
    is_fixed = score in (0, 1)  # no evidence, or no claim
    return (
        score
        if is_fixed
        else round(float(sigmoid(scale * log_odds_of(np.array(score)) + shift)), 4)
    )


def _without_evidence(check: Check) -> Claim:
    span, claimed, start = check.span, check.part.claimed, check.part.start
    if not claimed:
        return Claim(span, 1.0, checked=False, token_scores=np.ones(len(span), np.float32))
    is_claimed = [bool(claimed[t.idx - start : t.idx - start + len(t)].strip()) for t in span]
    first, *_, last = [*np.flatnonzero(is_claimed).tolist() * 2] or (0, len(span) - 1)
    scores = 1 - np.array(is_claimed, np.float32)
    return Claim(span, 0.0, unsupported=[shared_span(span[first : last + 1])], token_scores=scores)


def marked_terms(scored: Scored) -> np.ndarray:
    """Flag the terms to show as unsupported. A doubtful claim has at least its worst."""
    probs, score = sigmoid(scored.terms), 1 - sigmoid(np.array(scored.claim))
    least = min(MARKED_FROM, probs.max()) if score < DOUBTFUL_BELOW else MARKED_FROM
    return (probs >= max(least, _NEAR_WORST * probs.max())) & (score < SUPPORTED_FROM)


def joined_spans(spans: Iterable[Span], flags: Iterable[bool]) -> Iterator[Span]:
    """Join the flagged Spans that follow each other. Punctuation at a run's ends is left out."""
    runs: list[list[Span]] = [[]]
    for span, flag in zip(spans, flags, strict=True):
        if flag:
            runs[-1].append(span)
        elif runs[-1]:
            runs.append([])
    for run in runs:
        if words := [span for span in run if not all(token.is_punct for token in span)]:
            yield shared_span(words[0].doc[words[0].start : words[-1].end])


def _differences(check: Check) -> Iterator[Difference]:
    for phrases, kind, prob in check.comparison.differences:
        said, claimed = check.comparison.pair.spans(phrases)
        source, target = check.evidence.span(said), check.claim.span(claimed)
        if source is not None:
            target = check.span[:0] if target is None else target  # it is in the claim's context
            reason = reason_for(CHANGED, kind)
            yield Difference(
                shared_span(source), shared_span(target), kind, round(prob, 4), CHANGED, reason
            )


def _with_evidence(check: Check, scored: Scored) -> Claim:
    span, sources = check.span, check.sources
    score = round(1 - float(sigmoid(np.array(scored.claim))), 4)
    terms = [term for term in check.term_spans if term is not None]
    token_scores = np.ones(len(span), np.float32)
    for term, prob in zip(terms, sigmoid(scored.terms).tolist(), strict=True):
        token_scores[max(term.start - span.start, 0) : term.end - span.start] = 1 - prob
    unsupported = list(joined_spans(terms, marked_terms(scored)))
    differences = list(_differences(check)) if score < DOUBTFUL_BELOW else []
    marked = {token.i for one in unsupported for token in one}
    origins = (
        (
            check.evidence.origin(check.evidence.doc[i].idx),
            check.claim.origin(check.claim.doc[j].idx),
        )
        for i, j in check.links
    )
    links: Any = [(a, b) for a, b in origins if a is not None and b is not None]
    used = {a for a, b in links if key_and_weight(b.text)[1] > CONTENT_WEIGHT}
    used.update(one.source.doc[max(one.source.end - 1, 0)] for one in differences)
    kept = [
        at
        for at in check.sentences
        if any(t is not None and t in used for t in sources.excerpt(at).origins)
    ]
    names, evidence, paths = map(
        list, zip(*sources.spans(kept or check.sentences[:1]), strict=True)
    )
    links = [
        (a, b)
        for a, b in dict.fromkeys(links)
        if b.i not in marked and any(a.doc is s.doc and s.start <= a.i < s.end for s in evidence)
    ]
    differences.sort(key=lambda one: one.target.start)
    return Claim(
        span,
        min(max(score, 1e-4), 0.9999),
        evidence,
        names,
        unsupported,
        differences,
        links,
        True,
        token_scores,
        (),
        paths,
    )


def _miscited(check: Check, claim: Claim) -> Sequence[Hashable]:
    """List the cited sources that hold too little of the claim, and numbers that name no source."""
    sources, part = check.sources, check.part
    cited = {citation: sources.cited(citation) for citation in part.cited if claim.checked}
    # A single source may number its own passages.
    found: list[Hashable] = [
        citation
        for citation, at in cited.items()
        if at is None and citation.isdecimal() and len(sources.names) > 1
    ]
    known = [at for at in dict.fromkeys(cited.values()) if at is not None]
    for at in known:
        cover = sources.index.search(part.claimed, part.context, at)[1]
        # Several cited sources may each hold a part.
        if claim.score < DOUBTFUL_BELOW or cover < _CITED_COVER * check.cover / len(known):
            found.append(sources.names[at])
    return found
