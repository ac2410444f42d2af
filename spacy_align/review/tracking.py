"""Word's tracked changes, as operations on the XML of one file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from datetime import datetime, timezone
from itertools import count, pairwise
from typing import Any

from ..aligners.cells import Range
from ..errors import require
from ..formats.word import Paragraph, W, pieces_of
from ..text.layout import PARAGRAPH

_AUTHOR = "spacy-align"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_FRAME = [W + name for name in ("tblPr", "tblGrid", "tblPrEx", "trPr", "tcPr")]


class Tracker:
    def __init__(self, roots: Iterable[Any]) -> None:
        self.make = require("docx.oxml", "documents").OxmlElement
        taken = (one.get(W + "id", "") for root in roots for one in root.iter(W + "*"))
        self.ids = count(1 + max((int(one) for one in taken if one.isdigit()), default=0))
        self.date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")

    def _mark(self, name: str) -> Any:
        fields = {"id": str(next(self.ids)), "author": _AUTHOR, "date": self.date}
        return self.make(f"w:{name}", {W + key: value for key, value in fields.items()})

    def mark_end(self, paragraph: Any, name: str) -> None:
        """`name` is ins or del."""
        properties = paragraph.get_or_add_pPr()
        if (own := properties.find(W + "rPr")) is None:
            properties.insert_element_before(own := self.make("w:rPr"), "w:sectPr", "w:pPrChange")
        own.insert(0, self._mark(name))

    def mark_row(self, row: Any, name: str) -> None:
        row.get_or_add_trPr().append(self._mark(name))

    def _deleted(self, text: str, like: Any) -> Any:
        """Formatted like the run `like`."""
        mark, run = self._mark("del"), self.make("w:r")
        run.text = text
        run[:0] = map(deepcopy, like.findall(W + "rPr"))
        for piece in run.findall(W + "t"):
            piece.tag = W + "delText"
        mark.append(run)
        return mark

    def _paragraph_like(self, other: Any) -> Any:
        """Empty, and with its end deleted."""
        paragraph = self.make("w:p")
        paragraph.extend(map(deepcopy, other.findall(W + "pPr")))
        for section in paragraph.findall(f"{W}pPr/{W}sectPr"):
            section.getparent().remove(section)
        self.mark_end(paragraph, "del")
        return paragraph

    def deleted_copy(self, element: Any) -> Any:
        """Of another file's paragraph, row or table: its text and formatting, and no references."""
        if element.tag == W + "p":
            copy = self._paragraph_like(element)
            copy.extend(self._deleted(text, one.getparent()) for one, text in pieces_of(element))
            return copy
        copy = self.make(f"w:{element.tag.removeprefix(W)}")
        for child in element:
            if child.tag in _FRAME:
                copy.append(deepcopy(child))
            elif next(child.iter(W + "p"), None) is not None:
                copy.append(self.deleted_copy(child))
        if element.tag == W + "tr":
            self.mark_row(copy, "del")
        return copy

    def _runs(self, paragraph: Paragraph, cuts: Sequence[int]) -> dict[int, Any]:
        """A run of its own for each piece of text between two cuts, by the offset of its start."""
        found, at = {}, 0
        for element, text in paragraph.pieces:
            run = element.getparent()
            before = [one for one in run[: run.index(element)] if one.tag != W + "rPr"]
            for others, put in (
                (before, run.addprevious),
                (list(element.itersiblings()), run.addnext),
            ):
                if others:
                    put(twin := self.make("w:r"))
                    twin.extend([*map(deepcopy, run.findall(W + "rPr")), *others])
            inner, whole = (
                cuts[bisect_right(cuts, at) : bisect_left(cuts, at + len(text))],
                element.text,
            )
            for start, end in pairwise([at, *inner, at + len(text)]):
                if start > at:
                    run.addnext(run := deepcopy(run))
                if inner:
                    run[-1].text = whole[start - at : end - at]
                    run[-1].set(_SPACE, "preserve")
                found[start] = run
            at += len(text)
        return found

    def revise(
        self, paragraph: Paragraph, inserted: Sequence[Range], deleted: Mapping[int, str]
    ) -> None:
        """Offsets count from the paragraph's start."""
        runs = self._runs(paragraph, sorted({*deleted, *(at for span in inserted for at in span)}))
        holders, starts = dict(runs), [start for start, _ in inserted]
        for start, run in runs.items():
            if (at := bisect_right(starts, start)) and start < inserted[at - 1][1]:
                holders[start] = self._mark("ins")
                run.addprevious(holders[start])
                holders[start].append(run)
        last = runs[max(runs)]
        for at, text in sorted(deleted.items()):
            # Not within a link or a field if a paragraph ends there
            anchor = holders.get(at)
            while anchor is not None and PARAGRAPH in text and anchor.getparent().tag != W + "p":
                anchor = anchor.getparent()
            for number, part in enumerate(text.split(PARAGRAPH)):
                if number:
                    self._end_before(paragraph.element, anchor)
                if part:
                    mark = self._deleted(part, runs.get(at, last))
                    (paragraph.element.append if anchor is None else anchor.addprevious)(mark)

    def _end_before(self, paragraph: Any, anchor: Any) -> None:
        paragraph.addprevious(first := self._paragraph_like(paragraph))
        children = paragraph[: None if anchor is None else paragraph.index(anchor)]
        first.extend(one for one in children if one.tag != W + "pPr")
