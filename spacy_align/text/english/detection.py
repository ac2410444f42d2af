"""Whether a text is plainly in another language."""

import regex

from ..spelling import normalise_with_accents
from .tables import load_tables

_WORD = regex.compile(r"[\pL\pM]+")
_FEWEST = 30  # letters that a verdict needs
_MOST = 0.45  # of the letters; names, jargon and slips leave English far below this
_COMMON = 40  # ten times the Zipf frequency from which a word counts as known


def is_foreign(text: str) -> bool:
    """Tell whether most of a text's letters are in words that English lacks.

    Words with a capital are left out, since they may be names.
    """
    tables, counts = load_tables(), [0, 0]
    for word in _WORD.findall(text):
        if not word[0].isupper():
            word_id = tables.ids.get(normalise_with_accents(word), 0)
            is_known = tables.spelled[word_id] or tables.frequency[word_id] >= _COMMON
            counts[bool(word_id and is_known and word.isascii())] += len(word)
    return sum(counts) >= _FEWEST and counts[0] > _MOST * sum(counts)
