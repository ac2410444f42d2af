"""Each output format, as the bytes of a batch of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...errors import AlignError
from .. import m2
from ..pairs.docbin import FIELDS_KEY, docs_to_bytes
from ..pairs.rows import Row
from ..result_lines import (
    MEANING_FIELDS,
    SEPARATORS,
    TSV_COLUMNS,
    Extras,
    json_text,
    kept_fields,
    pharaoh_line,
    table_line,
    tsv_fields,
)
from .row_aligner import AlignedRow, NumberedRows, RowAligner


def as_item(done: AlignedRow, extras: Extras) -> dict[str, Any]:
    """Return a row's own fields and its result's, as one JSON object."""
    fields = kept_fields(done.row.fields, extras.keys)
    if done.result is None:
        return fields | {"error": done.problem}
    return fields | done.result._fields(extras.edits, extras.differences, done.row.exact)


@dataclass
class Writer:
    """Turns results into bytes.

    `format` is jsonl, json (a list), pharaoh, tsv, csv, m2 or docbin. A tool adds its own.
    """

    format: str
    extras: Extras = field(default_factory=Extras)
    columns: Sequence[str] = ()  # of a TSV, before ours

    def take_columns(self, rows: Sequence[Row]) -> None:
        kept = (kept_fields(row.fields, self.extras.keys) for row in rows if not row.problem)
        self.columns = list(dict.fromkeys(name for fields in kept for name in fields))

    @property
    def _header(self) -> list[str]:
        return [*self.columns, *TSV_COLUMNS, *MEANING_FIELDS[:-1] * self.extras.differences]

    def failures(self, batch: Sequence[AlignedRow]) -> int:
        """Count the rows that are to fail the command, although they are written."""
        return 0

    def start(self) -> bytes:
        if self.format in SEPARATORS:
            return table_line(self._header, self.format).encode() + b"\n"
        return b"[\n" if self.format == "json" else b""

    def end(self) -> bytes:
        return b"]\n" if self.format == "json" else b""

    def __call__(self, batch: Sequence[AlignedRow]) -> bytes:
        if self.format == "docbin":
            return docs_to_bytes(map(_doc, batch))
        return "".join(getattr(self, f"_{self.format}")(done) + "\n" for done in batch).encode()

    def _jsonl(self, done: AlignedRow) -> str:
        return json_text(as_item(done, self.extras))

    def _json(self, done: AlignedRow) -> str:
        return ("," if done.number > 1 else "") + self._jsonl(done)

    def _pharaoh(self, done: AlignedRow) -> str:
        return "" if done.result is None else pharaoh_line(done.result, self.extras)

    def _m2(self, done: AlignedRow) -> str:
        return m2.EMPTY if done.result is None else m2.m2_block(done.result)

    def _tsv(self, done: AlignedRow) -> str:
        fields = kept_fields(done.row.fields, self.extras.keys)
        if done.result is not None and (new := fields.keys() - set(self.columns)):
            raise AlignError(
                f"{done.row.place}: has the field {min(new)!r}, which the first rows lack, so the "
                "table has no column for it. Use --format jsonl."
            )
        if done.result is not None:
            fields |= tsv_fields(done.result, self.extras, done.row.exact)
        fields["error"] = done.problem
        return table_line([fields.get(name) for name in self._header], self.format)

    _csv = _tsv


def _doc(done: AlignedRow) -> Doc:
    doc = Doc(Vocab()) if done.result is None else done.result.source
    fields = kept_fields(done.row.fields) | ({"error": done.problem} if done.problem else {})
    if fields:
        doc.user_data[FIELDS_KEY] = json_text(fields)
    return doc


class OutputBatch(NamedTuple):
    """The output for some rows, and what went wrong in them."""

    data: bytes
    count: int  # type: ignore[assignment]
    problems: list[str]
    failures: int = 0


@dataclass
class BatchWriter:
    """All the work on a batch, which is what a worker process runs."""

    aligner: RowAligner
    writer: Writer
    skip: bool

    def __call__(self, rows: NumberedRows) -> OutputBatch:
        with self.aligner.forgetting():
            return self._write(self.aligner(rows))

    def _write(self, batch: list[AlignedRow]) -> OutputBatch:
        problems = [done.problem for done in batch if done.is_bad and done.problem]
        if problems and not self.skip:
            batch = batch[: [done.problem for done in batch].index(problems[0])]
        return OutputBatch(self.writer(batch), len(batch), problems, self.writer.failures(batch))
