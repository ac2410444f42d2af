"""Texts and records, made ready once for many answers."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...errors import NotText, quote, require_english
from ...meaning.claims.records import (
    Field,
    Items,
    field_sentence,
    field_wording,
    record_text,
    records_within,
)
from ...meaning.claims.retrieval import Index
from ...pipeline.as_doc import as_doc
from ...pipeline.component import find_aligner
from ...text.layout import all_sentence_spans
from .excerpts import Excerpt, token_at

Source = str | Doc | Span | Mapping[Any, Any] | Sequence[Any]
Texts = Source | Sequence[Source] | Mapping[Hashable, Source]

_LONGEST = 420  # characters of a sentence in the index; a longer one is cut
_STRUCK = re.compile(r"~~[^~\n]+~~")  # in Markdown
_PAUSES = ("; ", ": ", ", ", " ", "")


class SourceSentence(NamedTuple):
    """A sentence, a part of a long one, or a field of a record."""

    source: int
    start: int  # characters
    end: int
    continues: bool = False  # the sentence before
    field: Field | None = None


def _sentences(
    source: int, text: str, offset: int = 0, field: Field | None = None
) -> Iterator[SourceSentence]:
    for first, end in all_sentence_spans(text):
        start = first
        while start < end:
            within = start + _LONGEST // 4, start + _LONGEST // 2
            pauses = (i + 1 for pause in _PAUSES if (i := text.rfind(pause, *within)) > 0)
            cut = next(pauses) if end - start > _LONGEST else end
            if not text[start:cut].isspace():
                yield SourceSentence(source, offset + start, offset + cut, start > first, field)
            start = cut


def _named(texts: Texts) -> tuple[Mapping[Hashable, Any], bool]:
    """Return the sources by name, and whether the user gave those names."""
    is_scalar = bool | int | float
    if isinstance(texts, Mapping) and not any(isinstance(v, is_scalar) for v in texts.values()):
        return texts, True
    if isinstance(texts, str | Doc | Span | Mapping):
        return {"source": texts}, False
    if isinstance(texts, list | tuple):
        return dict(enumerate(texts)), False
    raise NotText(f"The sources are {quote(texts)}. Pass a text, a list, or a dict of texts.")


class Sources:
    """Sources that are tokenised and indexed once, for many answers.

    A sentence is parsed when a claim first needs it.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    texts: One source, a list of them, or a dict of name to source. Each is a text or a record.
    """

    def __init__(self, nlp: Language, texts: Texts) -> None:
        finder = find_aligner(nlp).predictor.term_finder
        require_english(nlp.lang, "`support`")
        named, has_names = _named(texts)
        self.nlp, self.names = nlp, list(named)
        # Beside names, a number is only the place of a source that has none.
        given: Any = {name for name in named if isinstance(name, str)} or named
        self._by_name = {str(n): i for i, n in enumerate(named) if has_names and n in given}
        self.given_names = list(self._by_name)
        self.docs: list[Doc] = []
        self.texts: list[str] = []
        self.sentences: list[SourceSentence] = []
        for name, source in named.items():
            self._add(name, source)
        self.items = Items([(sentence.source, sentence.field) for sentence in self.sentences])
        wordings = [" ".join(self._wording(i)) for i in range(len(self.sentences))]
        self.index = Index(wordings, [sentence.source for sentence in self.sentences], finder)
        self._excerpts: dict[int, Excerpt] = {}

    def _add(self, name: Hashable, source: Any) -> None:
        number, records = len(self.docs), None
        if isinstance(source, Mapping | list | tuple):
            source, fields = record_text(source)
            records = [(0, len(source), fields)]
        elif not isinstance(source, str | Doc | Span):
            raise NotText(f"The source {quote(name)} is {quote(source)}. Pass a text or a record.")
        self.docs.append(as_doc(self.nlp, source, f"source {quote(name)}", False))
        text = source if isinstance(source, str) else self.docs[-1].text
        self.texts.append(text := _STRUCK.sub(lambda struck: " " * len(struck[0]), text))
        done = 0
        for start, end, fields in records or records_within(text):
            self.sentences += _sentences(number, text[done:start], done)
            for field in fields:
                value = text[field.value_start : field.end]
                self.sentences += _sentences(number, value, field.value_start, field)
            done = end
        self.sentences += _sentences(number, text[done:], done)

    def _wording(self, number: int) -> tuple[str, str]:
        """Return the words that a field's key stands for, and the sentence's own text."""
        source, start, end, _, field = self.sentences[number]
        text = self.texts[source][start:end]
        if field is None or start > field.value_start:
            return "", text
        label = (f"{field.owner}: " if self.items.has_rivals(number) else "") + field_wording(field)
        if "\\" in text and end == field.end:  # JSON's escapes
            return f"{label} {field.value}", ""
        return label, "" if field.state else text

    def statement(self, number: int) -> str:
        """Return a sentence as the entailment model reads it."""
        source, start, end, _, field = self.sentences[number]
        text = self.texts[source][start:end]
        if field is not None and start == field.value_start:
            text = field_sentence(field, field.value if end == field.end else text)
        return self.index.reworded(" ".join(text.split()))

    def cited(self, citation: str) -> int | None:
        """Find the source of this name, or else of this number from 1, or by this author."""
        if citation in self._by_name:
            return self._by_name[citation]
        if citation.isdecimal():
            return int(citation) - 1 if 0 < int(citation) <= len(self.names) else None
        by_author = (i for name, i in self._by_name.items() if citation.lower() in name.lower())
        return next(by_author, None)

    def excerpt(self, number: int) -> Excerpt:
        if number not in self._excerpts:
            source, start, _, _, field = self.sentences[number]
            doc, (prefix, text) = self.docs[source], self._wording(number)
            label = token_at(doc, field.start if field.path else start) if field else None
            # The parser runs fields together that have no full stop.
            stop = "." if field and text[-1:].isalnum() else ""
            excerpt = Excerpt.of(self.nlp, doc, start, text, prefix, label, stop)
            self._excerpts[number] = excerpt
        return self._excerpts[number]

    def spans(self, indices: Sequence[int]) -> list[tuple[Hashable, Span, str | None]]:
        """Return each sentence's source, Span and path. Parts that follow each other are joined."""
        runs: list[list[int]] = []
        for number in sorted(indices):
            if runs and runs[-1][-1] == number - 1 and self.sentences[number].continues:
                runs[-1].append(number)
            else:
                runs.append([number])
        pieces = []
        for run in sorted(runs, key=lambda run: min(map(indices.index, run))):
            source, start, _, _, field = self.sentences[run[0]]
            start = field.start if field and start == field.value_start else start
            end = self.sentences[run[-1]].end
            span: Any = self.docs[source].char_span(start, end, alignment_mode="expand")
            pieces.append((self.names[source], span, field and field.path))
        return pieces
