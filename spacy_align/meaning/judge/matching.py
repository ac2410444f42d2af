"""Two texts as terms, with each term's counterpart."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...aligners import SURE, Cells
from ...aligners.anchoring import SEPARATORS, path_to_value
from ...aligners.concepts import linked_mentions
from ...aligners.prediction import Pair
from ...text import Sentence
from ...text.english.bounds import Bound
from ...text.english.likeness import is_typo
from ...text.english.roles import Role, find_roles
from ...text.english.terms import CONTENT_TYPES, IGNORED_TYPES, Term, find_terms
from ...text.english.values import Value, compare_values, is_amount
from ...text.sentence import Mention
from ...text.spelling import bare
from ..revisions.linked_phrases import components
from .phrasal import equate_verbs

_MOST_VALUES = 20  # of a passage, among which an equal is sought
_REACH = 6  # terms from a value to the word that says whose it is
_FARTHEST = 12  # terms, within which a neighbour is sought


class Statement:
    """One of the two texts. All is indexed by term."""

    def __init__(self, text: Sentence, mentions: Sequence[Mention] = ()) -> None:
        self.text, self.terms = text, list(find_terms(text, mentions))
        self.of_word = [i for i, t in enumerate(self.terms) for _ in range(t.start, t.end)]
        self.equal: dict[int, int] = {}  # the other text's term that says the same
        self.kept_bounds: set[int] = set()  # limits that the other text sets on the same value
        self.links: dict[int, set[int]] = defaultdict(set)
        self.probs = [0.0] * len(self.terms)  # of the best link
        self.passages: list[int] = []  # sentences that links join are one passage

    @cached_property
    def roles(self) -> dict[int, set[Role]]:
        by_term: dict[int, set[Role]] = defaultdict(set)
        for word, roles in find_roles(self.text).items():
            index, heads = self.of_word[word], ((self.of_word[head], name) for head, name in roles)
            by_term[index] |= {(head, name) for head, name in heads if head != index}
        return by_term

    @cached_property
    def keys(self) -> Counter[tuple[int, Hashable]]:
        return Counter(zip(self.passages, (term.key for term in self.terms), strict=True))

    def written(self, index: int) -> str:
        """Return a term as the text has it."""
        return " ".join(self.text.texts[slice(*self.terms[index][:2])])

    def tag(self, index: int) -> str:
        return self.text.tags[self.terms[index].start] if 0 <= index < len(self.terms) else ""

    def pos(self, index: int) -> str:
        return self.terms[index].pos if 0 <= index < len(self.terms) else ""

    @cached_property
    def sentences(self) -> dict[int, list[int]]:
        """The terms of each sentence that are no marks."""
        sentences: dict[int, list[int]] = defaultdict(list)
        for index, term in enumerate(self.terms):
            if term.type != "mark":
                sentences[term.sentence].append(index)
        return sentences

    def opens_sentence(self, index: int) -> bool:
        return self.sentences[self.terms[index].sentence][:1] == [index]

    def beside(self, index: int, step: int, types: Iterable[str] | None = None) -> int | None:
        """Find the sentence's next term of these types; by default, not of the `IGNORED_TYPES`."""
        terms = self.terms
        for other in range(index + step, index + _FARTHEST * step, step):
            if not 0 <= other < len(terms) or terms[other].sentence != terms[index].sentence:
                break
            if terms[other].type in types if types else terms[other].type not in IGNORED_TYPES:
                return other
        return None

    def scope(self, index: int) -> int | None:
        """Find the content word that a negation or a modal applies to: the next one."""
        return self.beside(index, 1, CONTENT_TYPES)

    def with_its_marks(self, first: int, last: int) -> tuple[int, int]:
        """A phrase with the article, quotation marks and brackets that came and went with it."""
        while first - 1 not in self.equal and self.form(first - 1) in ("a", "an", "the", *'"(['):
            first -= 1
        while last + 1 not in self.equal and self.form(last + 1) in tuple('")]'):
            last += 1
        return first, last

    def form(self, index: int | None) -> str:
        is_term = index is not None and 0 <= index < len(self.terms)
        return self.terms[index or 0].word.form if is_term else ""


class Matching:
    """The terms of two texts, each with its counterpart.

    Equal terms are matched wherever they stand, except that a value keeps to its place.
    """

    def __init__(self, source: Sentence, target: Sentence, cells: Cells) -> None:
        mentions = linked_mentions(Pair(source, target), cells)
        self.sides = source_side, target_side = tuple(map(Statement, (source, target), mentions))
        self.probs: dict[tuple[int, int], float] = {}
        for (a, b), prob, kind in zip(cells.places, cells.prob.tolist(), cells.kind, strict=True):
            i, j = source_side.of_word[a], target_side.of_word[b]
            self.probs[i, j] = max(self.probs.get((i, j), 0), prob)
            source_side.probs[i] = max(source_side.probs[i], prob)
            target_side.probs[j] = max(target_side.probs[j], prob)
            if kind == SURE:
                self._link(i, j)
                equate_verbs(source_side.terms, target_side.terms, i, j)
        self._find_passages()
        self._put_values_in_place()
        links = [(i, j) for i, others in source_side.links.items() for j in others]
        for i, j in sorted(links, key=lambda link: (-self.probs.get(link, 1), link)):
            if is_equal(source_side.terms[i], target_side.terms[j]) and not self._swaps_limit(i, j):
                self._match(i, j)
        self._match_the_rest()

    def _link(self, i: int, j: int) -> None:
        self.sides[0].links[i].add(j)
        self.sides[1].links[j].add(i)

    def _swaps_limit(self, i: int, j: int) -> bool:
        """Tell whether a limit is linked with another value's, though its own value has one."""
        source, target = self.sides
        a, b = source.terms[i].key, target.terms[j].key
        if not (isinstance(a, Bound) and isinstance(b, Bound)) or a == b:
            return False
        return any((source.passages[i], Bound(sign, a.value)) in target.keys for sign in "≥≤><")

    def _match(self, i: int, j: int) -> None:
        source, target = self.sides
        if i not in source.equal and j not in target.equal:
            source.equal[i], target.equal[j] = j, i
            if isinstance(key := source.terms[i].key, Bound) and key == target.terms[j].key:
                source.kept_bounds.add(i)
                target.kept_bounds.add(j)

    def _find_passages(self) -> None:
        """Give the sentences that links join one number. Two lone sentences are one passage."""
        source, target = self.sides
        links = [
            (source.terms[i].sentence, target.terms[j].sentence)
            for i, others in source.links.items()
            for j in others
            if source.terms[i].type != "mark"
        ]
        sentences = [{term.sentence for term in side.terms} for side in self.sides]
        if sum(map(len, sentences)) == 2:
            source.passages, target.passages = ([0] * len(side.terms) for side in self.sides)
            return
        groups = [(link, group[0][0]) for group in components(links) for link in group]
        in_source, in_target = ({link[n]: first for link, first in groups} for n in (0, 1))
        source.passages = [in_source.get(term.sentence, term.sentence) for term in source.terms]
        target.passages = [in_target.get(term.sentence, ~term.sentence) for term in target.terms]

    def _put_values_in_place(self) -> None:
        """Link the values that the same words lead to, even if one of them recurs elsewhere."""
        source, target = self.sides
        self.paths: list[list[tuple[int, int]]] = []  # each ends in the link of two values
        forms = [term.word.form for term in source.terms]
        for i in (i for i, term in enumerate(source.terms) if term.type == "value"):
            near = [n for n in (i - 2, i + 2) if source.pos(n) and source.terms[n].type == "value"]
            if any(source.form((n + i) // 2) in SEPARATORS for n in near):
                continue  # the order of a list is free
            tests = self._is_anchor, self._equal_partners, self._may_replace
            path = path_to_value(forms, i, _REACH, *tests)
            for link in path:
                for side, other, index in zip(self.sides, (target, source), link, strict=True):
                    for partner in side.links.pop(index, ()):
                        other.links[partner].discard(index)
                self._link(*link)
            if path:
                self.paths.append(path)

    def _is_anchor(self, i: int) -> bool:
        source, target = self.sides
        key = source.passages[i], source.terms[i].key
        is_word = source.terms[i].type in ("word", "name")
        return is_word and source.keys[key] == target.keys[key] == 1

    def _equal_partners(self, i: int) -> list[int]:
        return [j for j in self.sides[0].links.get(i, ()) if self._may_replace(i, j)]

    def _may_replace(self, i: int, j: int) -> bool:
        in_source, in_target = (side.terms for side in self.sides)
        if not 0 <= j < len(in_target):
            return False
        keys: Any = in_source[i].key, in_target[j].key
        if in_source[i].type == in_target[j].type == "value":
            return keys[0].dimension == keys[1].dimension
        return is_equal(in_source[i], in_target[j])

    def _match_the_rest(self) -> None:
        free: list[list[tuple[int, tuple[int, Hashable]]]] = [[], []]
        for number, side in enumerate(self.sides):
            taken = side.equal.keys() | {path[-1][number] for path in self.paths}
            for i, term in enumerate(side.terms):
                says = term.type in (*CONTENT_TYPES, "negation", "modality")
                if i not in taken and (says or isinstance(term.key, Bound)):
                    free[number].append((i, (side.passages[i], term.key)))
        waiting = defaultdict(deque)  # type: ignore[var-annotated]
        for j, key in free[1]:
            waiting[key].append(j)
        for i, key in free[0]:
            if waiting[key]:
                self._match(i, waiting[key].popleft())
        # Equal values can have other keys: "5 pounds" and "£5", or a date in digits and in words.
        source, target = self.sides
        values: dict[object, list] = defaultdict(list)
        for j, (passage, _) in free[1]:
            if target.terms[j].type == "value" and j not in target.equal:
                values[passage].append(j)
        for i, (passage, _) in free[0]:
            is_open = source.terms[i].type == "value" and i not in source.equal
            if is_open:
                for j in values[passage][:_MOST_VALUES]:
                    if is_equal(source.terms[i], target.terms[j]):
                        self._match(i, j)

    @cached_property
    def shares(self) -> dict[int, tuple[float, int]]:
        """For each passage, the share of its terms that have an equal, and their count."""
        matched = defaultdict(list)
        for side in self.sides:
            for index, term in enumerate(side.terms):
                if term.type not in IGNORED_TYPES:
                    matched[side.passages[index]].append(index in side.equal)
        shares = {key: (float(np.mean(flags)), len(flags)) for key, flags in matched.items()}
        return defaultdict(lambda: (1.0, 0), shares)


def is_equal(a: Term, b: Term) -> bool:
    """Tell whether two terms say the same: one value, one key, or one word with a typo."""
    if isinstance(a.key, Value) and isinstance(b.key, Value):
        return bool(compare_values(a.key, b.key)) or (not is_amount(a.key) and a.word == b.word)
    if "value" in (a.type, b.type):
        return a.word.form == b.word.form
    if a.key == b.key or bare(a.word.form) == bare(b.word.form):
        return True
    return a.type == b.type == "word" and is_typo(a.word, b.word)
