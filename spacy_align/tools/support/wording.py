"""What the terminal and the page both say of an answer."""

from collections import Counter
from collections.abc import Hashable, Iterator

from spacy.tokens import Span

from ...errors import printable
from ...meaning.claims.claim import Claim, Claims
from ...text.layout import PARAGRAPH
from ...views.labels import excerpts


def summary(claims: Claims) -> str:
    """Sum up an answer in one line."""
    counts = Counter(claim.verdict for claim in claims if claim.checked)
    if not counts:
        return "The answer declines." if claims.score else "There is no claim to check."
    unsure = f", and {counts['unsure']} unsure" if counts["unsure"] else ""
    supported = f"Supported: {counts['supported']} of {counts.total()}{unsure}."
    if wrong := sum(len(claim.miscited) for claim in claims):
        supported += f" Wrong citations: {wrong}."
    return f"{supported} The whole answer: {claims.score:.2f}."


def remarks(claim: Claim) -> Iterator[tuple[str, str]]:
    """Yield what is wrong with a claim, each as a label and a sentence."""
    if claim.reason:
        yield "why:", claim.reason
    for difference in claim.differences:
        said, claimed = excerpts(difference)
        remark = f"the source has “{said}”" + (", which the answer lacks" if not claimed else "")
        yield f"{difference.kind}:", remark if said else f"the source lacks “{claimed}”"
    for name in claim.miscited:
        yield "miscited:", f"{printable(source_label(name))} does not say this"


def source_label(name: Hashable) -> str:
    """Name a source for a reader."""
    return f"source {name + 1}" if isinstance(name, int) else str(name)


def named_evidence(claim: Claim) -> Iterator[tuple[str, Span]]:
    """Yield each piece of evidence with its source, and its line where a text has several."""
    for name, span, path in zip(claim.sources, claim.evidence, claim.paths, strict=True):
        spaces = span.doc.to_array("IS_SPACE")[: span.start].nonzero()[0].tolist()
        breaks = (span.doc[i].text for i in spaces)
        line = 0 if path is not None else sum(t.count("\n") + t.count(PARAGRAPH) for t in breaks)
        yield source_label(name) + (f":{line + 1}" if line else ""), span
