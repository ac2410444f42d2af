"""SQuAD: its one nested object, or Hugging Face's row for each question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from spacy.language import Language

from ...errors import AlignError, quote
from .item import Item, Json, Marked, json_lines, with_confidences, with_spans

_GROUPS = ("answers", "plausible_answers")
_ROW = "-row"
_ARTICLE = "-article"  # in a paragraph's fields: its article's number and other fields


def _objects(owner: Any, key: str, place: str) -> list[dict[str, Any]]:
    found = owner.get(key)
    if not (isinstance(found, list) and all(isinstance(one, dict) for one in found)):
        raise AlignError(f"{place}: `{key}` is {quote(found)}. SQuAD has a list of objects there.")
    return found


def paragraphs_of(values: Iterable[Json]) -> Iterator[Json]:
    """Those of a nested object. Any other value stays as it is."""
    for place, value in values:
        if not (isinstance(value, dict) and "data" in value):
            yield place, value
            continue
        file = place.rpartition(", ")[0]
        for number, article in enumerate(_objects(value, "data", file), 1):
            where = f"{file}, article {number}"
            if "context" in article:
                yield where, article
                continue
            own = {name: one for name, one in article.items() if name != "paragraphs"}
            for at, paragraph in enumerate(_objects(article, "paragraphs", where), 1):
                yield f"{where}, paragraph {at}", {**paragraph, _ARTICLE: (number, own)}


def _marks(question: dict[str, Any], group: str, place: str) -> Iterator[Marked]:
    answers = question.get(group) or []
    if isinstance(answers, dict) and all(isinstance(one, list) for one in answers.values()):
        both = zip(answers.get("text", ()), answers.get("answer_start", ()), strict=False)
        answers = [{"text": text, "answer_start": start} for text, start in both]
    for answer in _objects({group: answers}, group, place):
        start, text = answer.get("answer_start"), answer.get("text")
        end = start + len(text) if isinstance(start, int) and isinstance(text, str) else None
        yield Marked(start, end, question.get("id") or "answer", text)


@dataclass
class Squad:
    whole: dict[str, Any] | None = None  # the nested object, if there is one

    name = "squad"

    @classmethod
    def read(cls, rows: Sequence[Json], nlp: Language) -> tuple[list[Item], "Squad"]:
        """An answer is a span, whose label is its question's id and whose own id is its number."""
        items = []
        for place, row in paragraphs_of(rows):
            questions = _objects(row, "qas", place) if "qas" in row else [row]
            found = [
                (group, at, mark)
                for group in _GROUPS
                for at, question in enumerate(questions)
                for mark in _marks(question, group, place)
            ]
            doc, spans = with_spans(nlp, row.get("context"), [one[2] for one in found], place)
            for (group, at, _), span in zip(found, spans, strict=True):
                span.id_ = str(at)
                doc.spans.setdefault(group, []).append(span)
            items.append(Item(place, doc, {_ROW: row}))
        return items, cls(rows[0][1] if "data" in rows[0][1] else None)

    def write(self, items: Sequence[Item]) -> bytes:
        rows = [row for item in items for row in _rows(item)]
        if self.whole is None:
            return json_lines(rows)
        data: list[Any] = []
        for article, own in groupby(rows, lambda row: row.pop(_ARTICLE, None)):
            paragraphs = list(own)
            data += [{**article[1], "paragraphs": paragraphs}] if article else paragraphs
        return json_lines([{**self.whole, "data": data}])


def _rows(item: Item) -> list[dict[str, Any]]:
    """There is none if no question is left."""
    row = {**item.fields[_ROW], "context": item.doc.text}
    questions = [
        new for at, old in enumerate(row.get("qas", [row])) if (new := _question(item, old, at))
    ]
    return [{**row, "qas": questions}] * bool(questions) if "qas" in row else questions


def _question(item: Item, old: dict[str, Any], number: int) -> dict[str, Any] | None:
    """One that has lost all its answers is dropped, or it would pass for unanswerable."""
    new = dict(old)
    for group in filter(old.__contains__, _GROUPS):
        found = [one for one in with_confidences(item.doc, group) if one[0].id_ == str(number)]
        if group == "answers" and not found and any(_marks(old, group, item.place)):
            return None
        answers = [
            {"text": span.text, "answer_start": span.start_char, "confidence": confidence}
            for span, confidence in found
        ]
        keys = "text", "answer_start", "confidence"
        by_column = {key: [answer[key] for answer in answers] for key in keys}
        new[group] = by_column if isinstance(old[group], dict) else answers
    return new
