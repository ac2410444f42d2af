"""The entailment encoder with an adapter that marks a claim's unsupported words."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..aligners.cells import Range
from ..judge.weights import judge_folder
from ..learning import Weights
from ..learning.entailment import EntailmentModel
from ..learning.pretrained import Pretrained
from ..model import Model
from .checking import Check

_LONGEST = 190  # word pieces of the evidence and the claim together
_LONGEST_CLAIM = 110


class EncoderInput(NamedTuple):
    ids: list[int]
    types: list[int]
    first: int  # the claim's first piece, after its context
    offsets: list[Range]  # of the claim's pieces


def encoder_texts(check: Check) -> tuple[str, str, str]:
    """Return the evidence in the sources' order, the claim's context, and the claim."""
    evidence = " ".join(map(check.sources.wording, sorted(check.sentences)))
    return evidence, check.part.context, check.part.claimed


def encoder_input(tokenizer: Any, evidence: str, context: str, claim: str) -> EncoderInput:
    """Cut the texts into word pieces. Offsets count from the start of `claim`."""
    premise, before, said = (
        tokenizer.encode(t, add_special_tokens=False) for t in (evidence, context, claim)
    )
    start, separator = tokenizer.encode("").ids
    hypothesis = before.ids[:_LONGEST_CLAIM] + said.ids[:_LONGEST_CLAIM]
    first = [start, *premise.ids[: max(_LONGEST - len(hypothesis), _LONGEST // 2)], separator]
    types = [0] * len(first) + [1] * (len(hypothesis) + 1)
    kept = said.offsets[:_LONGEST_CLAIM]
    return EncoderInput([*first, *hypothesis, separator], types, len(types) - 1 - len(kept), kept)


def by_range(log_odds: np.ndarray, offsets: Sequence[Range], ranges: Sequence[Range]) -> np.ndarray:
    """Average the pieces' log-odds over each range of characters. The first is the claim's own."""
    starts, ends = np.array(offsets, int).reshape(-1, 2).T
    firsts, lasts = np.array(ranges, int).reshape(-1, 2).T
    overlaps = (starts < lasts[:, None]) & (ends > firsts[:, None])
    counts = overlaps.sum(axis=1)
    return np.where(counts, overlaps @ log_odds[1:] / counts.clip(1), log_odds[0])


class WordEncoder:
    def __init__(self, base: Pretrained, graph: bytes, weights: Weights, gpu: bool) -> None:
        self.model, self.weights = EntailmentModel(base, graph, gpu, weights), weights

    def __call__(self, evidence: str, context: str, claim: str) -> tuple[np.ndarray, list[Range]]:
        """Return the log-odds of a fault in the claim and in each piece; and the pieces."""
        pieces = encoder_input(self.model.base.tokenizer, evidence, context, claim)
        vectors = self.model.vectors(pieces.ids, pieces.types)
        entailed, *others = self.model.classify(vectors)
        whole = np.logaddexp(*others) - entailed
        words = vectors[pieces.first : -1] @ self.weights["words"] + self.weights["words_bias"]
        return np.append(whole, words + whole / 2), pieces.offsets


_loaded: WeakKeyDictionary[Model, WordEncoder] = WeakKeyDictionary()
_loading = threading.Lock()


def load_word_encoder(model: Model) -> WordEncoder:
    """Load the judge's adapter onto the encoder of a model like `large`, once."""
    with _loading:
        if model not in _loaded:
            with np.load(judge_folder(model.judge_version) / "word-encoder.npz") as arrays:
                weights = {name: arrays[name].astype(np.float32) for name in arrays}
            fitted: Any = model.decide
            graph, gpu = model.weights["graph"].tobytes(), fitted.settings.device == "gpu"
            _loaded[model] = WordEncoder(fitted.base, graph, weights, gpu)
        return _loaded[model]
