"""Carry a Span across the links."""

import numpy as np
from spacy.tokens import Doc, Span, Token

from ...aligners import Cells
from ...meaning.revisions.annotations import annotation_of
from ...text.sentence import FUNCTION_POS

_WIDEST_GAP = 4  # tokens between two parts of a projection
_MOST_FOREIGN = 1  # of those, the content words that are linked to something outside the Span
_SMALL_WEIGHT = 0.1  # of a function word's link, so that it only breaks a tie


def _is_content(token: Token) -> bool:
    return not (token.is_punct or token.is_space or annotation_of(token).pos in FUNCTION_POS)


def project(span: Span, other: Doc, links: Cells) -> tuple[int, int] | None:
    """Return the stretch of `other` with the most weight of links from the Span.

    A Span with content words is absent if only its function words are linked.
    """
    inside = (links.source >= span.start) & (links.source < span.end)
    span_links, elsewhere = links[inside], set(links.target[~inside].tolist())
    is_content = np.array([_is_content(span.doc[i]) for i in span_links.source.tolist()], bool)
    if not len(span_links) or (not is_content.any() and any(map(_is_content, span))):
        return None
    weights = span_links.prob * np.where(is_content, 1, _SMALL_WEIGHT)
    stretches: list[list[int]] = []
    for j in np.unique(span_links.target).tolist():
        gap = range(stretches[-1][1], j) if stretches else None
        if gap is not None and len(gap) <= _WIDEST_GAP + len(span) // 2:
            foreign = sum(i in elsewhere and _is_content(other[i]) for i in gap)
            if foreign <= _MOST_FOREIGN and not any(other[i].is_sent_start for i in gap[1:]):
                stretches[-1][1] = j + 1
                continue
        stretches.append([j, j + 1])
    ends = span_links.target
    start, end = max(stretches, key=lambda s: weights[(ends >= s[0]) & (ends < s[1])].sum())
    return start, end


def confidence(span: Span, projected: Span, cells: Cells) -> float:
    """Return the probability that the Span's links start and end just where `projected` does."""
    span_cells = cells[(cells.source >= span.start) & (cells.source < span.end)]
    best = np.zeros(len(projected.doc))
    np.maximum.at(best, span_cells.target, span_cells.prob)
    ends = best[sorted({projected.start, projected.end - 1})]
    outside = np.delete(best, range(projected.start, projected.end))
    return round(float(ends.prod() * (1 - outside).prod()), 4)
