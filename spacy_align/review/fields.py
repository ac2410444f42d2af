"""The changes between two documents as JSON. `docs/diff.md` describes it."""

from collections.abc import Collection, Sequence
from typing import Any

from ..aligners.cells import Range
from ..results.changes import Change, Versions
from ..text.document import Document
from ..text.layout import PARAGRAPH

FORMAT_VERSION = 1


def _side(document: Document, span: Range) -> dict[str, Any]:
    text = document.text[slice(*span)].replace(PARAGRAPH, "\n")
    return {"text": text, "at": document.number(span[0]), "start": span[0], "end": span[1]}


def _change(change: Change, documents: Sequence[Document]) -> dict[str, Any]:
    return {
        "op": change.op,
        "kind": change.kind,
        "differences": list(change.kinds),
        "old": _side(documents[0], change.old),
        "new": _side(documents[1], change.new),
    }


def changes_as_fields(
    versions: Versions, documents: Sequence[Document], kinds: Collection[str] | None
) -> dict[str, Any]:
    old, new = (
        {"name": one.name, "unit": one.unit, "not_compared": list(one.left_out)}
        for one in documents
    )
    return {
        "format_version": FORMAT_VERSION,
        "old": old,
        "new": new,
        "counts": versions.counts(kinds),
        "changes": [_change(one, documents) for one in versions.every_change(kinds)],
    }
