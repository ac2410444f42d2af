"""The claims of an answer as JSON. `docs/support.md` describes it."""

from typing import Any

from spacy.tokens import Span

from ...meaning.changes import characters
from ...meaning.claims.claim import Claim, Claims

FORMAT_VERSION = 1


def _span(span: Span) -> dict[str, Any]:
    start, end = characters(span)
    return {"text": span.text, "start": start, "end": end}


def _claim(claim: Claim) -> dict[str, Any]:
    def evidence_number(inner: Span) -> int:
        spans = enumerate(claim.evidence)
        around = (i for i, s in spans if s.doc is inner.doc and s.start <= inner.start <= s.end)
        return next(around, 0)

    return {
        **_span(claim.span),
        "checked": claim.checked,
        "score": claim.score,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "statement": claim.statement,
        "evidence": [
            {
                "source": name,
                **({} if path is None else {"path": path}),
                **_span(span),
                "links": [
                    [a.idx, a.idx + len(a), b.idx, b.idx + len(b)]
                    for a, b in claim.links
                    if a.doc is span.doc and span.start <= a.i < span.end
                ],
            }
            for name, span, path in zip(claim.sources, claim.evidence, claim.paths, strict=True)
        ],
        "unsupported": list(map(_span, claim.unsupported)),
        "differences": [
            {
                "kind": difference.kind,
                "prob": difference.prob,
                "evidence": evidence_number(difference.source),
                "source": _span(difference.source),
                "answer": _span(difference.target),
            }
            for difference in claim.differences
        ],
        "token_scores": [
            [token.idx, token.idx + len(token), round(score, 4)]
            for token, score in zip(claim.span, claim.token_scores.tolist(), strict=True)
        ],
        "miscited": list(claim.miscited),
    }


def claims_as_fields(answer: str, claims: Claims) -> dict[str, Any]:
    """Return a checked answer as one JSON object. Its `score` is the lowest claim's."""
    return {
        "answer": answer,
        "score": min((claim.score for claim in claims), default=1.0),
        "answer_score": claims.score,
        "claims": list(map(_claim, claims)),
        "format_version": FORMAT_VERSION,
    }
