"""Carry the annotations of many Docs onto their paraphrases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import AlignError
from ..io.docbin import is_docbin, read_docs
from ..io.rows import Row
from ..pipeline.transport import PackedDoc
from ..results.alignment import Alignment
from ..text.files import read_lines
from .progress import Reporter
from .rows import RowAligner, chunks


class LostSpan(NamedTuple):
    doc: int  # from 1
    group: str  # "ents", or "spans:KEY"
    label: str
    text: str
    start: int
    end: int
    reason: str


def _words_only(doc: Doc) -> Doc:
    """The user's labels would mislead the aligner, and the pipeline's must not be output."""
    return Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])


def project_files(
    nlp: Language, annotated: Path, paraphrases: Path, tokenized: bool, encoding: str | None
) -> Iterator[tuple[Doc, list[LostSpan]]]:
    docs = [doc for _, doc in read_docs(annotated, nlp.vocab)]
    texts: list[Any]
    if is_docbin(paraphrases):
        texts = [PackedDoc.of(_words_only(doc)) for _, doc in read_docs(paraphrases, nlp.vocab)]
    else:
        texts = [
            line.split() if tokenized else line.strip()
            for line in read_lines(paraphrases, encoding)
        ]
        while len(texts) > len(docs) and not texts[-1]:
            texts.pop()
    if len(texts) != len(docs):
        raise AlignError(
            f"{annotated} has {len(docs):,} Docs, and {paraphrases} has {len(texts):,} texts. Give "
            "one paraphrase for each Doc, in the same order."
        )
    rows = (
        Row(f"{annotated}, Doc {at}", PackedDoc.of(_words_only(doc)), text)
        for at, (doc, text) in enumerate(zip(docs, texts, strict=True), 1)
    )
    aligner = RowAligner(nlp)
    with Reporter(skip=False) as report:
        for chunk in chunks(enumerate(rows, 1)):
            for done in aligner(chunk):
                if done.result is None:
                    raise AlignError(done.problem)
                yield carry(docs[done.number - 1], done.result, done.number)
            report(len(chunk), [])


def carry(doc: Doc, result: Alignment, number: int) -> tuple[Doc, list[LostSpan]]:
    """`result.source` has the tokens of `doc`."""
    new, losses = _words_only(result.target), []

    def lose(span: Span, group: str, reason: str) -> None:
        losses.append(LostSpan(number, group, span.label_, span.text, span.start, span.end, reason))

    def projected(spans: Any, group: str) -> Iterator[tuple[Span, Span]]:
        for span in spans:
            found = result.project(result.source[span.start : span.end])
            if found is None:
                lose(span, group, "the paraphrase has nothing linked to it")
            else:
                yield (
                    span,
                    Span(
                        new,
                        found.start,
                        found.end,
                        span.label_,
                        kb_id=span.kb_id_,
                        span_id=span.id_,
                    ),
                )

    if doc.has_annotation("ENT_IOB"):
        taken: set[int] = set()
        entities = []
        # An entity that kept its words comes first, and then the one that changed least in length.
        for span, found in sorted(
            projected(doc.ents, "ents"),
            key=lambda p: (p[0].text != p[1].text, abs(len(p[0]) - len(p[1]))),
        ):
            if taken.isdisjoint(range(found.start, found.end)):
                taken.update(range(found.start, found.end))
                entities.append(found)
            else:
                lose(span, "ents", "it would overlap another entity")
        # Where an entity was lost, or the original is only partly annotated, the rest is not known.
        is_whole = not losses and doc.has_annotation("ENT_IOB", require_complete=True)
        new.set_ents(entities, default="outside" if is_whole else "missing")
    for key, group in doc.spans.items():
        spans = [found for _, found in projected(group, f"spans:{key}")]
        new.spans[key] = SpanGroup(new, name=group.name, attrs=group.attrs, spans=spans)
    new.cats = dict(doc.cats)
    return new, losses
