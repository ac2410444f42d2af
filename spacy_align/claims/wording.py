"""What the terminal and the page both say of an answer."""

from collections import Counter
from collections.abc import Hashable, Iterator

from spacy.tokens import Span

from ..text.layout import PARAGRAPH
from .claim import Claim, Claims


def summary(claims: Claims) -> str:
    counts = Counter(claim.verdict for claim in claims if claim.checked)
    if not counts:
        return "There is no claim to check."
    unsure = f", and {counts['unsure']} unsure" * bool(counts["unsure"])
    supported = f"Supported: {counts['supported']} of {counts.total()}{unsure}."
    return f"{supported} The whole answer: {claims.score:.2f}."


def source_label(name: Hashable) -> str:
    return f"source {name + 1}" if isinstance(name, int) else str(name)


def named_evidence(claim: Claim) -> Iterator[tuple[str, Span]]:
    """Yield each piece of evidence with its source, and its line where a text has several."""
    for name, span, path in zip(claim.sources, claim.evidence, claim.paths, strict=True):
        spaces = span.doc.to_array("IS_SPACE")[: span.start].nonzero()[0].tolist()
        breaks = (span.doc[at].text for at in spaces)
        line = 0 if path is not None else sum(t.count("\n") + t.count(PARAGRAPH) for t in breaks)
        yield source_label(name) + f":{line + 1}" * bool(line), span
