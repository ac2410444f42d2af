"""Why two words are linked, or are not."""

import re
from dataclasses import dataclass

from ...errors import printable

_AFFIXES = re.compile(r"^spacy_align\.|\.v\d+$")  # of a group's registered name


@dataclass(frozen=True)
class Explanation:
    """Why two words are linked, or are not.

    `evidence` gives each group's weight in log-odds, from most for to most against. A weight is
    what the link would lose if that group alone said nothing about it. Groups stand in for each
    other, so the weights do not add up to the link's log-odds.
    """

    source: str
    target: str
    probability: float
    evidence: dict[str, float]

    @classmethod
    def of(cls, source: str, target: str, prob: float, weights: dict[str, float]) -> "Explanation":
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        evidence = {_AFFIXES.sub("", name): round(weights[name], 2) for name in ranked}
        return cls(source, target, prob, evidence)

    def __str__(self) -> str:
        lines = [f"{printable(self.source)} / {printable(self.target)}: {self.probability:.2f}"]
        for name, weight in self.evidence.items():
            verdict = "for" if weight > 0 else "against" if weight < 0 else "neutral"
            lines.append(f"  {verdict:<7} {weight:+6.2f}  {name}")
        return "\n".join(lines if self.evidence else [*lines, "  These tokens were not compared."])
