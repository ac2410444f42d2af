"""Rewordings that matter whatever a network makes of them: another amount, unit or limit.

The corpora hold few of these, and many slips in which only a mark differs. So a network takes
"$40" for "€40", and "-5" for "5".
"""

import re
from typing import Any

from ..english.bounds import ALSO_PREPOSITIONS, Bound
from ..english.terms import MUTE, Term
from ..english.units import MEASURES
from ..english.values import is_amount
from .matching import Matching
from .phrases import Phrases

PLAIN_LOG_ODDS = 3.0  # the least that they get
_FIGURES = re.compile(r"\d+|[<>≤≥]")


def plain_kind(matching: Matching, phrases: Phrases, kind: str) -> str | None:
    """The kind of a rewording that plainly matters, given the `kind` that it would have had."""
    ours, theirs = (
        [side.terms[at] for at in own if side.terms[at].type not in MUTE]
        for side, own in zip(matching.sides, phrases, strict=True)
    )
    if len(ours) + len(theirs) == 1:
        (term,) = ours + theirs
        is_limit = isinstance(term.key, Bound) and term.word.form not in ALSO_PREPOSITIONS
        return kind if is_limit else None
    if not len(ours) == len(theirs) == 1:
        return None
    a: Any = ours[0].key
    b: Any = theirs[0].key
    if isinstance(a, Bound) and isinstance(b, Bound):
        return None if a.sign == b.sign else "value" if a.is_lower == b.is_lower else "opposite"
    source, target = matching.sides
    passage = source.passages[phrases[0][0]]
    if (passage, a) in target.keys and (passage, b) in source.keys:
        return None  # they may only have changed places in a list
    if is_amount(a) and is_amount(b):
        # "5 km" may be a "5" whose unit is understood, and "today" may be "Monday".
        are_alike = a.dimension == b.dimension or {a.dimension, b.dimension} <= MEASURES
        return kind if are_alike and a != b else None
    return kind if _have_other_figures(ours[0], theirs[0]) else None


def _have_other_figures(a: Term, b: Term) -> bool:
    """As "Q1" and "Q2" do. A year may lose its century, and the parts of a date their order."""
    ours, theirs = (
        sorted(re.sub(r"^(19|20)(?=\d\d$)", "", one).lstrip("0") for one in _FIGURES.findall(form))
        for form in (a.word.form, b.word.form)
    )
    return len(ours) == len(theirs) and ours != theirs
