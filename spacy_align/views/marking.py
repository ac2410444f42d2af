"""Two versions as runs of marked text, for the terminal and for pages."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise
from textwrap import shorten
from typing import NamedTuple

from ..aligners.cells import Range
from ..meaning.changes import Change, Part, Versions, characters, parts_of
from ..pipeline.results.alignment import Alignment
from ..text.layout import PARAGRAPH, unwrapped
from ..text.shared_runs import between, shared_runs


class MarkedText(NamedTuple):
    """A run of text, with its part in a change."""

    role: str  # keep, old, new, move or gone
    text: str
    change: Change | None = None
    start: int | None = None  # in the new text, if it is from there
    old: Range | None = None  # or its range in the old text


def versions_of(result: Alignment) -> Versions:
    """Describe a result's two texts by what is kept and what has changed."""
    old, new = result.source.text, result.target.text
    shared = shared_runs(old, new)
    stretches = between(shared, ((0, len(old)), (0, len(new))))
    kept, changes = result._changes(stretches, [characters] * 2)
    scores = result.similarity, result.is_paraphrase
    return Versions((old, new), sorted([*shared, *kept]), changes, *scores)


class Marking:
    """Changes that are not of `kinds` show as the new text. With `reflow`, wrapping is undone."""

    def __init__(
        self, versions: Versions, kinds: Collection[str] | None = None, reflow: bool = False
    ) -> None:
        old, new = versions.texts
        self.versions, self.kinds = versions, kinds
        texts = unwrapped(old), unwrapped(new) if reflow else new
        self.texts = [text.replace(PARAGRAPH, "\n") for text in texts]
        moves = sorted((c for c in versions.in_text() if c.op == "move"), key=lambda c: c.old)
        self.move_numbers = {move: number for number, move in enumerate(moves, 1)}

    def _new(self, span: Range, role: str = "keep", change: Change | None = None) -> MarkedText:
        return MarkedText(role, self.texts[1][slice(*span)], change, span[0])

    def _old(self, span: Range, role: str = "keep", change: Change | None = None) -> MarkedText:
        return MarkedText(role, re.sub("  +", " ", self.texts[0][slice(*span)]), change, None, span)

    def whole(self) -> Iterator[MarkedText]:
        return (run for part in parts_of(self.versions) for run in self.inline(part))

    def inline(self, part: Part) -> Iterator[MarkedText]:
        """Yield the new text with what was removed, and with a mark where each move came from."""
        removed, added = [c for c in part.removed if c.is_of(self.kinds)], part.added
        if not removed:
            yield from self.new_side(part, numbered=True)
            return
        lead = self._old((part.old[0], part.removed[0].old[0]))
        trail = self._old((part.removed[-1].old[1], part.old[1]))
        spacing = self._new((part.new[0], added[0].new[0] if added else part.new[1]))
        breaks_line = "\n" in spacing.text and (added or "\n" not in lead.text + trail.text)
        yield spacing if breaks_line else lead
        for before, change in pairwise([None, *removed]):
            if before and change:
                space = self._old((before.old[1], change.old[0])).text
                yield MarkedText("keep", space if not space.strip() else " ")
            if change and change.op == "move":
                yield MarkedText("gone", f"[→{self.move_numbers[change]}]", change)
            elif change:
                yield self._old(change.old, "old", change)
        if not added or added[0] is not removed[-1]:
            is_block = "\n" in trail.text and ("\n" in lead.text or not part.old[0])
            yield trail if is_block or not added else MarkedText("keep", " ")
        if added:
            yield from self.new_side(part._replace(new=(added[0].new[0], part.new[1])), True)

    def new_side(self, part: Part, numbered: bool = False) -> Iterator[MarkedText]:
        offset = part.new[0]
        for change in part.added:
            yield self._new((offset, change.new[0]))
            if change.op == "move":
                yield from self._moved(change, numbered)
            elif change.is_of(self.kinds):
                yield self._new(change.new, "new", change)
            else:
                yield self._new(change.new)
            offset = change.new[1]
        yield self._new((offset, part.new[1]))

    def _moved(self, move: Change, numbered: bool) -> Iterator[MarkedText]:
        show = self.inline if numbered else self.new_side
        inner = [run for part in parts_of(move) for run in show(part)]
        if not move.is_of(self.kinds):
            yield from inner
            return
        if numbered:
            yield MarkedText("move", f"[{self.move_numbers[move]}→", move)
        yield from (run if run.change else run._replace(role="move", change=move) for run in inner)
        if numbered:
            yield MarkedText("move", "]", move)

    def old_side(self, part: Part) -> Iterator[MarkedText]:
        offset = part.old[0]
        for change in part.removed:
            yield self._old((offset, change.old[0]))
            if change.op == "move":
                for run in chain.from_iterable(map(self.old_side, parts_of(change))):
                    yield run if run.change else run._replace(role="gone", change=change)
            else:
                yield self._old(change.old, "old", change)
            offset = change.old[1]
        yield self._old((offset, part.old[1]))


def excerpts_of(change: Change, texts: Sequence[str], width: int) -> tuple[str, str]:
    """Return the old and the new words on one line each. A move has them once."""
    old, new = (
        shorten(text[: 4 * width], width, placeholder=" …").lstrip("…") or text[:width]
        for text in change.texts or (texts[0][slice(*change.old)], texts[1][slice(*change.new)])
    )
    return "" if change.op == "move" else old, new
