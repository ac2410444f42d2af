"""The faults that need no model to be seen. No claim that has one counts as supported.

People marked the first three in about two thirds of RAGTruth's claims that have them. The last two
are too rare there for the trees to learn, and too grave to pass.
"""

from collections.abc import Sequence

import numpy as np

_TELLING = ("value", "name", "negation", "modality", "opposite", "roles")
_IN_ORDER = 0.6  # the share of a claim's words that one sentence has in order, for a near copy


def plain_faults(table: np.ndarray, columns: Sequence[str]) -> np.ndarray:
    """Flag a claim's terms. `table` has their features, as in `claim_features`."""
    term = dict(zip(columns, table.T, strict=True))
    # Against a record's flag. With a negation, it is not plain which flags that denies.
    faults = (term["against flag"] > term["has denial"]) | (term["flag is unknown"] > 0)
    # A figure that no source has, in any spelling
    faults |= (term["unknown figure"] > 0) & (term["credit"] < 1)
    # A name that no source has, in a claim that is mostly new
    faults |= (term["new name"] > 0.5) & (term["new share of claim"] > 0.5)
    # A claim, such as a list item, of which no source has a word
    if not ((term["rarity"] > 0.1) & (term["in source"] + term["credit"] > 0)).any():
        faults |= term["strange"] > 0.2
    # A near copy of a sentence that says one thing otherwise
    if term["not in evidence in claim"][0] <= 1.01 and term["in order"][0] >= _IN_ORDER:
        differs = [term[f"differs in {kind}"] for kind in _TELLING]
        differs += [term["other value"], term["differs in other"] * term["is function"]]
        faults |= (np.max(differs, axis=0) > 0.5) & (term["share of fields"] == 0)
    return faults
