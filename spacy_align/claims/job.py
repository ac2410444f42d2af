"""Check answers against their sources, as a job over a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language

from ..errors import AlignError, printable
from ..formats.documents import read_document
from ..formats.results import json_text
from ..formats.rows import Row
from ..jobs.files import FileJob
from ..jobs.language import check_language
from ..jobs.rows import AlignedRow, NumberedRows, RowAligner
from ..jobs.writers import Writer
from . import views as views
from .checking import support
from .rows import claims_as_fields, read_answers
from .sources import Sources

_OURS = ("answer", "score", "claims", "format_version", "error")


class RowChecker(RowAligner):
    def __init__(self, nlp: Language) -> None:
        super().__init__(nlp)
        self.none = Sources(nlp, {})

    def __call__(self, rows: NumberedRows) -> list[AlignedRow]:
        """Rows that follow each other with the same sources share their preparation."""
        done, texts, sources = [], None, self.none
        if rows and rows[0][0] == 1:
            check_language(self.nlp, rows[0][1].file, (row.target for _, row in rows))
        for number, row in rows:
            try:
                if row.checked().source != texts:
                    sources, texts = Sources(self.nlp, row.source), row.source
                done.append(AlignedRow(number, row, support(self.nlp, sources, _answer(row)), None))
            except AlignError as error:
                problem = str(error) if row.problem else f"{row.place}: {error}"
                done.append(AlignedRow(number, row, None, problem))
        return done


def _answer(row: Row) -> str:
    """As the file has it, since offsets index that."""
    return row.exact[1] if row.exact else row.target


@dataclass
class ClaimWriter(Writer):
    """`format` is jsonl, html or terminal."""

    def start(self) -> bytes:
        return views.page_start(self.title).encode() * (self.format == "html")

    def end(self) -> bytes:
        return views.page_end().encode() * (self.format == "html")

    def _jsonl(self, done: AlignedRow) -> str:
        fields = {f"input_{k}" if k in _OURS else k: v for k, v in done.row.fields.items()}
        if done.problem:
            return json_text(fields | {"error": done.problem})
        return json_text(fields | claims_as_fields(_answer(done.row), done.result))

    def _html(self, done: AlignedRow) -> str:
        return views.answer_section(done.row.place, done.result or [], done.problem)

    def _terminal(self, done: AlignedRow) -> str:
        if done.problem:
            return printable(f"Not checked: {done.problem}")
        text = views.claims_text(done.row.place, done.result, self.width, self.colour)
        return "\n" * (done.number > 1) + text


class AnswersJob(FileJob):
    """The inputs are a JSON Lines file, or an answer and its sources."""

    worker = RowChecker
    batch_size = 8
    worth_keeping = 50

    def read(self) -> Iterator[Row]:
        first, *others = self.inputs
        if not others:
            return read_answers(first, self.layout)
        answer, *texts = (read_document(path, self.layout.encoding).text for path in self.inputs)
        return iter([Row(str(first), dict(zip(_names(others), texts, strict=True)), answer)])


def _names(paths: Sequence[Path]) -> list[str]:
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else list(map(str, paths))
