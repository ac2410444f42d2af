"""A Doc's words and annotations as JSON-safe data, so that it can travel on another Doc."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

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


def pack_doc(doc: Doc) -> dict[str, Any]:
    """One list per attribute. Attributes that no token has are left out."""
    array = doc.to_array(_PACKED).T
    array[1] *= array[1] != array[-1]  # only a norm such as "not" for "n't" is worth keeping
    used = dict(zip(_ATTRS, (array.max(axis=1, initial=0) > 0).tolist(), strict=False))
    # A parse implies the sentence starts, and every Doc has one at its first token.
    used["sentence_starts"] = not used["deps"] and any(array[-2, 1:].tolist())
    used["head_offsets"] = used["deps"]
    used["words"] = used["spaces"] = True
    string, numbers = doc.vocab.strings.__getitem__, array.view(np.int64)
    return {
        name: numbers[at].tolist() if name in _NUMBERS else list(map(string, array[at].tolist()))
        for at, name in enumerate(_ATTRS)
        if used[name]
    }


def unpack_doc(packed: Mapping[str, Any], vocab: Vocab) -> Doc:
    doc = Doc(vocab, words=list(packed["words"]), spaces=list(map(bool, packed["spaces"])))
    apply_annotations(packed, doc)
    return doc


def apply_annotations(packed: Mapping[str, Any], doc: Doc) -> None:
    """Set all but the words and spaces on a Doc with as many tokens."""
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
