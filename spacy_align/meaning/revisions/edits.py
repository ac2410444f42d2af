"""The edits that turn the source into the target."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, product
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ...aligners.cells import Link
from ...text.sentence import FUNCTION_POS
from .annotations import annotation_of
from .pieces import Piece, displaced_runs, in_order, joined, one_to_one, size
from .substitutions import kind_of
from .visible_tokens import cut_characters


class _SharedSpan(Span):
    """pandas copies a dataclass's fields deeply, which spaCy refuses for a Span."""

    def __deepcopy__(self, memo: dict) -> Span:
        return self


def shared_span(span: Span) -> Span:
    """Return a Span that pandas can put in a table."""
    return _SharedSpan(span.doc, span.start, span.end, span.label)


def derived(function: Callable[[Any], Any]) -> Any:
    """A field that is worked out on first use. pandas makes a column of it, unlike a property."""
    return field(init=False, default=cached_property(function))


@dataclass(frozen=True, eq=False)
class Edit:
    """An insertion has an empty `source` and a deletion an empty `target`, at the edit's place.

    A move that is also reworded lists in `changes` the edits from its source to its target.
    """

    op: str  # keep, substitute, insert, delete or move
    source: Span
    target: Span
    changes: Sequence["Edit"] = ()
    # Of a substitution: case, spelling, inflection, synonym, name, number or other
    kind: str | None = derived(
        lambda e: kind_of(e.source, e.target) if e.op == "substitute" else None
    )
    source_text: str = derived(attrgetter("source.text"))
    target_text: str = derived(attrgetter("target.text"))

    def __post_init__(self) -> None:
        for side, span in (("source", self.source), ("target", self.target)):
            object.__setattr__(self, side, shared_span(span))

    def __repr__(self) -> str:
        texts = dict.fromkeys(repr(span.text) for span in (self.source, self.target) if len(span))
        return f"{self.op} {' -> '.join(texts)}" + (f" ({self.kind})" if self.kind else "")


def apply_edits(edits: Iterable[Edit]) -> str:
    """Build the target's text. Kept and moved tokens come from the source.

    edits (Iterable[Edit]): All of a result's `edits`, in order.
    RETURNS (str): The target, with its own spacing.
    """
    parts = []
    for edit in edits:
        if edit.changes:
            parts.append(apply_edits(edit.changes))
        elif (
            edit.op in ("keep", "move")
            and not any(t.is_space for t in (*edit.source, *edit.target))
            and [t.text for t in edit.source] == [t.text for t in edit.target]
        ):
            parts += [a.text + b.whitespace_ for a, b in zip(edit.source, edit.target, strict=True)]
        else:
            parts += [token.text_with_ws for token in edit.target]
    return "".join(parts)


def find_edits(source: Doc, target: Doc, links: Sequence[Link]) -> list[Edit]:
    """The edits' Spans cover each text once, and follow the target's order."""
    pieces = _pieces(source, target, links)
    staying = in_order(pieces)
    moves = [run for run in displaced_runs(pieces, staying) if _has_content_word(source, run)]
    moved = {run[0].target[0]: _move(source, target, run) for run in moves}
    taken = {i for edit in moved.values() for i in range(edit.source.start, edit.source.end)}
    whole = Piece((0, len(source)), (0, len(target)), False)
    return _walk(source, target, whole, [p for p in pieces if p in staying], moved, taken)


def _pieces(source: Doc, target: Doc, links: Sequence[Link]) -> list[Piece]:
    """The tokens of one character, such as a flag's two halves, are kept or changed together."""
    in_source, in_target = cuts = cut_characters(source), cut_characters(target)
    texts = [
        [f"{doc[slice(*cut[t.i])]} {t.i - cut[t.i][0]}" if t.i in cut else t.text for t in doc]
        for doc, cut in zip((source, target), cuts, strict=True)
    ]
    whole: dict[Link, None] = {}
    for i, j in links:
        rows, columns = range(*in_source.get(i, (i, i + 1))), range(*in_target.get(j, (j, j + 1)))
        whole |= dict.fromkeys(product(rows, columns))
    # A pipe may have merged the tokens of one side alone.
    return [
        piece._replace(same=source[slice(*piece.source)].text == target[slice(*piece.target)].text)
        if size(piece.source) != size(piece.target)
        else piece
        for piece in one_to_one(texts[0], texts[1], list(whole))
    ]


def _has_content_word(source: Doc, run: Sequence[Piece]) -> bool:
    """A comma or an article that turns up elsewhere has not moved."""
    span = source[run[0].source[0] : run[-1].source[1]]
    words = [token for token in span if not (token.is_punct or token.is_space)]
    return len(words) > 1 or any(
        annotation_of(token).pos not in FUNCTION_POS - {"PRON"} for token in words
    )


def edits_within(source: Doc, target: Doc, whole: Piece, pieces: Sequence[Piece]) -> list[Edit]:
    """Of two ranges, whose `pieces` are in order on both sides."""
    return _walk(source, target, whole, pieces, {}, set())


def _move(source: Doc, target: Doc, run: Sequence[Piece]) -> Edit:
    whole = joined(run)
    changes = edits_within(source, target, whole, run)
    in_source, in_target = source[slice(*whole.source)], target[slice(*whole.target)]
    if (
        len(changes) == 1
        and changes[0].op == "substitute"
        and in_source.text.casefold() != in_target.text.casefold()
    ):
        return changes[0]
    return Edit(
        "move", in_source, in_target, () if [e.op for e in changes] == ["keep"] else changes
    )


def _walk(
    source: Doc,
    target: Doc,
    whole: Piece,
    pieces: Sequence[Piece],
    moved: dict[int, Edit],
    taken: set[int],
) -> list[Edit]:
    """`pieces` are in order on both sides. `moved` edits start at their keys in the target."""
    edits: list[Edit] = []
    i, j = whole.source[0], whole.target[0]
    last = Piece((whole.source[1],) * 2, (whole.target[1],) * 2, True)
    for piece in (*pieces, last):
        (start, end), (first, stop) = piece.source, piece.target
        edits += (Edit("delete", source[a:b], target[j:j]) for a, b in _stretches(i, start, taken))
        while j < first:
            until = next((i for i in range(j, first) if i in moved), first)
            edits.append(
                moved[j] if until == j else Edit("insert", source[start:start], target[j:until])
            )
            j = edits[-1].target.end
        if piece.same and edits and edits[-1].op == "keep" and edits[-1].source.end == start:
            kept = edits.pop()
            start, first = kept.source.start, kept.target.start
        if end > start:
            edits.append(
                Edit("keep" if piece.same else "substitute", source[start:end], target[first:stop])
            )
        i, j = end, stop
    return edits


def _stretches(start: int, end: int, taken: set[int]) -> Iterator[tuple[int, int]]:
    for is_taken, run in groupby(range(start, end), taken.__contains__):
        if not is_taken:
            tokens = list(run)
            yield tokens[0], tokens[-1] + 1
