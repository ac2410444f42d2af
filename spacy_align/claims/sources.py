"""Source texts, made ready once for many answers."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..errors import AlignError, NotText, quote, require_english
from ..pipeline.component import find_aligner
from ..pipeline.inputs import as_doc
from .retrieval import Index

Texts = str | Doc | Span | Sequence[str | Doc] | Mapping[Hashable, str | Doc]


@dataclass(eq=False)
class Excerpt:
    """Some tokens of other Docs as a Doc of their own, without their layout."""

    doc: Doc
    tokens: Sequence[Token]
    starts: Sequence[int]  # of each of those in `doc`

    @classmethod
    def of(cls, nlp: Language, tokens: Iterable[Token]) -> "Excerpt":
        own = [token for token in tokens if not token.is_space]
        spaces = [b.idx > a.idx + len(a) for a, b in pairwise(own)] + [True] * bool(own)
        doc = Doc(nlp.vocab, [token.text for token in own], spaces)
        return cls(doc, own, [token.idx for token in doc])

    @classmethod
    def join(cls, parts: Sequence["Excerpt"]) -> "Excerpt":
        offsets = accumulate((len(part.doc.text) for part in parts), initial=0)
        return cls(
            Doc.from_docs([part.doc for part in parts], exclude=["tensor", "user_data"]),  # type: ignore[call-arg]
            [token for part in parts for token in part.tokens],
            [at + start for part, at in zip(parts, offsets, strict=False) for start in part.starts],
        )

    def origin(self, offset: int) -> Token:
        """By character, since a pipe may merge tokens."""
        return self.tokens[bisect_right(self.starts, offset) - 1]

    def span(self, own: Span) -> Span:
        """Where a Span of this Doc is from, as far as it runs on there."""
        if not len(own):
            token = self.origin(own.doc[max(own.start - 1, 0)].idx)
            return token.doc[(at := token.i + bool(own.start)) : at]
        first, last = self.origin(own.start_char), self.origin(own.end_char - 1)
        runs_on = last.doc is first.doc and 0 <= last.i - first.i < 3 * len(own) + 9
        return first.doc[first.i : (last if runs_on else first).i + 1]


class Sources:
    """One text, a list of texts, or a dict of name to text. They are tokenised and indexed here.

    A sentence is parsed when a claim first needs it.
    """

    def __init__(self, nlp: Language, texts: Texts) -> None:
        find_aligner(nlp)
        require_english(nlp.lang, "`support`")
        if isinstance(texts, str | Doc | Span):
            texts = {"source": texts}  # type: ignore[dict-item]
        elif isinstance(texts, list | tuple):
            texts = dict(enumerate(texts))
        elif not isinstance(texts, Mapping):
            raise NotText(
                f"The sources are {quote(texts)}. Pass a text, a list, or a dict of texts."
            )
        for name, text in texts.items():
            if not isinstance(text, str | Doc | Span):
                raise NotText(f"The source {quote(name)} is {quote(text)}. Pass a string or a Doc.")
        self.nlp, self.names = nlp, list(texts)
        self.docs = [
            as_doc(nlp, text, f"source {quote(name)}", False) for name, text in texts.items()
        ]
        given = zip(texts.values(), self.docs, strict=True)
        self.index = Index(self.docs, [t if isinstance(t, str) else doc.text for t, doc in given])
        self._excerpts: dict[int, Excerpt] = {}

    def check(self, nlp: Language) -> "Sources":
        if nlp is not self.nlp:
            raise AlignError("These Sources are of another pipeline. Make them with this `nlp`.")
        return self

    def excerpt(self, piece: int) -> Excerpt:
        if piece not in self._excerpts:
            source, start, end, _ = self.index.pieces[piece]
            self._excerpts[piece] = Excerpt.of(self.nlp, self.docs[source][start:end])
        return self._excerpts[piece]

    def spans(self, pieces: Sequence[int]) -> list[tuple[Hashable, Span]]:
        """In the same order. Parts of a sentence that follow each other are one Span."""
        every, runs = self.index.pieces, []  # type: ignore[var-annotated]
        for at in sorted(pieces):
            if runs and runs[-1][-1] == at - 1 and every[at].start > every[at].sentence:
                runs[-1].append(at)
            else:
                runs.append([at])
        runs.sort(key=lambda run: min(map(pieces.index, run)))
        ends = ((every[run[0]], every[run[-1]]) for run in runs)
        return [(self.names[a.source], self.docs[a.source][a.start : b.end]) for a, b in ends]
