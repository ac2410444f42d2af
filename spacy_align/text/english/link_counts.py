"""A lexicon that a model learns: for two words, how often they were linked, and could have been.

A word's key is a hash of 32 bits, and that of two words the sum of theirs. No word is stored.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

# Odd numbers that scramble a word's key, and its next or its previous neighbour's
_OWN, _NEXT, _PREVIOUS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35], np.uint32)
_SHIFT = 13  # from a key to its slot. Most slots then hold no key, or one


def phrase_keys(
    source: np.ndarray, target: np.ndarray, in_source: tuple, in_target: tuple
) -> np.ndarray:
    """Make four keys for some cells: either word with either neighbour, and the other word.

    `source` and `target` are rows of words' keys, which `in_source` and `in_target` index.
    """
    keys: list[np.ndarray] = []
    for words, positions, others in (
        (source, in_source, target[in_target]),
        (target, in_target, source[in_source]),
    ):
        padded, base = np.pad(words, ((0, 0), (1, 1))), _OWN * words[positions] + others
        keys += (
            base + _NEXT * (padded[:, 2:][positions] + 1),
            base + _PREVIOUS * (padded[positions] + 1),
        )
    return np.stack(keys)


@dataclass(frozen=True)
class LinkCounts:
    """How often each key was linked, and how often it could have been."""

    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))  # sorted
    counts: np.ndarray = field(default_factory=lambda: np.zeros((2, 0), np.float16))

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each slot's first row, the keys, and their measures. A last row ends every search."""
        slot_starts = np.arange(1 << 32 - _SHIFT, dtype=np.uint32) << _SHIFT
        linked, chances = np.pad(self.counts.astype(np.float32), ((0, 0), (0, 1)))
        return (
            self.keys.searchsorted(slot_starts).astype(np.int32),
            np.append(self.keys, ~np.uint32(0)),
            np.stack([np.log1p(linked), linked / (chances + 1)]),
        )

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        """Return, in one more dimension, the logarithm of each key's links and their share."""
        (first_rows, known, measures), wanted = self._table, keys.ravel()
        rows = first_rows.take(wanted >> _SHIFT)
        behind = np.flatnonzero(known.take(rows) < wanted)
        while len(behind):  # quicker than a binary search for each key
            rows[behind] += 1
            behind = behind[known.take(rows[behind]) < wanted[behind]]
        rows = np.where(known.take(rows) == wanted, rows, len(self.keys))
        return measures.take(rows, axis=1).reshape(2, *keys.shape)
