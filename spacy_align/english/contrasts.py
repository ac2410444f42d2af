"""Small words that look alike to vectors and to WordNet, and say different things."""

from itertools import combinations


def _pairs(*families: str) -> frozenset[frozenset[str]]:
    """A family's rows are split by bars, and words of two rows are in contrast."""
    return frozenset(
        frozenset((a, b))
        for family in families
        for ours, theirs in combinations(map(str.split, family.split("|")), 2)
        for a in ours
        for b in theirs
    )


UNIVERSAL = frozenset({"all", "every", "both", "always"})
# Each of these holds back a part of what the sentence would say without it.
HEDGES = frozenset({"almost", "nearly", "partly", "partially", "mostly"})
CONTRASTS = _pairs(
    "all every each both | most | some several | few little",
    "both | either",
    "fully completely entirely wholly | partly partially | almost nearly",
    "exactly precisely | about approximately roughly around",
    "jointly | severally",
    "= | ≠ | < | > | ≤ | ≥",
    "+ | × * | ÷ ^",
)
# Before a date or an amount
CONTRASTS_OF_VALUES = _pairs(
    "by before until till | from since after",
    "before after until till | in on at during",
    "within | after",
    "by | to",
)
