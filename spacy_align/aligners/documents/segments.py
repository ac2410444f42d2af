"""A long text cut into sentences of bounded length, with what it takes to compare them."""

import zlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...lexicon import Words
from ...lexicon.tables import tables
from ...sentence import PUNCTUATION, Sentence

Range = tuple[int, int]

LONGEST = 80  # words
_SHORTEST_CUT = 20


def _ranges(text: Sentence) -> Iterator[Range]:
    starts = [at for at, flag in enumerate(text.starts_sentence) if flag and at]
    # Marks that the parser leaves on their own would match any others like them.
    starts = [a for a, b in pairwise([*starts, len(text)]) if set(text.kinds[a:b]) != {PUNCTUATION}]
    for start, end in pairwise([0, *starts, len(text)]):
        while end - start > LONGEST:
            # The words decide where to cut, so that two versions of a text are cut alike.
            places = range(start + _SHORTEST_CUT, min(start + LONGEST, end - _SHORTEST_CUT) + 1)
            cut = min(places, key=lambda at: _reluctance(text, at))
            yield start, cut
            start = cut
        yield start, end


def _reluctance(text: Sentence, at: int) -> tuple[bool, int]:
    around = " ".join(text.forms[at - 1 : at + 1]).encode(errors="replace")
    return text.forms[at - 1] not in (".", "!", "?", ";"), zlib.crc32(around)


class Segments:
    def __init__(self, text: Sentence) -> None:
        self.ranges = list(_ranges(text))
        words = Words([text.forms], [text.lemmas])
        self.stems, self.lemmas = words["stem"][0], words["lemma"][0]
        # Numbers are near each other in any vectors.
        self._rows = np.where(words.is_number, 0, words["row"])[0]
        self.is_word = np.array(text.kinds) != PUNCTUATION
        # From 0.05 for "the" to 1 for a rare word
        rarity = ((7.0 - words.frequency[0]) / 3).clip(0.05, 1)
        self.weights = np.where(self.is_word, rarity, 0.02)
        self.totals = np.add.reduceat(self.weights, [start for start, _ in self.ranges])

    def __len__(self) -> int:
        return len(self.ranges)

    def words(self, segment: int) -> slice:
        return slice(*self.ranges[segment])

    def _vectors(self, words: slice) -> np.ndarray:
        vectors = tables().vectors(self._rows[words])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)

    def matches(self, segment: int, other: "Segments", theirs: int) -> np.ndarray:
        """How well each word of one segment matches each word of the other, from 0 to 1."""
        a, b = self.words(segment), other.words(theirs)
        same = (self.stems[a, None] == other.stems[b]) | (self.lemmas[a, None] == other.lemmas[b])
        near = (2 * (self._vectors(a) @ other._vectors(b).T) - 0.7).clip(0, 0.8)
        return np.maximum(same, near)
