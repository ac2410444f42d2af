"""The comments of a redline: why each change may alter the meaning.

A redline goes to the other party. So a comment quotes only words that its text shows anyway.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from ...files.documents.document import UNSEEN, Document
from ...files.documents.word_package import NOTES, W, local_name
from ...meaning.changes import Change
from ...meaning.judge.verdicts import SAME
from ...views.marking import excerpts_of
from .comparison import Comparison
from .summary import label_of
from .tracking import Tracker
from .word_fields import after_field

Anchor = tuple[int, Any]  # an offset in a version's text, and the redline's run that shows it

_EXCERPT = 80  # characters of each side


def _is_private(old: Document, change: Change) -> bool:
    """Tell whether a change's old side is something that a reader of the old file may not see."""
    start, end = change.old
    if start == end:
        return change.texts is not None
    is_unseen = any(s.name == UNSEEN and s.start < end and start < s.end for s in old.styles)
    is_beside = change.texts is not None and not change.repeats
    return is_beside or is_unseen or old.blocks[old.block_at(start)].name == "Annotation"


def _text(change: Change, comparison: Comparison) -> str:
    old, new = excerpts_of(change, comparison._versions.texts, _EXCERPT)
    if _is_private(comparison._documents[0], change):
        old, new = "", "" if change.op == "move" else new
    words = " → ".join(filter(None, dict.fromkeys([old, new])))
    times = f", {len(change.repeats) + 1} times" if change.repeats else ""
    ending = ": ".join(filter(None, [comparison._place(change), words]))
    return f"{label_of(change)}: {change.reason}{times}. {ending}"


def _is_in_tracked_row(element: Any) -> bool:
    marks = f"{W}trPr/{W}ins", f"{W}trPr/{W}del"
    rows = element.iterancestors(W + "tr")
    return any(row.find(mark) is not None for row in rows for mark in marks)


def _in_body(element: Any, body: Any) -> Any:
    """Return the run of the body that holds an element or refers to its note, or else None."""
    for note in element.iterancestors(*(W + kind for kind in NOTES)):
        references = body.iter(f"{W}{local_name(note)}Reference")
        element = next((r for r in references if r.get(W + "id") == note.get(W + "id")), note)
    if body not in element.iterancestors():
        return None
    element = after_field([element, *element.iterancestors(W + "r")][-1])
    while element.getparent().tag not in (W + "p", W + "ins", W + "del"):
        element = element.getparent()
    return element


def _run_for(tracker: Tracker, anchors: Sequence[Anchor], offset: int) -> Any:
    """Find the run at an offset. LibreOffice would keep a tracked row that has a comment."""
    body, index = tracker.new.body, bisect_right(anchors, offset, key=lambda anchor: anchor[0])
    runs = [_in_body(run, body) for _, run in anchors[max(index - 1, 0) : index or 1]]
    if runs and runs[0] is not None and not _is_in_tracked_row(runs[0]):
        return runs[0]
    paragraphs = body.iter(W + "p")
    if runs and runs[0] is not None:  # the nearest before the row, or else after it
        before = runs[0].xpath("preceding::*[local-name()='p']")
        paragraphs = iter([*reversed(before), *paragraphs])
    paragraph = next(filterfalse(_is_in_tracked_row, paragraphs), None)
    paragraph = tracker.new.document.add_paragraph()._p if paragraph is None else paragraph
    paragraph.append(run := tracker.make("w:r"))
    return run


def add_comments(tracker: Tracker, comparison: Comparison, anchors: Sequence[list[Anchor]]) -> None:
    """Comment on each change that is not `same`. `anchors` are those of each version."""
    anchors = [sorted(runs, key=lambda anchor: anchor[0]) for runs in anchors]
    for change in comparison._versions.every_change():
        if change.verdict != SAME and change.is_judged:
            side = int(change.op != "delete" or change.old[0] == change.old[1])
            document, span = comparison._documents[side], change.spans[side]
            offset = document.as_read(span)[0] if document.format == "word" else span[0]
            tracker.comment(_run_for(tracker, anchors[side], offset), _text(change, comparison))
