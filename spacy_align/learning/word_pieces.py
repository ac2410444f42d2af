"""A pair of sentences as the adapted encoder takes it."""

from typing import NamedTuple

import numpy as np

MOST_PIECES = 8  # of one word; more are a path or an address
LONGEST_WORD = 100  # characters


class Pieces(NamedTuple):
    """An encoder's states for a pair's word pieces, and how they form words."""

    states: np.ndarray  # (pieces, width): the source's, and then the target's
    types: np.ndarray  # (pieces,): which text the encoder is told that each is in
    source: np.ndarray  # (n, the source's pieces): each row averages a word's pieces
    target: np.ndarray
    cosines: np.ndarray  # (layers, n, m) of the pretrained word vectors, where those are at hand
    similarity: float = 0.0  # of the two sentences, from 0 to 1
