"""Compare two versions of a text. The sentences that they share are neither parsed nor aligned."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Span

from ..aligners.cells import Range
from ..aligners.documents.aligning import PARAPHRASED_SHARE
from ..errors import AlignError
from ..pipeline.aligning import align
from ..pipeline.component import find_aligner
from ..results.changes import Versions, characters, find_changes
from ..text.layout import block_starts
from ..text.sharing import between, shared_runs

_WORD = re.compile(r"\S+")


class _Excerpts:
    """Some stretches of a text, end to end and with plain spacing, which parses best."""

    def __init__(self, text: str, stretches: Sequence[Range]) -> None:
        blocks, size = set(block_starts(text)), 0
        parts: list[str] = []
        self.starts: list[int] = []  # of each word here
        self.origins: list[int] = []  # and in the whole text
        self.stretches: list[Range] = []
        for start, end in stretches:
            first = size
            for number, word in enumerate(_WORD.finditer(text, start, end)):
                if parts:
                    is_broken = parts[-1][-1] in "-\u00ad" and text[word.start() - 1] == "\n"
                    is_first = not number or word.start() in blocks
                    parts.append("\n\n" if is_first else "\n" if is_broken else " ")
                    size += len(parts[-1])
                self.starts.append(size)
                self.origins.append(word.start())
                parts.append(word[0])
                size += len(word[0])
            self.stretches.append((first, size))
        self.text = "".join(parts)

    def locate(self, span: Span) -> Range:
        start, end = characters(span)
        if not self.starts:
            return 0, 0
        first, last = bisect_right(self.starts, start) - 1, bisect_left(self.starts, end) - 1
        at = self.origins[first] + start - self.starts[first]
        return at, self.origins[last] + end - self.starts[last] if end > start else at


def _visible(text: str) -> int:
    return sum(map(len, text.split()))


def compare_versions(nlp: Language, old: str, new: str) -> Versions:
    limit, sizes = find_aligner(nlp).max_tokens, [len(old.split()), len(new.split())]
    for name, size in zip(("old", "new"), sizes, strict=True):
        if size > limit:
            raise AlignError(
                f"The {name} text has {size:,} words, and the limit is {limit:,}. Split it, or "
                "raise `max_tokens` (--max-tokens)."
            )
    shared = shared_runs(old, new)
    changed = between(shared, ((0, len(old)), (0, len(new))))
    ours, theirs = map(_Excerpts, (old, new), zip(*changed, strict=True))
    result = align(nlp, ours.text, theirs.text)
    stretches = list(zip(ours.stretches, theirs.stretches, strict=True))
    kept, changes = find_changes(result, stretches, (ours.locate, theirs.locate))
    share = _visible(ours.text + theirs.text) / max(_visible(old + new), 1)
    return Versions(
        (old, new),
        sorted([*shared, *kept]),
        changes,
        1 - share * (1 - result.similarity),
        result.is_paraphrase or 1 - share >= PARAPHRASED_SHARE,
    )
