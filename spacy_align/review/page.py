"""The page on which two documents are reviewed. A row holds the blocks that correspond."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..display.marking import MarkedText, Marking, excerpts_of
from ..display.pages import macros
from ..display.text import escape_lines
from ..formats.document import Document
from ..judge.verdicts import UNSURE
from ..results.changes import HARMLESS, Change, Part, Versions, first_visible, parts_of
from ..text.scripts import is_right_to_left
from .comparison import Comparison
from .summary import label_of, summary

_TAGS = {"old": "del", "new": "ins", "move": "a", "gone": "a"}
_EXCERPT = 44  # characters of each side in the lists


def _cuts(document: Document, span: tuple[int, int], starts: Sequence[int]) -> dict[int, int]:
    """Find where blocks start within some text, by the count of letters before them."""
    cuts, count, last = {}, 0, span[0]
    for at in range(bisect_left(starts, span[0] + 1), bisect_left(starts, span[1])):
        count += sum(map(str.isalpha, document.text[last : starts[at]]))
        cuts[count], last = starts[at], document.blocks[at].body
    return cuts


def _rows(versions: Versions, documents: Sequence[Document]) -> Iterator[list[Part]]:
    """Cut wherever both texts start a block, or one adds or drops whole blocks."""
    starts = [[block.start for block in document.blocks] for document in documents]
    firsts = [
        {first_visible(one.text, (at, at)) for at in some} | {len(one.text)}
        for one, some in zip(documents, starts, strict=True)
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
    yield from [row] * has_text


def _with_labels_apart(gap: Part, starts: Sequence[Sequence[int]]) -> Iterator[Part]:
    """Cut a gap between kept text before each clause that it adds, drops or rewrites."""
    cuts = [[gap.old[0]], [gap.new[0]]]
    for change in sorted({*gap.removed, *gap.added}, key=lambda one: (one.new, one.old)):
        here = [change in gap.removed, change in gap.added]
        spans = change.old, change.new
        blocks = [
            some[max(bisect_left(some, span[0] + 1) - 1, 0)] if some else 0
            for some, span in zip(starts, spans, strict=True)
        ]
        others = [
            [(one.old, one.new)[side] for one in some if one is not change]
            for side, some in enumerate(gap[2:])
        ]
        is_clear = all(
            blocks[side] >= cuts[side][-1]
            and not any(a < spans[side][0] and b > blocks[side] for a, b in others[side])
            for side in (0, 1)
            if here[side]
        )
        if is_clear and change.op != "substitute":
            for side in (0, 1):
                cuts[side].append(blocks[side] if here[side] else cuts[side][-1])
    ends, limits = [], (gap.old, gap.new)
    for side, some in enumerate((gap.removed, gap.added)):
        last = max([limits[side][0], *((one.old, one.new)[side][1] for one in some)])
        following = starts[side][bisect_left(starts[side], last) :][:1]
        ends.append([start for start in following if start <= limits[side][1]])
    for side in (0, 1):
        cuts[side] += [*(ends[side] if all(ends) else ()), limits[side][1]]
    for old, new in zip(pairwise(cuts[0]), pairwise(cuts[1]), strict=True):
        removed = [one for one in gap.removed if old[0] <= one.old[0] < old[1]]
        yield Part(old, new, removed, [one for one in gap.added if new[0] <= one.new[0] < new[1]])


class _Mark(NamedTuple):
    text: str
    tag: str = ""  # empty for unchanged text
    classes: str = ""
    number: int = 0
    title: str = ""
    label: str = ""


class _Page:
    def __init__(self, comparison: Comparison, kinds: Collection[str] | None) -> None:
        self.comparison, self.versions, self.kinds = comparison, comparison._versions, kinds
        self.marking, self.documents = (
            Marking(self.versions, kinds, reflow=True),
            comparison._documents,
        )
        shown = (one for one in self.versions.in_text() if one.is_of(kinds))
        self.numbers = {change: at for at, change in enumerate((*shown, *self.beside))}

    @property
    def beside(self) -> list[Change]:
        wanted = (one for one in self.versions.beside if one.is_of(self.kinds))
        return [one for one in wanted if one.kind != "form" or self.kinds is not None]

    def _marks(self, pieces: Iterable[MarkedText], labels: bool = True) -> list[_Mark]:
        """Turn pieces into marks. The last piece of a change that matters bears its kinds."""
        found = [piece for piece in pieces if piece.text]
        while found and found[0].text.isspace():
            del found[0]
        while found and found[-1].text.isspace():
            del found[-1]
        last, marks = {piece.change: at for at, piece in enumerate(found)}, []
        for at, (role, text, change, _) in enumerate(found):
            text = text.lstrip() if not at else text
            text = escape_lines(text.rstrip() if at == len(found) - 1 else text)
            if change is None or change not in self.numbers:
                marks.append(_Mark(text))
                continue
            classes = [
                role,
                *["matters"] * bool(change.kinds),
                *[UNSURE] * bool(change.kinds and change.verdict == UNSURE),
            ]
            has_label = change.kinds and last[change] == at and (labels or change.op == "delete")
            label = label_of(change) * bool(has_label)
            marks.append(
                _Mark(
                    text,
                    _TAGS[role],
                    " ".join(classes),
                    self.numbers[change],
                    self._title(change, role),
                    label,
                )
            )
        return marks

    def _title(self, change: Change, role: str) -> str:
        if change.op != "move":
            return f"{label_of(change)}: {change.reason}"
        outlines = self.comparison._outlines
        if role == "gone":
            return f"moved to {outlines[1].place(change.new[0])}"
        return f"moved from {outlines[0].place(change.old[0])}"

    def row(self, parts: Sequence[Part]) -> dict[str, Any]:
        marking = self.marking
        cells = {
            "before": self._marks((r for p in parts for r in marking.old_side(p)), labels=False),
            "after": self._marks(piece for part in parts for piece in marking.new_side(part)),
        }
        old, new = (
            str(one.number(first_visible(one.text, span))) * bool(cell)
            for one, span, cell in zip(self.documents, parts[0][:2], cells.values(), strict=True)
        )
        changes = {
            inner
            for part in parts
            for one in (*part.removed, *part.added)
            for inner in one.with_inner()
        }
        if changes:
            cells["both"] = self._marks(piece for part in parts for piece in marking.inline(part))
        numbers = {"before": old, "after": new, "both": new}
        return {
            "is_changed": bool(changes),
            "hidden": " ".join(
                f"{one.old[0]}-{one.new[0]}"
                for one in changes
                if one.kinds and one not in self.numbers
            ),
            "cells": [
                (
                    name,
                    numbers[name],
                    "rtl" if is_right_to_left("".join(m.text for m in marks)) else "ltr",
                    marks,
                )
                for name, marks in cells.items()
            ],
        }

    def item(self, change: Change, width: int = _EXCERPT) -> dict[str, Any]:
        old, new = excerpts_of(change, self.versions.texts, width)
        return {
            "change": change,
            "number": self.numbers[change],
            "at": self.documents[1].number(change.new[0]),
            "place": self.comparison._place(change),
            "label": label_of(change),
            "old": old,
            "new": new,
        }

    def by_kind(self) -> Iterator[tuple[str, bool, list[dict[str, Any]]]]:
        """Yield each kind, whether it matters, and its changes. A move may be under two."""
        listed = [change for change in self.numbers if not change.is_repeat]
        for kind in {**self.versions.counts(self.kinds), "move": 0}:
            changes = [one for one in listed if one.kind == kind or kind == one.op]
            yield from [(kind, kind not in HARMLESS, list(map(self.item, changes)))] * bool(changes)

    def outline(self) -> Iterator[tuple[str, str, int, Counter[str]]]:
        """Yield each changed clause: its name, its fate, its first change, and the verdicts."""
        comparison, found = self.comparison, defaultdict(list)
        for change in self.numbers:
            found[comparison._clause_names[comparison._clause_of(change)]].append(change)
        fates = {
            name: fate for fate, names in reversed(comparison.clauses.items()) for name in names
        }
        for name, changes in found.items():
            verdicts = Counter(change.verdict for change in changes)
            yield from [(name, fates.get(name, ""), self.numbers[changes[0]], verdicts)] * bool(
                name
            )


def review_page(
    comparison: Comparison, names: Sequence[str], kinds: Collection[str] | None = None
) -> str:
    page = _Page(comparison, kinds)
    return str(
        macros("review/page.html").page(
            list(zip(names, page.documents, strict=True)),
            summary(comparison),
            page.versions.is_judged,
            list(page.outline()),
            list(page.by_kind()),
            [page.item(change, 5 * _EXCERPT) for change in page.beside],
            map(page.row, _rows(page.versions, page.documents)),
        )
    )
