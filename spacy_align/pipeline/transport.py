"""Docs on their way between processes.

`nlp.pipe(n_process=...)` would parse a parsed Doc again, pickle would send the vocabulary along
with each one, and `Doc.to_bytes` takes seven times as long as `to_dict` and pickle.
"""

from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab


class PackedDoc(NamedTuple):
    data: dict[str, Any]
    user_data: dict
    length: int
    offset: int

    @classmethod
    def of(cls, text: Doc | Span) -> "PackedDoc":
        doc = text if isinstance(text, Doc) else text.as_doc() if len(text) else Doc(text.doc.vocab)
        data = doc.to_dict(exclude=["user_data"])  # type: ignore[attr-defined]
        return cls(data, doc.user_data, len(doc), text.start if isinstance(text, Span) else 0)

    def open(self, vocab: Vocab) -> Doc:
        doc = Doc(vocab).from_dict(self.data)  # type: ignore[attr-defined]
        doc.user_data = dict(self.user_data)
        return doc


def packed(text: Any) -> Any:
    """One side of a pair, in a form that is cheap to pickle."""
    if isinstance(text, list | tuple):
        return [getattr(token, "text", token) for token in text]
    return PackedDoc.of(text) if isinstance(text, Doc | Span) else text
