"""A Doc without its layout: the tokens that a reader sees, with no visible character cut."""

from bisect import bisect_left
from functools import cached_property

import regex
from spacy.tokens import Doc

from ...aligners.cells import Range
from ...text.english.lookup import Annotation
from .annotations import annotation_of

_JOINED = regex.compile(r"(?=.[\p{M}\u200c\u200d\p{EMod}\p{RI}\p{HST=V}])\X")


def cut_characters(doc: Doc) -> dict[int, Range]:
    """Map each token that is part of one character, such as a flag, to all of its tokens."""
    text = doc.text
    if text.isascii():
        return {}
    within = {i for match in _JOINED.finditer(text) for i in range(match.start() + 1, match.end())}
    runs: list[list[int]] = []
    for i in (token.i for token in doc if token.idx in within):
        if not (doc[i - 1].is_space or doc[i - 1].whitespace_):
            if not runs or runs[-1][-1] != i - 1:
                runs.append([i - 1])
            runs[-1].append(i)
    return {i: (run[0], run[-1] + 1) for run in runs for i in run}


class Units:
    """The tokens that a reader sees, with their places in the Doc."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self.text, cut = doc, doc.text, cut_characters(doc)
        ranges = dict(cut.get(t.i, (t.i, t.i + 1)) for t in doc if not t.is_space)
        self.starts, self.ends = list(ranges), list(ranges.values())
        self.texts = [doc[a:b].text for a, b in zip(self.starts, self.ends, strict=True)]
        self.offsets = [doc[i].idx for i in self.starts]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def annotations(self) -> list[Annotation]:
        return [annotation_of(self.doc[i]) for i in self.starts]

    def lower(self, units: Range) -> list[str]:
        return [text.casefold() for text in self.texts[slice(*units)]]

    def of_token(self, token: int) -> int | None:
        index = bisect_left(self.ends, token + 1)
        return index if index < len(self) and self.starts[index] <= token else None

    def within(self, characters: Range) -> Range:
        """Return the units that start in a range of characters."""
        return bisect_left(self.offsets, characters[0]), bisect_left(self.offsets, characters[1])

    def tokens(self, units: Range) -> Range:
        """Return the tokens of some units. An empty range lies just before the next unit."""
        start = self.starts[units[0]] if units[0] < len(self) else len(self.doc)
        return start, self.ends[units[1] - 1] if units[1] > units[0] else start
