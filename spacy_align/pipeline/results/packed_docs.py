"""A Doc as plain data, so that it can travel on another Doc or to another process."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDS
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...registry import RECORD_KEY
from ...text.reading import string_reader

_STRINGS = {
    "words": "ORTH",
    "norms": "NORM",
    "lemmas": "LEMMA",
    "pos": "POS",
    "tags": "TAG",
    "morphs": "MORPH",
    "deps": "DEP",
    "entity_labels": "ENT_TYPE",
    "entity_kb_ids": "ENT_KB_ID",
    "entity_ids": "ENT_ID",
}
_NUMBERS = {
    "spaces": "SPACY",
    "head_offsets": "HEAD",
    "entity_iob": "ENT_IOB",
    "sentence_starts": "SENT_START",
}
_ATTRS = {name: IDS[attribute] for name, attribute in (_STRINGS | _NUMBERS).items()}


_PACKED = [*_ATTRS.values(), IDS["LOWER"]]
FROM_TOKENIZER = frozenset({"words", "spaces", "norms"})


def pack_doc(doc: Doc, with_additions: bool = True) -> dict[str, Any]:
    """Turn a Doc into one list for each attribute. Those that no token has are left out."""
    array = doc.to_array(_PACKED).T
    array[1] *= array[1] != array[-1]  # only a norm such as "not" for "n't" is worth keeping
    used = dict(zip(_ATTRS, (array.max(axis=1, initial=0) > 0).tolist(), strict=False))
    # A parse implies the sentence starts, and every Doc has one at its first token.
    used["sentence_starts"] = not used["deps"] and any(array[-2, 1:].tolist())
    used["head_offsets"] = used["deps"]
    used["words"] = used["spaces"] = True
    string, numbers = string_reader(doc.vocab.strings), array.view(np.int64)
    packed = {
        name: numbers[i].tolist() if name in _NUMBERS else list(map(string, array[i].tolist()))
        for i, name in enumerate(_ATTRS)
        if used[name]
    }
    return packed | _additions(doc) if with_additions else packed


def _additions(doc: Doc) -> dict[str, Any]:
    """Pack what other pipes have added: categories, span groups, and plain extension values."""
    if not (doc.cats or doc.spans or doc.user_data):
        return {}
    spans = {
        name: [[s.start, s.end, s.label_, s.kb_id_, s.id_] for s in group]
        for name, group in doc.spans.items()
    }
    user_data = [
        [list(key) if isinstance(key, tuple) else key, value]
        for key, value in doc.user_data.items()
        if key != RECORD_KEY and _is_plain([key, value])  # type: ignore[comparison-overlap]
    ]
    cats = {label: float(score) for label, score in doc.cats.items()}
    additions = {"cats": cats, "spans": spans, "user_data": user_data}
    return {name: values for name, values in additions.items() if values}


def _is_plain(value: Any) -> bool:
    """Tell whether a value survives every way of saving a Doc."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return isinstance(value, str | int | float | None)


def unpack_doc(packed: Mapping[str, Any], vocab: Vocab) -> Doc:
    """Build a Doc from what `pack_doc` made of it."""
    doc = Doc(vocab, words=list(packed["words"]), spaces=list(map(bool, packed["spaces"])))
    apply_annotations(packed, doc)
    return doc


def apply_annotations(packed: Mapping[str, Any], doc: Doc) -> None:
    """Set all but the words and spaces on a Doc with as many tokens."""
    doc.cats.update(packed.get("cats", {}))
    for key, value in packed.get("user_data", ()):
        doc.user_data[key if isinstance(key, str | int) else tuple(key)] = deepcopy(value)  # type: ignore[index]
    for group, spans in packed.get("spans", {}).items():
        doc.spans[group] = [
            Span(doc, start, end, label, kb_id=kb_id, span_id=span_id)
            for start, end, label, kb_id, span_id in spans
        ]
    names = [name for name in _ATTRS if name in packed and name not in ("words", "spaces")]
    if not names or not len(doc):
        return
    array = np.empty((len(doc), len(names)), np.uint64)
    for column, name in zip(array.T, names, strict=True):
        if name in _NUMBERS:
            column[:] = np.array(packed[name], np.int64).astype(np.uint64)
        else:
            add = POS_IDS.__getitem__ if name == "pos" else doc.vocab.strings.add
            column[:] = list(map(add, packed[name]))
    doc.from_array([_ATTRS[name] for name in names], array)  # type: ignore[arg-type]


class PackedDoc(NamedTuple):
    """A Doc on its way to or from another process."""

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
    """Return one side of a pair, in a form that is cheap to pickle."""
    if isinstance(text, list | tuple):
        return [getattr(token, "text", token) for token in text]
    return PackedDoc.of(text) if isinstance(text, Doc | Span) else text
