"""The changes that the masked texts do not show: form, links, notes' places, and what is unread."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from ...aligners.cells import Link
from ...files.documents.document import STRUCK, Attachment, Document, Style
from ...files.documents.numbering import in_sequence
from ...meaning.changes import NOT_COMPARED, Change, first_visible
from ...meaning.judge.verdicts import CHANGED, SAME, UNSURE
from ...text.shared_runs import Ranges, between, equal_runs
from ...text.spelling import code_points
from .masking import Reference

INVISIBLE = ("Unicode forms", "line-end hyphens")  # changes of form that no reader sees
_ADDRESS = re.compile(r"\S*[\w/]")
_IN_EVERY_FORMAT = ("link", "image")


class KeptCharacters:
    """The visible characters that both masked texts have, as two arrays of offsets."""

    def __init__(self, texts: Sequence[str], kept: Sequence[Ranges]) -> None:
        points = (code_points(text).view("U1") for text in texts)
        visible = [np.flatnonzero(~np.char.isspace(characters)) for characters in points]
        parts = [(np.zeros(0, int),) * 2]
        for both in sorted(kept):
            old, new = (
                offsets[slice(*offsets.searchsorted(span))]
                for offsets, span in zip(visible, both, strict=True)
            )
            parts += [(old, new)] * (len(old) == len(new))
        self.old, self.new = map(np.concatenate, zip(*parts, strict=True))
        self._visible = visible
        # The places among the visible characters
        self.ranks = visible[0].searchsorted(self.old), visible[1].searchsorted(self.new)

    def to_new(self, offset: int) -> int | None:
        index = self.old.searchsorted(offset)
        return int(self.new[index]) if index < len(self.old) and self.old[index] == offset else None

    def before(self, side: int, offset: int) -> int:
        """Return the last visible character before an offset, or -1."""
        index = self._visible[side].searchsorted(offset)
        return int(self._visible[side][index - 1]) if index else -1

    def runs(self, flags: np.ndarray) -> Iterator[Ranges]:
        """Yield the ranges of the flagged characters that follow each other."""
        flagged = np.flatnonzero(flags)
        breaks = (
            (np.diff(flagged) > 1)
            | (np.diff(self.old[flagged]) > 3)
            | (abs(np.diff(self.new[flagged]) - 2) > 1)
        )
        for run in np.split(flagged, np.flatnonzero(breaks) + 1) if len(flagged) else ():
            old, new = self.old[run[[0, -1]]].tolist(), self.new[run[[0, -1]]].tolist()
            yield (old[0], old[1] + 1), (new[0], new[1] + 1)


def form_change(both: Ranges, what: str, texts: tuple[str, str] | None = None) -> Change:
    """Make a change that alters only the look."""
    return Change("substitute", *both, label="form", texts=texts).judge(SAME, what)


def _style_sums(document: Document, styles: Iterable[Style]) -> np.ndarray:
    """Give each character a number that stands for its styles among these."""
    steps = np.zeros(len(document.text) + 2, np.int64)
    for start, end, name, _ in styles:
        steps[start] += hash(name) % (1 << 40)
        steps[end] -= hash(name) % (1 << 40)
    return steps.cumsum()


def style_changes(
    documents: Sequence[Document], kept: KeptCharacters, references: Sequence[Sequence[Reference]]
) -> Iterator[Change]:
    """Yield the kept text whose style or quotation marks have changed."""
    old, new = documents
    is_reference = np.isin(kept.old, [reference.span[1] - 1 for reference in references[0]])
    points = code_points(old.text)[kept.old], code_points(new.text)[kept.new]
    is_other = points[0] != points[1]
    is_other[is_other] = [not chr(point).isalpha() for point in points[0][is_other].tolist()]
    yield from (
        form_change(both, "quotation marks") for both in kept.runs(is_other & ~is_reference)
    )
    names = {style.name for document in documents for style in document.styles if not style.is_look}
    if old.format != new.format and "pdf" in (old.format, new.format):
        names &= {STRUCK}  # a PDF's other styles are found in another way
    is_told = np.zeros(len(kept.old), bool)
    for name in sorted(names):
        was, now = (
            _style_sums(document, (style for style in document.styles if style.name == name))[
                offsets
            ]
            > 0
            for document, offsets in zip(documents, (kept.old, kept.new), strict=True)
        )
        for flags, reason in ((now > was, f"it is now {name}"), (was > now, f"it was {name}")):
            for both in kept.runs(flags & ~is_told):
                yield Change("substitute", *both).judge(UNSURE, reason, "other")
        is_told |= was != now
    if old.format == new.format and (old.styles or new.styles):
        is_styled = _style_sums(old, old.styles)[kept.old] != _style_sums(new, new.styles)[kept.new]
        what = "formatting" if old.format == "word" else "markup"
        yield from (form_change(both, what) for both in kept.runs(is_styled & ~is_told))


def label_changes(documents: Sequence[Document], pairs: Iterable[Link]) -> Iterator[Change]:
    """Compare the numbers and bullets of some pairs of blocks."""
    old, new = documents
    numbered = [in_sequence(document.blocks) for document in documents]
    for pair in pairs:
        blocks = old.blocks[pair[0]], new.blocks[pair[1]]
        labels = [
            (document.text[b.start : b.body].strip(), b.kind)
            for document, b in zip(documents, blocks, strict=True)
        ]
        numbers = blocks[0].number, blocks[1].number
        both = (blocks[0].start, blocks[0].body), (blocks[1].start, blocks[1].body)
        if numbers[0] == numbers[1]:
            if old.format == new.format and labels[0] != labels[1]:
                yield form_change(both, "numbering" if numbers[0] else "markup")
        elif all(not numbers[side] or pair[side] in numbered[side] for side in (0, 1)):
            yield form_change(both, "numbering", numbers)
        else:
            change = Change("substitute", *both, texts=numbers)
            yield change.judge(UNSURE, "this number continues no sequence", "value")


def reference_changes(
    kept: KeptCharacters, references: Sequence[Sequence[Reference]]
) -> Iterator[Change]:
    """Yield the references that followed their clause to another number."""
    by_end = {reference.span[1] - 1: reference for reference in references[1]}
    for reference in references[0]:
        other = by_end.get(kept.to_new(reference.span[1] - 1) or -1)
        if other and reference.target.number != other.target.number:
            yield form_change((reference.span, other.span), "cross-references")


def break_changes(documents: Sequence[Document], kept: KeptCharacters) -> Iterator[Change]:
    """Yield the places where a paragraph was split, or two were merged."""
    if documents[0].format != documents[1].format or documents[0].format not in (
        "word",
        "markdown",
    ):
        return  # elsewhere a break may only wrap a line
    is_first = []
    for document, offsets in zip(documents, (kept.old, kept.new), strict=True):
        text = document.text
        starts = [
            b.start
            for b in document.blocks
            if document.format == "word"
            or b.body > b.start
            or text[b.start - 2 : b.start] == "\n\n"
        ]
        is_first.append(np.diff(np.searchsorted(starts, offsets, "right"), prepend=0) > 0)
    follows = np.diff(kept.ranks[0], prepend=-2) * np.diff(kept.ranks[1], prepend=-2) == 1
    for both in kept.runs((is_first[0] != is_first[1]) & follows):
        yield form_change(both, "paragraph breaks", ("", ""))


def _whole_words(both: Ranges, documents: Sequence[Document]) -> Ranges:
    old, new = (
        (
            start - len(re.split(r"\W", document.text[max(start - 40, 0) : start])[-1]),
            end + len(re.split(r"\W", document.text[end : end + 40])[0]),
        )
        for document, (start, end) in zip(documents, both, strict=True)
    )
    return old, new


def invisible_changes(
    documents: Sequence[Document], edits: Sequence[Sequence[tuple[int, str]]], kept: KeptCharacters
) -> Iterator[Change]:
    """Yield the places in kept text that were tidied in one version alone."""
    tidied = [
        np.isin(offsets, [offset for offset, _ in side_edits])
        for offsets, side_edits in zip((kept.old, kept.new), edits, strict=True)
    ]
    names = [dict(side_edits) for side_edits in edits]
    for both in kept.runs(tidied[0] != tidied[1]):
        yield form_change(
            _whole_words(both, documents), names[0].get(both[0][0]) or names[1][both[1][0]]
        )


def _attachment_change(
    old: Attachment | None, new: Attachment | None, kept: KeptCharacters, moved: bool = False
) -> Change:
    either = old or new
    assert either is not None
    last = kept.old[: kept.old.searchsorted(old.at)][-1:].tolist() if old else []
    nearest = kept.old[np.argmin(abs(kept.new - either.at))] if len(kept.old) else 0
    places = (
        old.at if old else int(nearest),
        new.at if new else (kept.to_new(last[0]) or 0) if last else 0,
    )
    op = "substitute" if old and new else "delete" if old else "insert"
    change = Change(op, (places[0],) * 2, (places[1],) * 2)
    done = (
        "is in another place"
        if moved
        else {"substitute": "differs", "delete": "is gone", "insert": "is new"}[op]
    )
    first, second = (
        ""
        if attachment is None
        else attachment.value
        if attachment.is_readable
        else attachment.what
        for attachment in (old, new)
    )
    change.texts, reason = (first, second), f"the {either.what} {done}"
    if either.what == "layout":
        return form_change((change.old, change.new), "markup", change.texts)
    if not either.is_readable:
        change.label = NOT_COMPARED
        return change.judge(UNSURE, reason)
    kind = {"substitute": "other", "delete": "dropped", "insert": "added"}[op]
    return change.judge(
        CHANGED if either.what in ("link", "cross-reference", "note") else UNSURE, reason, kind
    )


def _is_moved(old: Attachment, new: Attachment, kept: KeptCharacters) -> bool:
    """Tell whether the text before an attachment is kept, and no longer stands before it."""
    before = kept.before(0, old.at), kept.before(1, new.at)
    place = kept.to_new(before[0]) if before[0] >= 0 else -1
    is_kept = before[1] < 0 or before[1] in kept.new
    return place is not None and is_kept and place != before[1]


def attachment_changes(
    documents: Sequence[Document],
    kept: KeptCharacters,
    notes: dict[str, str],
    groups_of_blocks: Sequence[Sequence[int]],
) -> Iterator[Change]:
    """`notes` has the new name of each old note that is paired."""
    formats = {document.format for document in documents}
    images = [
        next((a for a in document.attachments if a.what == "image"), None) for document in documents
    ]
    if len(formats) > 1 and "pdf" in formats and all(images):
        reason = "a PDF's pictures cannot be compared with another format's"
        yield _attachment_change(images[0], images[1], kept).judge(UNSURE, reason)

    def identity(side: int, attachment: Attachment) -> str | int:
        """A link within the document is the same if it leads to the corresponding block."""
        if attachment.target is not None:
            return groups_of_blocks[side][documents[side].block_at(attachment.target)]
        return (
            ""
            if attachment.what == "note" or (attachment.what == "image" and len(formats) > 1)
            else attachment.value
        )

    groups: dict[tuple[str, str], list[list[Attachment]]] = defaultdict(lambda: [[], []])
    for side, document in enumerate(documents):
        for attachment in document.attachments:
            is_shared = attachment.what in _IN_EVERY_FORMAT and attachment.target is None
            if len(formats) == 1 or "pdf" not in formats or is_shared:
                is_note = attachment.what == "note"
                key = (
                    (notes.get(attachment.value, "gone") if not side else attachment.value)
                    if is_note
                    else attachment.key
                )
                groups[attachment.what, key][side].append(attachment)
    for (what, key), (old, new) in groups.items():
        if key and not (old and new):  # it went or came with its text
            continue
        if len(formats) > 1:  # a PDF has a link for each line, and images in its own encoding
            old, new = (
                [*{attachment.value: attachment for attachment in attachments}.values()]
                for attachments in (old, new)
            )
            old, new = (
                sorted(attachments, key=lambda attachment: attachment.value)
                for attachments in (old, new)
            )
        values = [
            [identity(side, attachment) for attachment in attachments]
            for side, attachments in enumerate((old, new))
        ]
        runs = list(equal_runs(*values))
        for rows, columns in between(runs, ((0, len(old)), (0, len(new)))):
            for a, b in zip_longest(old[slice(*rows)], new[slice(*columns)]):
                yield _attachment_change(a, b, kept)
        # A PDF's link is a box, which tells its place only roughly.
        has_place = "pdf" not in formats or (len(formats) == 1 and not key and what != "link")
        for rows, columns in runs if has_place else ():
            for a, b in zip(old[slice(*rows)], new[slice(*columns)], strict=True):
                yield from [_attachment_change(a, b, kept, True)] if _is_moved(a, b, kept) else ()


def without_implied(
    changes: Iterable[Change], documents: Sequence[Document], in_text: Sequence[Change]
) -> Iterator[Change]:
    """Leave out each link that came or went with changed words. One to its own text is form."""
    changed = [np.zeros(len(document.text) + 2, bool) for document in documents]
    for change in (
        change for change in in_text if change.verdict == CHANGED and change.op != "move"
    ):
        changed[0][slice(*change.old)] = changed[1][slice(*change.new)] = True
    for change in changes:
        if not change.reason.startswith(("the link", "the cross-reference")):
            yield change
            continue
        starts = map(
            first_visible, (document.text for document in documents), (change.old, change.new)
        )
        sides = [
            side
            for side in zip(documents, changed, starts, change.texts or (), strict=True)
            if side[3]
        ]
        shown = [
            (_ADDRESS.match(document.text, offset), link) for document, _, offset, link in sides
        ]
        if shown and all(address and address[0] == link for address, link in shown):
            yield form_change((change.old, change.new), "markup", change.texts)
        elif len(sides) != 1 or not sides[0][1][sides[0][2]]:
            yield change
