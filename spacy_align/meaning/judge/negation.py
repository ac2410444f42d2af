"""Which terms a negation applies to."""

from typing import Any

from ...text.english.terms import Term
from .matching import Statement

_LACKING = ("without", "lacks", "lack")
_CONTRASTS = ("but", ";", "however", "although", "while")


def negated_terms(side: Statement) -> dict[int, int]:
    """Map each term that is surely negated to its negation: its scope, its head, and conjuncts."""
    negations: dict[Any, int] = {}
    for index in (i for i, term in enumerate(side.terms) if term.type == "negation"):
        negations |= {head: index for head, _ in side.roles.get(index, ())}
        if (scope := side.scope(index)) is not None:
            negations[scope] = index
    for index, term in enumerate(side.terms):
        head = side.of_word[side.text.heads[term.start]]
        is_conjunct = side.text.deps[term.start] == "conj" and side.form(index - 1) != "but"
        helpers = side.terms[max(index - 2, head + 1) : index]
        if is_conjunct and head in negations and all(helper.pos != "AUX" for helper in helpers):
            negations[index] = negations[head]
    return negations


def is_denial(term: Term) -> bool:
    """Tell whether a term is a negation, or a word such as "without"."""
    return term.type == "negation" or term.word.form in _LACKING


def denied_terms(side: Statement) -> list[bool]:
    """Flag the negated terms, and all from a denial to its clause's end: "no WiFi or music"."""
    negated, flags, is_denied = negated_terms(side), [], False
    for index, term in enumerate(side.terms):
        is_denied = (is_denial(term) or is_denied) and term.word.form not in _CONTRASTS
        flags.append(is_denied or index in negated)
    return flags
