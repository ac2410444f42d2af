"""A BERT that is cut in two.

The pretrained encoder reads each sentence on its own, which also gives its sentence vector. An
adapted copy of the upper layers then reads the two sentences together, from the lower layers'
states.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from ...learning import Weights
from ...learning.graph import Graph
from ...learning.pretrained import EMBEDDINGS, Pretrained
from ...learning.word_pieces import LONGEST_WORD, MOST_PIECES, Pieces
from ...text import Sentence
from ...text.spelling import WORDS_CACHED

_WINDOW = 254  # pieces; a longer sentence is read in several windows
_RUN = 512  # pieces in one call of the runtime
_RECENT = 16  # sentences that are kept, so that a reference with many candidates is read once


class Encoding(NamedTuple):
    """One sentence, as the pretrained encoder reads it."""

    states: np.ndarray  # (pieces, width), after the shared layers
    pooling: np.ndarray  # (words, pieces): each row averages a word's pieces
    words: np.ndarray  # (2, words, width): unit vectors after the shared layers and after all
    sentence: np.ndarray  # a unit vector


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def _run(session: Any, inputs: Sequence[np.ndarray]) -> list[tuple[np.ndarray, ...]]:
    """Run the encoder on inputs of one length together, so that there is never any padding."""
    by_length = defaultdict(list)
    for index, states in enumerate(inputs):
        by_length[len(states)].append(index)
    by_index: dict[int, tuple[np.ndarray, ...]] = {}
    for length, members in by_length.items():
        size = max(1, _RUN // length)
        for start in range(0, len(members), size):
            chunk = members[start : start + size]
            outputs = session.run(None, {"states": np.stack([inputs[i] for i in chunk])})
            by_index.update(zip(chunk, zip(*outputs, strict=True), strict=True))
    return [by_index[i] for i in range(len(inputs))]


class SplitReader:
    """Turns words into their pieces' states after the shared layers."""

    def __init__(self, base: Pretrained, shared_layers: int, gpu: bool, cached: int = 0) -> None:
        """Load the shared layers.

        Training keeps all of up to `cached` sentences, which come again in each epoch.
        """
        self.keeps_all = bool(cached)
        self.tokenizer = base.tokenizer
        self.embeddings = base.weights[EMBEDDINGS]
        positions = base.weights["embeddings.position_embeddings.weight"]
        self.positions = positions + base.weights["embeddings.token_type_embeddings.weight"][0]
        self.window = min(_WINDOW, len(self.positions) - 2)
        marks = "[CLS]", "[SEP]", "[UNK]"
        self.start, self.end, self.unknown = map(base.tokenizer.token_to_id, marks)
        graph = Graph(base, {}, gpu)
        shared = graph.layers(graph.normalise("states", "embeddings"), range(shared_layers))
        final = graph.layers(shared, range(shared_layers, base.config["num_hidden_layers"]))
        self.session = graph.session([shared, final])
        self.pieces = lru_cache(WORDS_CACHED)(self._pieces)
        self._recurring: LRUCache[tuple[str, ...], Encoding] = LRUCache(cached or _RECENT)
        self._lock = threading.Lock()

    def _pieces(self, word: str) -> list[int]:
        ids = self.tokenizer.encode(word[:LONGEST_WORD], add_special_tokens=False).ids
        return ids[:MOST_PIECES] or [self.unknown]

    def _windows(self, forms: Sequence[str]) -> tuple[list[list[int]], np.ndarray]:
        words = list(forms)
        for index in range(1, len(words)):
            if words[index] == "n't":  # the encoder has only seen "don" "'t"
                words[index - 1 : index + 1] = words[index - 1] + "n", "'t"
        windows, spans, done = [[self.start]], [], 0
        for pieces in map(self.pieces, words):
            if len(windows[-1]) + len(pieces) > self.window + 1:
                done += len(windows[-1]) + 1
                windows.append([self.start])
            spans.append((done + len(windows[-1]), len(pieces)))
            windows[-1] += pieces
        pooling = np.zeros((len(words), done + len(windows[-1]) + 1), np.float32)
        for row, (first, count) in zip(pooling, spans, strict=True):
            row[first : first + count] = 1 / count
        return [[*window, self.end] for window in windows], pooling

    def encode(self, sentences: Sequence[Sentence]) -> list[Encoding]:
        keys = [tuple(sentence.forms) for sentence in sentences]
        with self._lock:
            cached = {key: self._recurring.get(key) for key in keys}
        new = {key: self._windows(key) for key, known in cached.items() if known is None}
        windows = chain.from_iterable(windows for windows, _ in new.values())
        embedded = [self.embeddings[ids] + self.positions[: len(ids)] for ids in windows]
        outputs = _run(self.session, embedded)
        ends = accumulate(len(windows) for windows, _ in new.values())
        for (key, (pieces, pooling)), end in zip(new.items(), ends, strict=True):
            states = np.concatenate(outputs[end - len(pieces) : end], axis=1)
            vectors = _unit(pooling @ states), _unit(states[1].mean(axis=0))
            cached[key] = encoding = Encoding(states[0].copy(), pooling, *vectors)
            if self.keeps_all or len(keys) <= 2 or keys.count(key) > 1:
                with self._lock:
                    self._recurring[key] = encoding
        return [cached[key] for key in keys]  # type: ignore[misc]

    def __call__(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[Pieces]:
        sides = self.encode([sentence for pair in pairs for sentence in pair])
        return [
            Pieces(
                np.concatenate([a.states, b.states]),
                np.repeat([0, 1], [len(a.states), len(b.states)]),
                a.pooling,
                b.pooling,
                a.words @ b.words.swapaxes(1, 2),
                a.sentence @ b.sentence,
            )
            for a, b in zip(sides[::2], sides[1::2], strict=True)
        ]


class SplitEncoder:
    """Reads each sentence alone with the lower layers, and then both with the upper ones."""

    def __init__(self, base: Pretrained, adapter: Weights, shared_layers: int, gpu: bool) -> None:
        graph, layers = Graph(base, adapter, gpu), base.config["num_hidden_layers"]
        self.session = graph.session([graph.layers("states", range(shared_layers, layers))])
        self.read, self.sides = SplitReader(base, shared_layers, gpu), adapter["sides"]

    def __call__(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[Pieces]:
        read = self.read(pairs)
        outputs = _run(self.session, [pair.states + self.sides[pair.types] for pair in read])
        return [pair._replace(states=states) for pair, (states,) in zip(read, outputs, strict=True)]
