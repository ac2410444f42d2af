"""Train the adapter and the grid network."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ...learning import Weights, under, within
from ...learning.adapter import Encoder
from ...learning.pretrained import Pretrained
from ...learning.word_pieces import Pieces
from ...text.english import Lexicon
from ..features import Grid
from ..learners import HELD, Labels, targets_of
from ..protocol import Gold
from ..stage import label_batches
from .grid_network import Inputs, initial_weights, log_odds, read_inputs
from .joint import JointReader
from .split_bert import SplitReader

if TYPE_CHECKING:
    from . import Contextual

_BATCH_CELLS = 8_000
_BATCH_PAIRS = 16
_FEWEST_STEPS = 150  # for training anew on few pairs; adapting takes half as many
_FIXED = ("grid/mean", "grid/scale", "adapter/mean", "adapter/scale")
_FURTHER = 0.35  # rated pairs and a teacher's in an epoch, for each pair with gold links
_RATING_WEIGHT = 25  # of one rating in the loss, where one cell has 1
_SPREAD = 0.35  # of each component of a joint encoder's vectors
_LEAST_DEVIATION = 0.05  # of a component, so that a constant one is not blown up
_SIDE_DEVIATION = 0.02  # of the two sides' first vectors, as of BERT's own embeddings
# Pairs are mostly in the order in which they are aligned later. The other order is more data.
_MIRRORED = 0.35
# In words: the sources of a batch have one such step of length, and its targets vary by the other.
_LENGTH_STEP, _LENGTH_JITTER = 6, 4
_SAMPLE = 40  # batches from which the inputs' means and deviations are taken
_BETAS = (0.9, 0.98)  # Adam's, as is usual for transformers
_WARM_UP = 0.04  # the share of the steps over which the rate rises
_LOSS_SCALE, _LARGEST_GRADIENT = 100, 5.0  # a summed loss is scaled, so that few steps are clipped


class TorchBackend:
    """The grid network's operations in torch, for training."""

    def relu(self, values: Any) -> Any:
        return values.relu()

    def top(self, values: Any, axis: int) -> Any:
        return values.max(dim=axis, keepdim=True).values

    def join(self, arrays: Sequence[Any]) -> Any:
        return torch.cat(list(arrays), dim=-1)

    def convolve(self, values: Any, kernel: Any) -> Any:
        images, filters = values.permute(0, 3, 1, 2), kernel.permute(3, 2, 0, 1)
        return functional.conv2d(images, filters, padding=1).permute(0, 2, 3, 1)


class TorchModel:
    """The same computation as the fitted model's, with gradients."""

    def __init__(self, encoder: Encoder, rank: int, frozen: int = 0) -> None:
        self.encoder = encoder
        self.weights: dict[str, Any] = under(encoder.add_adapter(rank, frozen), "adapter")

    def load(self, weights: Weights) -> None:
        for name, array in weights.items():
            if name in self.weights:
                self.weights[name].data = torch.tensor(array, dtype=torch.float32)
            elif name.startswith(("grid/", "adapter/")):
                self.weights[name] = torch.tensor(array).float().requires_grad_(name not in _FIXED)

    def states(self, pairs: Sequence[Pieces]) -> list[Any]:
        padded = self.encoder.padded(pairs, self.weights.get("adapter/sides"))
        mean, scale = self.weights.get("adapter/mean", 0), self.weights.get("adapter/scale", 1)
        return [(states - mean) * scale for states in padded]

    def ratings(self, pairs: Sequence[Pieces]) -> Any:
        """Return the log-odds of each pair's rating."""
        means = torch.stack([states.mean(dim=0) for states in self.states(pairs)])
        return means @ self.weights["adapter/rating"] + self.weights["adapter/rating_bias"]

    def __call__(self, inputs: Inputs, pairs: Sequence[Pieces]) -> Any:
        source, target = [], []
        for pair, states in zip(pairs, self.states(pairs), strict=True):
            source.append(torch.from_numpy(pair.source) @ states[: pair.source.shape[1]])
            target.append(torch.from_numpy(pair.target) @ states[pair.source.shape[1] :])
        words = (pad_sequence(side, batch_first=True) for side in (source, target))
        tensors = Inputs(*(torch.from_numpy(np.ascontiguousarray(array)) for array in inputs))
        return log_odds(TorchBackend(), within(self.weights, "grid"), tensors, *words)


def _initial_adapter(
    model: TorchModel, pairs: Sequence[Pieces], random: np.random.Generator
) -> Weights:
    """Make the adapter's first weights, apart from its low-rank matrices."""
    if model.encoder.shared_layers:
        return {"sides": random.normal(0, _SIDE_DEVIATION, (2, pairs[0].states.shape[1]))}
    with torch.no_grad():
        states = torch.cat([model.states([pair])[0] for pair in pairs]).numpy()
    return {
        "mean": states.mean(axis=0),
        "scale": _SPREAD / states.std(axis=0).clip(_LEAST_DEVIATION),
        "rating": np.zeros(states.shape[1]),
        "rating_bias": np.zeros(1),
    }


def _schedule(
    gold: Sequence[Gold], epochs: int, fewest: int, random: np.random.Generator
) -> list[list[Gold]]:
    """Return the batches of all epochs. Each has rated pairs or linked ones."""
    # A pair's lower-cased copy has the same words, and takes turns with it.
    versions = defaultdict(list)
    for pair in gold:
        key = tuple(pair.source.forms), tuple(pair.target.forms), pair.convention, pair.rating
        versions[key].append(pair)
    main: list[list[Gold]] = []
    further: list[list[Gold]] = []
    for variants in versions.values():
        is_further = variants[0].is_predicted or variants[0].rating is not None
        (further if is_further else main).append(variants)
    count = min(len(further), round(_FURTHER * len(main)) if len(main) > 1000 else len(further))
    turns = cycle(random.permutation(len(further)))
    steps: list[list[Gold]] = []
    while epochs > 0 or len(steps) < fewest:
        chosen = main + [further[i] for i in islice(turns, count)]
        pairs = [batch[int(random.integers(len(batch)))] for batch in chosen]
        batches = _batches([pair for pair in pairs if pair.rating is None], random)
        batches += _batches([pair for pair in pairs if pair.rating is not None], random)
        steps += [batches[i] for i in random.permutation(len(batches))]
        epochs -= 1
    return steps


def _batches(pairs: Sequence[Gold], random: np.random.Generator) -> list[list[Gold]]:
    """Group pairs of similar shape."""
    pairs = [pair.mirrored() if random.random() < _MIRRORED else pair for pair in pairs]
    pairs.sort(
        key=lambda pair: (
            len(pair.source) // _LENGTH_STEP,
            len(pair.target) + _LENGTH_JITTER * random.random(),
        )
    )
    batches: list[list[Gold]] = [[]]
    for pair in pairs:
        more = [*batches[-1], pair]
        cells = len(more) * max(len(p.source) for p in more) * max(len(p.target) for p in more)
        if batches[-1] and (cells > _BATCH_CELLS or len(more) > _BATCH_PAIRS):
            batches.append([])
        batches[-1].append(pair)
    return [batch for batch in batches if batch]


def train(
    settings: "Contextual",
    base: Pretrained,
    gold: Sequence[Gold],
    lexicon: Lexicon,
    start: Weights | None,
) -> Weights:
    """Train the adapter and the grid network on gold links, and return their weights."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        weights = _train(settings, base, gold, lexicon, start, adapt=start is not None)
        if start is None and settings.restart_epochs:
            again = replace(settings, epochs=settings.restart_epochs, seed=settings.seed + 1)
            again = replace(again, learn_rate=settings.learn_rate / 2)
            first, weights = weights, _train(again, base, gold, lexicon, weights, adapt=False)
            if settings.average:
                for name in weights.keys() - {"graph"}:
                    total = weights[name].astype(np.float32) + first[name]
                    weights[name] = (total / 2).astype(np.float16)
        return weights


def _train(
    settings: "Contextual",
    base: Pretrained,
    gold: Sequence[Gold],
    lexicon: Lexicon,
    start: Weights | None,
    adapt: bool,
) -> Weights:
    random, shared = np.random.default_rng(settings.seed), settings.shared_layers
    linked = [pair for pair in gold if pair.rating is None]
    fewest = _FEWEST_STEPS // (2 if adapt else 1)
    steps = _schedule(linked if shared else gold, settings.epochs, fewest, random)
    reader = SplitReader(base, shared, False, 2 * len(gold)) if shared else JointReader(base)

    def read(batch: Sequence[Gold]) -> tuple[Inputs, list[Pieces]]:
        pieces = reader(pairs := [pair[:2] for pair in batch])
        return read_inputs(Grid(pairs, lexicon), settings.stage, pieces), pieces

    encoder = Encoder(base, shared, settings.dropout)
    graph = {} if shared else {"graph": encoder.export()}
    student = TorchModel(encoder.eval(), settings.rank, settings.frozen_layers)
    low_rank = list(student.weights.values())
    if start is None:
        sample = [read(batch) for batch in steps[:_SAMPLE] if batch[0].rating is None]
        adapter = _initial_adapter(student, [pieces[0] for _, pieces in sample], random)
        width = len(adapter["sides"][0] if shared else adapter["mean"])
        first_inputs = [inputs for inputs, _ in sample]
        grid = initial_weights(first_inputs, width, settings.width, settings.blocks, random)
    student.load(start or under(grid, "grid") | under(adapter, "adapter"))
    teacher = deepcopy(student) if adapt else None
    encoder.train()
    others = [w for w in student.weights.values() if w.requires_grad][len(low_rank) :]
    rate = settings.adapt_rate if adapt else settings.learn_rate
    optimizer = torch.optim.AdamW(
        [{"params": low_rank, "lr": rate * settings.encoder_rate}, {"params": others, "lr": rate}],
        weight_decay=0.0 if adapt else settings.decay,
        betas=_BETAS,
        fused=True,
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((done := (step + 0.5) / len(steps)) / _WARM_UP, 1 - done)
    )
    every = [pair for batch in steps for pair in batch]
    ends = np.cumsum(list(map(len, steps))).tolist()
    groups = [range(end - len(batch), end) for batch, end in zip(steps, ends, strict=True)]
    unseen = _unseen_outputs(linked)

    progress = tqdm(steps, "Training the encoder", unit="batch", disable=None, leave=False)
    for batch, labels in zip(progress, label_batches(every, groups), strict=True):
        if batch[0].rating is not None:
            logits = student.ratings(reader([pair[:2] for pair in batch]))
            targets, known = torch.tensor([p.rating for p in batch]), torch.tensor(_RATING_WEIGHT)
        else:
            inputs, pieces = read(batch)
            targets, known = map(torch.from_numpy, targets_of(labels))
            if teacher is not None:  # outputs that the new pairs say nothing about are held
                with torch.no_grad():
                    targets = torch.where(known > 0, targets, teacher(inputs, pieces).sigmoid())
                known = known.clamp(min=HELD)
            else:
                targets[..., unseen], known[..., unseen] = targets[..., :1].clone(), 1
            logits, known = student(inputs, pieces), known * torch.from_numpy(inputs.mask)
        loss = functional.binary_cross_entropy_with_logits(logits, targets, known, reduction="sum")
        optimizer.zero_grad()
        (loss / _LOSS_SCALE).backward()
        torch.nn.utils.clip_grad_norm_(low_rank + others, _LARGEST_GRADIENT)
        optimizer.step()
        rates.step()
    # Half precision halves the file, and is far finer than the 8 bits that the encoder runs in.
    return graph | {n: w.detach().numpy().astype(np.float16) for n, w in student.weights.items()}


def _unseen_outputs(gold: Sequence[Gold]) -> Any:
    """Return the conventions that no pair follows. They are taught the sure links."""
    known = [
        targets_of(Labels(*(c[:, 0, 0] for c in labels)))[1]
        for labels in label_batches(gold, [[i] for i in range(len(gold))])
    ]
    return torch.from_numpy(~np.concatenate(known).any(axis=0))
