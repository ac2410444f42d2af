"""A pipeline's own word vectors, in place of the bundled ones."""

from functools import cached_property
from typing import Any

import numpy as np

from ...errors import AlignError

LENGTH = 690  # of a vector, here as in the tables
_COMMON = 60_000  # rows, whose mean is taken off as in the tables


class PipelineVectors:
    """Looks words up in a vocabulary's vectors, centred and scaled as the tables' are."""

    def __init__(self, vocab: Any) -> None:
        self.vocab = vocab

    @cached_property
    def _mean(self) -> np.ndarray:
        vectors = self.vocab.vectors
        if vectors.n_keys > 3 * len(vectors) or not vectors.n_keys:
            raise AlignError(
                "This needs a pipeline with full word vectors, such as en_core_web_lg. This one "
                "has none, or pruned ones in which unlike words share a vector."
            )
        return np.asarray(vectors.data[:_COMMON]).mean(axis=0)

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """Return the vectors of an array of words, in one more dimension.

        They are whole numbers, whose sums are exact. An unknown word's is zero.
        """
        mean, vectors, flat = self._mean, self.vocab.vectors, words.ravel().tolist()
        rows = np.asarray(vectors.find(keys=flat))
        rows = np.where(rows < 0, vectors.find(keys=[word.title() for word in flat]), rows)
        centred = np.asarray(vectors.data[rows]) - mean
        centred *= (LENGTH * (rows >= 0) / np.linalg.norm(centred, axis=1).clip(1e-6))[:, None]
        return np.rint(centred).reshape(*words.shape, -1)
