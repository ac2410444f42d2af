"""Similarity beyond the papers: rare words count more, and some mismatches count on their own."""

import numpy as np

from ..aligners import Decision
from ..errors import AlignError
from ..features import Grid
from ..features.grid import shift
from ..features.side import Side
from ..lexicon.comparison import both, cosine
from ..lexicon.tables import Relation
from ..links.scores import harmonic_mean
from ..padding import pad
from ..registry import scorers
from .similarity import Evidence, counted_words, rarity, summed_vector

_NEGATIONS = frozenset(
    {"not", "n't", "no", "never", "none", "nobody", "nothing", "neither", "cannot", "without"}
)


def _total(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, dtype=np.float64)


def _best(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best cell of each source word, and of each target word."""
    return values.max(axis=2, initial=0), values.max(axis=1, initial=0)


def _shares(values: tuple[np.ndarray, ...], weights: list[np.ndarray]) -> np.ndarray:
    return np.array(
        [_total(v * w) / np.maximum(_total(w), 1e-6) for v, w in zip(values, weights, strict=True)]
    )


def _is_negated(side: Side) -> np.ndarray:
    return pad(
        (map(_NEGATIONS.__contains__, s.forms) for s in side.sentences), side.mask, bool
    ).max(axis=1)


@scorers.register("spacy_align.Coverage.v1")
def coverage(grid: Grid, decision: Decision) -> Evidence:
    words, sides = grid.words, (grid.source, grid.target)
    counted = counted_words(grid, *(side.mask & ~side.is_punctuation for side in sides))
    weights = [rarity(side) * own for side, own in zip(sides, counted, strict=True)]
    antonym = words.relations & int(Relation.ANTONYM) != 0
    same = words.same_stem | words.same_number
    opposed = (antonym | words.different_numbers) & ~same
    alike = np.maximum(words.cosine * ~opposed, same | words.abbreviation)
    linked = _best(decision.probs * ~opposed * (0.6 + 0.4 * np.maximum(alike, words.paraphrase)))
    matched, near = _best(same), _best(np.maximum(alike, 0.8 * words.paraphrase))
    by_links, by_vectors = _shares(linked, weights), _shares(tuple(v**2 for v in near), weights)
    missing = [
        (1 - np.maximum(a, b)) * own for a, b, own in zip(linked, matched, counted, strict=True)
    ]
    lost = np.array([_total(m * r) / 16 for m, r in zip(missing, weights, strict=True)])
    lengths = np.array([_total(own) for own in counted]).clip(1)
    whole = cosine(*map(summed_vector, sides, weights))[:, 0, 0]
    rest = cosine(
        *(summed_vector(s, np.rint(m * r)) for s, m, r in zip(sides, missing, weights, strict=True))
    )[:, 0, 0]
    share = harmonic_mean(*by_links)

    def unmatched(flags: list[np.ndarray]) -> np.ndarray:
        return np.array([_total(m * own) for m, own in zip(missing, flags, strict=True)])

    numbers, names = (
        unmatched([s.words.is_number for s in sides]),
        unmatched([s.is_name for s in sides]),
    )
    runs = same & shift(same, 1, 1)
    return {
        "linked": share,
        "linked_squared": share**2,
        "better_linked_side": by_links.max(axis=0),
        "linked_words": harmonic_mean(*_shares(linked, list(counted))),
        "same_words": harmonic_mean(*_shares(matched, weights)),
        "same_neighbours": harmonic_mean(*_shares(_best(runs), list(counted))),
        "near_words": harmonic_mean(*by_vectors),
        "better_near_side": by_vectors.max(axis=0),
        "vector_cosine": whole,
        "cosine_of_the_rest": rest * (1 - share),
        "least_lost": np.log1p(lost.min(axis=0)),
        "most_lost": np.log1p(lost.max(axis=0)),
        "length": np.log(lengths.min(axis=0).clip(3, 40)),
        "length_ratio": lengths.min(axis=0) / lengths.max(axis=0),
        "numbers_differ": numbers.min(axis=0).clip(0, 1) * share,
        "number_missing": np.log1p(numbers.max(axis=0)) * share,
        "names_differ": names.min(axis=0).clip(0, 1) * share,
        "name_missing": np.log1p(names.max(axis=0)) * share,
        "negation_differs": (_is_negated(grid.source) != _is_negated(grid.target)) * share,
        "antonyms": (antonym & both(~matched[0], ~matched[1])).any(axis=(1, 2)) * share,
    }


@scorers.register("spacy_align.CoverageAndEncoder.v1")
def coverage_and_encoder(grid: Grid, decision: Decision) -> Evidence:
    """With the cosine of the pretrained encoder's two sentence vectors."""
    if decision.sentence_cosine is None:
        raise AlignError(
            "The scorer spacy_align.CoverageAndEncoder.v1 needs a model with an encoder. Use the "
            "model `accurate`, or spacy_align.Coverage.v1."
        )
    encoder = decision.sentence_cosine
    return {**coverage(grid, decision), "encoder": encoder, "encoder_squared": encoder**2}
