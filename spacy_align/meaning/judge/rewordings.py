"""The places where two texts have other words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ...learning.feature_network import Features
from ...text.english.bounds import Bound
from ...text.english.likeness import likeness
from ...text.english.terms import CONTENT_TYPES, IGNORED_TYPES
from ...text.english.values import Value, compare_values, is_amount
from .candidates import Candidate, Phrases
from .matching import Matching, Statement
from .phrase_features import compare_phrases, head_of

_CUES = ("value", "negation", "modality")
_LONGEST = 4  # terms that say something, in a phrase that is replaced as a whole
_REACH = 20  # cues of a passage among which a partner is sought


def _runs(side: Statement) -> Iterator[list[int]]:
    """Yield the runs of terms with no equal, within a sentence and without marks at the ends."""

    def key(index: int) -> tuple[bool, int]:
        term = side.terms[index]
        return index in side.equal and term.type not in IGNORED_TYPES, term.sentence

    for (is_matched, _), run in groupby(range(len(side.terms)), key):
        if not is_matched and (trimmed := _trimmed(side, list(run))):
            yield trimmed


def _trimmed(side: Statement, run: Sequence[int]) -> list[int]:
    said = [i for i in run if side.terms[i].type not in IGNORED_TYPES]
    return [i for i in run if said[0] <= i <= said[-1]] if said else []


def _count_saying(side: Statement, run: Sequence[int]) -> int:
    return sum(side.terms[i].type in CONTENT_TYPES for i in run)


class _Pairing:
    """Takes the terms without an equal, the surest pairs first."""

    def __init__(self, matching: Matching) -> None:
        self.matching, self.sides = matching, matching.sides
        self.free = [{i for run in _runs(side) for i in run} for side in self.sides]
        self.taken: list[Phrases] = []

    def take(self, in_source: Sequence[int], in_target: Sequence[int]) -> None:
        self.taken.append((in_source, in_target))
        self.free[0].difference_update(in_source)
        self.free[1].difference_update(in_target)

    def runs(self, index: int) -> list[list[int]]:
        side, free = self.sides[index], self.free[index]
        parts = (groupby(run, free.__contains__) for run in _runs(side))
        trimmed = (_trimmed(side, list(part)) for run in parts for is_free, part in run if is_free)
        return list(filter(None, trimmed))

    def pair_bounds(self) -> None:
        """Pair the limits on one value, wherever the links of "least" and "most" lead."""
        by_value: list[dict[tuple, int]] = [{}, {}]
        for side, free, bounds in zip(self.sides, self.free, by_value, strict=True):
            for index in sorted(free):
                if isinstance(bound := side.terms[index].key, Bound):
                    bounds.setdefault((side.passages[index], bound.value), index)
        for value in filter(by_value[1].__contains__, by_value[0]):
            self.take([by_value[0][value]], [by_value[1][value]])

    def pair_cues(self) -> None:
        """Values and modals with their like: by a link, and else in order within the passage."""
        source, target = self.sides
        waiting = defaultdict(list)
        for j in sorted(self.free[1]):
            waiting[target.passages[j], target.terms[j].type].append(j)
        cues = [i for i in sorted(self.free[0]) if source.terms[i].type in ("value", "modality")]
        for by_link in (True, False):
            for i in (i for i in cues if i in self.free[0]):
                term = source.terms[i]
                others = waiting[source.passages[i], term.type][:_REACH]
                for j in sorted(source.links.get(i, ())) if by_link else others:
                    if j in self.free[1] and target.terms[j].type == term.type:
                        keys: Any = term.key, target.terms[j].key
                        is_like = term.type == "value" and keys[0].dimension == keys[1].dimension
                        if by_link or self.in_place([i], [j]) or (is_like and len(others) == 1):
                            self.take([i], [j])
                            break

    def in_place(self, in_source: Sequence[int], in_target: Sequence[int]) -> int:
        """Count on how many sides two phrases have the same neighbour."""
        source, target = self.sides
        count = 0
        for end, step in ((0, -1), (-1, 1)):
            a, b = source.beside(in_source[end], step), target.beside(in_target[end], step)
            count += a == b is None or (a is not None and source.equal.get(a, -1) == b)
        return count

    def pair_links(self) -> None:
        """Pair the words that the aligner has linked, with all that is linked to them."""
        source = self.sides[0]

        def partners(index: int, terms: Sequence[int]) -> list[int]:
            linked = {j for i in terms for j in self.sides[index].links.get(i, ())}
            others, free = self.sides[1 - index].terms, linked & self.free[1 - index]
            return sorted(j for j in free if others[j].type not in (*_CUES, *IGNORED_TYPES))

        for i in sorted(self.free[0]):
            is_open = i in self.free[0] and source.terms[i].type not in (*_CUES, *IGNORED_TYPES)
            if is_open and (right := partners(0, [i])):
                left = partners(1, right)
                self.take(left, partners(0, left))

    def pair_runs(self) -> None:
        """Pair short phrases in the same place. What then remains is added or dropped."""
        source, target = self.sides
        for side_number, side in enumerate(self.sides):
            for run in self.runs(side_number):
                if _count_saying(side, run) < 3:
                    for i in run:
                        if side.terms[i].type in _CUES[1:]:
                            self.take(*([[i], []] if side_number == 0 else [[], [i]]))
        by_neighbour: dict[tuple, list[list[int]]] = defaultdict(list)
        for run in self.runs(1):
            for end, step in ((0, -1), (-1, 1)):
                by_neighbour[target.passages[run[0]], target.beside(run[end], step), step] += [run]
        for run in self.runs(0):
            near = []
            for end, step in ((0, -1), (-1, 1)):
                at_side = source.beside(run[end], step)
                partner = None if at_side is None else source.equal.get(at_side, -1)
                near += by_neighbour[source.passages[run[0]], partner, step][:_REACH]
            for other in near:
                sizes = _count_saying(source, run), _count_saying(target, other)
                is_like = max(sizes) <= _LONGEST and bool(sizes[0]) == bool(sizes[1])
                if other[0] in self.free[1] and is_like:
                    self.take(run, other)
                    break
            else:
                self.take(run, [])
        for run in self.runs(1):
            self.take([], run)


def _kind(matching: Matching, phrases: Phrases) -> str:
    terms = [[matching.sides[n].terms[i] for i in phrases[n]] for n in (0, 1)]
    types = [{term.type for term in phrase} for phrase in terms]
    for cue in _CUES[1:]:
        if types[0] | types[1] == {cue}:
            return cue
    if not all(terms):
        return "added" if terms[1] else "dropped"
    if "value" in types[0] & types[1]:
        return "value"
    says = [[t for t in phrase if t.type in CONTENT_TYPES] or phrase for phrase in terms]
    if any("opposite" in likeness(a.word, b.word) for a in says[0] for b in says[1]):
        return "opposite"
    return "name" if "name" in types[0] & types[1] else "other"


def _is_wordy(matching: Matching, phrases: Phrases) -> bool:
    """Tell whether a fixed phrase stands in the place of its one word, with no link to it."""
    if not len(phrases[0]) == len(phrases[1]) == 1:
        return False
    a, b = (side.terms[phrase[0]] for side, phrase in zip(matching.sides, phrases, strict=True))
    return a.key == b.key and a.type != "value" and a.word.form != b.word.form


def _without_double_negations(matching: Matching, rewordings: list[tuple[Phrases, str]]) -> list:
    """Merge a negation with its opposite, so that "not allowed" for "forbidden" is one change."""
    opposites = {
        (side, phrases[side][0]): number
        for number, (phrases, kind) in enumerate(rewordings)
        if kind == "opposite"
        for side in (0, 1)
    }
    merged = set()
    for number, (phrases, kind) in enumerate(rewordings):
        index = int(not phrases[0])
        if kind == "negation":
            scope = matching.sides[index].scope(phrases[index][0])
            if (other := opposites.pop((index, scope), None)) is not None:  # type: ignore[arg-type]
                source, target = ([*phrases[n], *rewordings[other][0][n]] for n in (0, 1))
                rewordings[other] = (source, target), "other"
                merged.add(number)
    return [rewording for number, rewording in enumerate(rewordings) if number not in merged]


def _context(side: Statement, phrase: Sequence[int]) -> Features:
    first, last, head = phrase[0], phrase[-1], head_of(side, phrase)
    before, after = side.form(first - 1), side.form(last + 1)
    scope = side.scope(last)
    return {
        "in brackets": before == "(" or after == ")",
        "between commas": before in ("", ",", ".") and after == ",",
        "at the end": side.beside(last, 1) is None,
        "at the start": side.beside(first, -1) is None,
        "attached": any(side.links.get(i) for i in phrase),
        "before a match": scope in side.equal,
        "in a name": side.text.continues[side.terms[first].start],
        f"dep {side.text.deps[side.terms[head].start]}": 1,
    }


def find_rewordings(matching: Matching) -> list[Candidate]:
    """List the phrases that are replaced, added or dropped."""
    pairing = _Pairing(matching)
    pairing.pair_bounds()
    pairing.pair_cues()
    pairing.pair_links()
    pairing.pair_runs()
    taken = (phrases for phrases in pairing.taken if not _is_wordy(matching, phrases))
    kinds = [(phrases, _kind(matching, phrases)) for phrases in taken]
    candidates = []
    for phrases, kind in _without_double_negations(matching, kinds):
        features = compare_phrases(matching, phrases)
        for side, phrase in zip(matching.sides, phrases, strict=True):
            if phrase:
                for name, value in _context(side, phrase).items():
                    features[name] = max(features.get(name, 0), value)
        if all(phrases):
            features[f"in place {pairing.in_place(*phrases)}"] = 1
        features["double negation"] = kind == "other" and "heads opposite" in features
        candidate = Candidate(phrases, kind, features)
        _compare_amounts(matching, candidate)
        if candidate.is_other_value:
            features["plain"], features["same letters"] = 1, 0
        candidates.append(candidate)
    return candidates


def _compare_amounts(matching: Matching, candidate: Candidate) -> None:
    """Mark a candidate that is one amount or limit in the place of another."""
    source, target = matching.sides
    if not all(len(phrase) == 1 for phrase in candidate.phrases):
        return
    (i,), (j,) = candidate.phrases
    a: Any = source.terms[i].key
    b: Any = target.terms[j].key
    if isinstance(a, Bound) and isinstance(b, Bound) and a.sign != b.sign:
        candidate.kind = "value" if a.is_lower == b.is_lower else "opposite"
        candidate.is_other_value = True
    elif isinstance(a, Value) and isinstance(b, Value):
        candidate.is_ambiguous = compare_values(a, b) is None
        # They may only have changed places in a list.
        recur = (source.passages[i], a) in target.keys and (target.passages[j], b) in source.keys
        # "5 km" may be a "5" whose unit is understood, and "today" may be "Monday".
        are_alike = a.dimension == b.dimension or (a.is_measure and b.is_measure)
        is_plain = is_amount(a) and is_amount(b) and are_alike and a != b
        candidate.is_other_value = is_plain and not (recur or candidate.is_ambiguous)
