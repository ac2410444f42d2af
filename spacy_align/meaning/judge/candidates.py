"""A place where two texts differ, and what is known of it before any network weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...learning.feature_network import Features

Phrases = tuple[Sequence[int], Sequence[int]]  # terms of the source and of the target

VAGUE_KINDS = ("other", "added", "dropped")  # they do not say what has changed
KINDS = (
    *("value", "name", "negation", "modality", "opposite", "roles"),
    *("added", "dropped", "other", "grammar", "order"),
)


class Ruling(NamedTuple):
    """What the proofs say of a place where two texts differ."""

    reason: str
    doubt: str = ""  # the kind of difference that it may be; empty if it is proved harmless


class Finding(NamedTuple):
    """A ruling on some terms of the two texts."""

    phrases: Phrases
    ruling: Ruling
    is_reordering: bool = False


@dataclass
class Candidate:
    """A place where two texts differ, with the features that it is weighed by."""

    phrases: Phrases
    kind: str
    features: Features
    swap: Sequence[int] = ()  # the first source terms of two phrases whose exchange it is part of
    passage: int = 0
    is_other_value: bool = False  # the two sides are amounts or limits that plainly differ
    is_ambiguous: bool = False  # they are equal in one reading, and not in another
    findings: Sequence[Finding] = ()  # those that share a term with it

    @property
    def is_proved(self) -> bool:
        return bool(self.findings) and not any(finding.ruling.doubt for finding in self.findings)

    @property
    def is_reordering(self) -> bool:
        return "reordered" in self.features

    @property
    def is_vague(self) -> bool:
        """Whether it is a rewording that no exact check has named, as one of a value is named."""
        return self.kind in VAGUE_KINDS and not self.is_reordering


def terms_of(phrases: Phrases) -> list[tuple[int, int]]:
    """List the side and the index of each term."""
    return [(side, i) for side, phrase in enumerate(phrases) for i in phrase]
