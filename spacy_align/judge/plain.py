"""Rewordings that matter whatever a network makes of them: another amount, limit or scope.

The corpora hold few of these, and many slips in which only a mark differs. So a network takes
"$40" for "€40", and "until June" for "from June".
"""

import re
from typing import Any

from ..english.bounds import ALSO_PREPOSITIONS, Bound
from ..english.contrasts import CONTRASTS, CONTRASTS_OF_VALUES, HEDGES, UNIVERSAL
from ..english.terms import IGNORED_TYPES, Term
from ..english.units import MEASURES
from ..english.values import Value, is_amount
from .matching import Matching, Statement
from .phrases import Phrases

PLAIN_LOG_ODDS = 3.0  # the least that they get
_FIGURES = re.compile(r"\d+|[<>≤≥]")


def plain_kind(matching: Matching, phrases: Phrases, kind: str) -> str | None:
    """The kind of a rewording that plainly matters, given the `kind` that it would have had."""
    source, target = matching.sides
    ours, theirs = (
        [at for at in own if side.terms[at].type not in IGNORED_TYPES]
        for side, own in zip(matching.sides, phrases, strict=True)
    )
    if len(ours) + len(theirs) == 1:
        return kind if _restricts(source if ours else target, *ours, *theirs) else None
    if not len(ours) == len(theirs) == 1:
        return None
    (i,), (j,) = ours, theirs
    a: Any = source.terms[i].key
    b: Any = target.terms[j].key
    if isinstance(a, Bound) and isinstance(b, Bound):
        return None if a.sign == b.sign else "value" if a.is_lower == b.is_lower else "opposite"
    if (source.passages[i], a) in target.keys and (target.passages[j], b) in source.keys:
        return None  # they may only have changed places in a list
    if is_amount(a) and is_amount(b):
        # "5 km" may be a "5" whose unit is understood, and "today" may be "Monday".
        are_alike = a.dimension == b.dimension or {a.dimension, b.dimension} <= MEASURES
        return kind if are_alike and a != b else None
    both = frozenset((a, b))
    after = source.beside(i, 1)
    has_value = (
        after is not None
        and source.terms[after].type == "value"
        and source.equal.get(after, -1) == target.beside(j, 1)
    )
    is_contrast = both in CONTRASTS or (has_value and both in CONTRASTS_OF_VALUES)
    return kind if is_contrast or _have_other_figures(source.terms[i], target.terms[j]) else None


def _restricts(side: Statement, at: int) -> bool:
    """Whether a term that only one text has is a limit, a hedge, or the "all" of "not all"."""
    key, form = side.terms[at].key, side.form(at)
    if form in UNIVERSAL:
        return at > 0 and side.terms[at - 1].type == "negation"
    if isinstance(key, Bound):
        return form not in ALSO_PREPOSITIONS
    return form in HEDGES or (isinstance(key, Value) and key.dimension == "frequency")


def _have_other_figures(a: Term, b: Term) -> bool:
    """As "Q1" and "Q2" do. A year may lose its century, and the parts of a date their order."""
    ours, theirs = (
        sorted(re.sub(r"^(19|20)(?=\d\d$)", "", one).lstrip("0") for one in _FIGURES.findall(form))
        for form in (a.word.form, b.word.form)
    )
    return len(ours) == len(theirs) and ours != theirs
