"""Align the rows of a file, where a bad row is a result of its own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ...errors import AlignError
from ...pipeline.aligning import BATCH_SIZE, BatchAligner
from ...pipeline.as_doc import rough_tokens
from ...pipeline.batching import in_batches, pause_gc
from ...pipeline.loading import load_pipeline
from ..pairs.rows import NO_TEXTS, Row
from .language_check import check_language

_WORDS_KEPT = 50_000


@dataclass(frozen=True)
class Settings:
    """What it takes to load the same pipeline in another process."""

    pipeline: str | None = None
    model: str | None = None
    config: dict[str, Any] = field(default_factory=dict)

    @property
    def files(self) -> list[Path]:
        """Return the files that the settings name, which no output may replace."""
        names = (self.model, self.config.get("ppdb"), self.config.get("glossary"))
        return [Path(name) for name in names if isinstance(name, str) and Path(name).is_absolute()]

    def load(self) -> Language:
        return load_pipeline(self.pipeline, self.model, **self.config)

    def load_for(self, path: object, pairs: Iterable[Any]) -> Language:
        """Load the pipeline, and warn if the pairs of this file do not fit its language."""
        nlp = self.load()
        check_language(nlp, str(path), (text for p in pairs for text in (p.source, p.target)))
        return nlp


class AlignedRow(NamedTuple):
    """A row with its result, or with the reason that it has none."""

    number: int  # from 1
    row: Row
    result: Any  # an Alignment, or an answer's claims; None for a bad row
    problem: str | None  # with the place

    @property
    def is_bad(self) -> bool:
        return bool(self.problem) and self.row.problem != NO_TEXTS


NumberedRows = Sequence[tuple[int, Row]]


def chunks(rows: Iterable[tuple[int, Row]], size: int = BATCH_SIZE) -> Iterator[NumberedRows]:
    """Cut numbered rows into batches of bounded size."""
    return in_batches(rows, size, lambda item: rough_tokens((item[1].source, item[1].target)))


class RowAligner:
    """Aligns batches of rows with one pipeline."""

    def __init__(self, nlp: Language) -> None:
        self.nlp, self._has_looked = nlp, False
        self.align = BatchAligner(nlp, copy=False)
        # What is wrong with the set-up shows now, and forked workers share what this loads.
        self.align([("Ready", "Set")])

    @property
    def signature(self) -> str:
        return self.align.aligner.signature(self.nlp)

    def forgetting(self) -> AbstractContextManager:
        """Return a context for one batch.

        Once the common words are in the vocabulary, it frees a batch's further ones, but only
        if there are no other pipes, which may keep what they have seen.
        """
        is_full = len(self.nlp.vocab) > _WORDS_KEPT and len(self.nlp.pipeline) == 1
        return self.nlp.memory_zone() if is_full else nullcontext()

    def __call__(self, rows: NumberedRows) -> list[AlignedRow]:
        pairs, problems = [], {}
        with pause_gc():
            for number, row in rows:
                try:
                    pairs.append(self.align.tokenised(row.checked().source, row.target))
                except AlignError as error:
                    problems[number] = str(error) if row.problem else f"{row.place}: {error}"
        if not self._has_looked and rows and rows[0][0] <= 1:
            texts = (doc.text for pair in pairs for doc in pair.docs)
            check_language(self.nlp, rows[0][1].file, texts)
            self._has_looked = True
        results = iter(self.align.aligned(pairs))
        return [
            AlignedRow(n, row, None if n in problems else next(results), problems.get(n))
            for n, row in rows
        ]
