"""What can show that a rewording is harmless. Without such evidence it is never `same`."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from ..english.likeness import entry, likeness
from ..english.terms import CONTENT_TYPES, IGNORED_TYPES, Term
from .candidates import Candidate
from .matching import Matching, Statement, is_equal

# Zipf frequencies
_EMPTY_PREPOSITION = 6.0  # from here a preposition says little by itself: "of", "in", "at"
_FAMILIAR = 3.0  # from here, a string that is two slips from a word is a misspelling of it
_LONG = 9  # letters
_RELATIVE_TAGS = ("WDT", "WP")
_POINTERS = ("that", "this", "these", "those", "it", "there")


def rewording_evidence(matching: Matching, candidate: Candidate) -> str:
    """Name the evidence: "spelling", "short form", "synonym" or "grammar". Else return ""."""
    features = candidate.features
    if features.get("same letters") or _is_respaced(matching, candidate):
        return "spelling"
    if features.get("acronym") or features.get("same country"):
        return "short form" if _is_whole_name(matching, candidate) else ""
    if features.get("double negation"):
        return "synonym"
    if candidate.kind in ("value", "negation", "modality", "opposite"):
        return ""
    sides = list(zip(matching.sides, candidate.phrases, strict=True))
    terms = [[side.terms[at] for at in phrase] for side, phrase in sides]
    found = {"grammar"}
    for (side, phrase), others in zip(sides, terms[::-1], strict=True):
        for at in phrase:
            term = side.terms[at]
            if term.type in IGNORED_TYPES or any(is_equal(term, other) for other in others):
                continue
            alike = [_word_evidence(term, other) for other in others]
            found.add(max(alike, default="") or "grammar" * _is_light(side, at, others))
    return "" if "" in found else max(found)


def _is_respaced(matching: Matching, candidate: Candidate) -> bool:
    """Tell whether the phrases, with their neighbours, differ only in spaces or hyphens."""
    for side, other, phrase in zip(
        matching.sides, matching.sides[::-1], candidate.phrases, strict=True
    ):
        if phrase:
            first, last = max(min(phrase) - 1, 0), max(phrase) + 1
            letters = "".join(side.letters[first : last + 1])
            passage = side.passages[phrase[0]]
            if (
                not 0
                < side.passage_letters[passage].count(letters)
                <= other.passage_letters[passage].count(letters)
            ):
                return False
    return not any(
        side.terms[at].word.form.isdigit()
        for side, phrase in zip(matching.sides, candidate.phrases, strict=True)
        for at in phrase
        if len(phrase) > 1
    )


def _is_whole_name(matching: Matching, candidate: Candidate) -> bool:
    """An acronym or a country's other name is no evidence for further words beside it."""
    counts = [
        sum(side.terms[at].type in CONTENT_TYPES for at in phrase)
        for side, phrase in zip(matching.sides, candidate.phrases, strict=True)
    ]
    return min(counts) <= 1 or bool(candidate.features.get("same country"))


def _word_evidence(term: Term, other: Term) -> str:
    if "value" in (term.type, other.type) or other.type in IGNORED_TYPES:
        return ""
    if any(one.type == "word" and " " in one.word.form for one in (term, other)):
        return ""  # a fixed phrase does not mean what its words do: "a few" and "few"
    if _figures(term) != _figures(other):
        return ""
    alike = likeness(term.word, other.word)
    if alike.keys() & {"opposite", "antonym"}:
        return ""
    if "misspelt" in alike and _is_slip(term, other):
        return "spelling"
    if "short form" in alike:
        return "short form"
    if "name" in (term.type, other.type):
        return "grammar" * ("same" in alike or ("stem" in alike and "prefix" in alike))
    if alike.keys() & {"same", "stem", "derivation"}:
        return "grammar"
    return "synonym" * bool(alike.keys() & {"synonym", "same sense", "similar"})


def _figures(term: Term) -> str:
    return "".join(filter(str.isdigit, term.word.form))


def _is_slip(a: Term, b: Term) -> bool:
    """A rare word is not taken for a slip of another rare one, such as a second drug's name."""
    words = [entry(term.word) for term in (a, b)]
    frequency = max((word.frequency for word in words if word.is_spelt_right), default=0)
    is_near = OSA.distance(a.word.form, b.word.form) == 1 and "name" not in (a.type, b.type)
    is_long = all(len(term.word.form) >= _LONG and term.word.form.isalpha() for term in (a, b))
    return frequency >= _FAMILIAR or (is_near and (frequency > 0 or is_long))


def _is_light(side: Statement, at: int, others: Sequence[Term]) -> bool:
    """Tell whether a function word only serves the grammar. `others` stand in its place."""
    term, after = side.terms[at], side.beside(at, 1)
    if term.word.form in (side.form(at - 1), side.form(at + 1)) and term.type != "value":
        return True  # it is doubled
    if term.type != "function":
        return False
    if term.pos == "ADP" or term.key == "to":
        # Before a value it says which side of it is meant: "by June", "from June".
        is_limit = bool(others) and after is not None and side.terms[after].type == "value"
        return entry(term.word).frequency >= _EMPTY_PREPOSITION and not is_limit
    if term.pos in ("CCONJ", "PRON") and not others:
        return (
            side.text.tags[term.start] in ("CC", "PRP", "PRP$", *_RELATIVE_TAGS)
            or term.word.form in _POINTERS
        )
    return (
        term.pos in ("AUX", "PART")
        or term.word.form in _POINTERS
        or side.text.tags[term.start] in _RELATIVE_TAGS
    )
