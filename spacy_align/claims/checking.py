"""`support`: check each sentence of an answer against its sources."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import AlignError, NotText, quote
from ..judge.comparison import Difference, JudgedPair
from ..learning import sigmoid
from ..learning.network import Features
from ..model.entailment import load_entailment
from ..pipeline.aligning import BatchAligner
from ..pipeline.inputs import as_doc
from ..results.alignment import Alignment
from ..revisions.edits import shared_span
from .answers import find_claims, markup
from .claim import Claim
from .evidence import BACKED, ClaimScorer, load_weights, probability
from .retrieval import key_and_weight
from .sources import Excerpt, Sources, Texts

_LONGEST = 120  # tokens of a claim; a longer sentence is checked in parts


class Checked(NamedTuple):
    claim: Claim
    fit: str  # the weights that score it
    features: Features  # empty if there was nothing to weigh


class _Found(NamedTuple):
    span: Span
    claim: Excerpt
    pieces: list[int]


def support(nlp: Language, sources: Texts | Sources, answer: str | Doc | Span) -> list[Claim]:
    """For each sentence of the answer: its evidence, and how likely the sources support it.

    `sources` are one text, a list, a dict of name to text, or `Sources` made from those.
    """
    return [one.claim for one in check_answer(nlp, sources, answer)]


def check_answer(
    nlp: Language, sources: Texts | Sources, answer: str | Doc | Span
) -> list[Checked]:
    if not isinstance(answer, str | Doc | Span):
        raise NotText(f"The answer is {quote(answer)}. Pass a string or a Doc.")
    known = sources.check(nlp) if isinstance(sources, Sources) else Sources(nlp, sources)
    doc, aligner = as_doc(nlp, answer, "answer", copy=False), BatchAligner(nlp, copy=False)
    if len(doc) > aligner.aligner.max_tokens:
        raise AlignError(
            f"The answer has {len(doc):,} tokens, and the limit is "
            f"{aligner.aligner.max_tokens:,}. Split it, or raise `max_tokens`."
        )
    done, found = [], []
    for span, claim in _claims(nlp, doc):
        if claim is None:
            done.append(Checked(Claim(span, 1.0, checked=False), "", {}))
        elif pieces := known.index.search([token.text for token in claim.tokens]):
            found.append(_Found(span, claim, pieces))
        else:
            done.append(Checked(Claim(span, 0.0, unsupported=[span]), "", {}))
    evidence = [[known.excerpt(at) for at in sorted(one.pieces)] for one in found]
    new = [*dict.fromkeys(e for own in evidence for e in own), *(one.claim for one in found)]
    for excerpt, parsed in zip(new, aligner.parser([one.doc for one in new]), strict=True):
        excerpt.doc = parsed
        parsed.tensor = parsed.tensor[:0].copy()  # most of a parsed Doc's memory
    joined = list(map(Excerpt.join, evidence))
    results = aligner([(e.doc, one.claim.doc) for e, one in zip(joined, found, strict=True)])
    done += (_checked(known, *each) for each in zip(found, joined, results, strict=True))
    return sorted(done, key=lambda one: one.claim.span.start)


def _claims(nlp: Language, doc: Doc) -> list[tuple[Span, Excerpt | None]]:
    text, offsets = doc.text, doc.to_array("IDX").astype(int)
    skipped = {at for span in markup(text) for at in range(*span)}
    found: list[tuple[Span, Excerpt | None]] = []
    for *characters, is_claim in find_claims(text):
        start, end = np.searchsorted(offsets, characters).tolist()
        cuts = np.linspace(start, end, 2 + (end - start) // _LONGEST).astype(int).tolist()
        for span in (doc[a:b] for a, b in pairwise(cuts) if a < b):
            tokens = [t for t in span if not skipped.issuperset(range(t.idx, t.idx + len(t)))]
            has_words = any(key_and_weight(token.text)[0] for token in tokens)
            found.append((span, Excerpt.of(nlp, tokens) if is_claim and has_words else None))
    return found


def _checked(known: Sources, found: _Found, evidence: Excerpt, result: Alignment) -> Checked:
    meaning = JudgedPair((result.source, result.target), result.cells)
    side, probs = int(meaning.way == 1), sigmoid(meaning.log_odds).tolist()
    scorer = ClaimScorer(meaning.matching, side, meaning.candidates, probs)
    words = [token.text for token in found.claim.tokens]
    features = scorer.features() | known.index.overlaps(words, found.pieces, scorer.backed_words())
    fit = "parsed" if meaning.is_parsed else "unparsed"
    if result.record["result"].get("entailment"):
        fit, features = "entailed", features | _entailment(known, found, result)

    def spans(phrases: Sequence[Sequence[int]]) -> tuple[Span, Span]:
        source, target = meaning.spans((phrases[0], phrases[1]))
        return shared_span(evidence.span(source)), shared_span(found.claim.span(target))

    differences = [
        Difference(*spans(p), kind, round(prob, 4)) for p, kind, prob in scorer.differences
    ]
    lacking = {at for at, credit in scorer.credits.items() if credit < BACKED}
    links = [
        (evidence.origin(result.source[i].idx), found.claim.origin(result.target[j].idx))
        for i, j in result.pairs
        if meaning.terms[side].get(j) not in lacking
    ]
    used = {a for a, _ in links if key_and_weight(a.text)[1] > 0.1}
    used.update(one.source.doc[max(one.source.end - 1, 0)] for one in differences)
    pieces = [at for at in found.pieces if not used.isdisjoint(known.excerpt(at).tokens)]
    names, sentences = zip(*known.spans(pieces or found.pieces[:1]), strict=True)
    claim = Claim(
        found.span,
        round(probability(features, load_weights()[fit]), 4),
        list(sentences),
        list(names),
        [spans(([], run) if side else (run, []))[1] for run in scorer.unsupported()],
        sorted(differences, key=lambda one: one.target.start),
        [
            (a, b)
            for a, b in links
            if any(a.doc is s.doc and s.start <= a.i < s.end for s in sentences)
        ],
    )
    return Checked(claim, fit, features)


def _entailment(known: Sources, found: _Found, result: Alignment) -> Features:
    """By the evidence, and by the best of it with the sentences around that."""
    entail, pieces, best = load_entailment(), known.index.pieces, found.pieces[0]
    near = range(max(best - 2, 0), min(best + 2, len(pieces)))
    around = " ".join(
        known.excerpt(at).doc.text.strip()
        for at in near
        if pieces[at].source == pieces[best].source
    )
    own, wider = (
        entail(text.strip(), result.target.text.strip()) for text in (result.source.text, around)
    )
    return {
        "entailed": float(np.exp(own[0])),
        "log entailed": float(own[0]) / 4,
        "log entailed in context": float(max(own[0], wider[0])) / 4,
        "contradiction": float(np.exp(own[2])),
    }
