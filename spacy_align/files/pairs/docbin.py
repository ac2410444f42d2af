"""Pairs in spaCy's DocBin: each Doc carries its partner."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...aligners import Cells
from ...errors import AlignError, unreadable
from ...pipeline.as_doc import from_tokens
from ...pipeline.correcting import store_gold
from ...pipeline.extensions import get_alignment
from ...pipeline.results.packed_docs import pack_doc
from ..gold_pair import GoldPair
from ..suffixes import has_suffix_of

FIELDS_KEY = "spacy_align.fields"  # in `user_data`: the input's other fields, as JSON
MAX_UNPACKED = 4_000_000_000  # bytes; a DocBin is read whole


def is_docbin(path: Path) -> bool:
    """Tell a DocBin by its suffix, or by its first bytes."""
    if has_suffix_of(path, "docbin"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(2) == b"\x78\x9c"  # zlib


def read_docs(path: Path, vocab: Vocab) -> Iterator[tuple[str, Doc]]:
    """Yield each Doc with its place, for messages."""
    try:
        data = path.read_bytes()
        _check_size(data)
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)
        for number, doc in enumerate(docs, 1):
            _look_over(doc)
            yield f"{path}, Doc {number}", doc
    except OSError as error:
        raise unreadable(path, error) from None
    except Exception as error:  # zlib, msgpack and spaCy each fail in several ways
        raise AlignError(
            f"{path}: damaged, or not a DocBin ({type(error).__name__}: {error}). Write it again."
        ) from error


def _look_over(doc: Doc) -> None:
    """Use a Doc's strings and stored result once, so that any damage shows now."""
    pack_doc(doc)
    if not isinstance(json.loads(doc.user_data.get(FIELDS_KEY, "{}")), dict):
        raise ValueError("the input's fields are no JSON object")
    with suppress(AlignError):  # such as a newer format, which has a message of its own
        if (result := get_alignment(doc)) is not None:
            str(result)


def _check_size(data: bytes) -> None:
    unpacker, size = zlib.decompressobj(), 0
    while data and not unpacker.eof:
        size += len(unpacker.decompress(data, 1 << 24))
        data = unpacker.unconsumed_tail
        if size > MAX_UNPACKED:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED:,} bytes, and must be split")


def docs_to_bytes(docs: Iterable[Doc]) -> bytes:
    """Write Docs as a DocBin that keeps their alignments."""
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def read_gold_docbin(path: Path) -> Iterator[GoldPair]:
    """Read the gold links that a DocBin's Docs hold."""
    for place, doc in read_docs(path, Vocab()):
        try:
            gold = get_alignment(doc)
        except AlignError as error:
            raise AlignError(f"{place}: {error}") from None
        if gold is None:
            raise AlignError(
                f"{place}: has no links. Make the file with `spacy-align convert`, or save aligned "
                "Docs with DocBin(store_user_data=True)."
            )
        docs = gold.source, gold.target
        source, target = ([token.text for token in doc] for doc in docs)
        spaces: Any = tuple([bool(token.whitespace_) for token in doc] for doc in docs)
        yield GoldPair(place, source, target, set(gold.pairs), set(gold.possible), spaces)


def token_docs(pair: GoldPair, vocab: Vocab) -> tuple[Doc, Doc]:
    """Make the two Docs of a gold pair."""
    if pair.spaces is None:
        source = from_tokens(vocab, pair.source, "source", False)
        return source, from_tokens(vocab, pair.target, "target", False)
    return Doc(vocab, pair.source, pair.spaces[0]), Doc(vocab, pair.target, pair.spaces[1])


def gold_doc(
    pair: GoldPair, vocab: Vocab, convention: str = "balanced", rating: float | None = None
) -> Doc:
    """Make the Doc for `spacy train` that holds a pair's gold links."""
    source, target = token_docs(pair, vocab)
    store_gold(source, target, Cells.certain(pair.sure, pair.possible, "gold"), convention, rating)
    return source
