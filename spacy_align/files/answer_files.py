"""Answers with their sources, in JSON or a table: plain, or as RAGAS, DeepEval, RAGTruth, QAGS."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..aligners.cells import Range
from ..errors import AlignError, quote
from ..text.lines import name_of, read_exact_lines
from .pairs.columns import choose_key, field_of, find_column
from .pairs.json_pairs import json_items, json_row
from .pairs.non_pairs import Skipped, why_no_pair
from .pairs.one_file import is_table, rows_of_table
from .pairs.rows import SAMPLE_LINES, Layout, Row
from .suffixes import has_json_suffix, suffix_of

_ANSWERS = ("answer", "response", "summary", "claim", "output", "actual_output", "target")
_SOURCES = """sources contexts retrieved_contexts retrieval_context context source documents
document passages article source_info""".split()  # noqa: SIM905
_QUESTIONS = ("question", "user_input", "input", "query")
_TEXTS = ("text", "content", "page_content")
_NAMES = ("name", "title", "id")
_ABOUT_A_TEXT = (*_NAMES, "metadata", "meta", "type", "source", "url", "score")
_PASSAGE = re.compile(r"(?m)^passage (\d+):")


class LabelledAnswer(NamedTuple):
    """An answer, with people's judgement of it."""

    text: str
    is_supported: bool
    unsupported: Sequence[Range] | None = None  # characters, where people marked those


class Labelled(NamedTuple):
    """Some sources, with the labelled answers that draw on them."""

    place: str
    sources: Any
    answers: list[LabelledAnswer]
    question: str | None = None


def _table_items(path: Path, layout: Layout) -> Iterator[tuple[str, Any]]:
    """Read a table with a header. Rows above that are a title."""
    answers = [layout.target] if layout.target else _ANSWERS
    sources = [layout.source] if layout.source else _SOURCES
    rows, skipped = rows_of_table(path, layout.encoding), Skipped(str(path))
    first = list(islice(rows, SAMPLE_LINES))
    columns = [[find_column(row.cells, *names) for names in (answers, sources)] for row in first]
    top = next((i for i, pair in enumerate(columns) if None not in pair), 0)
    header = [name.strip() for row in first[top : top + 1] for name in row.cells]
    for row in chain(first[top + 1 :], rows):
        place = f"{path}, row {row.number}"
        cells = [cell.strip() for cell in row.cells] + [""] * len(header)
        if any(row.cells[len(header) :]):
            raise AlignError(f"{place}: does not fit the header. Quote each cell with a separator.")
        texts = [cells[i] for i in columns[top] if i is not None]
        if len(texts) == 2 and (cause := why_no_pair(cells, texts, header)):
            skipped.add(place, cause)
        else:
            yield place, dict(zip(header, map(_cell_value, header, row.cells), strict=False))
    skipped.report()


def _cell_value(column: str, cell: str) -> Any:
    """Read a cell. One of sources may hold a list or a record, as JSON or as Python."""
    is_literal = cell[:1] in ("[", "{") and find_column([column], *_SOURCES) is not None
    if is_literal:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


def _items(path: Path, layout: Layout) -> Iterator[tuple[str, Any]]:
    if is_table(path):
        yield from _table_items(path, layout)
        return
    lines = read_exact_lines(path, layout.encoding)
    sample = list(islice(lines, SAMPLE_LINES))
    if any(map(str.strip, sample)):
        is_lines = "".join(sample).count("\n{") or suffix_of(path) != ".json"
        yield from json_items(sample, lines, name_of(path), ".jsonl" if is_lines else ".json")


def question_of(fields: dict[str, Any]) -> str | None:
    """Return the question among a row's fields, if there is one."""
    return question if isinstance(question := field_of(fields, *_QUESTIONS), str) else None


def _as_source(value: Any) -> Any:
    """Read one source of a row.

    An object with only a `text` and a retriever's notes on it is that text; else a record.
    """
    text = field_of(value, *_TEXTS) if isinstance(value, dict) else None
    is_text = isinstance(text, str) and sum(key.lower() not in _ABOUT_A_TEXT for key in value) == 1
    return text if is_text else value


def _sources(value: Any) -> Any:
    """Return the sources as `Sources` takes them. Those of a list keep the names that they have."""
    if not isinstance(value, list):
        return _as_source(value)
    names = [field_of(source, *_NAMES) if isinstance(source, dict) else None for source in value]
    names = [None if name in (None, "") else str(name) for name in names]
    if not any(names):
        return list(map(_as_source, value))
    return {
        name if name and name not in names[:i] else i: _as_source(source)
        for i, (name, source) in enumerate(zip(names, value, strict=True))
    }


def _row(place: str, item: Any, layout: Layout) -> Row:
    if not isinstance(item, dict):
        problem = json_row(item, place, ()).problem or ""
        problem = problem.replace('"source"', '"context"').replace("target", "answer")
        return Row(place, problem=problem)
    # DeepEval writes both. `retrieval_context` is what the model saw.
    unused = "context" if field_of(item, "retrieval_context") else "retrieval_context"
    has_rival = not layout.source and (unused == "context" or field_of(item, "context"))
    names = [name for name in item if not (has_rival and name == unused)]
    try:
        answer = choose_key(names, _ANSWERS, layout.target, "answer", "--answer-column")
        names.remove(answer)
        source = choose_key(names, _SOURCES, layout.source, "sources", "--source-column")
    except AlignError as error:
        return Row(place, fields=item, problem=str(error))
    fields = {key: value for key, value in item.items() if key not in (source, answer)}
    if not isinstance(item[answer], str) or not item[answer].strip():
        problem = f"{quote(answer)} is {quote(item[answer])}. Give the text of an answer."
    elif not isinstance(item[source], str | list | dict):
        problem = f"{quote(source)} is {quote(item[source])}. Give a text, a record, or a list."
    else:
        row = Row(place, "", item[answer], fields)
        row.source = _sources(item[source])  # as it is, since offsets index it
        return row
    return Row(place, fields=fields, problem=problem)


def read_answers(path: Path, layout: Layout) -> Iterator[Row]:
    """Yield rows whose source is what `Sources` takes, and whose target is the answer."""
    row = None
    for place, item in _items(path, layout):
        yield (row := _row(place, item, layout))
    if row is None:  # or a gate would pass
        raise AlignError(f"{name_of(path)}: holds no answers. Check that it is the right file.")


def has_labelled_answers(path: Path) -> bool:
    """Tell whether a file holds answers that people have labelled."""
    if not has_json_suffix(path):
        return False
    start = "".join(islice(read_exact_lines(path), 50))
    keys = ("summary_sentences", "supported", "unsupported", "source_info")
    return any(f'"{key}":' in start.replace('" :', '":') for key in keys)


def ragtruth_sources(source: Any) -> tuple[Any, str | None]:
    """Return the sources and the question of an article, a record, or a question with passages."""
    if not isinstance(source, dict):
        return source, None
    if not isinstance(source.get("passages"), str):
        return {"record": source}, None
    _, *parts = _PASSAGE.split(source["passages"])
    passages = dict(zip(parts[::2], parts[1::2], strict=True))
    return passages or source["passages"], source.get("question")


def _marked(text: str, spans: Any) -> LabelledAnswer:
    ranges = [(int(span["start"]), int(span["end"])) for span in spans]
    return LabelledAnswer(text, not spans, ranges)


def _of_a_corpus(place: str, item: dict[str, Any]) -> Labelled | None:
    if "summary_sentences" in item:  # QAGS, where most votes decide
        answers = []
        for sentence in item["summary_sentences"]:
            votes = [vote["response"] == "yes" for vote in sentence["responses"]]
            answers.append(LabelledAnswer(str(sentence["sentence"]), 2 * sum(votes) > len(votes)))
        return Labelled(place, str(item["article"]), answers)
    if "answers" in item:  # RAGTruth, by source
        sources, question = ragtruth_sources(item["source"])
        answers = [_marked(answer["answer"], answer["unsupported"]) for answer in item["answers"]]
        return Labelled(place, sources, answers, question)
    if "source_info" in item and "labels" in item:  # RAGTruth's two files, joined
        sources, question = ragtruth_sources(item["source_info"])
        return Labelled(place, sources, [_marked(item["response"], item["labels"])], question)
    return None


def read_labelled_answers(path: Path, layout: Layout) -> list[Labelled]:
    """Read QAGS, RAGTruth, or answers that have the field `supported`."""
    rows = []
    for place, item in _items(path, layout):
        try:
            labelled = _of_a_corpus(place, item) if isinstance(item, dict) else None
        except (KeyError, TypeError, ValueError) as error:
            message = f"{place}: is not as in QAGS or RAGTruth ({error!r}). Copy it again."
            raise AlignError(message) from None
        if labelled is None:
            row = _row(place, item, layout).checked()
            if (label := row.fields.get("supported")) not in (0, 1):
                raise AlignError(f"{place}: 'supported' is {quote(label)}. Give true or false.")
            answers = [LabelledAnswer(row.target, bool(label))]
            labelled = Labelled(place, row.source, answers, question_of(row.fields))
        rows.append(labelled)
    return rows
