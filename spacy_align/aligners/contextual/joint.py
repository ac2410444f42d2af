"""An encoder of any architecture that reads both sentences from its first layer on."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from ...errors import AlignError
from ...learning import Weights, sigmoid
from ...learning.graph import Graph
from ...learning.pretrained import EMBEDDINGS, Pretrained
from ...learning.word_pieces import LONGEST_WORD, MOST_PIECES, Pieces
from ...text import Sentence
from ...text.scripts import is_unspaced, without_vowel_points


class JointReader:
    """Turns words into the embeddings of their pieces."""

    def __init__(self, base: Pretrained) -> None:
        self.tokenizer, self.embeddings = base.tokenizer, base.weights[EMBEDDINGS]
        self.limit = base.config["max_position_embeddings"] - 2

    def __call__(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[Pieces]:
        return [self._read(*pair) for pair in pairs]

    def _read(self, source: Sentence, target: Sentence) -> Pieces:
        sides = _stretches(source, 0), _stretches(target, len(source))
        encoding = self.tokenizer.encode(*(texts for texts, _ in sides), is_pretokenized=True)
        # Each piece's first and last word, counted through both texts; -1 for the marks around them
        pieces = zip(encoding.sequence_ids, encoding.word_ids, encoding.offsets, strict=True)
        ends = [
            (-1, -1) if side is None else itemgetter(start, end - 1)(sides[side][1][word])
            for side, word, (start, end) in pieces
        ]
        first, last = np.array(ends).T
        places = np.arange(len(first))
        depth = places - np.maximum.accumulate(places * (np.diff(first, prepend=-2) != 0))
        # A pair that is too long loses the ends of its longest words, and never a word.
        most = next((n for n in range(MOST_PIECES, 1, -1) if (depth < n).sum() <= self.limit), 1)
        kept = (depth < most) | (first < 0)
        first, last, words = first[kept], last[kept], np.arange(len(source) + len(target))[:, None]
        pooling = ((first <= words) & (words <= last)).astype(np.float32)
        pooling /= pooling.sum(axis=1, keepdims=True).clip(1)
        cut = 1 + np.flatnonzero((first < len(source)) & (first >= 0)).max(initial=0)
        return Pieces(
            self.embeddings[np.array(encoding.ids)[kept]],
            np.array(encoding.type_ids, np.int64)[kept],
            pooling[: len(source), :cut],
            pooling[len(source) :, cut:],
            np.zeros((0, len(source), len(target)), np.float32),
        )


def _stretches(sentence: Sentence, first: int) -> tuple[list[str], list[list[int]]]:
    """The text between spaces as the encoder knows it, and the word of each character there."""
    texts: list[str] = []
    words: list[list[int]] = []
    for index, form in enumerate(without_vowel_points(f)[:LONGEST_WORD] for f in sentence.forms):
        unspaced = is_unspaced(texts[-1][-1]) + is_unspaced(form[0]) if texts else 0
        if unspaced <= sentence.spaces[index - 1]:
            texts.append("")
            words.append([])
        texts[-1] += form
        words[-1][-1:] = [first + index] * (len(form) + 1)  # an empty piece can lie at the end
    return texts, words


class JointEncoder:
    """Runs the graph that training exported, on the pretrained weights and the adapter."""

    def __init__(self, base: Pretrained, adapter: Weights, exported: bytes, gpu: bool) -> None:
        self.read, self.adapter = JointReader(base), adapter
        graph = Graph(base, adapter, gpu)
        inputs = graph.fill(exported)
        self.inputs = [graph_input.name for graph_input in inputs]
        try:
            self.session = graph.session(["vectors"], inputs)
        except AlignError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise ValueError(error) from None

    def __call__(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[Pieces]:
        """Encode the pairs one at a time, so that there is never any padding."""
        adapter, done = self.adapter, []
        for pieces in self.read(pairs):
            inputs = {name: getattr(pieces, name)[None] for name in self.inputs}
            states = (self.session.run(None, inputs)[0][0] - adapter["mean"]) * adapter["scale"]
            rating = sigmoid(states.mean(axis=0) @ adapter["rating"] + adapter["rating_bias"][0])
            done.append(pieces._replace(states=states, similarity=float(rating)))
        return done
