"""Count a corpus's linked phrases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..files.jobs.progress import Reporter
from ..files.jobs.row_aligner import NumberedRows, RowAligner, Settings, chunks
from ..files.pairs.rows import Row
from ..pipeline.processes import in_processes
from ..text.spelling import normalise

Counts = Counter[tuple[str, str]]


@dataclass
class _Counting:
    aligner: RowAligner
    keep_case: bool

    def __call__(self, rows: NumberedRows) -> tuple[Counts, int, list[str]]:
        batch, counts = self.aligner(rows), Counts()
        for done in batch:
            if done.result:
                for spans in done.result.phrases:
                    old, new = (" ".join(span.text.split()) for span in spans)
                    are_marks = all(token.is_punct for span in spans for token in span)
                    if normalise(old) != normalise(new) and not are_marks:
                        counts[(old, new) if self.keep_case else (old.lower(), new.lower())] += 1
        return counts, len(batch), [done.problem for done in batch if done.is_bad and done.problem]


def count_phrases(
    rows: Iterable[Row], settings: Settings, keep_case: bool, skip: bool, n_process: int
) -> Counts:
    """Count the pairs of linked phrases that differ."""
    total = Counts()
    counting = _Counting(RowAligner(settings.load()), keep_case)
    with Reporter(skip) as report:
        for counts, pairs, problems in in_processes(counting, chunks(enumerate(rows)), n_process):
            report(pairs, problems)
            total.update(counts)
    return total
