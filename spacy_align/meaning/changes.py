"""Two versions of a text, as the characters that were kept and the changes between them."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..aligners.cells import Range
from ..text.shared_runs import Ranges, between
from .judge.candidates import KINDS, VAGUE_KINDS
from .judge.judged_pair import Difference, JudgedPair
from .judge.phrase_proofs import PUNCTUATION
from .judge.proofs import MOVED_SENTENCE, SAME_ROLES
from .judge.verdicts import CHANGED, SAME, UNSURE, VERDICTS, reason_for
from .judge.word_proofs import TYPOGRAPHY
from .revisions.edits import Edit

HARMLESS = ("wording", "move", "form")  # the kinds of a change that holds no difference in meaning
UNJUDGED = "change"  # in place of "wording", in a language whose meaning is not judged
NOT_COMPARED = "not compared"
_VISIBLE = re.compile(r"\S|\Z")
_ONE_SIDED = {"insert": "added", "delete": "dropped"}
_CLAUSE = 10  # words
_TELLING = {"value", "negation", "modality", "opposite"}  # even within a rewritten clause
_VAGUE = {*VAGUE_KINDS, "order", "grammar"}
_PAUSES = re.compile(r"[\s.,;:]")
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
    verdict: str = UNSURE
    reason: str = "meaning is judged in English only"
    label: str = ""  # "form" or "not compared", which then is its kind
    texts: tuple[str, str] | None = None  # in place of the ranges', for what is beside the text
    repeats: Sequence["Change"] = ()  # the same change in further places, which it stands for
    is_repeat: bool = False

    @property
    def spans(self) -> Ranges:
        return self.old, self.new

    @property
    def kind(self) -> str:
        if self.label or self.kinds or self.op == "move":
            return self.label or (self.kinds[0] if self.kinds else "move")
        return "wording" if self.is_judged else UNJUDGED

    def is_of(self, kinds: Collection[str] | None) -> bool:
        """Tell whether a filter lets it through. None can hide what was not compared."""
        if kinds is None or self.label == NOT_COMPARED or (self.op == "move" and "move" in kinds):
            return True
        return any(kind in kinds for kind in self.kinds or [self.kind])

    def judge(self, verdict: str, reason: str, *kinds: str) -> "Change":
        self.verdict, self.reason, self.kinds, self.is_judged = verdict, reason, kinds, True
        return self

    def with_inner(self) -> Iterator["Change"]:
        yield self
        for inner in self.changes:
            yield from inner.with_inner()


@dataclass(frozen=True)
class Versions:
    """Two texts, with what is kept and what has changed."""

    texts: tuple[str, str]
    kept: Sequence[Ranges]  # in order on both sides, and the same but for layout
    changes: Sequence[Change]  # in the new text's order
    similarity: float
    is_paraphrase: bool
    beside: Sequence[Change] = ()  # in kept text or outside the text, such as form or a link

    def __post_init__(self) -> None:
        """Give each empty side its place, which the changed stretches alone do not tell."""
        moves = (change for change in self.in_text() if change.op == "move")
        for parts in (parts_of(self), *map(parts_of, moves)):
            for part in parts:
                old, new = ((offset, offset) for offset in map(first_visible, self.texts, part[:2]))
                for change in (change for change in part.removed if change.op == "delete"):
                    change.new = new
                for change in (change for change in part.added if change.op == "insert"):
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

    def in_text(self) -> list[Change]:
        """List the changes of the text, those within moves and repeated ones too."""
        return [inner for change in self.changes for inner in change.with_inner()]

    def every_change(self, kinds: Collection[str] | None = None) -> list[Change]:
        """List the changes that are counted: those of the text, and then those beside it."""
        changes = *self.in_text(), *self.beside
        return [change for change in changes if change.is_of(kinds) and not change.is_repeat]

    def counts(self, kinds: Collection[str] | None = None) -> dict[str, int]:
        by_kind = Counter(change.kind for change in self.every_change(kinds))
        order = (*KINDS, NOT_COMPARED, UNJUDGED, *HARMLESS)
        return {kind: by_kind[kind] for kind in order if by_kind[kind]}


class Part(NamedTuple):
    """Kept text, or all that lies between two runs of it."""

    old: Range
    new: Range
    removed: Sequence[Change] = ()
    added: Sequence[Change] = ()


def parts_of(whole: Versions | Change) -> Iterator[Part]:
    """Yield the kept and the changed parts, which cover both sides in order."""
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
    """Return the first character that is no whitespace from the start of a range on, or the end."""
    return _VISIBLE.search(text, span[0]).start()  # type: ignore[union-attr]


def characters(span: Span) -> Range:
    """Return a Span's characters. An empty Span lies before its token, or at the end."""
    if len(span):
        return span.start_char, span.end_char
    offset = span.doc[span.start].idx if span.start < len(span.doc) else len(span.doc.text)
    return offset, offset


def find_changes(
    revisions: Iterable[Edit], pair: JudgedPair | None, locate: Sequence[Locate]
) -> tuple[list[Ranges], list[Change]]:
    """Divide revisions into kept text and changes. `pair` judges those; None leaves them open."""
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
                inner = divided(edit.changes) if edit.changes else ([both], [])
                change.kept, change.changes = inner
        return kept, changes

    kept_and_changed = divided(revisions)
    if pair is not None:
        _add_verdicts(pair, made)
    return kept_and_changed


def _add_verdicts(pair: JudgedPair, made: Sequence[tuple[Edit, Change]]) -> None:
    """Give each change the verdicts of the places that it overlaps.

    A difference that overlaps none, such as a new role, goes to the nearest change.
    """
    owners = [
        {token.i: change for edit, change in made for token in getattr(edit, side)}
        for side in ("source", "target")
    ]
    overlapping: dict[Change, list[Difference]] = defaultdict(list)
    listed: dict[Change, list[Difference]] = defaultdict(list)
    for place in pair.judgement.places if made else ():
        difference = pair.difference(place)
        reach = _REACH if difference.kind in ("roles", "order") else 0
        changes = {
            tokens[i]
            for tokens, span in zip(owners, (difference.source, difference.target), strict=True)
            for i in range(span.start - reach, span.end + reach)
            if i in tokens and (span.start <= i < span.end or tokens[i].op == "move")
        }
        if not changes and difference.verdict != SAME:
            changes = {min(made, key=lambda both: _distance(both[0], difference))[1]}
        for change in changes:
            overlapping[change].append(difference)
            if place.is_listed and difference.verdict != SAME:
                listed[change].append(difference)
    for edit, change in made:
        differences = listed[change] or overlapping[change]
        differences.sort(key=lambda d: (-VERDICTS.index(d.verdict), -d.prob))
        is_moved = edit.op == "move" and all(d.reason != SAME_ROLES.reason for d in differences)
        if not differences or (is_moved and differences[0].verdict == SAME):
            _judge_unexplained(edit, change)
        else:
            _judge(edit, change, differences)


def _judge_unexplained(edit: Edit, change: Change) -> None:
    """Judge a change that overlaps no difference.

    Its words are in both texts, with sentences between their places that were set aside.
    """
    if "".join(edit.source.text.split()) == "".join(edit.target.text.split()) and edit.op != "move":
        change.judge(SAME, TYPOGRAPHY.reason)
    else:
        change.judge(UNSURE, MOVED_SENTENCE.reason, "order")


def _distance(edit: Edit, difference: Difference) -> int:
    sides = (edit.source, difference.source), (edit.target, difference.target)
    return min(max(a.start - b.end, b.start - a.end) for a, b in sides)


def _judge(edit: Edit, change: Change, differences: Sequence[Difference]) -> None:
    """Give a change the verdict of its differences.

    `differences` have the gravest first. A whole clause is added, dropped or rewritten.
    """
    kinds = {difference.kind for difference in differences if difference.verdict != SAME}
    verdict, reason = differences[0].verdict, differences[0].reason
    words = sum(token.is_alpha for token in (*edit.source, *edit.target))
    if edit.op != "move" and words >= _CLAUSE:
        if edit.op != "substitute":
            kinds = {kind := _ONE_SIDED[edit.op]}
            verdict, reason = CHANGED, reason_for(CHANGED, kind)
        elif kinds:
            kinds = kinds & _TELLING or {"other"}
    old, new = (_PAUSES.sub("", span.text).casefold() for span in (edit.source, edit.target))
    if verdict == CHANGED and old == new and edit.op != "move" and kinds <= _VAGUE:
        # The words beside it have changed, and a pause or a capital has only come with them.
        verdict, reason, kinds = UNSURE, PUNCTUATION.reason, {"grammar"}
    first, kinds = differences[0].kind, kinds - {"grammar", "order"} or kinds
    ordered = sorted(kinds - {"roles"} or kinds, key=lambda k: (k != first, KINDS.index(k)))
    change.judge(verdict, reason, *ordered)
