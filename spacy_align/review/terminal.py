"""The changes between two documents for the terminal, each with a few lines around it."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from ..display.marking import Marking, excerpts_of, summary
from ..display.terminal import STYLES, as_text, bracketed, wrap, wrapped
from ..errors import printable
from ..results.changes import Change, Versions
from ..text.document import Document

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
            style = Style.parse(STYLES[run.role]) + Style(
                meta={"mark": (numbers[run.change], role)}
            )
        start = run.start
        for at, (shown, own) in enumerate(
            zip(bracketed(run, colour).split("\n"), run.text.split("\n"), strict=True)
        ):
            lines += [_Line(Text(), [])] * bool(at)
            lines[-1].text.append(shown, style)
            if start is not None:
                lines[-1].starts.extend([start] * bool(own.strip()))
                start += len(own) + 1
    return [line for line in lines if line.text.plain.strip()]


def _near(marked: Sequence[object], context: int) -> Iterator[int]:
    """The places within `context` of a true one."""
    end = 0
    for at in (at for at, mark in enumerate(marked) if mark):
        yield from range(max(at - context, end), end := min(at + context + 1, len(marked)))


def _note(change: Change, role: str, documents: Sequence[Document]) -> list[tuple[str, str]]:
    old, new = map(printable, excerpts_of(change, [one.text for one in documents], _EXCERPT))
    kinds = [(", ".join(change.kinds) + ": ", "alert")] * bool(change.kinds)
    if role == "gone":
        return [(f"moved to {documents[1].place(change.new[0])}: {new}", "faint")]
    if role == "move":
        return [*kinds, (f"moved from {documents[0].place(change.old[0])}", "faint")]
    return kinds and [*kinds, (old, "lone"), (" → " * bool(old and new), "faint"), (new, "linked")]


def _heading(change: Change, role: str, documents: Sequence[Document]) -> str:
    old, new = documents[0].place(change.old[0]), documents[1].place(change.new[0])
    places = [f"old {old}"] * (role != "move") + [f"new {new}"] * (role != "gone")
    return f"@@ {', '.join(places)}"


def hunks_text(
    versions: Versions,
    documents: Sequence[Document],
    kinds: Collection[str] | None,
    context: int,
    width: int,
    colour: bool,
) -> str:
    """`context` counts the lines as they are shown, without blank ones."""
    new, changes = documents[1], versions.every_change()
    lines = _lines(Marking(versions, kinds), {c: at for at, c in enumerate(changes)}, colour)
    margin = len(str(len(new.starts))) + 2
    rows = [
        (at, row)
        for at in _near([line.text.spans for line in lines], context)
        for row in wrap(lines[at].text, width - margin)
    ]
    marks = [[span.style.meta["mark"] for span in row.spans] for _, row in rows]  # type: ignore[union-attr]
    ends = {mark: place for place, own in enumerate(marks) for mark in own}
    out: list[Text] = []
    last, number = -2, 0
    for place in _near(marks, context):
        at, row = rows[place]
        if place > last + 1 or at > rows[last][0] + 1:
            which, role = next(marks[n][0] for n in range(place, len(rows)) if marks[n])
            heading = _heading(changes[which], role, documents)
            out += [Text()] * bool(out) + wrapped([(heading, "move")], width)
            number = 0
        own = new.number(lines[at].starts[0]) if lines[at].starts else number
        label, number, last = str(own) * (own != number), own, place
        out.append(Text.assemble((f"{label:>{margin - 2}}  ", STYLES["faint"]), row))
        for which, role in dict.fromkeys(mark for mark in marks[place] if ends[mark] == place):
            if note := _note(changes[which], role, documents):
                own_lines = wrapped([("^ ", "alert"), *note], width - margin)
                out += (Text.assemble(" " * margin, line) for line in own_lines)
    total = summary(versions)
    if kinds is not None and changes:
        total += f" Shown: {len(versions.every_change(kinds))}."
    return as_text(out + [Text()] * bool(out) + wrapped([(total, "keep")], width), colour)
