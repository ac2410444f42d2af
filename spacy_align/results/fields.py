"""A result as plain data: a row of JSON Lines. `docs/formats.md` describes it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from .differences import Difference
from .edits import Edit

if TYPE_CHECKING:
    from .alignment import Alignment

FORMAT_VERSION = 1


def text_and_tokens(doc: Doc, exact: Any) -> tuple[str, list[str], list[list[int]]]:
    """The text, its tokens and their offsets. `exact` is the text before it was tidied."""
    text, offsets = doc.text, doc.to_array(["IDX", "LENGTH"]).cumsum(axis=1)
    if isinstance(exact, str) and exact != text:
        # Composing accents keeps the count of decomposed characters.
        ours, theirs = (
            np.cumsum([0, *(len(normalize("NFD", c)) for c in t)]) for t in (text, exact)
        )
        text, offsets = exact, theirs.searchsorted(ours[offsets] + len(exact) - len(exact.lstrip()))
    spans = offsets.tolist()
    return text, [text[start:end] for start, end in spans], spans


def _change(change: Edit | Difference) -> dict[str, Any]:
    return {
        "kind": change.kind,
        "source": [change.source.start, change.source.end],
        "target": [change.target.start, change.target.end],
        "source_text": change.source_text,
        "target_text": change.target_text,
    }


def _edits(edits: Sequence[Edit]) -> list[dict[str, Any]]:
    return [
        {
            "op": edit.op,
            **_change(edit),
            "changes": [{"op": e.op, **_change(e)} for e in edit.changes],
        }
        for edit in edits
    ]


def as_fields(
    result: "Alignment", edits: bool, differences: bool, exact: tuple | None = None
) -> dict[str, Any]:
    source, target = map(text_and_tokens, (result.source, result.target), exact or (None, None))
    found: dict[str, Any] = {
        "source": source[0],
        "target": target[0],
        "source_tokens": source[1],
        "target_tokens": target[1],
        "source_offsets": source[2],
        "target_offsets": target[2],
        "links": list(map(list, result.pairs)),
        "probs": result.probs,
        "possible": list(map(list, result.possible)),
        "similarity": result.similarity,
        "is_paraphrase": result.is_paraphrase,
    }
    if edits:
        found["edits"] = _edits(result.edits)
    if differences:
        found["same_meaning"] = result.same_meaning
        found["differences"] = [{**_change(one), "prob": one.prob} for one in result.differences]
        found["revisions"] = _edits(result.revisions)
    return {**found, "format_version": FORMAT_VERSION}
