"""Beyond the paper: all that the lexicon knows about two words, left for the learner to weigh."""

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from ...registry import features
from ...text.english.lexicon import both, equal
from ...text.english.tables import Relation
from .grid import Features, Grid, shift
from .neighbours import best_other

_LONGEST_ACRONYM = 6  # letters; a longer word spells initials only by chance


@features.register("spacy_align.Meaning.v1")
def meaning(grid: Grid) -> Features:
    """Describe two words, and the phrases that they are in, by their vectors and by WordNet."""
    return word_meaning(grid) | _phrases(grid)


@features.register("spacy_align.WordMeaning.v1")
def word_meaning(grid: Grid) -> Features:
    """Return the features of `meaning` without phrases, which take a third of the time."""
    words, source, target = grid.words, grid.source.words, grid.target.words
    cosine = words.cosine
    columns = {
        "cosine": cosine,
        "high_cosine": np.maximum(cosine - 0.5, 0),
        "other_cosine_in_target": best_other(cosine, axis=2),
        "other_cosine_in_source": best_other(cosine, axis=1),
        "no_vector": ~both(source["row"] > 0, target["row"] > 0),
        "paraphrase": words.paraphrase,
        "same_number": words.same_number,
        "different_numbers": words.different_numbers,
        "abbreviation": words.abbreviation,
        "siblings": words.siblings,
        "same_category": equal(*(s.tables.category[s["lemma_id"]] for s in (source, target))),
    }
    for relation in Relation:
        columns[str(relation.name).lower()] = words.relations & np.uint32(relation) != 0
    return columns


def _phrases(grid: Grid) -> Features:
    """Look up WordNet's entries of several words: "pass away" is a synonym of "die"."""
    source, target = grid.source.words, grid.target.words
    look_up = source.tables.wordnet.look_up
    relations = look_up(source.phrase_ids, target["lemma_id"])
    relations |= look_up(source["lemma_id"], target.phrase_ids)
    relations |= look_up(source.phrase_ids, target.phrase_ids)
    return {
        "phrase_synonym": relations & int(Relation.SYNONYM) != 0,
        "phrase_related": relations & (0xFF ^ int(Relation.SYNONYM | Relation.ANTONYM)) != 0,
        "source_in_phrase": (source.phrase_ids > 0)[:, :, None],
        "target_in_phrase": (target.phrase_ids > 0)[:, None, :],
    }


@features.register("spacy_align.Spelling.v1")
def spelling(grid: Grid) -> Features:
    """Measure how alike two words are in form, lemma, stem and letters."""

    words, source, target = grid.words, grid.source.words, grid.target.words
    alike = equal(source["start"], target["start"]) | equal(source["end"], target["end"])
    # Unknown words are mostly names, and their spellings can differ anywhere.
    alike |= ~both(source.spelled, target.spelled) & equal(source["initial"], target["initial"])
    alike &= ~words.identical & words.long_enough
    shared_start = words.measure(alike, Prefix.similarity)
    in_source, in_target = words.hyphen_part
    return {
        "identical": words.identical,
        "same_lemma": words.same_lemma,
        "same_stem": words.same_stem,
        "misspelt": words.misspelt,
        "edit_similarity": words.measure(alike, OSA.normalized_similarity),
        "shared_start": np.minimum(shared_start, 8),
        "prefix": words.prefix * ~words.identical,
        "suffix": words.suffix * ~words.identical,
        "part_of_source": in_source,
        "part_of_target": in_target,
        "hyphen_part_cosine": np.maximum(*words.by_parts(lambda parts: parts.cosine)),
        "joined": spell_one_word(words.prefix, words.suffix),
        "initials": grid.acronym | _initials(grid),
    }


def spell_one_word(prefix: np.ndarray, suffix: np.ndarray) -> np.ndarray:
    """Flag the cells where two neighbours spell the other side's word: "week end", "weekend"."""
    flags = np.zeros(prefix.shape, bool)
    for down, right in ((1, 0), (0, 1)):
        first = (prefix > 0) & (prefix < 1) & (abs(prefix + shift(suffix, down, right) - 1) < 1e-4)
        flags |= first | shift(first, -down, -right)
    return flags


def _initials(grid: Grid) -> np.ndarray:
    """Flag the short words that spell the initials of content words in a row, in any case."""
    flags = np.zeros(grid.shape, bool)
    unmatched = ~grid.words.identical
    for short, long, cells, axis in (
        (grid.source, grid.target, flags, 2),
        (grid.target, grid.source, flags.swapaxes(1, 2), 1),
    ):
        length = short.words["length"]
        is_short = (length > 1) & (length <= _LONGEST_ACRONYM)
        candidates = short.is_content & is_short & unmatched.all(axis=axis)
        rows, letters = -1, ""
        for pair, i in np.argwhere(candidates & ~short.words["has_digit"]).tolist():
            if pair != rows:
                rows, content = pair, np.flatnonzero(long.is_content[pair])
                letters = "".join([long.sentences[pair].forms[j][0] for j in content.tolist()])
            word = short.sentences[pair].forms[i].replace(".", "")
            if len(word) > 1 and (offset := letters.find(word)) >= 0:
                cells[pair, i, content[offset] : content[offset + len(word) - 1] + 1] = True
    return flags
