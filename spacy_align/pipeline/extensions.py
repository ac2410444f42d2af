"""The Doc and Token extensions. All are built on demand from the one that is stored.

The getters are module-level functions because `n_process` pickles them under spawn.
"""

from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import get_lang_class

from ..alignment import Alignment
from ..links import SURE
from ..links.partner import pack_doc, unpack_doc
from ..links.record import (
    EXTENSION,
    KEY,
    Record,
    mirrored,
    new_record,
    store_record,
    stored_record,
)
from .inputs import Text, as_doc, from_tokens, offset_of


@dataclass
class _Unpacked:
    """What a record has been unpacked to. It must not refer to its Doc, which is the weak key."""

    record: Record
    partner: Doc
    links: np.ndarray | None = None  # the character offsets of the sure links: (4, links)


_unpacked: "WeakKeyDictionary[Doc, _Unpacked]" = WeakKeyDictionary()


@cache
def _english() -> Language:
    return get_lang_class("en")()


def _unpack(doc: Doc) -> _Unpacked | None:
    known = _unpacked.get(doc)
    if known is not None and known.record is doc.user_data.get(KEY):  # type: ignore[call-overload]
        return known
    record = stored_record(doc)
    if record is None:
        return None
    packed = record["partner"]
    if "text" in packed:  # set as a string, and not yet seen by a pipeline
        packed = pack_doc(as_doc(_english(), packed["text"], "partner", copy=False))
    partner = unpack_doc(packed, doc.vocab)
    if record["result"] is not None:
        store_record(partner, mirrored(record, pack_doc(doc)))
    known = _unpacked[doc] = _Unpacked(record, partner)
    return known


def get_partner(doc: Doc) -> Doc | None:
    known = _unpack(doc)
    return None if known is None else known.partner


def set_partner(doc: Doc, partner: Text | None) -> None:
    """Store a copy of the partner, and forget any earlier result."""
    if partner is None:
        store_record(doc, None)
    elif isinstance(partner, str):
        store_record(doc, new_record(doc, {"text": partner}))
    else:
        packed = pack_doc(from_tokens(doc.vocab, partner, "partner", copy=False))
        store_record(doc, new_record(doc, packed, (0, offset_of(partner))))


def get_alignment(doc: Doc) -> Alignment | None:
    known = _unpack(doc)
    if known is None or known.record["result"] is None:
        return None
    return Alignment(doc, known.partner, known.record)


def get_alignment_probs(doc: Doc) -> np.ndarray | None:
    alignment = get_alignment(doc)
    return None if alignment is None else alignment.matrix


def get_aligned(token: Token) -> list[Token]:
    known = _unpack(token.doc)
    if known is None or known.record["result"] is None:
        return []
    if known.links is None:
        result = known.record["result"]
        columns = [result[side][end] for side in ("source", "target") for end in ("starts", "ends")]
        known.links = np.array(columns, np.intp)[:, np.array(result["kinds"]) == SURE]
    # Characters, because the tokens of either Doc may have been merged or split since.
    starts, ends, *theirs = known.links
    ours = (starts < token.idx + len(token)) & (ends > token.idx)
    ranges = zip(theirs[0][ours].tolist(), theirs[1][ours].tolist(), strict=True)
    spans = [known.partner.char_span(start, end, alignment_mode="expand") for start, end in ranges]
    return [known.partner[j] for j in sorted({t.i for span in spans for t in span or ()})]


Doc.set_extension(EXTENSION, default=None, force=True)
Doc.set_extension("partner", getter=get_partner, setter=set_partner, force=True)
Doc.set_extension("alignment", getter=get_alignment, force=True)
Doc.set_extension("alignment_probs", getter=get_alignment_probs, force=True)
Token.set_extension("aligned", getter=get_aligned, force=True)
