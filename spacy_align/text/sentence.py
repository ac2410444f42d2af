"""The words of one text, and the two representations of their context."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import cached_property
from itertools import compress, count
from operator import add
from typing import Any, NamedTuple

from .spelling import initials

CONTENT, FUNCTION, PUNCTUATION = range(3)

# The papers' named entities are people, organisations and places.
NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"})
FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "SCONJ", "DET", "PART", "PRON"})
_PUNCTUATION_WORDS = frozenset("%&#@§")  # punctuation to Unicode, but read aloud

# A dependency as one of its two words sees it: the word, its neighbour, whether the neighbour is
# its parent, the label, and the word's part of speech. The garbage collector passes over plain
# tuples, and named ones would cost a tenth of the aligner's time.
Arc = tuple[int, int, bool, str, str]


def word_kind(form: str, pos: str) -> int:
    """Tell a content word from a function word and from punctuation."""
    if form not in _PUNCTUATION_WORDS and all(unicodedata.category(c)[0] == "P" for c in form):
        return PUNCTUATION
    return FUNCTION if pos in FUNCTION_POS else CONTENT


class Mention(NamedTuple):
    """Words that name a concept: a term of a glossary, or an entity with an id."""

    start: int
    end: int
    concept: Any  # hashable


@dataclass(frozen=True)
class Structure:
    """A row of units, which are words or whole entities, and the arcs between them."""

    kinds: Sequence[int]
    arcs: Sequence[Arc]
    first_words: Sequence[int]  # of each unit
    units: Sequence[int]  # of each word


@dataclass(eq=False)
class Sentence:
    """One item per word in each list. Labels that the text came without are empty.

    A word is a token, or a run of tokens joined by hyphens, which the corpora keep whole.
    Whitespace and invisible tokens are no words.
    """

    texts: list[str]
    forms: list[str]  # normalised
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    deps: list[str]
    head_offsets: list[int]
    kinds: list[int]  # CONTENT, FUNCTION or PUNCTUATION
    labels: list[str]  # of the entity, or empty
    continues: list[bool]  # the word before is in the same entity
    starts_sentence: list[bool]
    starts_block: list[bool]  # a paragraph, heading or item other than the first
    spaces: list[int]  # 1 after a mark that a space follows
    first_tokens: list[int]  # in the Doc
    runs: list[tuple[str, ...]]  # the forms of its tokens, if it has several
    # The language's way from the tree to the arcs that features compare
    find_arcs: Callable[["Sentence"], list[Arc]] | None = None
    entities: Sequence[Mention] = ()  # those with an id. A part of the text has none

    def __len__(self) -> int:
        return len(self.forms)

    def tokens(self, word: int) -> list[tuple[int, str]]:
        """Return the index in the Doc and the form of each of a word's tokens."""
        return list(enumerate(self.runs[word] or [self.forms[word]], self.first_tokens[word]))

    def select(self, words: Sequence[int]) -> "Sentence":
        """Return these words, with their columns as they stand."""
        columns = {name: list(map(getattr(self, name).__getitem__, words)) for name in _COLUMNS}
        return Sentence(**columns, find_arcs=self.find_arcs)

    def cut(self, ranges: Sequence[tuple[int, int]]) -> "Sentence":
        """Return the words in these ranges, end to end.

        A word whose head is left out becomes a root.
        """
        words = [(i, start, end) for start, end in ranges for i in range(start, end)]
        part = self.select([i for i, _, _ in words])
        for index, (i, start, end) in enumerate(words):
            part.head_offsets[index] *= start <= i + self.head_offsets[i] < end
            part.continues[index] &= i > start
        return part

    def root_of(self, words: range) -> int:
        """Return the last of some words whose head is not within their span."""
        heads, span = self.heads, range(words.start, words.stop)
        return max((i for i in words if heads[i] == i or heads[i] not in span), default=words[-1])

    def initials(self, words: range) -> tuple[str, str]:
        """Return the acronyms of some words, with their function words and without."""
        content = (self.forms[i] for i in words if self.kinds[i] == CONTENT)
        return initials(self.forms[i] for i in words), initials(content)

    @cached_property
    def heads(self) -> list[int]:
        return list(map(add, count(), self.head_offsets))

    @cached_property
    def is_name(self) -> list[bool]:
        return list(map(NAME_LABELS.__contains__, self.labels))

    @cached_property
    def groups(self) -> list[int]:
        """For each word, the first word of its named entity, or else itself."""
        groups = list(range(len(self)))
        for name in self.names:
            groups[name.start : name.stop] = [name.start] * len(name)
        return groups

    @cached_property
    def names(self) -> list[range]:
        """The named entities."""
        names: list[range] = []
        for i in compress(count(), self.is_name):
            names.append(range(names.pop().start if self.continues[i] else i, i + 1))
        return names

    @cached_property
    def by_word(self) -> Structure:
        arcs = self.find_arcs(self) if self.find_arcs else []
        return Structure(self.kinds, arcs, range(len(self)), range(len(self)))

    @cached_property
    def by_entity(self) -> Structure:
        """The words of each named entity as one unit."""
        first_words = sorted(set(self.groups))
        if len(first_words) == len(self):
            return self.by_word
        number = {word: unit for unit, word in enumerate(first_words)}
        units = [number[group] for group in self.groups]
        arcs = [
            (units[word], units[neighbour], is_parent, label, pos)
            for word, neighbour, is_parent, label, pos in self.by_word.arcs
            if units[word] != units[neighbour]
        ]
        kinds = [CONTENT if self.is_name[i] else self.kinds[i] for i in first_words]
        return Structure(kinds, arcs, first_words, units)


_COLUMNS = [field.name for field in fields(Sentence) if field.default is MISSING]
