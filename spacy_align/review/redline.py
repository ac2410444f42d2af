"""Two versions as a Word file with tracked changes, made in the new version's own file."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from ..aligners.cells import Range
from ..formats.word import W, WordFile
from ..results.changes import Versions, parts_of
from ..text.layout import PARAGRAPH
from ..text.sharing import Ranges, between, equal_runs
from .tracking import Tracker

_UNITS = (W + "tbl", W + "tr")  # that are inserted and deleted whole, beside paragraphs


def _replacements(versions: Versions) -> Iterator[Ranges]:
    """All that differs, spacing too, so that both texts can be had back exactly."""
    old, new = versions.texts
    for (a, b), (c, d), removed, added in parts_of(versions):
        if removed or added:
            # Without the whitespace that both sides begin and end with
            lead = min(Prefix.similarity(old[a:b], new[c:d]), b - a - len(old[a:b].lstrip()))
            a, c = a + lead, c + lead
            trail = min(Postfix.similarity(old[a:b], new[c:d]), b - a - len(old[a:b].rstrip()))
            yield (a, b - trail), (c, d - trail)
        elif old[a:b] != new[c:d]:
            ours, theirs = (re.findall(r"\w+|\W", text) for text in (old[a:b], new[c:d]))
            rows = list(accumulate(map(len, ours), initial=a))
            columns = list(accumulate(map(len, theirs), initial=c))
            whole = (0, len(ours)), (0, len(theirs))
            for (i, j), (k, m) in between(equal_runs(ours, theirs), whole):
                yield (rows[i], rows[j]), (columns[k], columns[m])


def _whole_units(file: WordFile, covered: Sequence[int]) -> list[Any]:
    """The largest tables, rows and paragraphs that these paragraphs fill."""
    own = [file.paragraphs[at].element for at in covered]
    beside = {at + step for at in covered for step in (-1, 1)} - {
        *covered,
        -1,
        len(file.paragraphs),
    }
    others = {one for at in beside for one in file.paragraphs[at].element.iterancestors(*_UNITS)}
    units = ([one, *(u for u in one.iterancestors(*_UNITS) if u not in others)][-1] for one in own)
    return list(dict.fromkeys(units))


def _restored(old: WordFile, new: WordFile, span: Range, at: int, tracker: Tracker) -> bool:
    """Put whole deleted paragraphs back as they were, if they have a neighbour to stand by."""
    ours, theirs = ([*file.starts, len(file.text) + 1] for file in (old, new))
    step = old.text[span[0]] == PARAGRAPH  # at the end of the text, they follow their break
    first, end, place = (
        bisect_right(starts, offset + step) - 1
        for starts, offset in ((ours, span[0]), (ours, span[1]), (theirs, at))
    )
    if (ours[first], ours[end], theirs[place]) != (span[0] + step, span[1] + step, at + step):
        return False
    units, moves = _whole_units(old, range(first, end)), []
    for unit in units:
        for was, now, follows in ((first - 1, place - 1, True), (end, place, False)):
            if 0 <= was < len(old.paragraphs) and 0 <= now < len(new.paragraphs):
                lines = [
                    [one, *one.iterancestors()]
                    for one in (old.paragraphs[was].element, new.paragraphs[now].element)
                ]
                anchors = [
                    b for a, b in zip(*lines, strict=False) if a.getparent() is unit.getparent()
                ]
                if anchors and [one.tag for one in lines[0]] == [one.tag for one in lines[1]]:
                    moves.append((unit, anchors[0], follows))
                    break
    if not units or len(moves) < len(units):
        return False
    for unit, anchor, _ in reversed([move for move in moves if move[2]]):
        anchor.addnext(tracker.deleted_copy(unit))
    for unit, anchor, _ in (move for move in moves if not move[2]):
        anchor.addprevious(tracker.deleted_copy(unit))
    return True


def _new_ends(file: WordFile, ends: Sequence[int], whole: set[int]) -> list[Any]:
    """The last paragraph of a cell or a text cannot lose its end, so one before it does."""
    found: dict[Any, None] = {}
    for at in ends:
        one = file.paragraphs[at].element
        if next(one.itersiblings(W + "p", W + "tbl"), None) is not None:
            found[one] = None
        elif at in whole:
            before = next((p for p in one.itersiblings(preceding=True) if p not in found), None)
            if before is not None and before.tag == W + "p":
                found[before] = None
    return list(found)


def redline(versions: Versions, old: WordFile, new: WordFile) -> bytes:
    """`versions` compares the two files' texts. `new` is changed."""
    tracker = Tracker(new.roots)
    if not new.paragraphs:
        body = new.package.element.body
        body[:0] = map(tracker.deleted_copy, _whole_units(old, range(len(old.paragraphs))))
        return new.to_bytes()
    inserted: dict[int, list[Range]] = defaultdict(list)
    deleted: dict[int, dict[int, str]] = defaultdict(lambda: defaultdict(str))
    ends, whole = [], []
    for (a, b), (c, d) in _replacements(versions):
        first = bisect_right(new.starts, c) - 1
        if a < b and not (c == d and _restored(old, new, (a, b), c, tracker)):
            deleted[first][c - new.starts[first]] += old.text[a:b]
        for at in range(first, bisect_right(new.starts, d)):
            size, start = len(new.paragraphs[at].text), new.starts[at]
            span = max(c - start, 0), min(d - start, size)
            inserted[at] += [span] * (span[0] < span[1])
            whole += [at] * (span == (0, size) and not (a < b and at == first))
            ends += [at] * (c <= start + size < d)
    for unit in _whole_units(new, whole):
        for row in unit.iter(W + "tr"):
            tracker.mark_row(row, "ins")
    for at in sorted({*inserted, *deleted}):
        tracker.revise(new.paragraphs[at], inserted[at], deleted[at])
    for paragraph in _new_ends(new, ends, set(whole)):
        tracker.mark_end(paragraph, "ins")
    return new.to_bytes()
