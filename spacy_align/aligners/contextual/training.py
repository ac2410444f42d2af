"""Train the adapter and the grid network. This is the only place that needs torch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm

from ...english import Lexicon
from ...features import Grid
from ..learners import Labels, targets_of
from ..protocol import Gold, Weights, under, within
from ..stage import label_batches
from .encoder import Encoding, SentenceEncoder
from .files import Pretrained
from .graph import PROJECTIONS
from .network import Inputs, initial_weights, log_odds, read_inputs

if TYPE_CHECKING:
    from . import Contextual

_BATCH_CELLS = 8_000
_BATCH_PAIRS = 16
_FEWEST_STEPS = 150  # for training anew on few pairs
_FIXED = ("grid/mean", "grid/scale")


class TorchBackend:
    def relu(self, values: Any) -> Any:
        return values.relu()

    def top(self, values: Any, axis: int) -> Any:
        return values.max(dim=axis, keepdim=True).values

    def join(self, arrays: Sequence[Any]) -> Any:
        return torch.cat(list(arrays), dim=-1)

    def convolve(self, values: Any, kernel: Any) -> Any:
        found = functional.conv2d(values.permute(0, 3, 1, 2), kernel.permute(3, 2, 0, 1), padding=1)
        return found.permute(0, 2, 3, 1)


class TorchModel:
    """The same computation as the fitted model's, with gradients."""

    def __init__(
        self, base: Pretrained, shared_layers: int, weights: Weights, dropout: float
    ) -> None:
        self.config, self.dropout = base.config, dropout
        self.layers = range(shared_layers, base.config["num_hidden_layers"])
        self.base = {
            name: torch.tensor(array)
            for name, array in base.weights.items()
            if name.startswith("encoder.")
        }
        self.weights: dict[str, Any] = {
            name: torch.tensor(array, dtype=torch.float32, requires_grad=name not in _FIXED)
            for name, array in weights.items()
        }

    def _linear(self, states: Any, name: str) -> Any:
        down, up, bias = (self.weights[f"adapter/{name}.{part}"] for part in ("down", "up", "bias"))
        frozen = functional.linear(
            states, self.base[f"{name}.weight"], self.base[f"{name}.bias"] + bias
        )
        return torch.addmm(frozen, states @ down.T, up.T)

    def _residual(self, states: Any, update: Any, name: str) -> Any:
        total = states + self._drop(self._linear(update, name))
        norm = name.removesuffix("dense") + "LayerNorm"
        return functional.layer_norm(
            total,
            total.shape[1:],
            self.base[f"{norm}.weight"],
            self.base[f"{norm}.bias"],
            self.config["layer_norm_eps"],
        )

    def _drop(self, states: Any) -> Any:
        return states * ((torch.rand(states.shape) >= self.dropout) / (1 - self.dropout))

    def _word_vectors(self, pairs: Sequence[tuple[Encoding, Encoding]]) -> list[Any]:
        """All pieces lie end to end, and are padded only for attention."""
        sides = [side for pair in pairs for side in pair]
        counts = [len(side.states) for side in sides]
        states = torch.from_numpy(np.concatenate([side.states for side in sides], dtype=np.float32))
        is_target = torch.from_numpy(np.repeat(np.arange(len(sides)) % 2, counts))
        states = states + functional.one_hot(is_target, 2).float() @ self.weights["adapter/sides"]
        lengths = torch.tensor(counts).view(-1, 2).sum(dim=1)
        mask = torch.arange(int(lengths.max())) < lengths[:, None]
        places = mask.ravel().nonzero()[:, 0]

        def by_head(flat: Any) -> Any:
            padded = flat.new_zeros(mask.numel(), flat.shape[1]).index_copy(0, places, flat)
            return padded.view(*mask.shape, self.config["num_attention_heads"], -1).transpose(1, 2)

        for layer in self.layers:
            names = [f"encoder.layer.{layer}.{name}" for name in PROJECTIONS]
            query, key, value = (by_head(self._linear(states, name)) for name in names[:3])
            mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
            mixed = mixed.transpose(1, 2).reshape(mask.numel(), -1).index_select(0, places)
            states = self._residual(states, mixed, names[3])
            states = self._residual(
                states, functional.gelu(self._linear(states, names[4])), names[5]
            )
        words = [
            torch.from_numpy(side.pooling) @ own
            for side, own in zip(sides, self._drop(states).split(counts), strict=True)
        ]
        return [
            torch.nn.utils.rnn.pad_sequence(words[side::2], batch_first=True) for side in (0, 1)
        ]

    def __call__(self, inputs: Inputs, pairs: Sequence[tuple[Encoding, Encoding]]) -> Any:
        tensors = Inputs(*(torch.from_numpy(np.ascontiguousarray(array)) for array in inputs))
        return log_odds(
            TorchBackend(), within(self.weights, "grid"), tensors, *self._word_vectors(pairs)
        )


def _initial_adapter(
    base: Pretrained, settings: "Contextual", random: np.random.Generator
) -> Weights:
    adapter = {"sides": random.normal(0, 0.02, (2, base.config["hidden_size"]))}
    for layer in range(settings.shared_layers, base.config["num_hidden_layers"]):
        for name in (f"encoder.layer.{layer}.{name}" for name in PROJECTIONS):
            height, width = base.weights[f"{name}.weight"].shape
            adapter[f"{name}.down"] = random.normal(0, width**-0.5, (settings.rank, width))
            adapter[f"{name}.up"] = np.zeros((height, settings.rank))
            adapter[f"{name}.bias"] = np.zeros(height)
    return adapter


def _epoch(versions: Sequence[Sequence[Gold]], random: np.random.Generator) -> Iterator[list[Gold]]:
    """Batches of similar shape, with one version of each pair."""
    pairs = [some[int(random.integers(len(some)))] for some in versions]
    # Mostly in the order in which they are aligned later; the other order is more data.
    pairs = [pair.mirrored() if random.random() < 0.35 else pair for pair in pairs]
    pairs.sort(key=lambda p: (len(p.source) // 6, len(p.target) + 4 * random.random()))
    batches: list[list[Gold]] = [[]]
    for pair in pairs:
        more = [*batches[-1], pair]
        cells = len(more) * max(len(p.source) for p in more) * max(len(p.target) for p in more)
        if batches[-1] and (cells > _BATCH_CELLS or len(more) > _BATCH_PAIRS):
            batches.append([])
        batches[-1].append(pair)
    return (batches[at] for at in random.permutation(len(batches)))


def train(
    settings: "Contextual",
    base: Pretrained,
    gold: Sequence[Gold],
    lexicon: Lexicon,
    start: Weights | None,
) -> Weights:
    random = np.random.default_rng(settings.seed)
    encodings = _encode_all(SentenceEncoder(base, settings.shared_layers, gpu=False), gold)
    # A pair's lower-cased copy has the same words, and takes turns with it.
    versions = defaultdict(list)
    for pair in gold:
        versions[tuple(pair.source.forms), tuple(pair.target.forms), pair.convention].append(pair)

    def read(batch: Sequence[Gold]) -> tuple[Inputs, list[tuple[Encoding, Encoding]]]:
        pairs = [(pair.source, pair.target) for pair in batch]
        encoded = [(encodings[tuple(a.forms)], encodings[tuple(b.forms)]) for a, b in pairs]
        return read_inputs(Grid(pairs, lexicon), settings.stage, encoded), encoded

    steps: list[list[Gold]] = []
    for epoch in range(10_000):
        if epoch >= settings.epochs and (start or len(steps) >= _FEWEST_STEPS):
            break
        steps += _epoch(list(versions.values()), random)
    if start is None:
        sample = [read(batch)[0] for batch in steps[:20]]
        grid = initial_weights(
            sample, base.config["hidden_size"], settings.width, settings.blocks, random
        )
        weights = under(grid, "grid") | under(_initial_adapter(base, settings, random), "adapter")
    else:
        weights = under(within(start, "grid"), "grid") | under(within(start, "adapter"), "adapter")
    student = TorchModel(base, settings.shared_layers, weights, settings.dropout)
    teacher = TorchModel(base, settings.shared_layers, weights, 0.0) if start else None
    learning = [w for w in student.weights.values() if w.requires_grad]
    optimizer = torch.optim.AdamW(
        learning, weight_decay=0.0 if start else settings.decay, betas=(0.9, 0.98), fused=True
    )
    rate = settings.adapt_rate if start else settings.learn_rate
    every = [pair for batch in steps for pair in batch]
    ends = np.cumsum(list(map(len, steps))).tolist()
    groups = [range(end - len(batch), end) for batch, end in zip(steps, ends, strict=True)]
    unseen = _unseen_outputs(gold)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        progress = tqdm(steps, "Training the encoder", unit="batch", disable=None, leave=False)
        for step, (batch, labels) in enumerate(
            zip(progress, label_batches(every, groups), strict=True)
        ):
            inputs, encoded = read(batch)
            targets, known = map(torch.from_numpy, targets_of(labels))
            if teacher is not None:  # outputs that the new pairs say nothing about are held
                with torch.no_grad():
                    targets = torch.where(known > 0, targets, teacher(inputs, encoded).sigmoid())
                known = known.clamp(min=0.3)
            else:
                targets[..., unseen], known[..., unseen] = targets[..., :1].clone(), 1
            loss = functional.binary_cross_entropy_with_logits(
                student(inputs, encoded),
                targets,
                known * torch.from_numpy(inputs.mask),
                reduction="sum",
            )
            optimizer.zero_grad()
            (loss / 100).backward()
            torch.nn.utils.clip_grad_norm_(learning, 5.0)
            done = (step + 0.5) / len(steps)
            optimizer.param_groups[0]["lr"] = rate * min(done / 0.04, 1 - done)
            optimizer.step()
    # Half precision halves the file, and is far finer than the 8 bits that the encoder runs in.
    return {name: w.detach().numpy().astype(np.float16) for name, w in student.weights.items()}


def _unseen_outputs(gold: Sequence[Gold]) -> Any:
    """The conventions that no pair follows. They are taught the sure links."""
    known = [
        targets_of(Labels(*(c[:, 0, 0] for c in labels)))[1]
        for labels in label_batches(gold, [[at] for at in range(len(gold))])
    ]
    return torch.from_numpy(~np.concatenate(known).any(axis=0))


def _encode_all(encoder: SentenceEncoder, gold: Sequence[Gold]) -> dict[tuple[str, ...], Encoding]:
    """The frozen layers read each sentence once."""
    sentences = {tuple(side.forms): side for pair in gold for side in (pair.source, pair.target)}
    keys = sorted(sentences, key=len)
    found: dict[tuple[str, ...], Encoding] = {}
    for at in tqdm(range(0, len(keys), 256), "Encoding", unit="batch", disable=None, leave=False):
        some = keys[at : at + 256]
        found.update(zip(some, encoder([sentences[key] for key in some]), strict=True))
    return found
