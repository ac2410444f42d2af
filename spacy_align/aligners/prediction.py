"""Two texts, and what a model says about them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..text import Sentence
from .cells import Cells, Range


class Pair(NamedTuple):
    source: Sentence
    target: Sentence

    def mirrored(self) -> "Pair":
        return Pair(self.target, self.source)


class WordPair(NamedTuple):
    """The source's word `i` and the target's word `j`."""

    source: Sentence
    target: Sentence
    i: int
    j: int

    def mirrored(self) -> "WordPair":
        return WordPair(self.target, self.source, self.j, self.i)


class Prediction(NamedTuple):
    """Positions count words as an aligner gives them, and tokens after `to_tokens`."""

    cells: Cells
    similarity: float | None = None
    is_paraphrase: bool | None = None
    sentences: Sequence[tuple[Range, Range]] | None = None  # None: aligned whole

    def mirrored(self) -> "Prediction":
        sentences = self.sentences and sorted(
            (in_target, in_source) for in_source, in_target in self.sentences
        )
        return Prediction(self.cells.mirrored(), self.similarity, self.is_paraphrase, sentences)


Predict = Callable[[Sequence[Pair]], list[Prediction]]
