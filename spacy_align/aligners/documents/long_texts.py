"""Long texts through an aligner for short ones: block by block, and then the blocks' parts."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...text import Sentence
from ...text.english.tables import Tables
from ...text.sentence_starts import has_several
from ..cells import Cells, Range
from ..prediction import Pair, Predict, Prediction
from .best_first import match_segments
from .blocks import Block, divide, rejoined
from .borders import across_borders
from .passages import PairingWeights, by_links
from .segments import Segments

WHOLE = 160  # words a side, up to which a pair is aligned in one piece
# Two long texts are paraphrases if this share of their words is in sentences that are.
PARAPHRASED_SHARE = 0.75
_COVERED = 0.4  # the linked share of the shorter sentence, from which a matched pair stays


class LongTextSettings(NamedTuple):
    """How a model pairs the sentences of long texts."""

    tables: Tables | None  # only English has them
    pairing: PairingWeights
    by_capitals: bool  # see `sentence_starts`


def is_short(source: Sentence, target: Sentence) -> bool:
    """Tell whether a pair is aligned whole, and not sentence by sentence."""
    return max(len(source), len(target)) <= WHOLE or not (len(source) and len(target))


def by_sentences(predict: Predict, settings: LongTextSettings) -> Predict:
    """Make a function for short pairs take long ones too."""

    def wrapped(pairs: Sequence[Pair]) -> list[Prediction]:
        short = [is_short(*pair) for pair in pairs]
        predictions = iter(predict(list(compress(pairs, short))))
        return [
            _with_sentences(pair, next(predictions), settings.pairing)
            if fits
            else _LongPair(pair, settings).aligned(predict)
            for pair, fits in zip(pairs, short, strict=True)
        ]

    return wrapped


def _with_sentences(pair: Pair, prediction: Prediction, weights: PairingWeights) -> Prediction:
    """Pair the sentences of two texts that were aligned in one piece."""
    if not (all(map(len, pair)) and any(map(has_several, pair))):
        return prediction
    shared = by_links(pair, prediction.cells)
    if shared.weights.size == 1:
        return prediction
    in_source, in_target = shared.ranges
    sentences = [(in_source[s], in_target[t]) for s, t in shared.pairs(weights)]
    return prediction._replace(sentences=sentences)


def deciding_block(
    pair: Pair, i: int, j: int, predict: Predict, settings: LongTextSettings
) -> Block | None:
    """Return the block or part in which two words were last compared."""
    long = _LongPair(pair, settings)
    for block in long.blocks:
        if block.holds(i, j):
            parts = long.parts(block, predict([block.cut(pair)])[0].cells)
            return next((part for part in parts if part.holds(i, j)), block)
    return None


class _LongPair:
    """The blocks that the linked sentences of two long texts form."""

    def __init__(self, pair: Pair, settings: LongTextSettings) -> None:
        self.settings = settings
        in_source = Segments(pair.source, settings.tables, settings.by_capitals)
        if pair.source.forms == pair.target.forms:
            in_target, groups = in_source, [[(i, i)] for i in range(len(in_source))]
        else:
            in_target = Segments(pair.target, settings.tables, settings.by_capitals)
            groups = match_segments(in_source, in_target, settings.pairing)
        ranges = [[(in_source.ranges[s], in_target.ranges[t]) for s, t in g] for g in groups]
        self.pair, self.segments = pair, (in_source, in_target)
        self.matched = {link for group in ranges for link in group}
        self.blocks = list(map(Block.of, ranges))

    def parts(self, block: Block, cells: Cells) -> list[Block]:
        """Return the parts of a block that are to be aligned again, given its cells; or none."""
        parts = divide(block, cells, self.segments)
        return parts if len(parts) > 1 else []

    def sentences(self, block: Block, cells: Cells) -> list[tuple[Range, Range]]:
        """Return the pairs that a block's links bear out. Shared words alone join too many."""
        rows, columns = ((int(words[0]), int(words[-1]) + 1) for words in block)
        if (rows, columns) in self.matched:  # one sentence a side
            return [(rows, columns)]
        starts = [np.flatnonzero(self.segments[n].is_start[block[n]]).tolist() for n in (0, 1)]
        shared = by_links(block.cut(self.pair), cells, starts)
        in_source, in_target = (
            [(int(words[start]), int(words[end - 1]) + 1) for start, end in ranges]
            for words, ranges in zip(block, shared.ranges, strict=True)
        )
        covered = np.argwhere(shared.weights >= _COVERED * shared.smaller).tolist()
        kept = self.matched & {(in_source[s], in_target[t]) for s, t in covered}
        kept |= {(in_source[s], in_target[t]) for s, t in shared.pairs(self.settings.pairing)}
        return list(kept)

    def aligned(self, predict: Predict) -> Prediction:
        """Align the blocks, and join their results.

        Similarity is the mean over all words, with 0 for those of a sentence without a match.
        """
        wholes = predict([block.cut(self.pair) for block in self.blocks])
        divided = list(map(self.parts, self.blocks, (whole.cells for whole in wholes)))
        again = iter(predict([part.cut(self.pair) for parts in divided for part in parts]))
        predictions, smallest, sentences = [], [], []
        for block, whole, parts in zip(self.blocks, wholes, divided, strict=True):
            cells = block.placed(whole.cells)
            if parts:
                cells = rejoined(cells, parts, [part.placed(next(again).cells) for part in parts])
            predictions.append(cells)
            smallest += parts or [block]
            sentences += self.sentences(block, whole.cells)
        shares = np.array([sum(map(len, b)) for b in self.blocks]) / sum(map(len, self.pair))
        cells = across_borders(Cells.join(predictions).merged(), *self.pair, smallest)
        similarity = round(float(shares @ [whole.similarity for whole in wholes]), 4)
        is_paraphrase = shares @ [whole.is_paraphrase for whole in wholes] >= PARAPHRASED_SHARE
        return Prediction(cells, similarity, bool(is_paraphrase), sorted(sentences))
