"""The two stages with a contextual encoder. Its libraries are imported only when it is used."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...english import Lexicon
from ...errors import AlignError, require
from ...features import Grid
from ...registry import part
from ..cells import CONVENTIONS
from ..learners import log_odds_of, sigmoid
from ..protocol import Decision, Gold, Options, Weights, under, within
from ..stage import Stage
from ..two_stage import TwoStage
from .encoder import Encoding, PairEncoder, SentenceEncoder
from .files import Pretrained, read_pretrained
from .network import NumpyBackend, log_odds, padded_words, read_inputs

DEVICES = ("cpu", "gpu")
_DOUBT = 1e-3  # the features alone are never surer than this, so that they cannot veto


@part("spacy_align.Contextual.v1")
@dataclass(frozen=True)
class Contextual:
    """A grid network reads `features`' first-stage groups beside the encoder's vectors.

    `features` is an aligner of its own, trained on the same pairs. It has `blend` of the say in
    the final log-odds, and its thresholds make the links. The encoder's first `shared_layers`
    stay frozen, and the others get an adapter of this `rank`.
    """

    features: TwoStage
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    device: str = "cpu"
    shared_layers: int = 3
    rank: int = 32
    width: int = 40
    blocks: int = 4
    blend: float = 0.3
    epochs: int = 6
    learn_rate: float = 0.002
    adapt_rate: float = 0.0003
    decay: float = 0.05
    dropout: float = 0.1
    seed: int = 0

    symmetric = True
    has_probabilities = True

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise AlignError(f"device is {self.device!r}. Use {' or '.join(DEVICES)}.")
        if not isinstance(self.features, TwoStage) or self.features.learner.outputs != CONVENTIONS:
            raise AlignError(
                "`features` must be a TwoStage with a Network, as in configs/fast.cfg."
            )

    @property
    def styles(self) -> Sequence[str]:
        return self.features.styles

    @property
    def stage(self) -> Stage:
        return self.features.stages[0][0]

    def pretrained(self, weights: Weights | None) -> Pretrained:
        digest = None if weights is None else weights["digest"].tobytes()
        base = read_pretrained(self.encoder, digest)
        if not 0 < self.shared_layers < base.config["num_hidden_layers"]:
            raise AlignError(
                f"shared_layers is {self.shared_layers}, and {self.encoder} has "
                f"{base.config['num_hidden_layers']} layers. Share at least one, and not all."
            )
        return base

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        require("torch", "train")
        from .training import train

        base = self.pretrained(start)
        features = self.features.fit(gold, lexicon, start and within(start, "features"))
        return {
            "digest": np.frombuffer(base.digest, np.uint8),
            **under(features, "features"),
            **train(self, base, gold, lexicon, start),
        }

    def build(self, weights: Weights) -> "FittedContextual":
        return FittedContextual(self, weights)


class FittedContextual:
    """The encoder is loaded for the first pair, so a pipeline opens and saves without it."""

    def __init__(self, settings: Contextual, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.features = settings.features.build(within(weights, "features"))
        self.grid = {name: w.astype(np.float32) for name, w in within(weights, "grid").items()}
        self._encoders: tuple[SentenceEncoder, PairEncoder] | None = None
        self._lock = threading.Lock()

    @property
    def encoders(self) -> tuple[SentenceEncoder, PairEncoder]:
        with self._lock:
            if self._encoders is None:
                base, shared = self.settings.pretrained(self.weights), self.settings.shared_layers
                adapter = {
                    name: w.astype(np.float32)
                    for name, w in within(self.weights, "adapter").items()
                }
                gpu = self.settings.device == "gpu"
                try:
                    by_pair = PairEncoder(base, shared, adapter, gpu)
                except AlignError:
                    raise
                except (KeyError, ValueError) as error:
                    raise AlignError(
                        f"The model's adapter is damaged ({error}). Copy the model again."
                    ) from None
                self._encoders = SentenceEncoder(base, shared, gpu), by_pair
            return self._encoders

    def _encode(self, grid: Grid) -> tuple[Any, ...]:
        by_sentence, by_pair = self.encoders
        sides = by_sentence([sentence for pair in grid.pairs for sentence in pair])
        encodings = list(zip(sides[::2], sides[1::2], strict=True))
        source, target = zip(*by_pair(encodings), strict=True)
        return (
            encodings,
            padded_words(source, grid.source.mask),
            padded_words(target, grid.target.mask),
        )

    def _probabilities(self, grid: Grid, encoded: tuple[Any, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The final ones, and those of the features alone: (conventions, pairs, n, m)."""
        encodings, source, target = encoded
        inputs = read_inputs(grid, self.settings.stage, encodings)
        logits = np.moveaxis(log_odds(NumpyBackend(), self.grid, inputs, source, target), 3, 0)
        others, blend = self.features.probabilities(grid), np.float32(self.settings.blend)
        return (
            sigmoid((1 - blend) * logits + blend * log_odds_of(others, _DOUBT)) * grid.mask,
            others,
        )

    def try_out(self, grid: Grid) -> Decision:
        _, n, m = grid.shape
        vectors = [
            np.zeros((1, size, self.weights["adapter/sides"].shape[1]), np.float32)
            for size in (n, m)
        ]
        source, target = (Encoding(v[0], v[0], v, v[0, 0]) for v in vectors)
        self._probabilities(grid, ([(source, target)], *vectors))
        return replace(self.features.try_out(grid), sentence_cosine=np.zeros(1))

    def explain(self, grid: Grid, options: Options, cell: int) -> dict[str, float]:
        """The features' own account, and how far the encoder has moved the result from theirs."""
        both = np.array(self._probabilities(grid, self._encode(grid)))
        final, others = log_odds_of(
            both[:, CONVENTIONS.index(options.style)].reshape(2, -1)[:, cell]
        )
        return {**self.features.explain(grid, options, cell), "Encoder": float(final - others)}

    def __call__(self, grid: Grid, options: Options) -> Decision:
        encoded = self._encode(grid)
        probs, _ = self._probabilities(grid, encoded)
        decision = self.settings.features.decision(grid, probs, options, "stage 2")
        decision.sentence_cosine = np.array([a.sentence @ b.sentence for a, b in encoded[0]])
        return decision
