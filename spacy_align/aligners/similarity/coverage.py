"""Similarity beyond the papers: rare words count more, and some mismatches count on their own."""

import numpy as np

from ...errors import AlignError
from ...registry import scorers
from ...text.english.lexicon import both
from .. import Decision
from ..features import Grid
from ..features.grid import shift
from ..features.side import Side
from ..link_scores import harmonic_mean
from .papers import PARAPHRASE_ONLY, Evidence, counted_words, rarity

_NEGATIONS = {
    "not",
    "n't",
    "no",
    "never",
    "none",
    "nobody",
    "nothing",
    "neither",
    "cannot",
    "without",
}
# These were set on STS 2012 to 2014, with each kind of text held out in turn.
_NUMBER_WEIGHT, _SMALL_WEIGHT = 2.5, 0.6  # beside a content word's 1
_HALF_RARE = 5.4  # the Zipf frequency of a word that has half its weight
_LEAST_COSINE, _BEST_BY_VECTOR = 0.15, 0.75
_LISTED = np.float32(0.9)  # how alike two words are that a resource lists
# A word is covered by one that is alike, more so if they are linked, and a little by a link alone.
_IF_ALIKE, _IF_ALSO_LINKED, _IF_ONLY_LINKED = 0.7, 0.3, 0.15


def _total(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, dtype=np.float64)


def best_cells(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the best cell of each source word, and of each target word."""
    return values.max(axis=2, initial=0), values.max(axis=1, initial=0)


def shares(values: tuple[np.ndarray, ...], weights: list[np.ndarray]) -> np.ndarray:
    """Return the weighted mean of each side's values."""
    sides = zip(values, weights, strict=True)
    return np.array([_total(v * w) / np.maximum(_total(w), 1e-6) for v, w in sides])


def _is_negated(side: Side) -> np.ndarray:
    return np.array([not _NEGATIONS.isdisjoint(sentence.forms) for sentence in side.sentences])


def _weights(side: Side) -> np.ndarray:
    by_kind = np.where(side.is_content, 1, _SMALL_WEIGHT)
    return rarity(side, _HALF_RARE) * np.where(side.words.is_number, _NUMBER_WEIGHT, by_kind)


@scorers.register("spacy_align.Coverage.v1")
def coverage(grid: Grid, decision: Decision) -> Evidence:
    """Measure how much of each text's weight the other text covers, and what is left over."""
    words, sides, probs = grid.words, (grid.source, grid.target), decision.probs
    counted = list(counted_words(grid, *(side.mask & ~side.is_punctuation for side in sides)))
    weights = [_weights(side) * is_counted for side, is_counted in zip(sides, counted, strict=True)]
    same = words.same_stem | words.same_number | words.abbreviation | words.misspelt
    same |= grid.acronym | np.logical_or(*words.hyphen_part)
    opposed = (words.antonyms | words.different_numbers) & ~same
    near = (words.cosine - _LEAST_COSINE).clip(0, _BEST_BY_VECTOR) * ~(opposed | words.siblings)
    alike = np.maximum(np.maximum(near, _LISTED * words.listed), same)
    by_link = _IF_ONLY_LINKED * probs * (1 - alike) * ~opposed
    covered = best_cells(alike * (_IF_ALIKE + _IF_ALSO_LINKED * probs) + by_link)
    matched = best_cells(same)
    amounts = np.array([_total(c * w) for c, w in zip(covered, weights, strict=True)])
    totals = np.array([_total(weight) for weight in weights]).clip(1e-6)
    share = harmonic_mean(*(amounts / totals))
    lengths = np.array([_total(is_counted) for is_counted in counted]).clip(1)

    numbers = np.array([_total(~matched[n] & sides[n].words.is_number) for n in (0, 1)])
    names = np.array([_total(~matched[n] & sides[n].is_name) for n in (0, 1)])
    # These tell paraphrases apart, but their bearing on similarity depends on the kind of text.
    wording = {
        "name_missing": np.log1p(names.max(axis=0)) * share,
        "linked_words": harmonic_mean(*shares(best_cells(probs), counted)),
        "same_neighbours": harmonic_mean(*shares(best_cells(same & shift(same, 1, 1)), counted)),
        "least_lost": np.log1p((totals - amounts).min(axis=0).clip(0)),
        "length_ratio": lengths.min(axis=0) / lengths.max(axis=0),
    }
    return {
        "covered": share,
        "amount_covered": np.log1p(amounts.min(axis=0).clip(0, 20)) / 2,
        "length": np.log(lengths.min(axis=0).clip(3, 40)),
        "numbers_differ": numbers.min(axis=0).clip(0, 1) * share,
        "number_missing": np.log1p(numbers.max(axis=0)) * share,
        "names_differ": names.min(axis=0).clip(0, 1) * share,
        "negation_differs": (_is_negated(grid.source) != _is_negated(grid.target)) * share,
        "antonyms": (words.antonyms & both(~matched[0], ~matched[1])).any(axis=(1, 2)) * share,
    } | {PARAPHRASE_ONLY + name: values for name, values in wording.items()}


@scorers.register("spacy_align.CoverageAndEncoder.v1")
def coverage_and_encoder(grid: Grid, decision: Decision) -> Evidence:
    """Add to `coverage` the cosine of the pretrained encoder's two sentence vectors."""
    if decision.sentence_cosine is None:
        raise AlignError(
            "The scorer spacy_align.CoverageAndEncoder.v1 needs a model with an encoder. Use the "
            "model `accurate`, or spacy_align.Coverage.v1."
        )
    encoder = decision.sentence_cosine
    return {**coverage(grid, decision), "encoder": encoder, "encoder_squared": encoder**2}
