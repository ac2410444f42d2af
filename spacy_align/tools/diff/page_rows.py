"""Cut two versions into the rows of a page. A row holds the blocks that correspond."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...files.documents.document import Document
from ...meaning.changes import Change, Part, Versions, first_visible, parts_of


def _cuts(document: Document, span: tuple[int, int], starts: Sequence[int]) -> dict[int, int]:
    """Find where blocks start within some text, by the count of letters before them."""
    cuts, count, last = {}, 0, span[0]
    for index in range(bisect_left(starts, span[0] + 1), bisect_left(starts, span[1])):
        count += sum(map(str.isalpha, document.text[last : starts[index]]))
        cuts[count], last = starts[index], document.blocks[index].body
    return cuts


def rows_of(versions: Versions, documents: Sequence[Document]) -> Iterator[list[Part]]:
    """Cut wherever both texts start a block, or one adds or drops whole blocks."""
    starts = [[block.start for block in document.blocks] for document in documents]
    firsts = [
        {first_visible(document.text, (offset, offset)) for offset in side_starts}
        | {len(document.text)}
        for document, side_starts in zip(documents, starts, strict=True)
    ]
    row: list[Part] = []
    has_text = False
    for whole in parts_of(versions):
        parts = [whole]
        if not (whole.removed or whole.added):
            old, new = map(_cuts, documents, whole[:2], starts)
            inner = [(old[count], new[count]) for count in old if count in new]
            ends = (whole.old[0], whole.new[0]), *inner, (whole.old[1], whole.new[1])
            parts = [Part((a, b), (c, d)) for (a, c), (b, d) in pairwise(ends)]
        else:
            parts = list(_with_labels_apart(whole, starts))
        for part in parts:
            places = list(map(first_visible, versions.texts, part[:2]))
            if has_text and places[0] in firsts[0] and places[1] in firsts[1]:
                yield row
                row, has_text = [], False
            row.append(part)
            has_text = has_text or places[0] < part.old[1] or places[1] < part.new[1]
    if has_text:
        yield row


def _block_start(starts: Sequence[int], offset: int) -> int:
    """Return the start of the block that holds an offset."""
    return starts[max(bisect_left(starts, offset + 1) - 1, 0)] if starts else 0


def _with_labels_apart(gap: Part, starts: Sequence[Sequence[int]]) -> Iterator[Part]:
    """Cut a gap between kept text before each clause that it adds, drops or rewrites."""
    cuts, limits = [[gap.old[0]], [gap.new[0]]], (gap.old, gap.new)
    changes = gap.removed, gap.added

    def is_clear(change: Change, side: int) -> bool:
        """Tell whether no cut and no other change lies between its block's start and it."""
        start = change.spans[side][0]
        block = _block_start(starts[side], start)
        others = (other.spans[side] for other in changes[side] if other is not change)
        return block >= cuts[side][-1] and not any(a < start and b > block for a, b in others)

    for change in sorted({*gap.removed, *gap.added}, key=lambda change: (change.new, change.old)):
        sides = [side for side in (0, 1) if change in changes[side]]
        if change.op != "substitute" and all(is_clear(change, side) for side in sides):
            for side in (0, 1):
                block = _block_start(starts[side], change.spans[side][0])
                cuts[side].append(block if side in sides else cuts[side][-1])
    ends = []
    for side in (0, 1):
        last = max([limits[side][0], *(change.spans[side][1] for change in changes[side])])
        following = starts[side][bisect_left(starts[side], last) :][:1]
        ends.append([start for start in following if start <= limits[side][1]])
    for side in (0, 1):
        cuts[side] += [*(ends[side] if all(ends) else ()), limits[side][1]]
    for old, new in zip(pairwise(cuts[0]), pairwise(cuts[1]), strict=True):
        removed = [change for change in gap.removed if old[0] <= change.old[0] < old[1]]
        added = [change for change in gap.added if new[0] <= change.new[0] < new[1]]
        yield Part(old, new, removed, added)
