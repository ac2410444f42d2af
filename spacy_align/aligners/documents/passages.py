"""Which sentences of two passages correspond, by what they share and by their order.

The weights are fitted on two free translations of Aesop's fables.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from ...learning import sigmoid
from ...text import Sentence
from ...text.english.tables import DATA
from ...text.sentence_starts import sentence_starts
from ..cells import Cells, Link, Range
from .segments import Segments

# A logistic regression for each kind of evidence: "links" and "words". A model holds its own.
PairingWeights = Mapping[str, Sequence[float]]

FILE = DATA / "sentences.json"
_THRESHOLD = 0.35
_FIRM = 0.5  # the share of a sentence that makes a pair, wherever it stands
_LEAST = 0.3  # of the best pair's score, so that among close pairs a loose one is none
_WEIGHTS = np.array([1, 0.1, 0.02])  # of content words, function words and marks
_DISTANCE_COST = 0.2  # of a score, so that of two equal paths the diagonal one is taken
# The weight that a firm pair and a likely one must share, so that small words alone pair nothing
_FIRM_WEIGHT, _LIKELY_WEIGHT = 0.5, 0.3


class SentenceOverlap(NamedTuple):
    """How much weight each sentence of a passage shares with each of the other."""

    evidence: str  # links or words
    weights: np.ndarray  # (n, m)
    totals: Sequence[np.ndarray]  # of each side's sentences
    ranges: Sequence[Sequence[Range]]

    @property
    def scores(self) -> np.ndarray:
        return np.sqrt(self.weights / np.sqrt(self.totals[0][:, None] * self.totals[1]))

    @property
    def smaller(self) -> np.ndarray:
        """The lesser of each pair's two totals."""
        return np.minimum(*np.ix_(*self.totals))

    def features(self) -> np.ndarray:
        """Describe each pair of sentences, in an array of shape (n, m, features)."""
        places = [
            (np.mean(ranges, axis=1) - ranges[0][0]) / (ranges[-1][1] - ranges[0][0])
            for ranges in self.ranges
        ]
        scores, distance = self.scores, abs(places[0][:, None] - places[1])
        padded, sizes = np.pad(scores, 1), np.log1p(np.broadcast_arrays(*np.ix_(*self.totals)))
        columns = [
            np.ones_like(scores),
            scores,
            distance,
            scores.max(axis=1, keepdims=True) - scores,
            scores.max(axis=0, keepdims=True) - scores,
            padded[:-2, :-2] + padded[2:, 2:],
            _detours(scores - _DISTANCE_COST * distance),
            sizes.min(axis=0),
            sizes.max(axis=0),
        ]
        return np.stack(columns, axis=-1)

    def pairs(self, weights: PairingWeights) -> list[Link]:
        scores = self.scores
        likely = sigmoid(self.features() @ weights[self.evidence]) >= _THRESHOLD
        firm = self.weights >= np.maximum(_FIRM * self.smaller, _FIRM_WEIGHT)
        chosen = firm | (
            likely & (scores > _LEAST * scores.max()) & (self.weights > _LIKELY_WEIGHT)
        )
        return [(s, t) for s, t in np.argwhere(chosen).tolist()]


@cache
def current_pairing() -> PairingWeights:
    """Return the weights that a newly trained model takes."""
    return json.loads(FILE.read_bytes())


def _detours(gains: np.ndarray) -> np.ndarray:
    """Measure how much worse the best chain of pairs in order gets, if it must hold each pair."""

    def best(gains: np.ndarray) -> np.ndarray:
        totals = np.zeros(np.add(gains.shape, 1))
        for index, row in enumerate(gains):
            with_row = np.maximum(totals[index, 1:], totals[index, :-1] + row)
            totals[index + 1, 1:] = np.maximum.accumulate(with_row)
        return totals

    before, after = best(gains), best(gains[::-1, ::-1])[::-1, ::-1]
    return before[-1, -1] - before[:-1, :-1] - gains - after[1:, 1:]


def by_links(
    texts: Sequence[Sentence], cells: Cells, starts: Sequence[list[int]] = ()
) -> SentenceOverlap:
    """Measure how much each two sentences overlap by their links.

    `starts` are the first words of each side's sentences, where those are known already.
    """
    starts = starts or [list(sentence_starts(text, by_parser=False)) for text in texts]
    words = [_WEIGHTS[text.kinds] for text in texts]
    sides = zip(starts, (cells.source, cells.target), strict=True)
    weights = np.zeros(list(map(len, starts)))
    places = tuple(np.searchsorted(firsts, linked, "right") - 1 for firsts, linked in sides)
    lesser = np.minimum(words[0][cells.source], words[1][cells.target])
    np.add.at(weights, places, cells.prob * lesser)
    ranges = [list(pairwise([*starts[n], len(texts[n])])) for n in (0, 1)]
    return SentenceOverlap("links", weights, list(map(np.add.reduceat, words, starts)), ranges)


def by_words(source: Segments, target: Segments, rows: range, columns: range) -> SentenceOverlap:
    """Measure how much each two sentences overlap by their words.

    A word that has a match in several sentences counts for less in each.
    """
    matches = [[source.matches(s, target, t) for t in columns] for s in rows]

    def spread(best: Sequence[np.ndarray], text: Segments, segment: int) -> np.ndarray:
        shares = np.square(best) / np.maximum(np.sum(best, axis=0), 1)
        return shares @ text.weights[text.words(segment)]

    in_source = [spread([m.max(axis=1) for m in matches[i]], source, s) for i, s in enumerate(rows)]
    by_target = [[row[i].max(axis=0) for row in matches] for i in range(len(columns))]
    in_target = list(map(spread, by_target, repeat(target), columns))
    shared = (np.array(in_source) + np.transpose(in_target)) / 2
    ranges = source.ranges[rows.start : rows.stop], target.ranges[columns.start : columns.stop]
    return SentenceOverlap("words", shared, [source.totals[rows], target.totals[columns]], ranges)
