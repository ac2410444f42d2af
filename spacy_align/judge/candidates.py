"""A place where two texts differ, and what is known of it before any network weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..learning.network import Features

Phrases = tuple[Sequence[int], Sequence[int]]  # terms of the source and of the target

KINDS = ("value", "name", "negation", "modality", "opposite", "roles", "added", "dropped", "other")


@dataclass
class Candidate:
    phrases: Phrases
    kind: str
    features: Features
    evidence: str = ""  # what shows that it may be harmless, such as "spelling"
    swap: Sequence[int] = ()  # the first source terms of two phrases whose exchange it is part of
    passage: int = 0
    is_other_value: bool = False  # the two sides are amounts or limits that plainly differ
    is_ambiguous: bool = False  # they are equal in one reading, and not in another

    @property
    def is_reordering(self) -> bool:
        return "reordered" in self.features
