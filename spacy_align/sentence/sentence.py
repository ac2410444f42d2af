"""The words of one text, and the two representations of their context."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import compress, count
from operator import add

from .dependencies import Arc, collapse

CONTENT, FUNCTION, PUNCTUATION = range(3)

# The papers' named entities are people, organisations and places.
NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"})


@dataclass(frozen=True)
class Structure:
    """A row of units, which are words or whole entities, and the arcs between them."""

    kinds: Sequence[int]
    arcs: Sequence[Arc]
    first_words: Sequence[int]  # of each unit
    units: Sequence[int]  # of each word


@dataclass(frozen=True, eq=False)
class Sentence:
    """One item per word in each field.

    A word is a token, or a run of tokens joined by hyphens, which the corpora keep whole.
    Whitespace and invisible tokens are no words.
    """

    texts: Sequence[str]
    forms: Sequence[str]  # normalised
    lemmas: Sequence[str]
    pos: Sequence[str]
    tags: Sequence[str]
    deps: Sequence[str]
    head_offsets: Sequence[int]
    kinds: Sequence[int]  # CONTENT, FUNCTION or PUNCTUATION
    labels: Sequence[str]  # of the entity, or empty
    continues: Sequence[bool]  # the word before is in the same entity
    starts_sentence: Sequence[bool]
    spaces: Sequence[int]  # 1 after a mark that a space follows
    first_tokens: Sequence[int]  # in the Doc
    runs: Sequence[tuple[str, ...]]  # the forms of its tokens, if it has several

    def __len__(self) -> int:
        return len(self.forms)

    def tokens(self, word: int) -> list[tuple[int, str]]:
        """The index in the Doc and the form of each of a word's tokens."""
        return list(enumerate(self.runs[word] or [self.forms[word]], self.first_tokens[word]))

    def cut(self, ranges: Sequence[tuple[int, int]]) -> "Sentence":
        """The words in these ranges, end to end. A word whose head is left out becomes a root."""
        columns: dict[str, list] = {field.name: [] for field in fields(self)}
        for start, end in ranges:
            at = len(columns["forms"])
            for name, column in columns.items():
                column.extend(getattr(self, name)[start:end])
            for i in range(start, end):
                if not start <= i + self.head_offsets[i] < end:
                    columns["head_offsets"][at + i - start] = 0
            if start < end:
                columns["continues"][at] = False
        return Sentence(**columns)

    def initials(self, words: range) -> tuple[str, str]:
        """The acronyms of some words, with their function words and without."""
        content = (i for i in words if self.kinds[i] == CONTENT)
        return "".join(self.forms[i][0] for i in words), "".join(self.forms[i][0] for i in content)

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
        is_word = [kind != PUNCTUATION for kind in self.kinds]
        arcs = collapse(self.heads, self.deps, self.pos, self.lemmas, self.labels, is_word)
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
