"""The papers' sentence similarity scores.

A scorer gives named arrays with one value per pair. Until weights are fitted, the first is the
similarity.
"""

from typing import Any, NamedTuple

import numpy as np

from ...registry import scorers
from ...text.english.lexicon import both, equal
from ...text.english.vectors import LENGTH
from .. import SURE, Decision
from ..features import Grid
from ..features.side import Side
from ..link_scores import harmonic_mean
from ..protocol import FLOOR

Evidence = dict[str, np.ndarray]

PARAPHRASE_ONLY = "paraphrase:"  # starts the name of an array that `similarity` does not use
_STEEPNESS = 0.7  # of a word's weight, for each step of the Zipf scale
_HALF_RARE = 4.7  # the Zipf frequency of a word that has half its weight in a mean vector


def counted_words(grid: Grid, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, ...]:
    """Choose the words to count: these content words, or else all words, or else all marks."""
    for fallback in (lambda side: side.mask & ~side.is_punctuation, lambda side: side.mask):
        lacking = ~(source.any(axis=1, keepdims=True) & target.any(axis=1, keepdims=True))
        source = np.where(lacking, fallback(grid.source), source)
        target = np.where(lacking, fallback(grid.target), target)
    return source, target


@scorers.register("spacy_align.ProbabilitySum.v1")
def probability_sum(grid: Grid, decision: Decision) -> Evidence:
    """Sum the probabilities of content word pairs, as in section 5.1.2 of the 2015 paper.

    In the similarity, words with nothing in common count nothing. Edinburgh++ teaches a model to
    link them for standing in the same place, which is no sign that two texts mean the same.
    """
    source, target = counted_words(grid, grid.source.is_content, grid.target.is_content)
    words, probs = grid.words, decision.probs * both(source, target)
    alike = (grid.similarity + words.prefix + words.suffix > 0) | np.logical_or(*words.hyphen_part)
    length = np.maximum(harmonic_mean(source.sum(axis=1), target.sum(axis=1)), 1)
    return {
        "probability_sum": _summed(probs * alike) / length,
        PARAPHRASE_ONLY + "probability_sum": _summed(probs) / length,
    }


def _summed(probs: np.ndarray) -> np.ndarray:
    """Sum all cells above 0.5, and then the best others whose words are not yet counted."""
    likely: Any = probs > 0.5
    total = (probs * likely).sum(axis=(1, 2), dtype=np.float64)
    rest = probs * both(~likely.any(axis=2), ~likely.any(axis=1))
    pairs = np.arange(len(rest))
    while rest.max() >= FLOOR:  # the best remaining cell of every pair at once
        i, j = np.divmod(rest.reshape(len(rest), -1).argmax(axis=1), rest.shape[2])
        total += rest[pairs, i, j] * (rest[pairs, i, j] >= FLOOR)
        rest[pairs, i, :] = rest[pairs, :, j] = 0
    return total


def _aligned_counts(grid: Grid, linked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers of aligned content words and of all content words: (2 sides, pairs)."""
    source, target = counted_words(grid, grid.source.is_plain_content, grid.target.is_plain_content)
    aligned = [(linked.any(axis=2) & source).sum(axis=1), (linked.any(axis=1) & target).sum(axis=1)]
    return np.array(aligned), np.maximum([source.sum(axis=1), target.sum(axis=1)], 1)


@scorers.register("spacy_align.HarmonicShare.v1")
def harmonic_share(grid: Grid, decision: Decision) -> Evidence:
    """Return the harmonic mean of each sentence's share of aligned content words (DLS@CU 2014)."""
    aligned, words = _aligned_counts(grid, decision.kinds == SURE)
    return {"harmonic_share": harmonic_mean(*(aligned / words))}


@scorers.register("spacy_align.AlignedShare.v1")
def aligned_share(grid: Grid, decision: Decision) -> Evidence:
    """Return the aligned share of both sentences' content words (DLS@CU 2015, unsupervised).

    A misspelling counts as aligned with its correct spelling.
    """
    linked = decision.kinds == SURE
    misspelt = grid.words.misspelt & both(~linked.any(axis=2), ~linked.any(axis=1))
    aligned, words = _aligned_counts(grid, linked | misspelt)
    return {"aligned_share": aligned.sum(axis=0) / words.sum(axis=0)}


@scorers.register("spacy_align.AlignedShareAndVectors.v1")
def aligned_share_and_vectors(grid: Grid, decision: Decision) -> Evidence:
    """Return the aligned share, and the cosine of the mean lemma vectors (DLS@CU 2015, S1).

    Our table's vectors all have one length, where word2vec gives frequent words short ones. So
    the words' rarity stands in for their length.
    """
    counted = counted_words(grid, grid.source.is_plain_content, grid.target.is_plain_content)
    source, target = map(_MeanVector.of, (grid.source, grid.target), counted)
    norms = np.sqrt(source.dot(source) * target.dot(target))
    return {**aligned_share(grid, decision), "vector_cosine": source.dot(target) / norms.clip(1)}


def rarity(side: Side, middle: float) -> np.ndarray:
    """Weigh words: near 0 for "the", near 1 for a rare one, a half at the frequency `middle`."""
    return 1 / (1 + 10 ** (_STEEPNESS * (side.words.frequency - middle)))


class _MeanVector(NamedTuple):
    """The mean of a sentence's lemmas. A number or an unknown word has a dimension of its own."""

    known: np.ndarray  # (pairs, width)
    lemmas: np.ndarray  # (pairs, n)
    lone: np.ndarray  # (pairs, n): each lemma's length in its own dimension

    @classmethod
    def of(cls, side: Side, counted: np.ndarray) -> "_MeanVector":
        # Whole numbers keep the sums exact, so that padding a batch cannot change them.
        weights = np.ceil(64 * rarity(side, _HALF_RARE) * counted, dtype=np.float32)
        apart = ~side.words.lemma_vectors.any(axis=2) | side.words.is_number
        known = ((weights * ~apart)[:, None, :] @ side.words.lemma_vectors)[:, 0]
        return cls(known.astype(float), side.words["lemma"], weights * apart * np.float64(LENGTH))

    def dot(self, other: "_MeanVector") -> np.ndarray:
        shared = np.einsum("pi,pij,pj->p", self.lone, equal(self.lemmas, other.lemmas), other.lone)
        return shared + (self.known * other.known).sum(axis=1)
