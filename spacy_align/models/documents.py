"""Long texts through a model for short ones: block by block, and then the blocks' parts."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..aligners.documents import Block, Plan
from ..aligners.documents.borders import across_borders
from ..aligners.documents.dividing import rejoined
from ..links import Cells
from .prediction import Pair, Prediction

Predict = Callable[[Sequence[Pair]], list[Prediction]]

# Two long texts are paraphrases if this share of their words is in sentences that are.
_PARAPHRASED_SHARE = 0.75


def predict_long(pairs: Sequence[Pair], predict: Predict) -> Iterator[Prediction]:
    """The blocks of all pairs share their batches, and so do the parts."""
    plans = [Plan(*pair) for pair in pairs]
    blocks = [(plan, block) for plan in plans for block in plan.blocks]
    wholes = predict([block.cut(*plan.pair) for plan, block in blocks])
    divided = [(plan, plan.parts(b, w.cells)) for (plan, b), w in zip(blocks, wholes, strict=True)]
    again = iter(predict([part.cut(*plan.pair) for plan, parts in divided for part in parts]))
    done = zip(wholes, divided, strict=True)
    for plan in plans:
        found, smallest = [], []
        for block, (whole, (_, parts)) in zip(plan.blocks, done, strict=False):
            cells = block.placed(whole.cells)
            if parts:
                cells = rejoined(cells, parts, [part.placed(next(again).cells) for part in parts])
            found.append(whole._replace(cells=cells))
            smallest += parts or [block]
        yield _combined(plan, found, smallest)


def _combined(plan: Plan, found: Sequence[Prediction], smallest: Sequence[Block]) -> Prediction:
    """Similarity is the mean over all words, with 0 for those of a sentence without a match."""
    shares = np.array([sum(map(len, block)) for block in plan.blocks]) / sum(map(len, plan.pair))
    cells = Cells.join([one.cells for one in found]).merged()
    return Prediction(
        across_borders(cells, *plan.pair, smallest),
        round(float(shares @ [one.similarity for one in found]), 4),
        bool(shares @ [one.is_paraphrase for one in found] >= _PARAPHRASED_SHARE),
        plan.sentences,
    )


def deciding_block(pair: Pair, i: int, j: int, predict: Predict) -> Block | None:
    """The block or part in which two words were last compared."""
    plan = Plan(*pair)
    for block in plan.blocks:
        if block.holds(i, j):
            parts = plan.parts(block, predict([block.cut(*pair)])[0].cells)
            return next((part for part in parts if part.holds(i, j)), block)
    return None
