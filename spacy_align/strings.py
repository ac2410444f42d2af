"""The strings behind spaCy's hashes, several times faster than its own look-up."""

from typing import Any

import numpy as np
from spacy.strings import StringStore

from .cache import WORDS_CACHED, BoundedCache

# A hash stands for the same string in every vocabulary.
_strings: BoundedCache[int, str] = BoundedCache(WORDS_CACHED)


def decode_strings(keys: list[int], store: StringStore) -> list[str]:
    known: list[Any] = list(map(_strings.get, keys))
    at = 0
    for _ in range(known.count(None)):
        at = known.index(None, at)
        known[at] = _strings.put(keys[at], store[keys[at]])
    return known


def decode_rows(keys: np.ndarray, store: StringStore) -> list[list[str]]:
    """For an array of shape (attributes, tokens)."""
    strings, width = decode_strings(keys.ravel().tolist(), store), keys.shape[1]
    return [strings[at * width : (at + 1) * width] for at in range(len(keys))]
