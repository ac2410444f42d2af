"""Carry the labels of a file's texts onto their paraphrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import AlignError
from ...files.jobs.progress import Reporter
from ...files.jobs.row_aligner import RowAligner, chunks
from ...files.pairs.rows import Row
from ...pipeline.results.packed_docs import PackedDoc
from .carrying import ENTITIES, LOW_CONFIDENCE, Carrier, Outcome, carried, group_name, words_only
from .labelled.item import Item
from .labelled.spans import REJECTED


class Projected(NamedTuple):
    """An item on its paraphrase, with what became of its spans."""

    item: Item
    outcomes: list[Outcome]

    @property
    def lost(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.problem]

    def is_complete(self, format_name: str, is_strict: bool = False) -> bool:
        """Tell whether a model would learn no false "outside" from this text in a format.

        A Doc marks the words around its entities as unknown, and SQuAD drops a question. With
        `is_strict`, any loss counts all the same.
        """
        groups = {outcome.group for outcome in self.lost} - {group_name(REJECTED)}
        if format_name == "docbin":
            return not (groups if is_strict else groups - {ENTITIES})
        if format_name == "squad":
            return not (groups and is_strict)
        return not (groups or self.item.is_partly_labelled)


def _is_same(doc: Doc, text: Any) -> bool:
    if isinstance(text, str):
        return text.strip() == doc.text.strip()
    return list(map(str, text)) == [token.text for token in doc]


def project_items(
    nlp: Language, items: Sequence[Item], texts: Sequence[Any], carrier: Carrier
) -> Iterator[Projected]:
    """Yield each item on its paraphrase."""

    def plain(text: Any) -> Any:
        return PackedDoc.of(words_only(text)) if isinstance(text, Doc) else text

    pairs = list(zip(items, texts, strict=True))
    rows = (Row(item.place, plain(item.doc), plain(text)) for item, text in pairs)
    aligner = RowAligner(nlp)
    are_same = [_is_same(item.doc, text) for item, text in pairs]
    # One answer for the whole file, so that all its rows have the same fields.
    is_rewritten = not all(are_same)
    with Reporter(skip=False) as report:
        for chunk in chunks(enumerate(rows, 1)):
            for done in aligner(chunk):
                if done.result is None:
                    raise AlignError(done.problem)
                item, is_same = items[done.number - 1], are_same[done.number - 1]
                doc, outcomes = carrier(item.doc, None if is_same else done.result)
                origins = {
                    group: [i for i, *_ in carried(of_group)]
                    for group, of_group in groupby(outcomes, lambda outcome: outcome.group)
                }
                moved = item._replace(doc=doc, origins=origins, is_rewritten=is_rewritten)
                yield Projected(moved, outcomes)
            report(len(chunk), [])


def check_losses(projected: Sequence[Projected], files: str) -> None:
    """Refuse a run in which most labelled texts lose all their labels."""
    labelled = [text for text in projected if text.outcomes]
    emptied = [text for text in labelled if len(text.lost) == len(text.outcomes)]
    if 2 * len(emptied) <= len(labelled):
        return
    causes = Counter(outcome.problem for text in emptied for outcome in text.lost)
    fix = "Are the two files in the same order, with no header or missing line?"
    if causes.most_common(1)[0][0] == LOW_CONFIDENCE:
        fix = "Lower --min-confidence."
    raise AlignError(
        f"{files}: {len(emptied):,} of {len(labelled):,} labelled texts lose all their labels, "
        f"first at {emptied[0].item.place}, so nothing was written. {fix}"
    )


def report_row(number: int, outcome: Outcome) -> dict[str, Any] | None:
    """Describe a span that was left out or reworded. `start` and `end` count tokens."""
    span, new = outcome.span, outcome.projected
    if new and not outcome.problem and _letters(span.text) == _letters(new.text):
        return None
    return {
        "doc": number,
        "group": outcome.group,
        "label": span.label_,
        "text": span.text,
        "start": span.start,
        "end": span.end,
        "reason": outcome.problem or "reworded",
        "carried": not outcome.problem,
        "new_text": new and new.text,
        "confidence": outcome.confidence,
    }


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
