"""Many files of pairs to a folder of parts. A part is whole or absent, so it can be made again."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from ...errors import AlignError, tell
from ...pipeline.processes import in_processes
from ..output import cannot_write, locked, writing
from ..pairs import parquet
from ..pairs.inputs import read_rows
from ..pairs.rows import Layout, Row
from ..result_lines import Extras, json_text, kept_fields
from ..suffixes import JSON_SUFFIXES, suffix_of
from . import progress, resuming
from .row_aligner import RowAligner, Settings, chunks
from .writers import as_item

# Arrow, Ray and Spark pass over names that start with an underscore.
JOB, SUCCESS, ERRORS, _PENDING_ERRORS = "_job.json", "_SUCCESS", "_errors.jsonl", "_errors"
_SUFFIXES = (*JSON_SUFFIXES, ".parquet", ".pq", ".tsv", ".csv", ".xlsx")


def files_in(folder: Path) -> list[Path]:
    """List the files of pairs in a folder, and name those that are passed over."""

    def is_hidden(path: Path) -> bool:
        return any(part.startswith(("_", ".", "~$")) for part in path.relative_to(folder).parts)

    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and not is_hidden(path)]
    known = [path for path in paths if suffix_of(path) in _SUFFIXES]
    if not known:
        raise AlignError(
            f"{folder}: holds no file of pairs. Their names must end in {', '.join(_SUFFIXES)}."
        )
    for path in sorted(set(paths) - set(known)):
        tell(f"Not read, as its name ends in no known format: {path}")
    return known


class Shard(NamedTuple):
    """The rows of one part of the output."""

    name: str
    file: Path
    rows: list[Row]


@dataclass(frozen=True)
class FolderJob:
    """A run that writes its results in parts, into a folder.

    Each of `inputs` is one file of pairs, or two of parallel lines.
    """

    inputs: Sequence[Sequence[Path]]
    output: Path
    settings: Settings
    format: str  # jsonl or parquet
    layout: Layout
    tokenized: bool = False
    extras: Extras = field(default_factory=Extras)
    skip: bool = True
    part_size: int = 1000

    def parts(self, number: int) -> Iterator[Shard]:
        """Yield the parts of one input that are still to be made."""
        shared = parquet.partitions(self.inputs[number][0])
        rows = read_rows(self.inputs[number], self.layout, self.tokenized)
        rows = (replace(row, fields=shared | row.fields) if shared else row for row in rows)
        for part_number in count():
            if not (part_rows := list(islice(rows, self.part_size))):
                return
            name = f"part-{number:05}-{part_number:07}"
            if not (self.output / f"{name}.{self.format}").exists():
                yield Shard(name, self.inputs[number][0], part_rows)

    def run(self, engine: "Engine", resume: bool) -> None:
        files = [path for paths in self.inputs for path in paths]
        if any(self.output.resolve() in path.resolve().parents for path in files):
            raise AlignError(f"{self.output}: holds an input. Choose another folder for results.")
        worker = Worker(self)
        options = self.format, self.layout, self.tokenized, self.extras.edits, self.part_size
        meaning = ("differences",) if self.extras.differences else ()
        job = resuming.identity(files, worker.aligner.signature, options + meaning, self.layout)
        self._prepare(job, resume)
        with locked(self.output / "_lock", self.output), progress.Reporter(self.skip) as report:
            if not (self.output / SUCCESS).exists():
                (self.output / _PENDING_ERRORS).mkdir(exist_ok=True)
                for pairs in engine(worker):
                    report(pairs)
                self._finish()
        shutil.rmtree(self.output / _PENDING_ERRORS, ignore_errors=True)
        if (errors := self.output / ERRORS).exists():
            tell(f"Some rows were bad. They are in {errors}.")

    def _prepare(self, job: dict, resume: bool) -> None:
        if resume and (self.output / JOB).exists():
            resuming.load(self.output / JOB, job, self.output)
            return
        held = (p for p in self.output.glob("*") if not p.name.endswith((".partial", ".lock")))
        if self.output.exists() and (not self.output.is_dir() or any(held)):
            fix = "Go on with --resume, or name" if (self.output / JOB).exists() else "Name"
            raise AlignError(f"{self.output}: exists, and is no empty folder. {fix} a new folder.")
        try:
            self.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(self.output, error) from None
        resuming.save(self.output / JOB, job)

    def _finish(self) -> None:
        if self.format == "parquet":
            parquet.give_one_schema(sorted(self.output.glob("part-*.parquet")))
        if pending := sorted((self.output / _PENDING_ERRORS).glob("part-*.jsonl")):
            with writing(self.output / ERRORS) as stream:
                for path in pending:
                    stream.write(path.read_bytes())
        # Those of killed workers
        for path in [*self.output.glob(".*.partial"), *self.output.glob(".*.lock")]:
            path.unlink(missing_ok=True)
        (self.output / SUCCESS).touch()


class Worker:
    """Loads the pipeline once, and writes parts."""

    def __init__(self, job: FolderJob) -> None:
        self.job, self.aligner = job, RowAligner(job.settings.load())
        job.extras.check(self.aligner.nlp.lang)

    def __call__(self, part: Shard) -> int:
        items: list[dict] = []
        errors: list[dict] = []
        for chunk in chunks(enumerate(part.rows)):
            with self.aligner.forgetting():
                for done in self.aligner(chunk):
                    if done.is_bad and not self.job.skip:
                        raise AlignError(done.problem)
                    (errors if done.problem else items).append(as_item(done, self.job.extras))
        # The part comes last, since it is the sign that all is done.
        if errors:
            with writing(self.job.output / _PENDING_ERRORS / f"{part.name}.jsonl") as stream:
                stream.write(_lines(errors))
        with writing(self.job.output / f"{part.name}.{self.job.format}") as stream:
            is_parquet = self.job.format == "parquet"
            stream.write(self._parquet(part, items) if is_parquet else _lines(items))
        return len(part.rows)

    def _parquet(self, part: Shard, items: list[dict]) -> bytes:
        types = parquet.column_types(part.file) if parquet.is_parquet(part.file) else {}
        used = next((row.fields for row in part.rows if not row.problem), {})
        kept = kept_fields({n: types[n] for n in types if n in used}, self.job.extras.keys)
        table = parquet.as_table(items, kept | parquet.result_types(self.job.extras))
        return parquet.table_bytes(table)


def _lines(items: Iterable[dict]) -> bytes:
    return "".join(json_text(item) + "\n" for item in items).encode()


# Makes every missing part, and reports the number of pairs of each
Engine = Callable[[Worker], Iterable[int]]


def local_engine(n_process: int) -> Engine:
    """Return an engine that makes the parts in this machine's processes."""

    def run(worker: Worker) -> Iterable[int]:
        parts = (part for i in range(len(worker.job.inputs)) for part in worker.job.parts(i))
        return in_processes(worker, parts, n_process)

    return run
