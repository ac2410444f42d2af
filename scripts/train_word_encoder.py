"""Train the adapter with which `large` marks unsupported words. Needs the extra `train`.

It leaves out one fold of the sources and all of QAGS. Those calibrate it, and show how it does.
"""

import random
import shutil
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from corpora import Corpora
from support_corpora import Item, support_items
from tqdm import tqdm
from workspace import Workspace, pipeline

from spacy_align import Sources
from spacy_align.claims.checking import find_evidence
from spacy_align.claims.word_encoder import EncoderInput, encoder_input, encoder_texts
from spacy_align.judge.weights import judge_folder
from spacy_align.learning import Weights
from spacy_align.learning.adapter import Encoder
from spacy_align.learning.entailment import LABELS
from spacy_align.learning.pretrained import EMBEDDINGS, Pretrained
from spacy_align.learning.word_pieces import Pieces
from spacy_align.model import load_model

HELD_OUT = 0  # the fold
_RANK, _FROZEN_LAYERS, _BATCH, _RATE = 16, 2, 8, 6e-4
# For each epoch: how often an unsupported claim of a corpus is read on average, and how often a
# sound one. The second is mostly real answers, whose faults are less plain than edits.
EPOCHS = [
    {"RAGTruth": (1.6, 0.36), "WiCE": (0.8, 1), "BUMP": (0.5, 0.8), "SummEdits": (0.5, 0.45)},
    {"RAGTruth": (1.3, 0.42), "WiCE": (0.3, 0.3), "BUMP": (0.1, 0.3), "SummEdits": (0.1, 0.1)},
]
Shares = dict[str, tuple[float, float]]


class Example(NamedTuple):
    pieces: EncoderInput
    is_unsupported: bool
    labels: list[bool] | None  # of the claim's pieces, where people marked them


def _examples(
    items: Sequence[Item], shares: Shares, tokenizer: Any, chance: random.Random
) -> Iterator[Example]:
    nlp = pipeline("lite")
    for item in (item for item in items if item.corpus in shares and item.fold != HELD_OUT):
        sources = Sources(nlp, item.sources)
        for answer in item.answers:
            for check in find_evidence(sources, nlp.make_doc(answer.text), item.question):
                if not check.sentences:
                    continue
                pieces, start = encoder_input(tokenizer, *encoder_texts(check)), check.part.start
                labels = [
                    any(a < start + last and start + first < b for a, b in answer.unsupported)
                    for first, last in pieces.offsets
                ]
                count = int(shares[item.corpus][not any(labels)] + chance.random())
                yield from [
                    Example(pieces, any(labels), labels if answer.is_marked else None)
                ] * count


def _batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    examples.sort(key=lambda example: len(example.pieces.ids) + 12 * chance.random())
    batches = [examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH)]
    return chance.sample(batches, len(batches))


def _loss(base: Pretrained, vectors: Any, head: dict[str, Any], example: Example) -> Any:
    """Compute the outputs as `WordEncoder` does, with gradients."""

    def linear(name: str, inputs: Any) -> Any:
        weights = (torch.from_numpy(base.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return torch.nn.functional.linear(inputs, *weights)

    pooled = torch.nn.functional.gelu(
        linear("pooler.dense", vectors[0, -base.config["hidden_size"] :])
    )
    logits = linear("classifier", pooled)[[base.config["label2id"][name] for name in LABELS]]
    whole = logits[1:].logsumexp(0) - logits[0]
    cross_entropy = torch.nn.functional.binary_cross_entropy_with_logits
    loss = cross_entropy(whole, torch.tensor(float(example.is_unsupported)))
    if example.labels:
        words = vectors[example.pieces.first : -1] @ head["words"] + head["words_bias"] + whole / 2
        loss = loss + 2 * cross_entropy(words, torch.tensor(example.labels).float())
    return loss


def train_word_encoder(corpora: Corpora, workspace: Workspace) -> None:
    """Each epoch is kept in the workspace, and one that is there is not run again."""
    items, start = support_items(corpora, workspace), None
    for epoch in range(len(EPOCHS)):
        if not (path := workspace.folder / f"word-encoder-epoch-{epoch + 1}.npz").exists():
            np.savez_compressed(path, **_trained(items, epoch, start))
        start = dict(np.load(path))
    shutil.copy(path, judge_folder() / "word-encoder.npz")


def _trained(items: Sequence[Item], epoch: int, start: Weights | None) -> Weights:
    torch.manual_seed(epoch)
    chance, base = random.Random(epoch), load_model("large").decide.base
    batches = _batches(list(_examples(items, EPOCHS[epoch], base.tokenizer, chance)), chance)
    encoder = Encoder(base, 0, dropout=0.0)
    adapter = encoder.add_adapter(_RANK, _FROZEN_LAYERS)
    head = {"words": torch.zeros(2 * base.config["hidden_size"]), "words_bias": torch.tensor(-1.0)}
    weights = adapter | {name: value.requires_grad_() for name, value in head.items()}
    for name, array in (start or {}).items():
        weights[name].data.copy_(torch.from_numpy(array))
    optimizer = torch.optim.AdamW(weights.values(), _RATE, betas=(0.9, 0.98), weight_decay=0.01)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((done := (step + 0.5) / len(batches)) / 0.05, 1 - done)
    )
    progress, mean = tqdm(batches, mininterval=30), 1.0
    for step, batch in enumerate(progress, 1):
        inputs = [
            Pieces(
                base.weights[EMBEDDINGS][one.pieces.ids],
                np.array(one.pieces.types),
                *[np.zeros(0)] * 3,
            )
            for one in batch
        ]
        outputs = zip(encoder.padded(inputs, None), batch, strict=True)
        loss = sum(_loss(base, vectors, head, one) for vectors, one in outputs) / _BATCH
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        rates.step()
        optimizer.zero_grad()
        mean += (loss.item() - mean) / min(step, 60)
        progress.set_postfix(loss=f"{mean:.3f}", refresh=False)
    return {name: value.detach().numpy().astype(np.float16) for name, value in weights.items()}
