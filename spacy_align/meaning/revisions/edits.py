"""The edits that turn the source into the target."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ...aligners.cells import Link
from ...text.sentence import FUNCTION_POS
from .annotations import annotation_of
from .pieces import Piece, displaced_runs, equal_stretches, in_order, joined, one_to_one, size
from .substitutions import kind_of
from .visible_tokens import cut_characters


class _SharedSpan(Span):
    """A Span that is never copied.

    pandas copies a dataclass's fields deeply, which spaCy refuses for a Span.
    """

    def __deepcopy__(self, memo: dict) -> Span:
        return self


def shared_span(span: Span) -> Span:
    """Return a Span that pandas can put in a table."""
    return _SharedSpan(span.doc, span.start, span.end, span.label)


def derived(function: Callable[[Any], Any]) -> Any:
    """Make a field that is worked out on first use.

    pandas makes a column of it, unlike a property.
    """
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
        words = [token.text for token in edit.source]
        is_copied = edit.op in ("keep", "move") and words == [token.text for token in edit.target]
        if edit.changes:
            parts.append(apply_edits(edit.changes))
        elif is_copied and not any(token.is_space for token in edit.source):
            parts += [a.text + b.whitespace_ for a, b in zip(edit.source, edit.target, strict=True)]
        else:
            parts += [token.text_with_ws for token in edit.target]
    return "".join(parts)


def find_edits(source: Doc, target: Doc, links: Sequence[Link]) -> list[Edit]:
    """Find the edits from the source to the target.

    Their Spans cover each text once, and follow the target's order.
    """
    pieces = _pieces(source, target, links)
    staying = in_order(pieces)
    runs = (run for run in displaced_runs(pieces, staying) if _has_content_word(source, run))
    moves = [_move(source, target, run) for run in runs]
    whole = Piece((0, len(source)), (0, len(target)), False)
    return edits_within(source, target, whole, [p for p in pieces if p in staying], moves)


def _pieces(source: Doc, target: Doc, links: Sequence[Link]) -> list[Piece]:
    """Turn links into pieces.

    The tokens of one character, such as a flag's two halves, are kept or changed together.
    """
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
    """Tell whether a run says enough to be a move.

    A comma or an article that turns up elsewhere has not moved.
    """
    span = source[run[0].source[0] : run[-1].source[1]]
    words = [token for token in span if not (token.is_punct or token.is_space)]
    return len(words) > 1 or any(annotation_of(t).pos not in FUNCTION_POS - {"PRON"} for t in words)


def _move(source: Doc, target: Doc, run: Sequence[Piece]) -> Edit:
    whole = joined(run)
    changes = edits_within(source, target, whole, run)
    in_source, in_target = source[slice(*whole.source)], target[slice(*whole.target)]
    ops = [edit.op for edit in changes]
    if ops == ["substitute"] and in_source.text.casefold() != in_target.text.casefold():
        return changes[0]
    return Edit("move", in_source, in_target, () if ops == ["keep"] else changes)


def edits_within(
    source: Doc, target: Doc, whole: Piece, pieces: Sequence[Piece], moves: Sequence[Edit] = ()
) -> list[Edit]:
    """Cover two ranges with edits, around `pieces` that are in order on both sides, and `moves`."""
    moved = {edit.target.start: edit for edit in moves}
    taken = {token.i for edit in moves for token in edit.source}
    edits: list[Edit] = []
    i, j = whole.source[0], whole.target[0]
    last = Piece((whole.source[1],) * 2, (whole.target[1],) * 2, True)
    for piece in (*pieces, last):
        (start, end), (first, stop) = piece.source, piece.target
        for a, b, is_taken in equal_stretches([token in taken for token in range(i, start)]):
            edits += [] if is_taken else [Edit("delete", source[i + a : i + b], target[j:j])]
        while j < first:
            until = next((i for i in range(j, first) if i in moved), first)
            edits.append(moved.get(j) or Edit("insert", source[start:start], target[j:until]))
            j = edits[-1].target.end
        if piece.same and edits and edits[-1].op == "keep" and edits[-1].source.end == start:
            kept = edits.pop()
            start, first = kept.source.start, kept.target.start
        if end > start:
            op = "keep" if piece.same else "substitute"
            edits.append(Edit(op, source[start:end], target[first:stop]))
        i, j = end, stop
    return edits
