"""One stream of pairs to one output, in order."""

import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from spacy.tokens import DocBin

from ..errors import AlignError
from ..formats.inputs import read_rows
from ..formats.output import writing
from ..formats.rows import SAMPLE_LINES, Layout
from ..pipeline.processes import in_processes
from ..terminal import printable
from . import progress, resuming
from .rows import RowAligner, Settings, chunks
from .writers import Task, Writer, Written

_CHECKPOINT_SECONDS = 1.0
_WORTH_KEEPING = 1000  # pairs; a job that fails before that leaves nothing behind


@dataclass
class FileJob:
    inputs: Sequence[Path]
    output: Path | None
    settings: Settings
    writer: Writer
    layout: Layout
    tokenized: bool = False
    skip: bool = False
    n_process: int = 1

    def run(self, resume: bool = False) -> None:
        output = self.output
        to_file = (
            output is not None and str(output) != "-" and (output.is_file() or not output.exists())
        )
        resumable = (
            to_file
            and self.writer.format != "docbin"
            and all(path.is_file() for path in self.inputs)
        )
        self.rows = read_rows(self.inputs, self.layout, self.tokenized)
        first = list(islice(self.rows, SAMPLE_LINES if self.writer.format == "tsv" else 1))
        self.rows = chain(first, self.rows)
        if resume and not resumable:
            raise AlignError(
                "--resume needs input files and an output file, in any format but docbin. Name the "
                "output with -o, and read from no pipe."
            )
        if first and not self.skip:
            first[0].checked()
        self.writer.take_columns(first)
        self.task = Task(RowAligner(self.settings.load()), self.writer, self.skip)
        if output is not None and resumable:
            self._to_file(output.resolve(), resume)
        else:
            self._to_stream()

    def _batches(self, done: int) -> Iterator[Written]:
        batches = chunks(islice(enumerate(self.rows, 1), done, None))
        with progress.Reporter(
            self.skip, done, self.output is None and sys.stdout.isatty()
        ) as report:
            for written in in_processes(self.task, batches, self.n_process):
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
        """Results gather in a hidden file, beside a note of how much of it is whole."""
        partial, note = (
            output.with_name(f".{output.name[:200]}.{end}") for end in ("partial", "progress")
        )
        job = resuming.identity(
            self.inputs, self.task.aligner.signature, (self.writer, self.layout, self.tokenized)
        )
        with resuming.locked(partial, output) as stream:
            state = {"pairs": 0, "bytes": 0}
            if resume and note.exists():
                state = resuming.load(note, job, output)
                # The job had ended, or the file is lost.
                if state["bytes"] > partial.stat().st_size:
                    state = {"pairs": 0, "bytes": 0}
            elif resume:
                print(
                    f"Nothing to resume for {printable(str(output))}: starting from the first"
                    " pair.",
                    file=sys.stderr,
                )
            if not state["pairs"]:
                note.unlink(missing_ok=True)
            done, saved = state["pairs"], 0.0
            try:
                stream.truncate(state["bytes"])
                stream.write(b"" if state["pairs"] else self.writer.start())
                for written in self._batches(done):
                    stream.write(written.data)
                    done += written.count
                    if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                        stream.flush()
                        os.fsync(stream.fileno())
                        resuming.save(note, {**job, "pairs": done, "bytes": partial.stat().st_size})
                        saved = time.monotonic()
                stream.write(self.writer.end())
                stream.flush()
                os.fsync(stream.fileno())
                if output.exists():
                    shutil.copymode(output, partial)
            except BaseException as error:
                if isinstance(error, OSError):
                    raise AlignError(
                        f"{output}: cannot be written ({error.strerror}). Make room, and go on with"
                        " --resume."
                    ) from None
                if done < _WORTH_KEEPING or not note.exists():
                    partial.unlink()
                    note.unlink(missing_ok=True)
                raise
        partial.replace(output)
        note.unlink(missing_ok=True)
