"""Check answers against their sources, as a job over a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...errors import AlignError, printable
from ...files.answer_files import question_of, read_answers
from ...files.documents.any_format import read_whole_text
from ...files.jobs.file_job import FileJob
from ...files.jobs.language_check import check_language
from ...files.jobs.row_aligner import AlignedRow, NumberedRows, RowAligner
from ...files.jobs.writers import Writer
from ...files.pairs.rows import Row
from ...files.result_lines import json_text, kept_fields
from ...meaning.claims.claim import Claims
from ...views.templates import macros
from . import page
from .json_fields import claims_as_fields
from .sources import Sources
from .supporting import support
from .terminal import claims_text

_RESULT_KEYS = ("answer", "score", "answer_score", "claims", "format_version", "error")


class RowChecker(RowAligner):
    """Checks batches of answers with one pipeline."""

    def __call__(self, rows: NumberedRows) -> list[AlignedRow]:
        """Check a batch of answers.

        Rows that follow each other with the same sources share their preparation.
        """
        done, given = [], None
        if rows and rows[0][0] == 1:
            texts = (row.target for _, row in rows)
            check_language(self.nlp, rows[0][1].file, texts, "`support` is for English only.")
        for number, row in rows:
            try:
                if row.checked().source != given or given is None:
                    sources, given = Sources(self.nlp, row.source), row.source
                claims = support(self.nlp, sources, _answer(row), question_of(row.fields))
                done.append(AlignedRow(number, row, claims, None))
            except AlignError as error:
                problem = str(error) if row.problem else f"{row.place}: {error}"
                done.append(AlignedRow(number, row, None, problem))
        return done


def _answer(row: Row) -> str:
    """Return an answer as the file has it, since offsets index that."""
    return row.exact[1] if row.exact else row.target


@dataclass
class ClaimWriter(Writer):
    """Writes checked answers. `format` is jsonl, json, html or terminal."""

    title: str = "spacy-align"
    width: int = 80
    colour: bool = False
    fail_under: float | None = field(default=None, repr=False)

    def failures(self, batch: Sequence[AlignedRow]) -> int:
        """Count the answers below `fail_under`. One that was not checked or miscites fails too."""
        if self.fail_under is None:
            return 0
        scored = (done.result for done in batch if not done.problem)
        passing = (claims for claims in scored if claims.score >= self.fail_under)
        return len(batch) - sum(not any(claim.miscited for claim in claims) for claims in passing)

    def start(self) -> bytes:
        is_page = self.format == "html"
        return macros(page.TEMPLATE).start(self.title).encode() if is_page else super().start()

    def end(self) -> bytes:
        return macros(page.TEMPLATE).end().encode() if self.format == "html" else super().end()

    def _jsonl(self, done: AlignedRow) -> str:
        fields = kept_fields(done.row.fields, _RESULT_KEYS)
        if done.problem:
            return json_text(fields | {"error": done.problem})
        return json_text(fields | claims_as_fields(_answer(done.row), done.result))

    def _html(self, done: AlignedRow) -> str:
        return page.answer_section(done.row.place, done.result or Claims(), done.problem)

    def _terminal(self, done: AlignedRow) -> str:
        if done.problem:
            return printable(f"Not checked: {done.problem}")
        text = claims_text(done.row.place, done.result, self.width, self.colour)
        return ("\n" if done.number > 1 else "") + text


class AnswersJob(FileJob):
    """The inputs are JSON Lines or a table, or an answer and its sources."""

    worker = RowChecker
    batch_size = 8
    worth_keeping = 50

    def read(self) -> Iterator[Row]:
        first, *others = self.inputs
        if not others:
            return read_answers(first, self.layout)
        answer, *texts = (read_whole_text(path, self.layout.encoding) for path in self.inputs)
        are_distinct = len({path.name for path in others}) == len(others)
        names = [path.name if are_distinct else str(path) for path in others]
        return iter([Row(str(first), dict(zip(names, texts, strict=True)), answer)])
