"""How alike the two words are in meaning (section 4.1.1)."""

from ..registry import features
from .grid import Features, Grid


@features.register("spacy_align.WordSimilarity.v1")
def word_similarity(grid: Grid) -> Features:
    return {
        "similarity": grid.similarity,
        "exact_match": grid.words.same_stem | grid.words.misspelt | grid.acronym,
        "identical": grid.words.identical,
        "paraphrase": grid.words.listed,
    }
