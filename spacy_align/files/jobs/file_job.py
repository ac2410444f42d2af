"""One stream of pairs to one output, in order."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import ClassVar

from spacy.tokens import DocBin

from ...errors import AlignError, tell
from ...pipeline.aligning import BATCH_SIZE
from ...pipeline.processes import in_processes
from ..output import beside, has_stopped_work, is_replaceable, writing
from ..pairs.inputs import read_rows
from ..pairs.rows import SAMPLE_LINES, Layout, Row
from ..result_lines import SEPARATORS
from . import progress, resuming
from .row_aligner import RowAligner, Settings, chunks
from .writers import BatchWriter, OutputBatch, Writer

_CHECKPOINT_SECONDS = 1.0


@dataclass
class FileJob:
    """Reads rows, works on them in batches, and writes the results in order."""

    inputs: Sequence[Path]
    output: Path | None
    settings: Settings
    writer: Writer
    layout: Layout
    tokenized: bool = False
    skip: bool = False
    n_process: int = 1

    worker: ClassVar[type[RowAligner]] = RowAligner
    batch_size: ClassVar[int] = BATCH_SIZE
    worth_keeping: ClassVar[int] = 1000  # rows; a job that fails before that leaves nothing behind

    def read(self) -> Iterator[Row]:
        return read_rows(self.inputs, self.layout, self.tokenized)

    def run(self, resume: bool = False) -> None:
        output, self.failures = self.output, 0
        are_files = is_replaceable(output) and all(path.is_file() for path in self.inputs)
        resumable = are_files and self.writer.format != "docbin"
        self.rows = self.read()
        first = list(islice(self.rows, SAMPLE_LINES if self.writer.format in SEPARATORS else 1))
        self.rows = chain(first, self.rows)
        if resume and not resumable:
            raise AlignError(
                "--resume needs input files and an output file, in any format but docbin. Name the "
                "output with -o, and read from no pipe."
            )
        if first and not (self.skip or first[0].is_empty):
            first[0].checked()
        self.writer.take_columns(first)
        nlp = self.settings.load()
        self.writer.extras.check(nlp.lang)
        self.task = BatchWriter(self.worker(nlp), self.writer, self.skip)
        if output is not None and resumable:
            self._to_file(output.resolve(), resume)
        else:
            self._to_stream()

    def _batches(self, done: int) -> Iterator[OutputBatch]:
        batches = chunks(islice(enumerate(self.rows, 1), done, None), self.batch_size)
        is_quiet = self.output is None and sys.stdout.isatty()
        with progress.Reporter(self.skip, done, is_quiet) as report:
            for written in in_processes(self.task, batches, self.n_process):
                self.failures += written.failures
                yield written
                report(written.count, written.problems)

    def _to_stream(self) -> None:
        with writing(self.output) as stream:
            if self.writer.format == "docbin":
                whole = DocBin(store_user_data=True)
                for written in self._batches(0):
                    whole.merge(DocBin(store_user_data=True).from_bytes(written.data))
                stream.write(whole.to_bytes())
                return
            stream.write(self.writer.start())
            for written in self._batches(0):
                stream.write(written.data)
                stream.flush()
            stream.write(self.writer.end())

    def _to_file(self, output: Path, resume: bool) -> None:
        """Run the job into a file.

        Results gather in a hidden file, beside a note of how much of it is whole.
        """
        note = beside(output, "progress")
        meaning = ["differences"] if self.writer.extras.differences else []
        options = (self.writer, self.layout, self.tokenized, *meaning)
        job = resuming.identity(self.inputs, self.task.aligner.signature, options, self.layout)
        done, size, saved, has_begun = 0, 0, 0.0, False

        def keep() -> bool:
            if has_begun and done < self.worth_keeping:
                note.unlink(missing_ok=True)
            return note.exists()

        with writing(output, keep, resume) as stream:
            if resume and has_stopped_work(output):
                state = resuming.load(note, job, output)
                if state["bytes"] <= stream.tell():  # else the job had ended, or the file is lost
                    done, size = state["pairs"], state["bytes"]
                    self.failures = state.get("failures", 0)
            elif resume:
                tell(f"Nothing to resume for {output}: starting from the first pair.")
            has_begun = True
            if not done:
                note.unlink(missing_ok=True)
            stream.truncate(size)
            stream.write(b"" if done else self.writer.start())
            for batch in self._batches(done):
                stream.write(batch.data)
                done += batch.count
                if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    stream.flush()
                    os.fsync(stream.fileno())
                    state = {"pairs": done, "bytes": os.fstat(stream.fileno()).st_size}
                    resuming.save(note, job | state | {"failures": self.failures})
                    saved = time.monotonic()
            stream.write(self.writer.end())
        note.unlink(missing_ok=True)
