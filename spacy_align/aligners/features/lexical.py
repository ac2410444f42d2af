"""What the two words are like, apart from their context (section 4.1.1)."""

import numpy as np

from ...registry import features
from ...text.english.lexicon import HIGHLY_SIMILAR, both, equal
from .grid import Features, Grid


@features.register("spacy_align.WordSimilarity.v1")
def word_similarity(grid: Grid) -> Features:
    """Return the words' similarity, and whether they match exactly (section 4.1.1)."""
    return {
        "similarity": grid.similarity,
        "exact_match": grid.words.same_stem | grid.words.misspelt | grid.acronym,
        "identical": grid.words.identical,
        "paraphrase": grid.words.listed,
    }


@features.register("spacy_align.Strings.v1")
def strings(grid: Grid) -> Features:
    """Flag whether one word is a hyphen part, a prefix or a suffix of the other (section 4.1.1)."""
    words = grid.words
    return {
        "hyphen_part": np.logical_or(*words.hyphen_part),
        "similar_hyphen_part": np.maximum(*words.by_parts(lambda parts: parts.similarity))
        >= HIGHLY_SIMILAR,
        "prefix": words.prefix,
        "suffix": words.suffix,
    }


@features.register("spacy_align.Names.v1")
def names(grid: Grid) -> Features:
    """Flag whether the words name one country, its people, or one entity (section 4.1.1)."""
    (country, people), (other_country, other_people) = grid.source.countries, grid.target.countries
    return {
        "country": equal(country, other_country) | equal(people, other_people),
        "nationality": equal(country, other_people) | equal(people, other_country),
        "same_entity": grid.same_entity & both(grid.source.is_name, grid.target.is_name),
    }
