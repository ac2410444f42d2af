"""The few sentences of some sources that hold a claim's words, found with no parse.

Words are weighted by their rarity in the language and never by the sources at hand, so that a
further source changes nothing unless it has better evidence.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from spacy.tokens import Doc

from ..english.likeness import TABLES
from ..english.lookup import look_up_word
from ..english.numbers import number_value
from ..english.tables import load_tables
from ..english.words import stem
from ..text.layout import all_sentence_spans
from ..text.sentence import CONTENT, PUNCTUATION
from ..text.spelling import WORDS_CACHED, bare, normalise

_LONGEST = 90  # tokens of a piece; a longer sentence is cut
_BUDGET = 158  # tokens of all pieces for a claim, so that they are aligned as one short text
_MOST_PIECES = 4
_NEARBY = 20  # pieces
_LEAST_SHARE = 0.15  # of a claim's weight, in its first piece
_LEAST_NEAR = 0.55  # the weight that a nearby piece must add: one rare word
_FAR_SHARE = 0.2  # the share that any other must add, with two words or more
_PAUSES = {";": 3, ":": 2, ",": 1}


@lru_cache(maxsize=WORDS_CACHED)
def key_and_weight(word: str) -> tuple[str, float]:
    """The key is equal for the forms of a word. A mark has none."""
    form, tables = normalise(word), load_tables(TABLES)
    if not form or (found := look_up_word(form, tables)).kind == PUNCTUATION:
        return "", 0.0
    if (number := number_value(form)) is not None:
        return repr(float(number)), 1.0
    rarity = (7 - tables.frequency[tables.ids.get(form, 0)] / 10) / 3
    return stem(bare(found.lemma)), float(
        np.clip(rarity, 0.3, 1)
    ) if found.kind == CONTENT else 0.08


class SourceSentence(NamedTuple):
    """A sentence, or a part of a long one."""

    source: int
    start: int  # token
    end: int
    sentence: int  # its first token


def _pieces(source: int, doc: Doc, text: str) -> list[SourceSentence]:
    offsets, found = doc.to_array("IDX"), []
    spans = all_sentence_spans(text)
    for first, end in np.searchsorted(offsets, np.array(spans, offsets.dtype)).tolist():
        start = first
        while end - start > _LONGEST:
            places = range(start + _LONGEST // 4, start + _LONGEST // 2)
            cut = max(places, key=lambda at: (_PAUSES.get(doc[at - 1].text, 0), at))
            found.append(SourceSentence(source, start, cut, first))
            start = cut
        found += [SourceSentence(source, start, end, first)] * (start < end)
    return found


class Index:
    def __init__(self, docs: Sequence[Doc], texts: Sequence[str]) -> None:
        self.pieces: list[SourceSentence] = []
        self.numbers: dict[str, int] = {"": 0}  # of the keys
        keys, owners = [np.zeros(0, int)], [np.zeros(0, int)]
        for source, (doc, text) in enumerate(zip(docs, texts, strict=True)):
            if own := _pieces(source, doc, text):
                words, which = np.unique(doc.to_array("ORTH"), return_inverse=True)
                found = (key_and_weight(doc.vocab.strings[word])[0] for word in words.tolist())
                numbers = np.array([self.numbers.setdefault(k, len(self.numbers)) for k in found])
                tokens = np.flatnonzero(numbers[which])
                starts = [piece.start for piece in own]
                keys.append(numbers[which[tokens]])
                owners.append(len(self.pieces) + np.searchsorted(starts, tokens, "right") - 1)
                self.pieces += own
        # Of all words, in order
        self.keys, self.owners = np.concatenate(keys), np.concatenate(owners)
        self._order = self.keys.argsort(kind="stable")
        self._bounds = np.searchsorted(self.keys[self._order], np.arange(len(self.numbers) + 1))
        self._sources, starts, ends, _ = np.array(self.pieces, int).reshape(-1, 4).T
        self._sizes = ends - starts

    def _places(self, key: int) -> np.ndarray:
        return self._order[self._bounds[key] : self._bounds[key + 1]]

    def _holders(self, first: int, second: int) -> np.ndarray:
        """The pieces in which one key follows the other."""
        places = self._places(second)
        return self.owners[places[(self.keys[places - 1] == first) & (places > 0)]]

    def search(self, words: Sequence[str]) -> list[int]:
        """The pieces that cover most of a claim, best first."""
        found = [one for one in map(key_and_weight, words) if one[0]]
        keys = [(self.numbers.get(key, 0), weight) for key, weight in found]
        total = sum(dict(found).values())
        columns = [(self.owners[self._places(key)], weight) for key, weight in dict(keys).items()]
        singles = len(columns)
        columns += [
            (self._holders(a, b), 0.1 + min(x, y) / 2)
            for (a, x), (b, y) in dict.fromkeys(pairwise(keys))
            if a
        ]
        telling = [holders for holders, weight in columns[:singles] if weight > 0.1]
        rows = np.unique(np.concatenate([np.zeros(0, int), *telling]))
        if not len(rows):
            return []
        cover = np.stack([np.isin(rows, holders) * np.float32(w) for holders, w in columns], axis=1)
        chosen: list[int] = []
        while len(chosen) < _MOST_PIECES:
            gains, new = cover.sum(axis=1), cover[:, :singles]
            allowed = new.sum(axis=1) >= _LEAST_SHARE * total
            if chosen:
                is_own = self._sources[rows, None] == self._sources[chosen]
                distance = np.where(is_own, abs(rows[:, None] - chosen), np.inf).min(axis=1)
                is_far = (new.sum(axis=1) >= _FAR_SHARE * total) & ((new > 0.1).sum(axis=1) > 1)
                allowed = is_far | (
                    (distance <= _NEARBY) & (new.max(axis=1) > 0.1) & (gains >= _LEAST_NEAR)
                )
                allowed &= self._sizes[rows] + self._sizes[chosen].sum() <= _BUDGET
                gains = gains + 0.2 / distance.clip(1)
            if not allowed.any():
                break
            best = np.where(allowed, gains - 0.001 * self._sizes[rows], -np.inf).argmax()
            chosen.append(int(rows[best]))
            cover[:, cover[best] > 0] = 0
        return chosen

    def overlaps(
        self, words: Sequence[str], pieces: Sequence[int], backed: set[str]
    ) -> dict[str, float]:
        """How far a claim's words, and its runs of words, stand near some pieces."""
        near = set()
        for at in pieces:
            own = np.searchsorted(self._sources, self._sources[at] + np.arange(2))
            bounds = np.clip([at - _NEARBY, at + _NEARBY + 1], *own)
            near.add(tuple(self.keys[slice(*np.searchsorted(self.owners, bounds))].tolist()))
        found = [one for one in map(key_and_weight, words) if one[0]]
        keys = [self.numbers.get(key, 0) for key, _ in found]

        def runs(size: int) -> list[bool]:
            size = min(size, len(keys))
            known = {own[at : at + size] for own in near for at in range(len(own))}
            return [tuple(keys[at : at + size]) in known for at in range(len(keys) - size + 1)]

        weights, known = np.array([weight for _, weight in found]), np.array(runs(1))
        known |= [normalise(word) in backed for word in words if key_and_weight(word)[0]]
        own = (self.keys[slice(*np.searchsorted(self.owners, [at, at + 1]))] for at in pieces)
        in_order = max(LCSseq.similarity(keys, one.tolist()) for one in own)
        return {
            "new words": log1p(weights @ ~known),
            "rarest new word": float((weights * ~known).max()),
            "runs of four": float(np.mean(runs(4))),
            "in order": in_order / len(keys),
        }
