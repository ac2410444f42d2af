"""Two texts, and what a model says about them. Swapped input gives the mirrored result."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from ..text import Sentence
from .cells import Cells, Range

T = TypeVar("T", bound=Any)  # has `source`, `target` and `mirrored()`


class Pair(NamedTuple):
    """Two texts, as an aligner takes them."""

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
        sentences = self.sentences and sorted((b, a) for a, b in self.sentences)
        return Prediction(self.cells.mirrored(), self.similarity, self.is_paraphrase, sentences)


Predict = Callable[[Sequence[Pair]], list[Prediction]]


def longer_first(pair: T) -> T:
    """Return the pair in canonical order. It is the same object if it was in that order."""
    source, target = pair.source, pair.target
    if len(source) != len(target):
        return pair if len(source) > len(target) else pair.mirrored()
    in_source, in_target = ((s.forms, s.texts, s.tags, s.heads) for s in (source, target))
    return pair if in_source >= in_target else pair.mirrored()


def symmetric(predict: Predict) -> Predict:
    """Predict in canonical order, and turn each result back."""

    def wrapped(pairs: Sequence[Pair]) -> list[Prediction]:
        ordered = list(map(longer_first, pairs))
        return [
            prediction if seen is given else prediction.mirrored()
            for given, seen, prediction in zip(pairs, ordered, predict(ordered), strict=True)
        ]

    return wrapped
