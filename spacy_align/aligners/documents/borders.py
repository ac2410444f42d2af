"""Link the words that the two texts' sentence breaks have put into different blocks.

A new link has the probability of the one that it follows.
"""

from collections.abc import Sequence

import numpy as np

from ...text import PUNCTUATION, Sentence
from ..cells import SURE, Cells
from .blocks import Block


def across_borders(cells: Cells, source: Sentence, target: Sentence, blocks: list[Block]) -> Cells:
    """Add the links of words and quotation marks at the blocks' borders. `cells` are sorted."""
    texts = source, target
    owners = np.full(len(source), -1), np.full(len(target), -2)
    for number, block in enumerate(blocks):
        for side_owners, words in zip(owners, block, strict=True):
            side_owners[words] = number
    return _with_quotes(_with_runs(cells, texts, owners), texts, owners[0], blocks)


def _with_runs(cells: Cells, texts: Sequence[Sentence], owners: Sequence[np.ndarray]) -> Cells:
    """Carry each run of links on through equal, unlinked words that no block holds together."""
    sure = cells[cells.kind == SURE]
    old = set(range(len(texts[0]))).difference(sure.source.tolist())
    new = set(range(len(texts[1]))).difference(sure.target.tolist())
    added = []
    for step in (1, -1):
        for index, (i, j) in enumerate(sure.links(SURE)):
            i, j = i + step, j + step
            while i in old and j in new and owners[0][i] != owners[1][j]:
                if texts[0].forms[i] != texts[1].forms[j]:
                    break
                added.append((index, i, j))
                old.remove(i)
                new.remove(j)
                i, j = i + step, j + step
    which, rows, columns = np.array(added, np.intp).reshape(-1, 3).T
    return Cells.join([cells, sure[which].at(rows, columns)]).merged()


def _with_quotes(
    cells: Cells, texts: Sequence[Sentence], owners: np.ndarray, blocks: Sequence[Block]
) -> Cells:
    """Link the quotation marks around a block, unless a linked word beside one speaks for it.

    In tokenised text, a mark between two sentences can belong to either.
    """
    sure = cells[cells.kind == SURE]
    links = sure.links(SURE)
    every = set(links)
    settled: tuple[set[int], set[int]] = set(), set()
    for i, j in links:
        beside = (i + step for step in (-1, 1) if (i + step, j + step) in every)
        if any(texts[0].kinds[word] != PUNCTUATION for word in beside):
            settled[0].add(i)
            settled[1].add(j)
    added = []
    for step in (-1, 1):
        outermost = {block: i for i, block in list(enumerate(owners[sure.source].tolist()))[::step]}
        for number, block in enumerate(blocks):
            i, j = map(_quote_beside, texts, block, (step, step))
            is_open = min(i, j) >= 0 and i not in settled[0] and j not in settled[1]
            if number in outermost and is_open:
                if (i, j) not in every:
                    added.append((outermost[number], i, j))
                settled[0].add(i)
                settled[1].add(j)
    which, rows, columns = np.array(added, np.intp).reshape(-1, 3).T
    return cells.replaced_by(sure[which].at(rows, columns))


def _quote_beside(text: Sentence, words: np.ndarray, step: int) -> int:
    """Find the nearest quotation mark before the first word (-1) or after the last (1), or -1."""
    inner = (word for word in words[::-step].tolist() if text.kinds[word] != PUNCTUATION)
    word = next(inner, -2) + step
    while 0 <= word < len(text) and text.kinds[word] == PUNCTUATION:
        if text.forms[word] == '"':
            return word
        word += step
    return -1
