"""Report each difference between two files' sources that no other change accounts for.

So "No changes" means that nothing differs but what the readers' short lists say cannot matter.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...aligners.cells import Link, Range
from ...files.documents.document import Document, Source
from ...meaning.changes import NOT_COMPARED, Change
from ...meaning.judge.verdicts import UNSURE
from .non_text_changes import KeptCharacters, form_change
from .outline import Clause

_LOOKS = {"word": "formatting", "pdf": "layout"}


def _units(starts: Sequence[int], offsets: Sequence[int] | np.ndarray) -> np.ndarray:
    return (np.searchsorted(starts, offsets, "right") - 1).clip(0)


class Correspondence:
    """Pairs of offsets that correspond: kept characters, replaced words and paired cells."""

    def __init__(
        self, kept: KeptCharacters, changes: Sequence[Change], clauses: dict[Clause, Clause]
    ) -> None:
        self.kept, self.clauses = kept, clauses
        pairs = [(change.old[0], change.new[0]) for change in changes if change.op == "substitute"]
        pairs += [(old.start, new.start) for old, new in clauses.items() if old.cell]
        others = np.array(pairs, int).reshape(-1, 2).T
        self.offsets = np.hstack([[kept.old, kept.new], others])

    def groups(self, starts: Sequence[Sequence[int]]) -> list[list[int]]:
        """Number the blocks or pages that start here, so that corresponding ones share a number."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        old, new = map(_units, starts, self.offsets)
        is_new_pair = (np.diff(old, prepend=-1) != 0) | (np.diff(new, prepend=-1) != 0)
        size, count = (max(len(side_starts), 1) for side_starts in starts)
        edges = old[is_new_pair], new[is_new_pair] + size
        graph = coo_array((np.ones(len(edges[0])), edges), (size + count,) * 2)
        numbers = connected_components(graph, directed=False)[1].tolist()
        return [numbers[:size], numbers[size:]]

    def block_starts(self, documents: Sequence[Document], groups: list[list[int]]) -> list[Link]:
        """Pair the blocks that start alike, that start a group, or that start paired clauses."""
        old, new = documents
        if not (old.blocks and new.blocks):
            return []
        firsts = [{group: i for i, group in reversed(list(enumerate(of)))} for of in groups]
        pairs = {i: firsts[1][group] for group, i in firsts[0].items() if group in firsts[1]}
        numbered = ((a, b) for a, b in self.clauses.items() if a.number or b.number)
        pairs |= {old.block_at(a.start): new.block_at(b.start) for a, b in numbered}
        for index, block in enumerate(old.blocks):
            first = self.kept.to_new(block.body)
            if first is not None and new.blocks[new.block_at(first)].body == first:
                pairs[index] = new.block_at(first)
        return sorted(pairs.items())


def _touched(
    document: Document, side: int, changes: Sequence[Change], blank: Sequence[Range]
) -> set[int]:
    """Return the sources that hold a change, or text that is ignored."""
    starts, touched = [source.start for source in document.sources], set()
    absent = "delete" if side else "insert"
    spans = [change.spans[side] for change in changes if change.op not in (absent, "move")]
    for start, end in (*spans, *blank):
        if document.format == "pdf":  # its fields and headers stand after all its pages
            touched |= set(range(document.number(start) - 1, document.number(max(end - 1, start))))
            if document.blocks[document.block_at(start)].kind == "header":
                touched.update(range(len(starts)))
        else:
            first, last = _units(starts, (start, max(end - 1, start))).tolist()
            touched |= set(range(first, last + 1))
    return touched


def source_changes(
    documents: Sequence[Document],
    links: Correspondence,
    changes: Sequence[Change],
    blank: Sequence[Sequence[Range]],
) -> list[Change]:
    """Compare the sources of two files of one format. `changes` are those found so far."""
    numbers = links.groups([[source.start for source in d.sources] for d in documents])
    groups: dict[int, tuple[list[Source], list[Source]]] = defaultdict(lambda: ([], []))
    accounted = set()
    for side, document in enumerate(documents):
        touched = _touched(document, side, changes, blank[side])
        paired, last = set(numbers[1 - side]), -1
        for index, source in enumerate(document.sources):
            number = numbers[side][index]
            # One without text or a counterpart, such as an empty cell, joins the one before it.
            last = number if number in paired or index in touched else last
            groups[last][side].append(source)
            if index in touched:
                accounted.add(last)
    what = _LOOKS.get(documents[0].format, "markup")
    reported = [c for n, group in groups.items() for c in _compare(group, n in accounted, what)]
    if not (reported or changes or any(blank)) and documents[0].rest() != documents[1].rest():
        reported.append(form_change(((0, 0), (0, 0)), "styles and settings", ("", "")))
    return reported


def _compare(group: Sequence[Sequence[Source]], has_change: bool, what: str) -> Iterator[Change]:
    if has_change and not all(group):
        return
    old, new = ((sources[0].start, sources[-1].end) if sources else (0, 0) for sources in group)
    # A paragraph that is split has its depth twice.
    unread = [" ".join(dict.fromkeys(s.unread for s in sources if s.unread)) for sources in group]
    wholes = [" ".join(source.whole for source in sources) for sources in group]
    if unread[0] != unread[1]:
        change = Change("substitute", old, new, texts=(unread[0].strip(), unread[1].strip()))
        yield change.judge(UNSURE, "its source differs in more than the text and the look", "other")
    elif wholes[0] != wholes[1] and not has_change:
        looks = [[source.look for source in sources] for sources in group]
        if looks[0] == looks[1] and None not in looks[0]:
            change = Change("substitute", old, new, label=NOT_COMPARED, texts=("page", "page"))
            yield change.judge(UNSURE, "the page is drawn otherwise")
        else:
            yield form_change((old, new), what, ("", ""))
