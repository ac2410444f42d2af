"""A long text cut into sentences of bounded length, with what it takes to compare them."""

import zlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from ...text import CONTENT, PUNCTUATION, Sentence
from ...text.english import Words
from ...text.english.lexicon import LONGEST_WORD
from ...text.english.tables import Tables
from ...text.english.words import rarity_of
from ...text.scripts import is_unspaced
from ...text.sentence_starts import STOPS, sentence_starts
from ..cells import Range

LONGEST = 80  # words
_SHORTEST_CUT = 20
_PAUSES = dict.fromkeys(STOPS, 0.5) | dict.fromkeys([*",;:-、،؛", "--"], 0.3)
_STEM = 6  # letters
_SPELT_ALIKE = 0.7  # the least share of two words' letters that they have in common
_START_PAUSE = 0.2  # is added to a pause where a sentence starts
# A rare word weighs 1. These are for a mark, for "the", and for a small word without tables.
_MARK_WEIGHT, _LEAST_WEIGHT, _SMALL_WEIGHT = 0.02, 0.05, 0.1
# Vectors match from this cosine, and never as well as equal stems do.
_LEAST_COSINE, _BEST_BY_VECTOR = 0.35, 0.8


def _ranges(text: Sentence, by_capitals: bool) -> Iterator[Range]:
    for start, end in pairwise([*sentence_starts(text, by_capitals=by_capitals), len(text)]):
        while end - start > LONGEST:
            # The words decide where to cut, so that two versions of a text are cut alike.
            places = range(start + _SHORTEST_CUT, min(start + LONGEST, end - _SHORTEST_CUT) + 1)
            cut = min(places, key=lambda word: _reluctance(text, word))
            yield start, cut
            start = cut
        yield start, end


def _reluctance(text: Sentence, word: int) -> tuple[bool, int]:
    around = " ".join(text.forms[word - 1 : word + 1]).encode(errors="replace")
    return text.forms[word - 1] not in (*STOPS, ";"), zlib.crc32(around)


def _by_letters(text: Sentence) -> tuple[np.ndarray, ...]:
    """Return stems, lemmas, vector rows and rarities without any tables.

    A word's start is its stem, and short words and stop words are common.
    """
    stems = np.array([hash(form[:_STEM] if form.isalpha() else form) for form in text.forms])
    lengths = [len(form) * (2 if is_unspaced(form[0]) else 1) for form in text.forms]
    rarity = (np.array(lengths) / _STEM).clip(0, 1)
    rarity[np.array(text.kinds) != CONTENT] = _SMALL_WEIGHT
    return stems, stems, np.zeros(len(text), np.intp), rarity


class Segments:
    """The sentences of a long text, with the words and vectors that they are compared by."""

    def __init__(self, text: Sentence, tables: Tables | None, by_capitals: bool = True) -> None:
        self.ranges, self._tables = list(_ranges(text, by_capitals)), tables
        self.is_word = np.array(text.kinds) != PUNCTUATION
        if tables is None:
            self.stems, self.lemmas, self._rows, rarity = _by_letters(text)
        else:
            words = Words([text.forms], [text.lemmas], tables)
            self.stems, self.lemmas = words["stem"][0], words["lemma"][0]
            # Numbers are near each other in any vectors.
            self._rows = np.where(words.is_number, 0, words["row"])[0]
            rarity = rarity_of(words.frequency[0]).clip(_LEAST_WEIGHT, 1)
        self.weights = np.where(self.is_word, rarity, _MARK_WEIGHT)
        starts = [start for start, _ in self.ranges]
        self.totals = np.add.reduceat(self.weights, starts)
        self.is_start = np.isin(np.arange(len(text)), starts)
        # How good a place for a cut there is before each word
        pauses = [_PAUSES.get(form, 0) for form in ("", *text.forms[:-1])]
        self.pauses = _START_PAUSE * self.is_start + pauses
        self._forms = [form[:LONGEST_WORD] for form in text.forms]
        has_digit = np.array([not f.isalpha() and any(map(str.isdigit, f)) for f in text.forms])
        self._is_unknown = (self._rows == 0) & self.is_word & ~has_digit

    def __len__(self) -> int:
        return len(self.ranges)

    def words(self, segment: int) -> slice:
        return slice(*self.ranges[segment])

    def keys(self) -> list[bytes]:
        """Return keys that are equal for sentences with the same words."""
        return [self.stems[start:end].tobytes() for start, end in self.ranges]

    def _vectors(self, words: slice) -> np.ndarray:
        if self._tables is None:
            return np.zeros((len(self._rows[words]), 1))
        vectors = self._tables.vectors(self._rows[words])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)

    def matches(self, segment: int, other: "Segments", other_segment: int) -> np.ndarray:
        """Measure how well each word of one segment matches each word of the other, from 0 to 1."""

        a, b = self.words(segment), other.words(other_segment)
        same = (self.stems[a, None] == other.stems[b]) | (self.lemmas[a, None] == other.lemmas[b])
        cosines = self._vectors(a) @ other._vectors(b).T
        near = (2 * cosines - 2 * _LEAST_COSINE).clip(0, _BEST_BY_VECTOR)
        # Words without a vector are mostly names, whose spellings vary.
        if (unknown := self._is_unknown[a, None] | other._is_unknown[b]).any():
            forms = self._forms[a], other._forms[b]
            spelt = cdist(*forms, scorer=Indel.normalized_similarity, score_cutoff=_SPELT_ALIKE)
            near = np.maximum(near, spelt * unknown)
        return np.maximum(same, near)
