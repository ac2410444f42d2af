"""The papers' sentence similarity scores.

A scorer gives named arrays with one value per pair. Until weights are fitted, the first is the
similarity.
"""

import numpy as np

from ..aligners import Decision
from ..aligners.protocol import FLOOR
from ..features import Grid
from ..features.side import Side
from ..lexicon.comparison import both, cosine
from ..links import SURE
from ..links.scores import harmonic_mean
from ..registry import scorers

Evidence = dict[str, np.ndarray]

PARAPHRASE_ONLY = "paraphrase:"  # starts the name of an array that `similarity` does not use


def counted_words(
    grid: Grid, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """These content words; where a side has none, all words, and failing that all marks."""
    for fallback in (lambda side: side.mask & ~side.is_punctuation, lambda side: side.mask):
        lacking = ~(source.any(axis=1, keepdims=True) & target.any(axis=1, keepdims=True))
        source = np.where(lacking, fallback(grid.source), source)
        target = np.where(lacking, fallback(grid.target), target)
    return source, target


@scorers.register("spacy_align.ProbabilitySum.v1")
def probability_sum(grid: Grid, decision: Decision) -> Evidence:
    """Section 5.1.2 of the 2015 paper: the summed probabilities of content word pairs.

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
    """All cells above 0.5, and then the others, best first, if their words are not yet counted."""
    likely = probs > 0.5
    total = (probs * likely).sum(axis=(1, 2), dtype=np.float64)
    rest = probs * both(~likely.any(axis=2), ~likely.any(axis=1))
    pairs = np.arange(len(rest))
    while rest.max() >= FLOOR:  # the best remaining cell of every pair at once
        i, j = np.divmod(rest.reshape(len(rest), -1).argmax(axis=1), rest.shape[2])
        total += rest[pairs, i, j] * (rest[pairs, i, j] >= FLOOR)
        rest[pairs, i, :] = rest[pairs, :, j] = 0
    return total


def _aligned_counts(grid: Grid, linked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of aligned content words and of all content words: (2 sides, pairs)."""
    source, target = counted_words(grid, grid.source.is_plain_content, grid.target.is_plain_content)
    aligned = [(linked.any(axis=2) & source).sum(axis=1), (linked.any(axis=1) & target).sum(axis=1)]
    return np.array(aligned), np.maximum([source.sum(axis=1), target.sum(axis=1)], 1)


@scorers.register("spacy_align.HarmonicShare.v1")
def harmonic_share(grid: Grid, decision: Decision) -> Evidence:
    """DLS@CU 2014: the harmonic mean of each sentence's share of aligned content words."""
    aligned, words = _aligned_counts(grid, decision.kinds == SURE)
    return {"harmonic_share": harmonic_mean(*(aligned / words))}


@scorers.register("spacy_align.AlignedShare.v1")
def aligned_share(grid: Grid, decision: Decision) -> Evidence:
    """DLS@CU 2015, unsupervised: the aligned share of both sentences' content words.

    A misspelling counts as aligned with its correct spelling.
    """
    linked = decision.kinds == SURE
    misspelt = grid.words.misspelt & both(~linked.any(axis=2), ~linked.any(axis=1))
    aligned, words = _aligned_counts(grid, linked | misspelt)
    return {"aligned_share": aligned.sum(axis=0) / words.sum(axis=0)}


@scorers.register("spacy_align.AlignedShareAndVectors.v1")
def aligned_share_and_vectors(grid: Grid, decision: Decision) -> Evidence:
    """DLS@CU 2015, S1: the aligned share, and the cosine of the mean content lemma vectors.

    Our table's vectors all have one length, where word2vec gives frequent words short ones. So
    the words' rarity stands in for their length.
    """
    source, target = counted_words(grid, grid.source.is_plain_content, grid.target.is_plain_content)
    vectors = cosine(
        *(
            _summed_vector(side, rarity(side, 4.7) * own)
            for side, own in ((grid.source, source), (grid.target, target))
        )
    )
    return {**aligned_share(grid, decision), "vector_cosine": vectors[:, 0, 0]}


def rarity(side: Side, middle: float) -> np.ndarray:
    """Near 0 for "the", near 1 for a rare word, and a half at the Zipf frequency `middle`."""
    return 1 / (1 + 10 ** (0.7 * (side.words.frequency - middle)))


def _summed_vector(side: Side, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of each sentence's lemma vectors: (pairs, 1, width)."""
    # Whole numbers keep the sum exact, so that padding a batch cannot change it.
    return np.ceil(64 * weights[:, None, :], dtype=np.float32) @ side.words.lemma_vectors
