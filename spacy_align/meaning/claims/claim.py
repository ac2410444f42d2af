"""What `support` returns: the claims of an answer, and what the sources say to each."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Span, Token

from ..judge.judged_pair import Difference

SUPPORTED_FROM, DOUBTFUL_BELOW = 0.8, 0.5


@dataclass(frozen=True, eq=False)
class Claim:
    """A sentence, list item or table cell. One that claims nothing is not `checked`."""

    span: Span
    score: float  # the probability that the sources support it
    evidence: Sequence[Span] = ()  # sentences or fields of the sources, best first
    sources: Sequence[Hashable] = ()  # the name of each one's source
    unsupported: Sequence[Span] = ()
    differences: Sequence[Difference] = ()  # from the evidence to the claim
    links: Sequence[tuple[Token, Token]] = ()  # a word of the evidence, and one of the claim
    checked: bool = True
    # For each token of `span`, the probability that the sources support it
    token_scores: np.ndarray = field(default_factory=lambda: np.ones(0, np.float32))
    miscited: Sequence[Hashable] = ()  # sources that it cites, and that do not support it
    paths: Sequence[str | None] = ()  # for each piece of evidence from a record, its key's path
    statement: str = ""  # as it was read: with its lead-in, its headers or its pronoun's antecedent
    reason: str = ""  # why it fails, in words
    is_contradicted: bool = False
    miscitations: Sequence[Span] = ()  # where those citations stand in the answer

    @property
    def verdict(self) -> str:
        """One of "supported", "unsure", "not supported", "contradicted" and "not checked"."""
        if not self.checked:
            return "not checked"
        if self.score >= DOUBTFUL_BELOW:
            return "supported" if self.score >= SUPPORTED_FROM else "unsure"
        return "contradicted" if self.is_contradicted else "not supported"

    def __repr__(self) -> str:
        score = f"{self.score:.2f}" if self.checked else "not checked"
        return f"Claim({self.span.text!r}, {score})"


class Claims(list[Claim]):
    """A list with a `score`: the probability that nothing in the answer is unsupported.

    An answer without a claim has 0, unless it declines to answer.
    """

    def __init__(self, claims: Iterable[Claim] = (), score: float = 1.0) -> None:
        super().__init__(claims)
        self.score = score
