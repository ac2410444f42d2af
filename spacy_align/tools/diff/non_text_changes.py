"""The changes that the masked texts do not show: form, links, notes' places, and what is unread."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from ...aligners.cells import Link
from ...files.documents.document import STRUCK, Attachment, Document
from ...files.documents.numbering import in_sequence
from ...meaning.changes import NOT_COMPARED, Change, first_visible
from ...meaning.judge.verdicts import CHANGED, SAME, UNSURE
from ...text.english.lexicon import LONGEST_WORD
from ...text.shared_runs import Ranges, equal_runs, gaps_and_runs, links_in, parts_at
from ...text.spelling import code_points
from .masking import Reference

INVISIBLE = ("Unicode forms", "line-end hyphens")  # changes of form that no reader sees
_ADDRESS = re.compile(r"\S*[\w/]")
_FATES = {  # of an attachment, by the change's operation: its wording and its kind
    "substitute": ("differs", "other"),
    "delete": ("is gone", "dropped"),
    "insert": ("is new", "added"),
}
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
            if len(old) == len(new):
                parts.append((old, new))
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
        old_steps, new_steps = np.diff(self.old[flagged]), np.diff(self.new[flagged])
        breaks = (np.diff(flagged) > 1) | (old_steps > 3) | (abs(new_steps - 2) > 1)
        if len(flagged):
            for run in np.split(flagged, np.flatnonzero(breaks) + 1):
                old, new = self.old[run[[0, -1]]].tolist(), self.new[run[[0, -1]]].tolist()
                yield (old[0], old[1] + 1), (new[0], new[1] + 1)


def form_change(both: Ranges, what: str, texts: tuple[str, str] | None = None) -> Change:
    """Make a change that alters only the look."""
    return Change("substitute", *both, label="form", texts=texts).judge(SAME, what)


def _style_sums(document: Document, offsets: np.ndarray, only: str | None = None) -> np.ndarray:
    """Give each of some characters a number that stands for its styles, or for `only` one."""
    steps = np.zeros(len(document.text) + 2, np.int64)
    for start, end, name, _ in document.styles:
        if only in (None, name):
            steps[start] += hash(name) % (1 << 40)
            steps[end] -= hash(name) % (1 << 40)
    return steps.cumsum()[offsets]


def style_changes(
    documents: Sequence[Document], kept: KeptCharacters, references: Sequence[Sequence[Reference]]
) -> Iterator[Change]:
    """Yield the kept text whose style or quotation marks have changed."""
    old, new = documents
    is_reference = np.isin(kept.old, [reference.span[1] - 1 for reference in references[0]])
    points = code_points(old.text)[kept.old], code_points(new.text)[kept.new]
    is_other = points[0] != points[1]
    is_other[is_other] = [not chr(point).isalpha() for point in points[0][is_other].tolist()]
    for both in kept.runs(is_other & ~is_reference):
        yield form_change(both, "quotation marks")
    names = {style.name for document in documents for style in document.styles if not style.is_look}
    if old.format != new.format and "pdf" in (old.format, new.format):
        names &= {STRUCK}  # a PDF's other styles are found in another way
    is_told = np.zeros(len(kept.old), bool)
    for name in sorted(names):
        was, now = _style_sums(old, kept.old, name) > 0, _style_sums(new, kept.new, name) > 0
        for flags, reason in ((now > was, f"it is now {name}"), (was > now, f"it was {name}")):
            for both in kept.runs(flags & ~is_told):
                yield Change("substitute", *both).judge(UNSURE, reason, "other")
        is_told |= was != now
    if old.format == new.format and (old.styles or new.styles):
        is_styled = _style_sums(old, kept.old) != _style_sums(new, kept.new)
        what = "formatting" if old.format == "word" else "markup"
        yield from (form_change(both, what) for both in kept.runs(is_styled & ~is_told))


def label_changes(documents: Sequence[Document], pairs: Iterable[Link]) -> Iterator[Change]:
    """Compare the numbers and bullets of some pairs of blocks."""
    old, new = documents
    numbered = [in_sequence(document.blocks) for document in documents]
    for pair in pairs:
        before, now = old.blocks[pair[0]], new.blocks[pair[1]]
        numbers = before.number, now.number
        both = (before.start, before.body), (now.start, now.body)
        if numbers[0] == numbers[1]:
            old_label, new_label = map(str.strip, parts_at((old.text, new.text), both))
            if old.format == new.format and (old_label, before.kind) != (new_label, now.kind):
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
    if {document.format for document in documents} not in ({"word"}, {"markdown"}):
        return  # elsewhere a break may only wrap a line
    is_first = []
    for document, offsets in zip(documents, (kept.old, kept.new), strict=True):
        text, is_word = document.text, document.format == "word"
        starts = [
            block.start
            for block in document.blocks
            if is_word or block.body > block.start or text[block.start - 2 : block.start] == "\n\n"
        ]
        is_first.append(np.diff(np.searchsorted(starts, offsets, "right"), prepend=0) > 0)
    follows = np.diff(kept.ranks[0], prepend=-2) * np.diff(kept.ranks[1], prepend=-2) == 1
    for both in kept.runs((is_first[0] != is_first[1]) & follows):
        yield form_change(both, "paragraph breaks", ("", ""))


def _whole_words(both: Ranges, documents: Sequence[Document]) -> Ranges:
    old, new = (
        (
            start - len(re.split(r"\W", document.text[max(start - LONGEST_WORD, 0) : start])[-1]),
            end + len(re.split(r"\W", document.text[end : end + LONGEST_WORD])[0]),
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
        what = names[0].get(both[0][0]) or names[1][both[1][0]]
        yield form_change(_whole_words(both, documents), what)


def _shown(attachment: Attachment | None) -> str:
    if attachment is None:
        return ""
    return attachment.value if attachment.is_readable else attachment.what


def _attachment_change(
    old: Attachment | None, new: Attachment | None, kept: KeptCharacters, moved: bool = False
) -> Change:
    either = old or new
    assert either is not None
    last = kept.old[: kept.old.searchsorted(old.offset)][-1:].tolist() if old else []
    nearest = kept.old[np.argmin(abs(kept.new - either.offset))] if len(kept.old) else 0
    old_place = old.offset if old else int(nearest)
    new_place = new.offset if new else (kept.to_new(last[0]) or 0) if last else 0
    op = "substitute" if old and new else "delete" if old else "insert"
    change = Change(op, (old_place,) * 2, (new_place,) * 2, texts=(_shown(old), _shown(new)))
    fate, kind = _FATES[op]
    reason = f"the {either.what} {'is in another place' if moved else fate}"
    if either.what == "layout":
        return form_change(change.spans, "markup", change.texts)
    if not either.is_readable:
        change.label = NOT_COMPARED
        return change.judge(UNSURE, reason)
    is_certain = either.what in ("link", "cross-reference", "note")
    return change.judge(CHANGED if is_certain else UNSURE, reason, kind)


def _is_moved(old: Attachment, new: Attachment, kept: KeptCharacters) -> bool:
    """Tell whether the text before an attachment is kept, and no longer stands before it."""
    before = kept.before(0, old.offset), kept.before(1, new.offset)
    place = kept.to_new(before[0]) if before[0] >= 0 else -1
    is_kept = before[1] < 0 or before[1] in kept.new
    return place is not None and is_kept and place != before[1]


def _one_for_each_value(attachments: Iterable[Attachment]) -> list[Attachment]:
    by_value = {attachment.value: attachment for attachment in attachments}
    return [by_value[value] for value in sorted(by_value)]


def attachment_changes(
    documents: Sequence[Document],
    kept: KeptCharacters,
    notes: dict[str, str],
    groups_of_blocks: Sequence[Sequence[int]],
) -> Iterator[Change]:
    """Compare the links, pictures, notes and other attachments.

    `notes` has the new name of each old note that is paired.
    """
    formats = {document.format for document in documents}
    images = [next((a for a in d.attachments if a.what == "image"), None) for d in documents]
    if len(formats) > 1 and "pdf" in formats and all(images):
        reason = "a PDF's pictures cannot be compared with another format's"
        yield _attachment_change(images[0], images[1], kept).judge(UNSURE, reason)

    def identity(side: int, attachment: Attachment) -> str | int:
        """Return what an attachment is compared by.

        A link within the document is the same if it leads to the corresponding block.
        """
        if attachment.target is not None:
            return groups_of_blocks[side][documents[side].block_at(attachment.target)]
        has_no_value = attachment.what == "note" or (
            attachment.what == "image" and len(formats) > 1
        )
        return "" if has_no_value else attachment.value

    groups: dict[tuple[str, str], list[list[Attachment]]] = defaultdict(lambda: [[], []])
    for side, document in enumerate(documents):
        for attachment in document.attachments:
            is_shared = attachment.what in _IN_EVERY_FORMAT and attachment.target is None
            if len(formats) == 1 or "pdf" not in formats or is_shared:
                key = attachment.key
                if attachment.what == "note":
                    key = attachment.value if side else notes.get(attachment.value, "gone")
                groups[attachment.what, key][side].append(attachment)
    for (what, key), (old, new) in groups.items():
        if key and not (old and new):  # it went or came with its text
            continue
        if len(formats) > 1:  # a PDF has a link for each line, and images in its own encoding
            old, new = _one_for_each_value(old), _one_for_each_value(new)
        runs = list(equal_runs([identity(0, a) for a in old], [identity(1, a) for a in new]))
        for gap, _ in gaps_and_runs(runs, old, new):
            for before, now in zip_longest(*parts_at((old, new), gap)):
                yield _attachment_change(before, now, kept)
        # A PDF's link is a box, which tells its place only roughly.
        has_place = "pdf" not in formats or (len(formats) == 1 and not key and what != "link")
        if has_place:
            for i, j in links_in(runs):
                if _is_moved(old[i], new[j], kept):
                    yield _attachment_change(old[i], new[j], kept, moved=True)


def without_implied(
    changes: Iterable[Change], documents: Sequence[Document], in_text: Sequence[Change]
) -> Iterator[Change]:
    """Leave out each link that came or went with changed words. One to its own text is form."""
    changed = [np.zeros(len(document.text) + 2, bool) for document in documents]
    for change in in_text:
        if change.verdict == CHANGED and change.op != "move":
            changed[0][slice(*change.old)] = changed[1][slice(*change.new)] = True
    for change in changes:
        if not change.reason.startswith(("the link", "the cross-reference")):
            yield change
            continue
        shown, is_changed = [], []
        for side, link in enumerate(change.texts or ()):
            if link:
                start = first_visible(documents[side].text, change.spans[side])
                address = _ADDRESS.match(documents[side].text, start)
                shown.append(bool(address and address[0] == link))
                is_changed.append(changed[side][start])
        if shown and all(shown):
            yield form_change(change.spans, "markup", change.texts)
        elif is_changed != [True]:
            yield change
