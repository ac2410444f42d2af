"""The faults that need no model to be seen. No claim that has one counts as supported.

They rest on the terms and values that the verdict compares, through `ClaimComparison`.
"""

from typing import NamedTuple

import numpy as np

from .word_features import Facts

_ONE_WORD = 1.01  # the most that one word adds to what the evidence lacks


class Fault(NamedTuple):
    """What an exact check has found wrong with a claim."""

    terms: np.ndarray  # flags, for the claim's own terms
    reason: str
    is_contradiction: bool


def find_fault(facts: Facts) -> Fault | None:
    """Check a claim's flags, figures, dates and names. Return the first kind that is at fault."""
    term = facts.columns
    is_unbacked = term["credit"] < 1
    is_only_change = term["not in evidence in claim"] <= _ONE_WORD
    is_unknown_name = term["is name"] & is_unbacked & (term["unknown"] == 1) & ~term["is framing"]
    # In a sentence with a negation, it is not plain which flags that denies.
    is_against_flag = term["against flag"] & (facts.part.is_reply | ~term["has denial"])
    # A figure of the question, as in "Windows 10", is left to the two models.
    is_unknown_figure = (term["unknown figure"] > 0) & is_unbacked & ~facts.is_asked
    checks = [
        (is_against_flag, "the record says otherwise", True),
        (term["flag is unknown"], "the record leaves this open", False),
        (term["other value"] & is_only_change, "the source has another value here", True),
        (is_unknown_figure, "no source has this figure for it", False),
        (facts.is_altered & (term["share of fields"] == 0), "the source has this otherwise", True),
        (is_unknown_name & term["replaces a name"], "the source has another name here", True),
    ]
    for flags, reason, is_contradiction in checks:
        # A bare yes or no answers for its context.
        at_fault = flags[facts.is_own] | (facts.part.is_reply and flags.any())
        if at_fault.any():
            return Fault(at_fault, reason, is_contradiction)
    return None
