"""Align the rows of a file, where a bad row is a result of its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.language import Language

from ..alignment import Alignment
from ..errors import AlignError
from ..formats.rows import Row
from ..pipeline.api import BATCH_SIZE, BatchAligner, rough_tokens
from ..pipeline.batching import in_batches
from ..pipeline.inputs import as_doc
from ..pipeline.loading import load_pipeline
from ..pipeline.parcels import Parcel, receive


@dataclass(frozen=True)
class Settings:
    """What it takes to load the same pipeline in another process."""

    pipeline: str | None = None
    model: str | None = None
    config: dict[str, Any] = field(default_factory=dict)

    def load(self) -> Language:
        return load_pipeline(self.pipeline, self.model, **self.config)


class Done(NamedTuple):
    number: int  # from 1
    row: Row
    result: Alignment | None
    problem: str | None  # with the place


Numbered = Sequence[tuple[int, Row]]


def chunks(rows: Iterable[tuple[int, Row]], size: int = BATCH_SIZE) -> Iterator[Numbered]:
    return in_batches(rows, size, lambda item: rough_tokens((item[1].source, item[1].target)))


class RowAligner:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.align = BatchAligner(nlp, copy=False)
        # What is wrong with the set-up shows now, and forked workers share what this loads.
        self.align([("Ready", "Set")])

    @property
    def signature(self) -> str:
        return self.align.aligner.signature(self.nlp)

    def __call__(self, rows: Numbered) -> list[Done]:
        docs, is_new, problems = [], [], {}
        for number, row in rows:
            try:
                sides = [self._doc(row.checked().source, "source"), self._doc(row.target, "target")]
            except (AlignError, TypeError) as error:
                problems[number] = str(error) if row.problem else f"{row.place}: {error}"
            else:
                docs += sides
                is_new += [not isinstance(text, Parcel) for text in (row.source, row.target)]
        results = iter(self.align.docs(docs, is_new, [0] * len(docs)))
        return [
            Done(number, row, None if number in problems else next(results), problems.get(number))
            for number, row in rows
        ]

    def _doc(self, text: Any, side: str) -> Any:
        doc = as_doc(self.nlp, receive(text, self.nlp.vocab), side, copy=False)
        self.align.aligner.check_length(doc, side)
        return doc
