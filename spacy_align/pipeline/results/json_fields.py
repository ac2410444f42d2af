"""The parts of a result as plain data, for a row of JSON Lines. See `docs/formats.md`."""

from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from ...meaning.judge.judged_pair import Difference
from ...meaning.revisions.edits import Edit
from .splits import Split

FORMAT_VERSION = 1


def text_and_tokens(doc: Doc, exact: Any) -> tuple[str, list[str], list[list[int]]]:
    """Return the text, its tokens and their offsets. `exact` is the text before it was tidied."""
    text, offsets = doc.text, doc.to_array(["IDX", "LENGTH"]).cumsum(axis=1)
    if isinstance(exact, str) and exact != text:
        # Composing accents keeps the count of decomposed characters.
        sizes = ([len(normalize("NFD", character)) for character in t] for t in (text, exact))
        tidy_ends, exact_ends = (np.cumsum([0, *of_text]) for of_text in sizes)
        indent = len(exact) - len(exact.lstrip())
        text, offsets = exact, exact_ends.searchsorted(tidy_ends[offsets] + indent)
    spans = offsets.tolist()
    return text, [text[start:end] for start, end in spans], spans


def change_fields(change: Edit | Difference) -> dict[str, Any]:
    """Return an edit's or a difference's kind, ranges and texts."""
    return {
        "kind": change.kind,
        "source": [change.source.start, change.source.end],
        "target": [change.target.start, change.target.end],
        "source_text": change.source_text,
        "target_text": change.target_text,
    }


def split_fields(splits: Sequence[Split]) -> list[dict[str, Any]]:
    """Return the token ranges of each split or merge."""
    return [
        {"whole": [whole.start, whole.end], "parts": [[part.start, part.end] for part in parts]}
        for whole, parts in splits
    ]


def edit_fields(edits: Sequence[Edit]) -> list[dict[str, Any]]:
    """Return each edit, with the changes within it."""

    def fields(edit: Edit) -> dict[str, Any]:
        return {"op": edit.op} | change_fields(edit)

    return [fields(edit) | {"changes": list(map(fields, edit.changes))} for edit in edits]
