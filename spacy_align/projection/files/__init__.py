"""Texts with labelled spans, in the formats of NER and question answering."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import AlignError, quote
from ...formats.docbin import docs_to_bytes, is_docbin, read_docs
from ...formats.pairs import suffix_of
from ...text.files import BAD_BYTES, has_bad_bytes, read_exact_lines, read_lines
from .conll import Conll
from .item import Format, Item, Json
from .spans import KEYS, STUDIO_KEYS, CharacterSpans
from .squad import Squad, paragraphs_of
from .tags import TokenTags

__all__ = ["FORMATS", "Format", "Item", "read_annotated", "read_texts"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_VALUE = re.compile(r"\S")
_TEXT_KEYS = ("paraphrase", "text", "context", "tokens")


class Docs:
    name = "docbin"

    def write(self, items: Sequence[Item]) -> bytes:
        return docs_to_bytes(item.doc for item in items)


FORMATS: dict[str, Any] = {one.name: one for one in (Docs, Conll, TokenTags, CharacterSpans, Squad)}


def read_annotated(
    path: Path, nlp: Language, labels: Sequence[str] = (), encoding: str | None = None
) -> tuple[list[Item], Format]:
    """With the file's format, which writes others like it. `labels` name tags that are numbers."""
    if is_docbin(path):
        return [Item(*one) for one in read_docs(path, nlp.vocab)], Docs()
    lines = list(read_exact_lines(path, encoding))
    start = "".join("".join(line[:100] for line in lines[:9]).split())
    if not start:
        raise AlignError(f"{path}: is empty. Check that it is the right file.")
    if not (suffix_of(path) in _JSON_SUFFIXES or start.startswith(('{"', '[{"'))):
        return Conll.read(path, _checked(path, lines), nlp)
    rows = list(_values(path, lines))
    for place, row in rows:
        if not isinstance(row, dict):
            raise AlignError(f"{place}: found {quote(row)}. Write one JSON object for each text.")
    keys = {key for _, row in rows for key in row}
    has_words = any(isinstance(t, str) for _, row in rows for t in _first(row.get("tokens")))
    has_spans = "text" in keys and keys.intersection(KEYS) and not has_words
    if "tokens" in keys and keys.intersection(TokenTags.KEYS) and not has_spans:
        return TokenTags.read(rows, nlp, labels)
    if {"text", "data"} & keys and keys.intersection(KEYS + STUDIO_KEYS):
        return CharacterSpans.read(rows, nlp)
    if {"data", "context"} & keys:
        return Squad.read(rows, nlp)
    raise AlignError(
        f"{path}: has the fields {quote(sorted(keys))}, and so no known labels. Expected `tokens` "
        "with `ner_tags`, `text` with `spans`, `label` or `entities`, Label Studio's "
        "JSON, or SQuAD."
    )


def _first(value: Any) -> list[Any]:
    return value[:1] if isinstance(value, list) else []


def _checked(path: Path, lines: Sequence[str]) -> Sequence[str]:
    for number in (at for at, line in enumerate(lines, 1) if has_bad_bytes(line)):
        raise AlignError(f"{path}, line {number}: {BAD_BYTES}")
    return lines


def _values(path: Path, lines: Sequence[str]) -> Iterator[Json]:
    """Of JSON Lines, of one JSON list, or one object."""
    text, decoder, at = "".join(_checked(path, lines)), json.JSONDecoder(), 0
    line = 1
    while found := _VALUE.search(text, at):
        line, is_first = line + _breaks(text, at, found.start()), not at
        try:
            value, at = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise AlignError(
                f"{path}, line {line + _breaks(text, found.start(), getattr(error, 'pos', 0))}: "
                f"not valid JSON ({getattr(error, 'msg', error)}). Write one object on each line."
            ) from None
        if isinstance(value, list) and is_first and not _VALUE.search(text, at):
            yield from ((f"{path}, item {n}", one) for n, one in enumerate(value, 1))
        else:
            yield f"{path}, line {line}", value
        line += _breaks(text, found.start(), at)


def _breaks(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) or text.count("\r", start, end)


def read_texts(
    path: Path, nlp: Language, tokenized: bool, encoding: str | None
) -> list[str | list[str] | Doc]:
    """The lines of a file, the Docs of a DocBin, or the texts in JSON."""
    if is_docbin(path):
        return [doc for _, doc in read_docs(path, nlp.vocab)]
    texts: list[Any] = []
    if suffix_of(path) not in _JSON_SUFFIXES:
        texts += read_lines(path, encoding)
    else:
        for place, row in paragraphs_of(_values(path, list(read_exact_lines(path, encoding)))):
            keys = [key for key in _TEXT_KEYS if isinstance(row, dict) and key in row]
            texts.append(text := row[keys[0]] if keys else row)
            if not isinstance(text, str | list) or not all(isinstance(t, str) for t in text):
                raise AlignError(
                    f"{place}: found {quote(text)}. Give a string, a list of tokens, or an object "
                    "with one of those as `text`."
                )
    return [text.split() if tokenized and isinstance(text, str) else text for text in texts]
