"""Docs on their way between processes.

`nlp.pipe(n_process=...)` would parse a parsed Doc again, and pickle would send the vocabulary
along with each one.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..links.partner import pack_doc, unpack_doc
from .inputs import Text, offset_of


class Parcel(NamedTuple):
    packed: dict[str, Any]
    user_data: dict
    cats: dict[str, float]
    spans: bytes | None
    tensor: Any
    offset: int

    @classmethod
    def of(cls, text: Doc | Span, packed: Mapping[str, Any] | None = None) -> "Parcel":
        """`packed` is the text's, where that is at hand."""
        doc = text if isinstance(text, Doc) else text.as_doc() if len(text) else Doc(text.doc.vocab)
        packed = dict(packed or pack_doc(doc))
        spans = [span for group in doc.spans.values() for span in group]
        packed["strings"] = [
            name for span in spans for name in (span.label_, span.kb_id_, span.id_)
        ]
        return cls(
            packed,
            doc.user_data,
            doc.cats,
            doc.spans.to_bytes() if doc.spans else None,
            doc.tensor,
            offset_of(text),
        )

    def open(self, vocab: Vocab) -> Doc:
        doc = unpack_doc(self.packed, vocab)
        doc.user_data, doc.cats, doc.tensor = dict(self.user_data), self.cats, self.tensor
        if self.spans is not None:
            for text in self.packed["strings"]:
                vocab.strings.add(text)
            doc.spans.from_bytes(self.spans)
        return doc


def send(text: Text) -> Any:
    if isinstance(text, list | tuple):
        return [getattr(token, "text", token) for token in text]
    return Parcel.of(text) if isinstance(text, Doc | Span) else text


def receive(sent: Any, vocab: Vocab) -> Text:
    return sent.open(vocab) if isinstance(sent, Parcel) else sent
