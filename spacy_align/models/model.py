"""From pairs of sentences to all that is stored about them."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..aligners import Aligner, Decision, Gold, Options, Weights
from ..aligners.batching import batches, is_reversed
from ..aligners.documents import WHOLE, is_short
from ..aligners.protocol import Fitted
from ..errors import AlignError
from ..features import Grid
from ..lexicon import Lexicon
from ..links import SURE, Cells
from ..registry import describe, look_up, scorers
from ..sentence import Sentence
from ..uses.judge import Judge
from ..uses.similarity import Evidence
from .documents import deciding_block, predict_long
from .prediction import Pair, Prediction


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
        # Where the encoder lies and runs does not make another model.
        settings = {
            k: v for k, v in describe(self.aligner).items() if k not in ("encoder", "device")
        }
        total = zlib.crc32(json.dumps([settings, asdict(self.judge)], sort_keys=True).encode())
        for name in sorted(self.weights):
            total = zlib.crc32(self.weights[name].tobytes(), total)
        return f"{total:08x}"

    @cached_property
    def decide(self) -> Fitted:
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
            pair.mirrored() if self._swaps(pair.source, pair.target) else pair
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
        if not all(is_short(*pair) for pair in pairs):
            raise AlignError(
                f"Pair {[is_short(*pair) for pair in pairs].index(False) + 1} has a side of over "
                f"{WHOLE} words, and scores are fitted on sentence pairs. Remove or split it."
            )
        (evidence,) = self.evidence([self.judge], pairs, options)
        fit = self.judge.fit_paraphrase if labels.dtype == bool else self.judge.fit_similarity
        return self.with_judge(fit(evidence, labels))

    def evidence(
        self, judges: Sequence[Judge], pairs: Sequence[Pair], options: Options
    ) -> list[Evidence]:
        """What each judge's scorer finds."""
        order, found = [], []
        for batch, grid, decision in self.decisions(pairs, options):
            order += batch
            found.append([judge.evidence(grid, decision) for judge in judges])
        back = np.argsort(order)
        return [
            {name: np.concatenate([part[name] for part in parts])[back] for name in parts[0]}
            for parts in zip(*found, strict=True)
        ]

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
        """Long texts are aligned as many short pairs."""
        predict_short = partial(self._predict_short, options=options)
        long = {at: pair for at, pair in enumerate(pairs) if not is_short(*pair)}
        ordered = [pair[::-1] if self._swaps(*pair) else pair for pair in long.values()]
        found = {
            at: one.mirrored() if self._swaps(*long[at]) else one
            for at, one in zip(long, predict_long(ordered, predict_short), strict=True)
        }
        short = iter(predict_short([pair for at, pair in enumerate(pairs) if at not in long]))
        return [found[at] if at in long else next(short) for at in range(len(pairs))]

    def explain(
        self, source: Sentence, target: Sentence, i: int, j: int, options: Options
    ) -> dict[str, float]:
        """The log-odds that each group of evidence adds to the link of two words."""
        if self._swaps(source, target):
            source, target, i, j = target, source, j, i
        if not is_short(source, target):
            predict_short = partial(self._predict_short, options=options)
            block = deciding_block((source, target), i, j, predict_short)
            if block is None:
                return {}
            source, target = block.cut(source, target)
            i, j = block.rows.tolist().index(i), block.columns.tolist().index(j)
            if self._swaps(source, target):
                source, target, i, j = target, source, j, i
        grid = Grid([(source, target)], self.lexicon)
        return self.decide.explain(grid, options, i * len(target) + j)

    def _predict_short(self, pairs: Sequence[Pair], options: Options) -> list[Prediction]:
        found = {at: p for at, pair in enumerate(pairs) if (p := _obvious(*pair)) is not None}
        rest = [at for at in range(len(pairs)) if at not in found]
        for batch, grid, decision in self.decisions([pairs[at] for at in rest], options):
            verdicts = self.judge.verdicts(self.judge.evidence(grid, decision))
            for row, cells, verdict in zip(batch, decision.cells(), verdicts, strict=True):
                one = Prediction(cells, *verdict)
                found[rest[row]] = one.mirrored() if self._swaps(*pairs[rest[row]]) else one
        return [found[at] for at in range(len(pairs))]


def _obvious(source: Sentence, target: Sentence) -> Prediction | None:
    """The answer for two texts with the same words, and for an empty one."""
    same = source.forms == target.forms
    if not same and len(source) and len(target):
        return None
    words = np.arange(len(source) if same else 0)
    kinds, origins = np.full(len(words), SURE, np.int8), np.full(len(words), "same text", object)
    return Prediction(Cells(words, words, np.ones(len(words)), kinds, origins), float(same), same)
