"""From pairs of sentences to all that is stored about them."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..aligners import Aligner, Decision, Gold, Options, Weights
from ..aligners.batching import batches, is_reversed
from ..errors import AlignError
from ..features import Grid
from ..lexicon import Lexicon
from ..links import SURE, Cells
from ..registry import describe, look_up, scorers
from ..sentence import Sentence
from ..uses.judge import Judge

Pair = tuple[Sentence, Sentence]


class Prediction(NamedTuple):
    """Positions count words."""

    cells: Cells
    similarity: float
    is_paraphrase: bool


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    aligner: Aligner
    weights: Weights = field(default_factory=dict)
    lexicon: Lexicon = field(default_factory=Lexicon)
    judges: Sequence[Judge] = (Judge("spacy_align.ProbabilitySum.v1"),)  # the first is in use

    @cached_property
    def checksum(self) -> str:
        """Tells apart two models of one name."""
        total = zlib.crc32(
            json.dumps([describe(self.aligner), asdict(self.judge)], sort_keys=True).encode()
        )
        for name in sorted(self.weights):
            total = zlib.crc32(self.weights[name].tobytes(), total)
        return f"{total:08x}"

    @cached_property
    def decide(self) -> Callable[[Grid, Options], Decision]:
        return self.aligner.build(self.weights)

    def __getstate__(self) -> Mapping[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "decide"}

    def check(self, options: Options) -> None:
        if options.threshold is not None and not self.aligner.has_probabilities:
            raise AlignError(
                f"The model `{self.name}` has no probabilities, so `threshold` does not apply. "
                "Leave it unset, or choose another model."
            )
        if options.style not in self.aligner.styles:
            raise AlignError(
                f"The model `{self.name}` has no style {options.style!r}. Use "
                f"{' or '.join(self.aligner.styles)}, or choose another model."
            )

    def fitted(self, gold: Sequence[Gold], name: str, adapt: bool) -> "Model":
        """A model of the same kind, trained anew or, with `adapt`, from this one's weights."""
        ordered = [
            Gold(pair.target, pair.source, pair.links.mirrored(), pair.convention)
            if self._swaps(pair.source, pair.target)
            else pair
            for pair in gold
            if len(pair.source) and len(pair.target)
        ]
        weights = self.aligner.fit(ordered, self.lexicon, self.weights if adapt else None)
        return replace(self, name=name, weights=weights)

    @property
    def judge(self) -> Judge:
        return self.judges[0]

    def with_judge(self, judge: Judge) -> "Model":
        return replace(self, judges=(judge, *(j for j in self.judges if j.scorer != judge.scorer)))

    def with_scorer(self, scorer: str) -> "Model":
        """The same model, scoring similarity with another registered scorer."""
        look_up(scorers, scorer)
        return self.with_judge(next((j for j in self.judges if j.scorer == scorer), Judge(scorer)))

    def refitted(self, pairs: Sequence[Pair], labels: np.ndarray, options: Options) -> "Model":
        """With `is_paraphrase` fitted to boolean labels, or `similarity` to ratings from 0 to 1."""
        rows = {}
        for batch, grid, decision in self.decisions(pairs, options):
            rows.update(zip(batch, self.judge.evidence(grid, decision), strict=True))
        fit = self.judge.fit_paraphrase if labels.dtype == bool else self.judge.fit_similarity
        return self.with_judge(fit(np.array(list(rows.values())), labels[list(rows)]))

    def _swaps(self, source: Sentence, target: Sentence) -> bool:
        return self.aligner.symmetric and is_reversed(source, target)

    def decisions(
        self, pairs: Sequence[Pair], options: Options
    ) -> Iterator[tuple[list[int], Grid, Decision]]:
        """Batch by batch: the indices of the pairs, their grid in canonical order, its links."""
        ordered = [(b, a) if self._swaps(a, b) else (a, b) for a, b in pairs]
        for batch in batches(ordered):
            grid = Grid([ordered[at] for at in batch], self.lexicon)
            yield batch, grid, self.decide(grid, options)

    def predict(self, pairs: Sequence[Pair], options: Options) -> list[Prediction]:
        found = {at: p for at, pair in enumerate(pairs) if (p := _obvious(*pair)) is not None}
        rest = [at for at in range(len(pairs)) if at not in found]
        for batch, grid, decision in self.decisions([pairs[at] for at in rest], options):
            verdicts = self.judge.verdicts(self.judge.evidence(grid, decision))
            for row, cells, verdict in zip(batch, decision.cells(), verdicts, strict=True):
                swapped = self._swaps(*pairs[rest[row]])
                found[rest[row]] = Prediction(cells.mirrored() if swapped else cells, *verdict)
        return [found[at] for at in range(len(pairs))]


def _obvious(source: Sentence, target: Sentence) -> Prediction | None:
    """The answer for two texts with the same words, and for an empty one."""
    same = source.forms == target.forms
    if not same and len(source) and len(target):
        return None
    words = np.arange(len(source) if same else 0)
    kinds, origins = np.full(len(words), SURE, np.int8), np.full(len(words), "same text", object)
    return Prediction(Cells(words, words, np.ones(len(words)), kinds, origins), float(same), same)
