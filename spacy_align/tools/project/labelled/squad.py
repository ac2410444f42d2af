"""SQuAD: its one nested object, or Hugging Face's row for each question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Any

from spacy.language import Language
from spacy.tokens import Span

from ....errors import AlignError, quote
from .item import Item, Marked, with_origins, with_spans
from .json_files import Json
from .offsets import counts_utf16, points_into, whole_number

_GROUPS = ("answers", "answer", "plausible_answers")
_STARTS = ("answer_start", "start", "start_char", "offset")
_ROW = "-row"
_ARTICLE = "-article"  # in a paragraph's fields: its article's number and other fields


def _objects(owner: Any, key: str, place: str) -> list[dict[str, Any]]:
    objects = owner.get(key)
    if not (isinstance(objects, list) and all(isinstance(entry, dict) for entry in objects)):
        raise AlignError(
            f"{place}: `{key}` is {quote(objects)}. SQuAD has a list of objects there."
        )
    return objects


def paragraphs_of(values: Iterable[Json]) -> Iterator[Json]:
    """Yield the paragraphs of a nested object. Any other value stays as it is."""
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
            fields = {name: field for name, field in article.items() if name != "paragraphs"}
            for position, paragraph in enumerate(_objects(article, "paragraphs", where), 1):
                yield f"{where}, paragraph {position}", {**paragraph, _ARTICLE: (number, fields)}


def _answers(question: dict[str, Any], group: str, place: str) -> list[dict[str, Any]]:
    """Read a list of answers, a single one, or Hugging Face's list for each field."""
    answers = question.get(group) or []
    if isinstance(answers, dict) and all(isinstance(column, list) for column in answers.values()):
        rows = zip_longest(*answers.values())
        return [dict(zip(answers, row, strict=True)) for row in rows]
    if group == "answer" and not points_into(group, answers):
        return []  # free text
    return _objects({group: [answers] if isinstance(answers, dict) else answers}, group, place)


def _start_key(answer: dict[str, Any]) -> str:
    return next(filter(answer.__contains__, _STARTS), _STARTS[0])


def _marks(question: dict[str, Any], group: str, place: str) -> Iterator[Marked]:
    for answer in _answers(question, group, place):
        start, text = whole_number(answer.get(_start_key(answer))), answer.get("text")
        end = start + len(text) if isinstance(start, int) and isinstance(text, str) else None
        yield Marked(start, end, question.get("id") or "answer", text)


@dataclass
class Squad:
    """Reads and writes questions with their answers' places in a context."""

    whole: dict[str, Any] | None = None  # the nested object, if there is one

    name = "squad"

    @classmethod
    def read(cls, rows: Sequence[Json], nlp: Language) -> tuple[list[Item], "Squad"]:
        """Read rows of questions and answers.

        An answer is a span, whose label is its question's id and whose own id is its number.
        """
        read = []
        for place, row in paragraphs_of(rows):
            questions = _objects(row, "qas", place) if "qas" in row else [row]
            for name, value in (field for owner in (row, *questions) for field in owner.items()):
                is_read = name in (*_GROUPS, "qas", _ARTICLE)
                if not is_read and points_into(name, value, len(str(row.get("context")))):
                    raise AlignError(
                        f"{place}: `{name}` holds offsets, which cannot be carried. Remove "
                        'it, or write it as `answers`: [{"text": "...", "answer_start": 0}].'
                    )
            answers = [
                (group, i, mark)
                for group in _GROUPS
                for i, question in enumerate(questions)
                for mark in _marks(question, group, place)
            ]
            read.append((place, row, answers))
        is_utf16 = counts_utf16(
            (place, row.get("context"), [mark for *_, mark in answers])
            for place, row, answers in read
        )
        items = []
        for place, row, answers in read:
            text, marks = row.get("context"), [answer[2] for answer in answers]
            doc, spans = with_spans(nlp, text, marks, place, is_utf16)
            for (group, index, _), span in zip(answers, spans, strict=True):
                span.id_ = str(index)
                doc.spans.setdefault(group, []).append(span)
            items.append(Item(place, doc, {_ROW: row}, native=["questions"]))
        return items, cls(rows[0][1] if "data" in rows[0][1] else None)

    def write(self, items: Sequence[Item]) -> list[Any]:
        rows = [row for item in items for row in _rows(item)]
        if self.whole is None:
            return rows
        data: list[Any] = []
        for article, group in groupby(rows, lambda row: row.pop(_ARTICLE, None)):
            paragraphs = list(group)
            data += [{**article[1], "paragraphs": paragraphs}] if article else paragraphs
        return [{**self.whole, "data": data}]


def _rows(item: Item) -> list[dict[str, Any]]:
    """Write an item as rows. There is none if no question is left."""
    row = {**item.fields[_ROW], "context": item.doc.text}
    asked = row.get("qas", [row])
    carried: dict[tuple[int, str], list[dict[str, Any]]] = {}
    for group in _GROUPS:
        given = [answer for question in asked for answer in _answers(question, group, item.place)]
        for index, span, confidence in with_origins(item, group):
            answer = _moved(given[index], span) | {"confidence": confidence}
            carried.setdefault((int(span.id_), group), []).append(answer)
    questions = [
        new
        for i, old in enumerate(asked)
        if (new := _question(old, {g: carried.get((i, g), []) for g in _GROUPS}, item.place))
    ]
    if "qas" not in row:
        return questions
    return [{**row, "qas": questions}] if questions or not asked else []


def _moved(answer: dict[str, Any], span: Span) -> dict[str, Any]:
    """Move an answer's offsets to a Span.

    An end is moved by as much as the span's end, whether or not it counts the last character.
    """
    start = _start_key(answer)
    answer = {k: whole_number(v) if k == start or "end" in k else v for k, v in answer.items()}
    shift = span.end_char - answer[start] - len(answer["text"])
    return {
        key: value + shift if "end" in key and type(value) is int else value
        for key, value in answer.items()
        if key in (start, "end", "answer_end", "end_char") or not points_into(key, value)
    } | {"text": span.text, start: span.start_char}


def _question(
    old: dict[str, Any], carried: dict[str, list[dict[str, Any]]], place: str
) -> dict[str, Any] | None:
    """Give a question its carried answers.

    One that has lost all its answers is dropped, or it would pass for unanswerable.
    """
    new = dict(old)
    for group, answers in carried.items():
        if not _answers(old, group, place):
            continue
        if not answers and group != "plausible_answers":
            return None
        if isinstance(old[group], list):
            new[group] = answers
        elif isinstance(old[group]["text"], list):
            keys = answers[0] if answers else old[group]
            new[group] = {key: [answer.get(key) for answer in answers] for key in keys}
        else:
            new[group] = next(iter(answers), None)
    return new
