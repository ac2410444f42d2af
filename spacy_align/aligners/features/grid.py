"""A batch of sentence pairs, and the arrays that several feature groups share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...text import Sentence
from ...text.english import Lexicon
from ...text.english.lexicon import HIGHLY_SIMILAR, both
from ...text.english.link_counts import LinkCounts
from ...text.padding import pad
from .side import Side, Units

# Arrays that broadcast to (pairs, n, m)
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class View:
    """The pairs in one of the two representations. Arrays have one cell per pair of units."""

    source: Units
    target: Units
    identical: np.ndarray
    same_lemma: np.ndarray
    similarity: np.ndarray

    @cached_property
    def highly_similar(self) -> np.ndarray:
        return self.similarity >= HIGHLY_SIMILAR

    @cached_property
    def less_similar(self) -> np.ndarray:
        return self.similarity * ~self.highly_similar


def take_cells(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return `values[pair, rows[pair, i], columns[pair, j]]` for every pair, i and j."""
    return values.take(cell_index(values.shape, rows, columns))


def cell_index(shape: tuple[int, ...], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return the flat index in a grid of each pair's given rows and columns."""
    first_rows = np.arange(shape[0])[:, None] * shape[1]
    return ((first_rows + rows) * shape[2])[:, :, None] + columns[:, None, :]


def shift(values: np.ndarray, down: int, right: int) -> np.ndarray:
    """Give each cell the value of the one that lies `down` and `right` of it; 0 past the edge."""
    shifted = np.zeros_like(values)
    to = [slice(max(0, -step), -step if step > 0 else None) for step in (down, right)]
    of = [slice(max(0, step), step if step < 0 else None) for step in (down, right)]
    shifted[:, to[0], to[1]] = values[:, of[0], of[1]]
    return shifted


class Grid:
    """Arrays have shape (pairs, n, m), padded to the longest source and the longest target."""

    def __init__(self, pairs: Sequence[tuple[Sentence, Sentence]], lexicon: Lexicon) -> None:
        self.pairs = pairs
        self.link_counts = LinkCounts()  # an aligner that has its own puts them here
        self.source = Side([source for source, _ in pairs], lexicon)
        self.target = Side([target for _, target in pairs], lexicon)
        self.words = lexicon.compare(self.source.words, self.target.words)
        self.mask = both(self.source.mask, self.target.mask)
        self.shape = self.mask.shape
        self.computed: dict[str, Features] = {}  # by group, for stages that share one

    @cached_property
    def pair_types(self) -> np.ndarray:
        """The unordered pair of the two word types, as 6 x the lower + the higher."""
        source, target = self.source.word_types[:, :, None], self.target.word_types[:, None, :]
        return 6 * np.minimum(source, target) + np.maximum(source, target)

    @cached_property
    def acronym(self) -> np.ndarray:
        """One word is the acronym of the named entity that the other is in."""
        flags = np.zeros(self.shape, bool)
        for long, short, cells in (
            (self.source, self.target, flags),
            (self.target, self.source, flags.swapaxes(1, 2)),
        ):
            for pair, hashes in enumerate(short.words["form"].tolist()):
                for name, word in _acronyms(long.sentences[pair], short.sentences[pair], hashes):
                    cells[pair, name.start : name.stop, word] = True
        return flags

    @cached_property
    def similarity(self) -> np.ndarray:
        return np.maximum(self.words.similarity, self.acronym)

    @cached_property
    def same_entity(self) -> np.ndarray:
        """One word's entity holds all words of the other's. A word outside any is its own."""
        identical = self.words.identical.astype(np.float32)
        source, target = self.source.same_group, self.target.same_group
        missing_in_target = source @ (identical @ target == 0).astype(np.float32)
        missing_in_source = (source @ identical == 0).astype(np.float32) @ target
        return ((missing_in_target == 0) | (missing_in_source == 0)) & self.mask

    @cached_property
    def by_word(self) -> View:
        words = self.words
        layouts = self.source.by_word, self.target.by_word
        return View(*layouts, words.identical, words.same_lemma, self.similarity)

    @cached_property
    def by_entity(self) -> View:
        """Entities of several words are the same or not: word similarity does not apply to them."""
        layouts = self.source.by_entity, self.target.by_entity
        single = both(*(side.same_group.sum(axis=2) == 1 for side in (self.source, self.target)))
        same = self.same_entity | self.acronym
        firsts = [pad((s.first_words for s in side.structures), side.mask) for side in layouts]
        index, mask = cell_index(self.shape, *firsts), both(layouts[0].mask, layouts[1].mask)
        arrays = self.words.identical, self.words.same_lemma, self.similarity
        return View(*layouts, *(np.where(single, a, same).take(index) * mask for a in arrays))

    def from_entities(self, features: Features) -> Features:
        """Give each word the features of its unit in the entity-based representation."""
        units = [
            pad((structure.units for structure in side.by_entity.structures), side.mask)
            for side in (self.source, self.target)
        ]
        index = cell_index(self.by_entity.identical.shape, *units)
        return {name: values.take(index) for name, values in features.items()}


def _acronyms(long: Sentence, short: Sentence, hashes: list[int]) -> Iterator[tuple[range, int]]:
    """Yield each name with the names and capitalised words that spell its initials.

    `hashes` are those of the forms of `short`.
    """
    for name in long.names:
        if len(name) > 1 and (spelt := set(map(hash, long.initials(name))).intersection(hashes)):
            for j, text in enumerate(short.texts):
                is_capital = short.is_name[j] or text.isupper()
                if hashes[j] in spelt and len(short.forms[j]) > 1 and is_capital:
                    yield name, j
