"""The one place where a pair's sides are swapped, so that swapped input gives mirrored links."""

from collections.abc import Sequence
from typing import Any, TypeVar

from .prediction import Pair, Predict, Prediction

T = TypeVar("T", bound=Any)  # has `source`, `target` and `mirrored()`


def longer_first(pair: T) -> T:
    """The pair in canonical order. It is the same object if it was in that order."""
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
            found if seen is given else found.mirrored()
            for given, seen, found in zip(pairs, ordered, predict(ordered), strict=True)
        ]

    return wrapped
