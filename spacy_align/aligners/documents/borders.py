"""Link the words that the two texts' sentence breaks have put into different blocks."""

from collections.abc import Sequence

import numpy as np

from ...links import SURE, Cells
from ...sentence import Sentence
from . import Block


def across_borders(
    cells: Cells, source: Sentence, target: Sentence, blocks: Sequence[Block]
) -> Cells:
    """Carry each run of links on through equal, unlinked words that no block holds together.

    The parser often gives a quotation mark to the sentence before in one text, and to the one
    after in the other. A new link has the probability of the one that it follows, and replaces a
    stray link between two quotation marks.
    """
    owners = np.full(len(source), -1), np.full(len(target), -2)
    for number, block in enumerate(blocks):
        for own, words in zip(owners, block.words(), strict=True):
            own[words] = number
    every = set(cells.links(SURE))
    is_stray = np.array(
        [
            source.forms[i] == '"' and every.isdisjoint([(i - 1, j - 1), (i + 1, j + 1)])
            for i, j in zip(cells.source.tolist(), cells.target.tolist(), strict=True)
        ],
        bool,
    )
    sure = cells[(cells.kind == SURE) & ~is_stray]
    links = sure.links(SURE)
    free = [
        set(range(len(text))) - set(taken.tolist())
        for text, taken in ((source, sure.source), (target, sure.target))
    ]
    added = []
    for step in (1, -1):
        for at, (i, j) in enumerate(links):
            i, j = i + step, j + step
            while (
                i in free[0]
                and j in free[1]
                and owners[0][i] != owners[1][j]
                and source.forms[i] == target.forms[j]
            ):
                added.append((at, i, j))
                free[0].remove(i)
                free[1].remove(j)
                i, j = i + step, j + step
    which, rows, columns = np.array(added, np.intp).reshape(-1, 3).T
    replaced = is_stray & (np.isin(cells.source, rows) | np.isin(cells.target, columns))
    return Cells.join([cells[~replaced], sure[which].at(rows, columns)]).merged()
