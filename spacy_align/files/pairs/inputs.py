"""The rows of whatever a user names as input."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab

from ...errors import AlignError
from ...pipeline.extensions import get_partner
from ...pipeline.results.packed_docs import PackedDoc, pack_doc, unpack_doc
from ...text.lines import name_of
from ...text.spreadsheet import text_from_cell, tokens_from_cell, unguarded
from ..result_lines import FIELDS, MEANING_FIELDS
from .docbin import FIELDS_KEY, is_docbin, read_docs
from .non_pairs import Skipped
from .one_file import read_pairs
from .parallel import read_parallel_pairs
from .parquet import is_parquet, read_parquet
from .rows import NO_TEXTS, Layout, Row


def read_rows(paths: Sequence[Path], layout: Layout, tokenized: bool) -> Iterator[Row]:
    """Read one file of pairs, or two of parallel lines.

    With `tokenized`, texts are split at spaces.
    """
    if len(paths) > 2:
        raise AlignError(f"{len(paths)} files were named. Give one or two, or a folder.")
    if len(paths) == 2:
        rows = read_parallel_pairs(paths[0], paths[1], layout.encoding)
    elif is_parquet(paths[0]):
        rows = read_parquet(paths[0], layout)
    elif is_docbin(paths[0]):
        rows = _docbin_rows(paths[0])
    else:
        rows = read_pairs(paths[0], layout)
    skipped = Skipped(name_of(paths[0]))
    for row in rows:
        if {"source_tokens", "target_tokens", "links", "probs"} <= row.fields.keys():
            row = _from_result(row)
        if tokenized:
            a, b = (t.split() if isinstance(t, str) else t for t in (row.source, row.target))
            row = Row(row.place, a, b, row.fields, row.problem)
        if row.is_empty:
            row.problem = NO_TEXTS
            skipped.add(row.place, NO_TEXTS)
        yield row
    skipped.report()


def _from_result(row: Row) -> Row:
    """Keep the tokens of a row that `align` wrote, and drop its old result."""
    has_meaning = row.fields.keys() >= set(MEANING_FIELDS[:2])
    result_keys = FIELDS + MEANING_FIELDS if has_meaning else FIELDS
    fields = {name: value for name, value in row.fields.items() if name not in result_keys}
    if row.fields.get("error"):
        problem = f"was not aligned before ({row.fields['error']}). Mend or remove it."
        return replace(row, fields=fields, problem=problem)
    if isinstance(row.fields["links"], str):
        fields = {name: unguarded(str(value)) for name, value in fields.items()}
    sides: list[Any] = []
    for side, text in zip(("source", "target"), row.exact or (row.source, row.target), strict=True):
        if isinstance(tokens := row.fields[f"{side}_tokens"], str):
            tokens = tokens_from_cell(tokens)
            text = text_from_cell(text, tokens) if isinstance(text, str) else text
        is_split = isinstance(text, str) and tokens == text.split(" ")
        sides.append(tokens if is_split else text)
    return Row(row.place, sides[0], sides[1], fields, row.problem)


def _docbin_rows(path: Path) -> Iterator[Row]:
    for place, doc in read_docs(path, Vocab()):
        try:
            partner = get_partner(doc)
        except AlignError as error:
            yield Row(place, problem=str(error))
            continue
        fields = json.loads(doc.user_data.pop(FIELDS_KEY, "{}"))
        if partner is None:
            fix = "Make the Docs with `spacy_align.pair`, and save them with store_user_data=True."
            yield Row(place, fields=fields, problem=f"has no partner. {fix}")
        else:
            alone = unpack_doc(pack_doc(partner), partner.vocab)
            yield Row(place, PackedDoc.of(doc), PackedDoc.of(alone), fields)
