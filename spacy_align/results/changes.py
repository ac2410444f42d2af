"""Two versions of a text, as the characters that were kept and the changes between them."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..aligners.cells import Range
from ..judge.verdicts import KINDS
from ..revisions.edits import Edit
from ..text.sharing import Ranges, between, shared_runs
from .alignment import Alignment

HARMLESS = ("wording", "move")  # the kinds of a change that holds no difference in meaning
UNJUDGED = "change"  # in place of "wording", in a language whose meaning is not judged
_VISIBLE = re.compile(r"\S|\Z")
_CLAUSE = 10  # words
_TELLING = {"value", "negation", "modality", "opposite"}  # even within a rewritten clause
_REACH = 3  # tokens
Locate = Callable[[Span], Range]  # from a Span of an aligned text to characters of its version


@dataclass(eq=False)
class Change:
    """A revision. One that is a move has its own kept text and changes."""

    op: str
    old: Range
    new: Range
    kinds: Sequence[str] = ()  # of its differences, the most telling first
    kept: Sequence[Ranges] = ()
    changes: Sequence["Change"] = ()
    is_judged: bool = False

    @property
    def kind(self) -> str:
        if self.kinds or self.op == "move":
            return self.kinds[0] if self.kinds else "move"
        return "wording" if self.is_judged else UNJUDGED

    def is_of(self, kinds: Collection[str] | None) -> bool:
        return kinds is None or any(kind in kinds for kind in self.kinds or [self.kind])


@dataclass(frozen=True)
class Versions:
    texts: tuple[str, str]
    kept: Sequence[Ranges]  # in order on both sides, and the same but for layout
    changes: Sequence[Change]  # in the new text's order
    similarity: float
    is_paraphrase: bool

    def __post_init__(self) -> None:
        """An empty side gets its place, which the changed stretches alone do not tell."""
        moves = (change for change in self.changes if change.op == "move")
        for parts in (parts_of(self), *map(parts_of, moves)):
            for part in parts:
                old, new = ((at, at) for at in map(first_visible, self.texts, part[:2]))
                for change in (one for one in part.removed if one.op == "delete"):
                    change.new = new
                for change in (one for one in part.added if one.op == "insert"):
                    change.old = (part.removed[-1].old[1],) * 2 if part.removed else old

    @property
    def old(self) -> Range:
        return 0, len(self.texts[0])

    @property
    def new(self) -> Range:
        return 0, len(self.texts[1])

    @property
    def is_judged(self) -> bool:
        return all(change.is_judged for change in self.changes)

    def every_change(self, kinds: Collection[str] | None = None) -> list[Change]:
        """Also those within moves."""
        return [c for one in self.changes for c in (one, *one.changes) if c.is_of(kinds)]

    def counts(self, kinds: Collection[str] | None = None) -> dict[str, int]:
        found = Counter(change.kind for change in self.every_change(kinds))
        return {kind: found[kind] for kind in (*KINDS, UNJUDGED, *HARMLESS) if found[kind]}


class Part(NamedTuple):
    """Kept text, or all that lies between two runs of it."""

    old: Range
    new: Range
    removed: Sequence[Change] = ()
    added: Sequence[Change] = ()


def parts_of(whole: Versions | Change) -> Iterator[Part]:
    """They cover both sides in order."""
    gaps: list[Any] = [Part(*gap, [], []) for gap in between(whole.kept, (whole.old, whole.new))]
    for side, name in enumerate(("old", "new")):
        starts = [gap[side][0] for gap in gaps]
        for change in sorted(whole.changes, key=lambda change: getattr(change, name)):
            start, end = getattr(change, name)
            if start < end:
                gaps[bisect_right(starts, start) - 1][2 + side].append(change)
    yield gaps[0]
    for kept, gap in zip(whole.kept, gaps[1:], strict=True):
        yield Part(*kept)
        yield gap


def first_visible(text: str, span: Range) -> int:
    """The first character that is no whitespace from the start of a range on, or the end."""
    return _VISIBLE.search(text, span[0]).start()  # type: ignore[union-attr]


def characters(span: Span) -> Range:
    """An empty Span lies before its token, or at the end."""
    if len(span):
        return span.start_char, span.end_char
    at = span.doc[span.start].idx if span.start < len(span.doc) else len(span.doc.text)
    return at, at


def find_changes(
    result: Alignment, stretches: Sequence[Ranges], locate: Sequence[Locate]
) -> tuple[list[Ranges], list[Change]]:
    """What is kept within some stretches of a result's characters, and what changed there."""
    made: list[tuple[Edit, Change]] = []

    def divided(edits: Iterable[Edit]) -> tuple[list[Ranges], list[Change]]:
        kept, changes = [], []
        for edit in edits:
            both = locate[0](edit.source), locate[1](edit.target)
            if edit.op == "keep":
                kept.append(both)
                continue
            changes.append(change := Change(edit.op, *both))
            made.append((edit, change))
            if edit.op == "move":
                change.kept, change.changes = (
                    divided(edit.changes) if edit.changes else ([both], [])
                )
        return kept, changes

    found = divided(result._revised(stretches))
    if result.language == "en":
        _add_kinds(result, made)
    return found


def _add_kinds(result: Alignment, made: Sequence[tuple[Edit, Change]]) -> None:
    """A difference belongs to the changes that it overlaps, and a new role to a move beside it."""
    owners = [
        {token.i: change for edit, change in made for token in getattr(edit, side)}
        for side in ("source", "target")
    ]
    found: dict[Change, set[str]] = defaultdict(set)
    for one in result.differences:
        reach = _REACH * (one.kind == "roles")
        for own, span in zip(owners, (one.source, one.target), strict=True):
            for at in (at for at in range(span.start - reach, span.end + reach) if at in own):
                if span.start <= at < span.end or own[at].op == "move":
                    found[own[at]].add(one.kind)
    alike = defaultdict(list)
    for edit, change in made:
        change.kinds, change.is_judged = _kinds(edit, found[change]), True
        if change.op == "substitute":
            alike[edit.source.text.casefold(), edit.target.text.casefold()].append(change)
    for same in alike.values():  # a term that is replaced throughout is judged once
        if 3 * len(judged := [change for change in same if change.kinds]) >= len(same):
            for change in same:
                change.kinds = change.kinds or judged[0].kinds


def _kinds(edit: Edit, found: set[str]) -> list[str]:
    """A whole clause is added, dropped or rewritten, whatever its single words are."""
    words = sum(token.is_alpha for token in (*edit.source, *edit.target))
    if edit.op != "move" and words >= _CLAUSE:
        if edit.op != "substitute":
            return ["added" if edit.op == "insert" else "dropped"]
        found = found & _TELLING or {"other"} if found else found
    return sorted(found - {"roles"} or found, key=KINDS.index)


def versions_of(result: Alignment) -> Versions:
    old, new = result.source.text, result.target.text
    shared = shared_runs(old, new)
    stretches = between(shared, ((0, len(old)), (0, len(new))))
    kept, changes = find_changes(result, stretches, [characters] * 2)
    return Versions(
        (old, new), sorted([*shared, *kept]), changes, result.similarity, result.is_paraphrase
    )
