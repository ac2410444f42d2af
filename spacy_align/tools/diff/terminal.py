"""The changes between two documents for the terminal, each with a few lines around it."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from ...errors import printable
from ...files.documents.document import Document
from ...meaning.changes import NOT_COMPARED, UNJUDGED, Change
from ...meaning.judge.candidates import KINDS
from ...meaning.judge.verdicts import CHANGED, SAME, reason_for
from ...views.marking import Marking, excerpts_of
from ...views.terminal import STYLES, as_text, bracketed, old_and_new, whole_text, wrap, wrapped
from .comparison import Comparison
from .summary import label_of, summary

_EXCERPT = 30  # characters of each side in a note


class _Line(NamedTuple):
    text: Text  # a span's `meta` has the number of its change, and which end of a move it is
    starts: list[int]  # of its pieces in the new text


def _lines(marking: Marking, numbers: dict[Change, int], colour: bool) -> list[_Line]:
    lines = [_Line(Text(), [])]
    for run in marking.whole():
        style: Style | str = ""
        if run.change:
            role = run.role if run.change.op == "move" else ""
            mark = Style(meta={"mark": (numbers[run.change], role)})
            style = Style.parse(STYLES[run.role]) + mark
        start = run.start
        both = zip(bracketed(run, colour).split("\n"), run.text.split("\n"), strict=True)
        for index, (shown, plain) in enumerate(both):
            if index:
                lines.append(_Line(Text(), []))
            lines[-1].text.append(shown, style)
            if start is not None:
                lines[-1].starts.extend([start] if plain.strip() else [])
                start += len(plain) + 1
    return [line for line in lines if line.text.plain.strip()]


def _near(marked: Sequence[object], context: int) -> Iterator[int]:
    """Yield the places within `context` of a true one."""
    end = 0
    for index in (i for i, mark in enumerate(marked) if mark):
        yield from range(max(index - context, end), end := min(index + context + 1, len(marked)))


def _note(change: Change, role: str, documents: Sequence[Document]) -> list[tuple[str, str]]:
    old, new = map(printable, excerpts_of(change, [d.text for d in documents], _EXCERPT))
    kinds = [(f"{label_of(change)}: ", "alert")] if change.kinds else []
    if role == "gone":
        return [(f"moved to {documents[1].place(change.new[0])}: {new}", "faint")]
    if role == "move":
        return [*kinds, (f"moved from {documents[0].place(change.old[0])}", "faint")]
    # A kind says as much as the usual reason for it.
    is_plain = change.reason in (reason_for(change.verdict, kind) for kind in KINDS)
    remarks = [f"{len(change.repeats) + 1} times"] if change.repeats else []
    if not is_plain:
        remarks.append(printable(change.reason))
    sides = old_and_new(old, new)
    return kinds and [*kinds, *sides, (f" ({'; '.join(remarks)})" if remarks else "", "faint")]


def _heading(change: Change, role: str, comparison: Comparison) -> str:
    documents = comparison._documents
    old, new = documents[0].place(change.old[0]), documents[1].place(change.new[0])
    places = {"move": f"new {new}", "gone": f"old {old}"}.get(role, f"old {old}, new {new}")
    clause = comparison._place(change)
    if role == "gone":
        clause = comparison._outlines[0].place(change.old[0])
    return f"@@ {places}" + (f" @@ {printable(clause)}" if clause not in (old, new) else "")


def beside_lines(comparison: Comparison, kinds: Collection[str] | None, width: int) -> list[Text]:
    """List the changes that are no part of the text. Form is listed only if it is asked for."""
    lines = []
    for change in comparison._versions.beside:
        if change.is_of(kinds) and (change.kind != "form" or kinds is not None):
            old, new = map(printable, excerpts_of(change, comparison._versions.texts, 4 * _EXCERPT))
            pieces = [(f"@@ {printable(comparison._place(change))}: ", "move")]
            pieces += [(f"{label_of(change)}: ", "alert"), (printable(change.reason), "keep")]
            if change.kind != NOT_COMPARED:
                pieces += [(": ", "keep"), *old_and_new(old, new)]
            lines += wrapped(pieces, width)
    return lines


def full_text(comparison: Comparison, width: int, colour: bool) -> str:
    """Render the whole text with its marks. Programs rely on the last line."""
    versions = comparison._versions
    is_paraphrase = versions.is_paraphrase and comparison.verdict != CHANGED
    loose = f"{'a' if is_paraphrase else 'not a'} paraphrase"
    beside = beside_lines(comparison, None, width)
    if versions.is_judged and comparison.verdict != SAME:
        beside += wrapped([(summary(comparison)[0], "keep")], width)
    last = wrapped([(f"similarity {versions.similarity:.2f}, {loose}", "faint")], width)
    rest = [Text(), *beside, *([Text()] if beside else []), *last]
    return "\n".join([whole_text(versions, width, colour), as_text(rest, colour)])


def hunks_text(
    comparison: Comparison, kinds: Collection[str] | None, context: int, width: int, colour: bool
) -> str:
    """Render each change with `context` lines around it, blank ones not counted."""
    versions, documents = comparison._versions, comparison._documents
    new, changes = documents[1], versions.in_text()
    shown = kinds if kinds is not None else {*KINDS, "wording", "move", UNJUDGED}
    lines = _lines(Marking(versions, shown), {c: i for i, c in enumerate(changes)}, colour)
    margin = len(str(len(new.starts))) + 2
    near = _near([line.text.spans for line in lines], context)
    rows = [(i, row) for i in near for row in wrap(lines[i].text, width - margin)]
    marks = [[span.style.meta["mark"] for span in row.spans] for _, row in rows]  # type: ignore[union-attr]
    ends = {mark: place for place, line_marks in enumerate(marks) for mark in line_marks}
    out: list[Text] = []
    last, number = -2, 0
    for place in _near(marks, context):
        line_index, row = rows[place]
        if place > last + 1 or line_index > rows[last][0] + 1:
            which, role = next(marks[n][0] for n in range(place, len(rows)) if marks[n])
            heading = _heading(changes[which], role, comparison)
            out += ([Text()] if out else []) + wrapped([(heading, "move")], width)
            number = 0
        unit = new.number(lines[line_index].starts[0]) if lines[line_index].starts else number
        label = "" if unit == number else str(unit)
        number, last = unit, place
        out.append(Text.assemble((f"{label:>{margin - 2}}  ", STYLES["faint"]), row))
        for which, role in dict.fromkeys(mark for mark in marks[place] if ends[mark] == place):
            if note := _note(changes[which], role, documents):
                own_lines = wrapped([("^ ", "alert"), *note], width - margin)
                out += (Text.assemble(" " * margin, line) for line in own_lines)
    beside, total = beside_lines(comparison, kinds, width), summary(comparison)
    out += ([Text()] if out and beside else []) + beside
    if kinds is not None and versions.every_change():
        total[0] += f" Shown: {len(versions.every_change(kinds))}."
    ending = wrapped([("\n".join(map(printable, total)), "keep")], width)
    return as_text(out + ([Text()] if out else []) + ending, colour)
