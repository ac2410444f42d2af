"""A sentence of an answer, and what the sources say to it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from spacy.tokens import Span, Token

from ..judge.comparison import Difference


@dataclass(frozen=True, eq=False)
class Claim:
    """A greeting, a question or a heading is not `checked`, and has the score 1."""

    span: Span
    score: float  # the probability that the sources support it
    evidence: Sequence[Span] = ()  # sentences of the sources, best first
    sources: Sequence[Hashable] = ()  # the name of each one's text
    unsupported: Sequence[Span] = ()
    differences: Sequence[Difference] = ()  # from the evidence to the claim
    links: Sequence[tuple[Token, Token]] = ()  # a word of the evidence, and one of the claim
    checked: bool = True

    def __repr__(self) -> str:
        return (
            f"Claim({self.span.text!r}, {f'{self.score:.2f}' if self.checked else 'not checked'})"
        )
