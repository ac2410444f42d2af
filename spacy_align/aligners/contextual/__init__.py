"""The two stages with a contextual encoder: takes a grid, and gives its links.

Read this file first, and then `grid_network.py`. The encoder's libraries are imported on first use.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...errors import AlignError, quote, require
from ...learning import Weights, log_odds_of, sigmoid, under, within
from ...learning.deberta import EntailmentModel
from ...learning.pretrained import Pretrained, read_pretrained
from ...learning.word_pieces import Pieces
from ...registry import part
from ...text.english import Lexicon
from ..cells import CONVENTIONS
from ..features import Grid
from ..protocol import Decision, Gold, Options
from ..stage import Stage
from ..two_stage import TwoStage
from .grid_network import NumpyBackend, log_odds, read_inputs, word_vectors
from .joint import JointEncoder
from .split_bert import SplitEncoder

DEVICES = ("cpu", "gpu")
_DOUBT = 1e-3  # the features alone are never surer than this, so that they cannot veto


@part("spacy_align.Contextual.v1")
@dataclass(frozen=True)
class Contextual:
    """A grid network reads `features`' first-stage groups beside the encoder's vectors.

    `features` is an aligner of its own, trained on the same pairs. It has `blend` of the say in
    the final log-odds, and its thresholds make the links. The encoder's first `shared_layers`
    stay frozen and read each sentence alone, which needs a BERT. The others read both and get an
    adapter of this `rank`. With no shared layers it is of any kind, and also learns ratings.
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
    encoder_rate: float = 1.0  # the adapter's share of the rate
    frozen_layers: int = 0  # the lowest get no adapter, which makes training faster
    restart_epochs: int = 0  # follow the others, with the rate raised again to half of its peak
    average: bool = False  # of the weights before and after those epochs, so that less is forgotten

    symmetric = True
    has_probabilities = True

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise AlignError(f"device is {self.device!r}. Use {' or '.join(DEVICES)}.")
        if not isinstance(self.features, TwoStage) or self.features.learner.outputs != CONVENTIONS:
            raise AlignError("`features` must be a TwoStage with a Network, as in `fast.cfg`.")

    @property
    def styles(self) -> Sequence[str]:
        return self.features.styles

    @property
    def stage(self) -> Stage:
        return self.features.stages[0][0]

    @property
    def extra(self) -> str:
        if self.shared_layers:
            return "accurate"
        return "multilingual" if "multilingual" in self.encoder else "large"

    def pretrained(self, weights: Weights | None) -> Pretrained:
        digest = None if weights is None else weights["digest"].tobytes()
        base = read_pretrained(self.encoder, digest, self.extra)
        layers, architecture = base.config["num_hidden_layers"], base.config["model_type"]
        for name in ("shared_layers", "frozen_layers"):
            if not 0 <= getattr(self, name) < layers:
                raise AlignError(
                    f"{name} is {getattr(self, name)}, and {self.encoder} has {layers} layers. "
                    "Leave at least one to adapt."
                )
        if self.shared_layers and (architecture, base.config["hidden_act"]) != ("bert", "gelu"):
            raise AlignError(
                f"The encoder {self.encoder} is of the type {quote(architecture)}, and only BERT's "
                "layers can be shared. Set shared_layers = 0."
            )
        return base

    def fit(self, gold: Sequence[Gold], lexicon: Lexicon, start: Weights | None) -> Weights:
        for module in ("torch", "transformers", "peft"):
            require(module, "train")
        from .fitting import train

        base = self.pretrained(start)
        features = self.features.fit(gold, lexicon, start and within(start, "features"))
        trained = train(self, base, gold, lexicon, start)
        digest = np.frombuffer(base.digest, np.uint8)
        return {"digest": digest, **under(features, "features"), **trained}

    def build(self, weights: Weights) -> "FittedContextual":
        return FittedContextual(self, weights)


class FittedContextual:
    """The encoder is loaded for the first pair, so a pipeline opens and saves without it."""

    def __init__(self, settings: Contextual, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.features = settings.features.build(within(weights, "features"))
        self.grid = {name: w.astype(np.float32) for name, w in within(weights, "grid").items()}
        self._encoder: JointEncoder | SplitEncoder | None = None
        self._entailing: EntailmentModel | None = None
        self._lock = threading.Lock()

    @cached_property
    def base(self) -> Pretrained:
        return self.settings.pretrained(self.weights)

    def entail(self, premise: str, hypothesis: str) -> np.ndarray:
        """Return the log-probabilities of entailment. The model for that is loaded on first use."""
        with self._lock:
            if self._entailing is None:
                self._entailing = EntailmentModel(self.base, self.settings.device == "gpu")
        return self._entailing(premise, hypothesis)

    @property
    def encoder(self) -> JointEncoder | SplitEncoder:
        with self._lock:
            self._encoder = self._encoder or self._load_encoder()
        return self._encoder

    def _load_encoder(self) -> JointEncoder | SplitEncoder:
        base, gpu = self.base, self.settings.device == "gpu"
        adapter = {n: w.astype(np.float32) for n, w in within(self.weights, "adapter").items()}
        try:
            if self.settings.shared_layers:
                return SplitEncoder(base, adapter, self.settings.shared_layers, gpu)
            return JointEncoder(base, adapter, self.weights["graph"].tobytes(), gpu)
        except AlignError:
            raise
        except (KeyError, ValueError) as error:
            raise AlignError(f"The model's adapter is damaged ({error}). Copy it again.") from None

    def _probabilities(self, grid: Grid, pairs: Sequence[Pieces]) -> tuple[np.ndarray, np.ndarray]:
        """Return the final probabilities and the features' own: (conventions, pairs, n, m)."""
        inputs = read_inputs(grid, self.settings.stage, pairs)
        logits = log_odds(NumpyBackend(), self.grid, inputs, *word_vectors(grid, pairs))
        others, blend = self.features.probabilities(grid), np.float32(self.settings.blend)
        mixed = (1 - blend) * np.moveaxis(logits, 3, 0) + blend * log_odds_of(others, _DOUBT)
        return sigmoid(mixed) * grid.mask, others

    def try_out(self, grid: Grid) -> Decision:
        _, n, m = grid.shape
        states = np.zeros((n + m, len(self.grid["compare"])), np.float32)
        cosines = np.zeros((2 * bool(self.settings.shared_layers), n, m))
        self._probabilities(grid, [Pieces(states, states[:, 0], np.eye(n), np.eye(m), cosines)])
        return replace(self.features.try_out(grid), sentence_cosine=np.zeros(1))

    def explain(self, grid: Grid, options: Options, cell: int) -> dict[str, float]:
        """Return each feature group's weight, and how far the encoder has moved the result."""
        both = np.array(self._probabilities(grid, self.encoder(grid.pairs)))
        of_style = both[:, CONVENTIONS.index(options.style)]
        final, others = log_odds_of(of_style.reshape(2, -1)[:, cell])
        return {**self.features.explain(grid, options, cell), "Encoder": float(final - others)}

    def __call__(self, grid: Grid, options: Options) -> Decision:
        encoded = self.encoder(grid.pairs)
        probs, _ = self._probabilities(grid, encoded)
        decision = self.settings.features.decision(grid, probs, options, "stage 2")
        decision.sentence_cosine = np.array([pair.similarity for pair in encoded])
        return decision
