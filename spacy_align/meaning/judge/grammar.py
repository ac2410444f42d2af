"""The places where two texts differ in a word's form, an article or a mark."""

from collections.abc import Iterator, Sequence

from ...learning.feature_network import Features
from ...text.english.terms import IGNORED_TYPES
from ...text.spelling import bare
from .candidates import Candidate, terms_of
from .matching import Matching, Statement

_TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_INFLECTING = ("word", "function", "modality", "negation")


def find_inflections(matching: Matching) -> Iterator[Candidate]:
    """Yield the matched words whose forms differ, as in tense or number."""
    source, target = matching.sides
    for i, j in source.equal.items():
        a, b = source.terms[i], target.terms[j]
        if a.type not in _INFLECTING or a.key != b.key or bare(a.word.form) == bare(b.word.form):
            continue
        if a.end - a.start > 1 or b.end - b.start > 1 or a.word.lemma != b.word.lemma:
            continue  # a fixed phrase or a cue with the same meaning: "has to" and "must"
        if "'" in a.word.form + b.word.form or a.type in ("modality", "negation"):
            continue  # a contraction
        tags = sorted((source.text.tags[a.start], target.text.tags[b.start]))
        is_tense = {_TENSES.get(tag) for tag in tags} == {"past", "present"}
        features: Features = {
            "inflection": 1,
            f"inflection {' '.join(tags)}": 1,
            f"inflection of {a.pos}": 1,
            "other tense": is_tense,
            "inflection in place": _neighbours_kept(source, i) / 2,
        }
        yield Candidate(([i], [j]), "other", features)


def _neighbours_kept(side: Statement, index: int) -> int:
    """Count the neighbours that the other text has too. An end of the text counts as one."""
    return sum(i in side.equal or not 0 <= i < len(side.terms) for i in (index - 1, index + 1))


def find_marks(matching: Matching, others: Sequence[Candidate]) -> Iterator[Candidate]:
    """Yield the changed marks and articles that are no part of one of the `others`."""
    lone = []
    for number, side in enumerate(matching.sides):
        taken = {
            i
            for other in others
            if (phrase := other.phrases[number]) and "inflection" not in other.features
            for i in range(min(phrase) - 1, max(phrase) + 2)
        }
        terms = enumerate(side.terms)
        ignored = {i for i, term in terms if term.type in IGNORED_TYPES and term.type != "particle"}
        lone.append(ignored - side.equal.keys() - taken)
    source, target = matching.sides
    for i in sorted(lone[0]):
        in_place = source.equal.get(i - 1, -2) + 1
        partners = sorted({*source.links.get(i, ()), in_place} & lone[1])[:1]
        lone[1].difference_update(partners)
        if not partners or source.form(i) != target.form(partners[0]):
            yield _mark(matching, [i], partners)
    yield from (_mark(matching, [], [j]) for j in sorted(lone[1]))


def _mark(matching: Matching, source: list[int], target: list[int]) -> Candidate:
    places = [(matching.sides[number], i) for number, i in terms_of((source, target))]
    forms = sorted(side.form(i) for side, i in places)
    features: Features = {"mark": 1, f"mark {' '.join(forms)}": 1}
    for side, index in places:
        features[f"mark is {side.terms[index].type}"] = 1
        features["mark in place"] = _neighbours_kept(side, index) / 2
    kind = "other" if source and target else "added" if target else "dropped"
    return Candidate((source, target), kind, features)
