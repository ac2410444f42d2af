"""The Doc, Span and Token extensions. All are built on demand from the one that is stored.

The getters are module-level functions because `n_process` pickles them under spawn.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import get_lang_class

from ..aligners import SURE
from ..errors import AlignError
from ..registry import EXTENSION, RECORD_KEY
from .as_doc import Text, as_doc, from_tokens, offset_of
from .results.alignment import Alignment
from .results.packed_docs import pack_doc, unpack_doc
from .results.record import Record, mirrored, new_record, store_record, stored_record


@dataclass
class _Unpacked:
    """What a record has been unpacked to. It must not refer to its Doc, which is the weak key."""

    stored: Record  # as the Doc holds it, which may be in an older version
    record: Record
    partner: Doc
    links: np.ndarray | None = None  # the character offsets of the sure links: (4, links)


_unpacked: "WeakKeyDictionary[Doc, _Unpacked]" = WeakKeyDictionary()


@cache
def _blank(language: str) -> Language:
    return get_lang_class(language)()


def _unpack(doc: Doc) -> _Unpacked | None:
    known = _unpacked.get(doc)
    if known is not None and known.stored is doc.user_data.get(RECORD_KEY):  # type: ignore[call-overload]
        return known
    record = stored_record(doc)
    if record is None:
        return None
    packed = record["partner"]
    if "text" in packed:  # set as a string, and not yet seen by a pipeline
        packed = pack_doc(as_doc(_blank(doc.lang_ or "en"), packed["text"], "partner", copy=False))
    partner = unpack_doc(packed, doc.vocab)
    if record["result"] is not None:
        store_record(partner, mirrored(record, pack_doc(doc)))
    known = _Unpacked(doc.user_data[RECORD_KEY], record, partner)  # type: ignore[index]
    # In a memory zone, the partner's words are freed when the zone ends.
    if not doc.vocab.in_memory_zone:  # type: ignore[attr-defined]
        _unpacked[doc] = known
    return known


def get_partner(doc: Doc) -> Doc | None:
    """Return `doc._.partner`: the other text, or None."""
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
    """Return `doc._.alignment`: the result, or None before the Doc is aligned."""
    known = _unpack(doc)
    if known is None or known.record["result"] is None:
        return None
    return Alignment(doc, known.partner, known.record)


def get_alignment_probs(doc: Doc) -> np.ndarray | None:
    """Return `doc._.alignment_probs`, of shape (len(doc), len(partner)), or None."""
    alignment = get_alignment(doc)
    return None if alignment is None else alignment.matrix


def get_aligned(token: Token) -> list[Token]:
    """Return `token._.aligned`: the partner's tokens that it has sure links with."""
    known = _unpack(token.doc)
    if known is None or known.record["result"] is None:
        return []
    if known.links is None:
        result = known.record["result"]
        columns = [result[side][end] for side in ("source", "target") for end in ("starts", "ends")]
        known.links = np.array(columns, np.intp)[:, np.array(result["kinds"]) == SURE]
    # Characters, because the tokens of either Doc may have been merged or split since.
    starts, ends = known.links[:2]
    ranges = known.links[2:, (starts < token.idx + len(token)) & (ends > token.idx)].T.tolist()
    spans = [known.partner.char_span(start, end, alignment_mode="expand") for start, end in ranges]
    return [known.partner[j] for j in sorted({token.i for span in spans for token in span or ()})]


def get_aligned_span(span: Span) -> Span | None:
    """Return `span._.aligned`: the partner's Span that says the same, or None."""
    alignment = get_alignment(span.doc)
    return None if alignment is None else alignment.project(span)


def _read_only(owner: Doc | Span | Token, value: object) -> None:
    raise AlignError(
        "Links follow from the stored result, and cannot be assigned. To correct them, call "
        "spacy_align.set_links(doc, links). To align anew, set doc._.partner and run the pipeline."
    )


_EXTENSIONS: dict[tuple[Any, str], dict[str, Any]] = {
    (Doc, EXTENSION): {"default": None},
    (Doc, "partner"): {"getter": get_partner, "setter": set_partner},
    (Doc, "alignment"): {"getter": get_alignment, "setter": _read_only},
    (Doc, "alignment_probs"): {"getter": get_alignment_probs, "setter": _read_only},
    (Token, "aligned"): {"getter": get_aligned, "setter": _read_only},
}


def set_extensions() -> None:
    """Register the extensions, but never in place of another program's."""
    for owner, name in _EXTENSIONS:
        if owner.has_extension(name) and name != EXTENSION:
            getter = owner.get_extension(name)[2]
            if getattr(getter, "__module__", None) != __name__:
                raise AlignError(
                    f"{owner.__name__}._.{name} is already set by other code, and spacy-align "
                    f"needs that name. Rename the other, or call {owner.__name__}"
                    f".remove_extension({name!r}) first."
                )
    for (owner, name), settings in _EXTENSIONS.items():
        owner.set_extension(name, force=True, **settings)
    if not Span.has_extension("aligned"):  # we never read it, so another program's may stay
        Span.set_extension("aligned", getter=get_aligned_span, setter=_read_only)
