"""Some words of an answer or a source as a Doc of their own, which knows where they are from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ...pipeline.as_doc import as_doc

_CHUNK = re.compile(r"\S+")


@dataclass(eq=False)
class Excerpt:
    """All goes by characters, since a pipe may merge tokens."""

    doc: Doc
    starts: Sequence[int]  # of each token in `doc`, as it was made
    origins: Sequence[Token | None]  # of each such token; None for words that are only context

    @classmethod
    def of(
        cls,
        nlp: Language,
        whole: Doc,
        start: int,
        text: str,
        prefix: str = "",
        label: Token | None = None,
        stop: str = "",
    ) -> "Excerpt":
        """Take `text`, which stands at `start` in `whole`, with plain spacing.

        The words of `prefix` are put before it, and count as the token `label`. `stop` ends it.
        """
        chunks = list(_CHUNK.finditer(text))
        if prefix and chunks:
            prefix += " "
        spaced = " ".join(chunk[0] for chunk in chunks)
        doc = as_doc(nlp, f"{prefix}{spaced}{stop} ", "text", False)
        firsts = list(accumulate((len(chunk[0]) + 1 for chunk in chunks), initial=len(prefix)))
        origins = [label for token in doc if token.idx < len(prefix)]
        for token in doc[len(origins) :]:
            number = bisect_right(firsts, token.idx) - 1
            offset = chunks[number].start() + token.idx - firsts[number]
            origins.append(token_at(whole, start + min(offset, chunks[number].end() - 1)))
        return cls(doc, [token.idx for token in doc], origins)

    @classmethod
    def join(cls, parts: Sequence["Excerpt"]) -> "Excerpt":
        if len(parts) == 1:
            return parts[0]
        offsets = accumulate((len(part.doc.text) for part in parts), initial=0)
        starts = [i + n for part, n in zip(parts, offsets, strict=False) for i in part.starts]
        doc = Doc.from_docs([part.doc for part in parts], exclude=["tensor", "user_data"])  # type: ignore[call-arg]
        return cls(doc, starts, [token for part in parts for token in part.origins])

    def origin(self, offset: int) -> Token | None:
        return self.origins[bisect_right(self.starts, offset) - 1]

    def span(self, inner: Span) -> Span | None:
        """Find where a Span of this Doc is from, as far as it runs on there."""
        if not len(inner):
            token = self.origin(inner.doc[max(inner.start - 1, 0)].idx)
            position = 0 if token is None else token.i + bool(inner.start)
            return None if token is None else token.doc[position:position]
        offsets = (*(token.idx for token in inner), inner.end_char - 1)
        if not (tokens := [token for token in map(self.origin, offsets) if token is not None]):
            return None
        first, last = tokens[0], tokens[-1]
        runs_on = last.doc is first.doc and 0 <= last.i - first.i < 3 * len(inner) + 9
        return first.doc[first.i : (last if runs_on else first).i + 1]


def token_at(doc: Doc, offset: int) -> Token:
    """Return the token that holds a character."""
    return doc.char_span(offset, offset + 1, alignment_mode="expand")[0]  # type: ignore[index]
