"""One side of a batch of pairs, as padded arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress, count
from typing import Any, NamedTuple

import numpy as np

from ...text import CONTENT, PUNCTUATION, Sentence
from ...text.english import Lexicon, Words
from ...text.english.equivalent_relations import role
from ...text.english.stop_words import CLITICS, STOP_WORDS
from ...text.padding import mask_of, pad
from ...text.sentence import Structure


class Arcs(NamedTuple):
    """The arcs of all sentences, end to end, sorted by sentence and neighbour."""

    pair: np.ndarray
    word: np.ndarray
    neighbour: np.ndarray
    is_parent: np.ndarray
    role: np.ndarray
    offers: np.ndarray
    accepts: np.ndarray


class Units:
    """The units of each sentence. Arrays have shape (pairs, n) or (pairs, n, n)."""

    def __init__(self, structures: Sequence[Structure]) -> None:
        self.structures = structures
        self.mask = mask_of([structure.kinds for structure in structures])
        self.kinds = pad((structure.kinds for structure in structures), self.mask, np.int8, -1)
        self.is_content = self.kinds == CONTENT
        self.is_punctuation = self.kinds == PUNCTUATION
        self.lengths = self.mask.sum(axis=1)

    @cached_property
    def arcs(self) -> Arcs:
        counts = [len(structure.arcs) for structure in self.structures]
        arcs = chain.from_iterable(structure.arcs for structure in self.structures)
        every: list[Any] = list(chain.from_iterable(arcs))
        word, neighbour, is_parent, label, pos = (every[i::5] for i in range(5))
        roles = np.fromiter(chain.from_iterable(map(role, is_parent, label, pos)), np.int64)
        pair = np.repeat(np.arange(len(counts)), counts)
        columns = [pair, np.array(word, np.intp), np.array(neighbour, np.intp)]
        columns += [np.array(is_parent, bool), *roles.reshape(-1, 3).T]
        order = np.lexsort((columns[2], pair))
        return Arcs(*(column[order] for column in columns))

    def _adjacent(self, which: np.ndarray) -> np.ndarray:
        matrix = np.zeros(self.mask.shape + self.mask.shape[1:], np.float32)
        matrix[self.arcs.pair[which], self.arcs.word[which], self.arcs.neighbour[which]] = 1
        return matrix

    @cached_property
    def parents(self) -> np.ndarray:
        """1 at [pair, i, k] where k is a parent of i."""
        return self._adjacent(self.arcs.is_parent)

    @cached_property
    def children(self) -> np.ndarray:
        return self._adjacent(~self.arcs.is_parent)

    @cached_property
    def neighbourhood(self) -> np.ndarray:
        """The content words among each word's parents, grandparents, children and grandchildren."""
        up, down = self.parents, self.children
        near = (up + up @ up + down + down @ down > 0) & self.is_content[:, None, :]
        return (near & ~np.eye(near.shape[1], dtype=bool)).astype(np.float32)

    @cached_property
    def window(self) -> tuple[np.ndarray, np.ndarray]:
        """The three nearest content words to the left of each word, and those to the right."""
        through = np.cumsum(self.is_content, axis=1, dtype=np.int16)
        leftwards = (through - self.is_content)[:, :, None] - through[:, None, :]
        rightwards = through[:, None, :] - through[:, :, None]
        exists = self.mask[:, :, None] & self.is_content[:, None, :]
        left = exists & (leftwards >= 0) & (leftwards < 3)
        right = exists & (rightwards > 0) & (rightwards <= 3)
        return left.astype(np.float32), right.astype(np.float32)


class Side:
    """The source or the target sentences of a batch. Arrays have shape (pairs, n)."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon) -> None:
        self.sentences = sentences
        forms, lemmas = [sentence.forms for sentence in sentences], [s.lemmas for s in sentences]
        self.words = Words(forms, lemmas, lexicon.tables, lexicon.vectors)
        self.mask = self.words.mask
        self.kinds = self.column("kinds", np.int8, -1)
        self.is_content = self.kinds == CONTENT
        self.is_punctuation = self.kinds == PUNCTUATION
        self.lengths = self.mask.sum(axis=1)

    def column(self, name: str, dtype: type = np.intp, fill: int = 0) -> np.ndarray:
        return pad((getattr(sentence, name) for sentence in self.sentences), self.mask, dtype, fill)

    @cached_property
    def by_word(self) -> Units:
        return Units([sentence.by_word for sentence in self.sentences])

    @cached_property
    def by_entity(self) -> Units:
        return Units([sentence.by_entity for sentence in self.sentences])

    @cached_property
    def is_name(self) -> np.ndarray:
        return self.column("is_name", bool)

    @cached_property
    def heads(self) -> np.ndarray:
        """In spaCy's own tree. A root is its own head, and so is padding."""
        return self.column("head_offsets") + np.arange(self.mask.shape[1])

    @cached_property
    def dependents(self) -> np.ndarray:
        """1 at [pair, i, k] where i is the head of k."""
        words = np.arange(self.mask.shape[1])
        heads = np.where(self.heads == words, -1, self.heads)
        return (heads[:, None, :] == words[:, None]).astype(np.float32)

    @cached_property
    def is_stop(self) -> np.ndarray:
        """In the 2014 aligner's stop list, or a clitic."""
        stops = STOP_WORDS | CLITICS
        return pad((map(stops.__contains__, s.forms) for s in self.sentences), self.mask, bool)

    @cached_property
    def is_plain_content(self) -> np.ndarray:
        """The 2014 aligner's content words, which do not depend on the tagger."""
        return self.mask & ~self.is_stop & ~self.is_punctuation

    @cached_property
    def word_types(self) -> np.ndarray:
        """The paper's six: content, function and punctuation outside a name, then within one."""
        return np.maximum(self.kinds, 0) + 3 * self.is_name

    @cached_property
    def groups(self) -> np.ndarray:
        """The first word of each word's named entity, or else the word itself."""
        starts = ~(self.column("continues", bool) & self.is_name)
        return np.maximum.accumulate(starts * np.arange(self.mask.shape[1]), axis=1)

    @cached_property
    def same_group(self) -> np.ndarray:
        return (self.groups[:, :, None] == self.groups[:, None, :]).astype(np.float32)

    @cached_property
    def countries(self) -> tuple[np.ndarray, np.ndarray]:
        """The number of the country that each word names, and of the one whose people it names."""
        codes = np.zeros((2, *self.mask.shape), np.int16)
        for pair, opens in enumerate(self.words["opens_country"].tolist()):
            sentence = self.sentences[pair]
            mentions = self.words.tables.countries.find(sentence.forms, compress(count(), opens))
            for start, end, country, is_people in mentions:
                if sentence.pos[start] != "PRON":  # "us"
                    codes[int(is_people), pair, start:end] = country
        return codes[0], codes[1]
