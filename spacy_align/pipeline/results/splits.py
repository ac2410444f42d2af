"""Sentences that were split in two or more, or merged into one."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Span


class Split(NamedTuple):
    """One sentence, and the sentences that it became or, for a merge, came from."""

    whole: Span
    parts: tuple[Span, ...]


def find_splits(sentences: Iterable[tuple[Span, Span]]) -> list[Split]:
    """Group corresponding sentences by the first of each pair."""
    splits: dict[tuple[int, int], Split] = {}
    for whole, part in sentences:
        known = splits.get(key := (whole.start, whole.end), Split(whole, ()))
        splits[key] = Split(whole, (*known.parts, part))
    return [split for split in splits.values() if len(split.parts) > 1]
