"""A result as a line of Pharaoh links, JSON or TSV. `docs/formats.md` describes each."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..aligners import NEITHER, SURE
from ..errors import printable, require_english
from ..pipeline.results.alignment import Alignment
from ..pipeline.results.json_fields import text_and_tokens
from ..text.spreadsheet import text_cell, tokens_cell
from .pharaoh import format_links

SEPARATORS = {"tsv": "\t", "csv": ","}
_TEXTS = ("source", "target", "source_tokens", "target_tokens")
_LINKS = ("links", "probs", "possible", "similarity", "is_paraphrase")
TSV_COLUMNS = (*_TEXTS, *_LINKS, "error")
_ALWAYS = (*_TEXTS, "source_offsets", "target_offsets", *_LINKS, "splits", "merges")
FIELDS = (*_ALWAYS, "edits", "error", "format_version")
MEANING_FIELDS = ("same_meaning", "differences", "verdict", "revisions")  # a TSV lacks the last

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

    @property
    def keys(self) -> tuple[str, ...]:
        """The names of a result's fields."""
        return FIELDS + MEANING_FIELDS * self.differences

    def check(self, language: str | None) -> None:
        if self.differences:
            require_english(language, "--differences")


def kept_fields(fields: Mapping[str, Any], result_keys: Sequence[str] = FIELDS) -> dict[str, Any]:
    """Return the input's other fields. One that is named like a result's becomes `input_...`."""
    kept = {}
    for name, value in fields.items():
        new = name
        while new in result_keys or (new != name and new in fields):
            new = f"input_{new}"
        kept[new] = value
    return kept


def json_text(value: Any) -> str:
    """Write JSON that is safe in a terminal and on one line. NaN becomes null."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:  # JSON has no NaN and no infinity
        return json_text(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    return _RAW.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def pharaoh_line(result: Alignment, extras: Extras) -> str:
    """Write a result's links as one line."""
    cells = result.cells
    cells = cells[cells.kind != NEITHER if extras.possible else cells.kind == SURE]
    items = []
    for (i, j), prob, kind in zip(cells.places, cells.prob, cells.kind, strict=True):
        item = f"{i}{'-' if kind == SURE else 'p'}{j}"
        if extras.words:  # as awesome-align writes them
            words = (printable(tokens_cell([t.text])) for t in (result.source[i], result.target[j]))
            item = ("<sep>" if kind == SURE else "<p>").join(words)
        items.append(f"{item}:{prob:.4f}" if extras.probs else item)
    return " ".join(items)


def tsv_fields(result: Alignment, extras: Extras, exact: tuple | None) -> dict[str, str]:
    """Return a result's cells for a table, by column."""
    source, target = map(text_and_tokens, (result.source, result.target), exact or (None, None))
    meaning = {}
    if extras.differences:
        meaning["same_meaning"] = str(result.same_meaning)
        meaning["verdict"] = result.verdict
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


def table_line(values: Sequence[Any], format_name: str) -> str:
    """Write a row of TSV or CSV."""
    texts = (v if isinstance(v, str) else "" if v is None else json_text(v) for v in values)
    separator = SEPARATORS[format_name]
    return separator.join(text_cell(text, separator) for text in texts)
