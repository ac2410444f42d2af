"""A result as a line of Pharaoh links, JSON or TSV. `docs/formats.md` describes each."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from ..aligners import NEITHER, SURE
from ..errors import printable
from ..results.alignment import Alignment
from ..results.differences import Difference
from ..results.edits import Edit
from .pharaoh import format_links
from .spreadsheet import text_cell, tokens_cell

FORMAT_VERSION = 1

_TEXTS = ("source", "target", "source_tokens", "target_tokens")
_LINKS = ("links", "probs", "possible", "similarity", "is_paraphrase")
TSV_COLUMNS = (*_TEXTS, *_LINKS, "error")
FIELDS = (*_TEXTS, "source_offsets", "target_offsets", *_LINKS, "edits", "error", "format_version")
MEANING_FIELDS = ("same_meaning", "differences", "revisions")  # a TSV has the first two

# JSON leaves these as they are, though they drive a terminal or end a line.
_RAW = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Extras:
    """What is written on request."""

    possible: bool = False
    probs: bool = False
    words: bool = False
    edits: bool = False
    differences: bool = field(default=False, repr=False)  # `--resume` compares the repr


def kept_fields(fields: Mapping[str, Any], differences: bool = False) -> dict[str, Any]:
    """The input's other fields. One that is named like ours becomes `input_...`."""
    kept, ours = {}, FIELDS + MEANING_FIELDS * differences
    for name, value in fields.items():
        new = name
        while new in ours or (new != name and new in fields):
            new = f"input_{new}"
        kept[new] = value
    return kept


def _tokens(doc: Doc, exact: Any) -> tuple[str, list[str], list[list[int]]]:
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
        "source_text": change.source.text,
        "target_text": change.target.text,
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


def as_fields(result: Alignment, extras: Extras, exact: tuple | None = None) -> dict[str, Any]:
    source, target = map(_tokens, (result.source, result.target), exact or (None, None))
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
    if extras.edits:
        found["edits"] = _edits(result.edits)
    if extras.differences:
        found["same_meaning"] = result.same_meaning
        found["differences"] = [{**_change(one), "prob": one.prob} for one in result.differences]
        found["revisions"] = _edits(result.revisions)
    return {**found, "format_version": FORMAT_VERSION}


def json_text(value: Any) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:  # JSON has no NaN and no infinity
        return json_text(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    return _RAW.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def pharaoh_line(result: Alignment, extras: Extras) -> str:
    cells = result.cells
    cells = cells[cells.kind != NEITHER if extras.possible else cells.kind == SURE]
    items = []
    for i, j, prob, kind in zip(
        cells.source.tolist(), cells.target.tolist(), cells.prob, cells.kind, strict=True
    ):
        if extras.words:  # as awesome-align writes them
            ours, theirs = (
                printable(tokens_cell([t.text])) for t in (result.source[i], result.target[j])
            )
            item = f"{ours}{'<sep>' if kind == SURE else '<p>'}{theirs}"
        else:
            item = f"{i}{'-' if kind == SURE else 'p'}{j}"
        items.append(f"{item}:{prob:.4f}" if extras.probs else item)
    return " ".join(items)


def tsv_fields(result: Alignment, extras: Extras, exact: tuple | None) -> dict[str, str]:
    source, target = map(_tokens, (result.source, result.target), exact or (None, None))
    meaning = {}
    if extras.differences:
        meaning["same_meaning"] = str(result.same_meaning)
        meaning["differences"] = "; ".join(map(repr, result.differences))
    return {
        **meaning,
        "source": source[0],
        "target": target[0],
        "source_tokens": tokens_cell(source[1]),
        "target_tokens": tokens_cell(target[1]),
        "links": format_links(result.pairs),
        "probs": " ".join(map(str, result.probs)),
        "possible": format_links((), result.possible),
        "similarity": str(result.similarity),
        "is_paraphrase": json_text(result.is_paraphrase),
    }


def tsv_line(values: list[Any]) -> str:
    return "\t".join(
        text_cell(v if isinstance(v, str) else "" if v is None else json_text(v)) for v in values
    )
