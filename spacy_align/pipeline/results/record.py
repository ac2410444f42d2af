"""The one stored extension, from which all others are built. `docs/formats.md` describes it.

It holds only dicts, lists, strings and numbers, which survive every way of saving a Doc. A record
is never changed once made, so results can share it with the Doc.
"""

import zlib
from collections.abc import Mapping
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from ...aligners import Cells
from ...aligners.cells import Range
from ...aligners.prediction import Prediction
from ...errors import AlignError
from ...meaning.judge.settings import Judge
from ...registry import EXTENSION, RECORD_KEY
from ...text.reading import string_reader

FORMAT_VERSION = 2
# In a result, if pipes follow the aligner: the source as it was aligned. They may merge its tokens.
SOURCE_AS_ALIGNED = "source_as_aligned"

Record = Mapping[str, Any]


def _fingerprint(holder: Doc | Mapping[str, Any]) -> int:
    """Hash a Doc's text, which merging and splitting leave as it is. `doc.text` is slow."""
    if isinstance(holder, Doc):
        keys, spaces = holder.to_array(["ORTH", "SPACY"]).T.tolist()
        holder = {"words": map(string_reader(holder.vocab.strings), keys), "spaces": spaces}
    text = "".join(map(add, holder["words"], map(("", " ").__getitem__, holder["spaces"])))
    return zlib.crc32(text.encode("utf-8", "replace"))


def new_record(
    doc: Doc | Mapping[str, Any], partner: Mapping[str, Any], offsets: tuple[int, int] = (0, 0)
) -> Record:
    """Make a record with no result for a Doc, which may be given packed."""
    return {
        "version": FORMAT_VERSION,
        "fingerprint": _fingerprint(doc),
        "offsets": list(offsets),
        "partner": partner,
        "result": None,
    }


def stored_record(doc: Doc) -> Record | None:
    """Return a Doc's record in the present version, or None if it has none."""
    record = doc.user_data.get(RECORD_KEY)  # type: ignore[call-overload]
    if record is None:
        return None
    version = record.get("version") if isinstance(record, Mapping) else None
    if not isinstance(version, int):
        raise AlignError(f"doc._.{EXTENSION} is not an alignment. Set doc._.partner again.")
    if version > FORMAT_VERSION:
        raise AlignError(
            f"This Doc holds an alignment in format {version}, and this spacy-align reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-align."
        )
    if record["fingerprint"] != _fingerprint(doc):
        raise AlignError(
            "This Doc holds the alignment of another text, as after `Span.as_doc` with "
            "`copy_user_data`. Set doc._.partner again, or pass the Span to `align`."
        )
    return _from_version_1(record) if version == 1 else record


def _from_version_1(record: Record) -> Record:
    """Add the result's style, which version 1 names only within its signature."""
    if (result := record["result"]) is not None:
        style = "sparing" if "style:sparing" in result["signature"].split("|") else "balanced"
        result = {**result, "style": None if result["convention"] else style}
    return {**record, "version": 2, "result": result}


def store_record(doc: Doc, record: Record | None) -> None:
    """Put a record on a Doc."""
    doc.user_data[RECORD_KEY] = record  # type: ignore[index]


def token_bounds(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Return the character offsets at which the tokens start, and those at which they end."""
    starts, lengths = doc.to_array([IDX, LENGTH]).view(np.int64).T
    return starts, starts + lengths


def with_result(
    record: Record,
    prediction: Prediction,
    docs: tuple[Doc, Doc],
    signature: str,
    style: str | None = None,
    convention: str | None = None,
    judge: Judge | None = None,
    language: str | None = None,
) -> Record:
    """Add a result to a record.

    A prediction has a `style`, and gold links have a `convention`. Positions are stored as
    character offsets, which survive retokenisation.
    """
    cells, sentences = prediction.cells, prediction.sentences
    if sentences is None:
        sentences = [((0, len(docs[0])), (0, len(docs[1])))] if all(map(len, docs)) else []
    result: dict[str, Any] = {
        "signature": signature,
        "similarity": prediction.similarity,
        "is_paraphrase": prediction.is_paraphrase,
        "style": style,
        "convention": convention,
        "probs": cells.prob.tolist(),
        "kinds": cells.kind.tolist(),
        "origins": cells.origin.tolist(),
    }
    if judge:
        result |= judge.to_record()
    if language and language != "en":
        result["language"] = language
    for side, (name, tokens) in enumerate([("source", cells.source), ("target", cells.target)]):
        starts, ends = token_bounds(docs[side])
        ranges = [pair[side] for pair in sentences]
        result[name] = {
            "starts": starts[tokens].tolist(),
            "ends": ends[tokens].tolist(),
            "sentences": [[int(starts[first]), int(ends[end - 1])] for first, end in ranges],
        }
    return {**record, "result": result}


def mirrored(record: Record, packed_source: Mapping[str, Any]) -> Record:
    """Return the same alignment, as the target stores it."""
    result = record["result"]
    if result is not None:
        result = {**result, "source": result["target"], "target": result["source"]}
        if as_aligned := result.pop(SOURCE_AS_ALIGNED, None):
            is_retokenised = as_aligned["words"] != packed_source["words"]
            packed_source = as_aligned if is_retokenised else packed_source
        if "added" in (fits := result.get("calibration") or {}):
            result["calibration"] = {**fits, "added": fits["dropped"], "dropped": fits["added"]}
    swapped = new_record(record["partner"], packed_source, record["offsets"][::-1])
    return {**swapped, "result": result}


def _tokens(doc: Doc, starts: ArrayLike, ends: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Find for each range of characters the first token that overlaps it, and how many do."""
    token_starts, token_ends = token_bounds(doc)
    first = np.searchsorted(token_ends, np.asarray(starts), "right")
    return first, np.searchsorted(token_starts, np.asarray(ends)) - first


def cells_of(record: Record, source: Doc, target: Doc) -> Cells:
    """Return the cells, on the tokens that the two Docs have now."""
    result = record["result"]
    rows, height = _tokens(source, result["source"]["starts"], result["source"]["ends"])
    columns, width = _tokens(target, result["target"]["starts"], result["target"]["ends"])
    probs, kinds = np.array(result["probs"], float), np.array(result["kinds"], np.int8)
    cells = Cells(rows, columns, probs, kinds, np.array(result["origins"], object))
    sizes = height * width
    if (sizes != 1).any():  # a token has been split
        which = np.repeat(np.arange(len(cells)), sizes)
        within = np.arange(len(which)) - (np.cumsum(sizes) - sizes)[which]
        down, right = np.divmod(within, width[which])
        cells = cells[which].at(rows[which] + down, columns[which] + right)
    return cells.merged()


def sentences_of(record: Record, source: Doc, target: Doc) -> list[tuple[Range, Range]]:
    """Return the token ranges of the sentences that correspond."""
    sides = []
    for name, doc in (("source", source), ("target", target)):
        starts, ends = np.array(record["result"][name]["sentences"], np.intp).reshape(-1, 2).T
        first, count = _tokens(doc, starts, ends)
        sides.append(zip(first.tolist(), (first + count).tolist(), strict=True))
    return list(zip(*sides, strict=True))
