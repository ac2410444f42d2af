"""WordNet's relations with their direction."""

import numpy as np

_DEEPEST = 12


class Senses:
    """Words are given by their ids in the tables."""

    def __init__(
        self, counts: np.ndarray, senses: np.ndarray, parents: np.ndarray, antonyms: np.ndarray
    ) -> None:
        self._starts = np.append(0, counts.cumsum(dtype=np.intp))
        self._senses, self._parents = senses, parents
        self._antonyms = frozenset(map(tuple, antonyms.tolist()))

    def above(self, word: int) -> dict[int, int]:
        """Return the word's usual senses and their hypernyms, each with the steps up to it."""
        steps: dict[int, int] = {}
        level = self._senses[self._starts[word] : self._starts[word + 1]]
        for depth in range(_DEEPEST):
            for sense in (level := level[level > 0]).tolist():
                steps.setdefault(sense, depth)
            level = self._parents[level]
        return steps

    def opposed(self, first: dict[int, int], second: dict[int, int]) -> int | None:
        """Return the fewest steps up, of at most one on each side, to two antonyms."""
        near = [[(sense, n) for sense, n in side.items() if n < 2] for side in (first, second)]
        steps = (m + n for a, m in near[0] for b, n in near[1] if (a, b) in self._antonyms)
        return min(steps, default=None)
