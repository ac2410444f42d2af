"""Read the paraphrases that labels are carried onto."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ....errors import AlignError, quote
from ....files.pairs.columns import find_column, text_columns
from ....files.pairs.docbin import is_docbin, read_docs
from ....files.pairs.one_file import is_table, rows_of_table
from ....text.lines import BAD_BYTES, has_bad_bytes, read_exact_lines, read_lines
from .json_files import is_json, read_values
from .squad import paragraphs_of

_TEXT_KEYS = ("paraphrase", "text", "context", "tokens")
_COLUMNS = ("paraphrase", "target", "text", "sentence", "context")
_LIST_NUMBER = re.compile(r"\s*\(?(\d+)[.):]?\s+")


def read_paraphrases(
    path: Path, nlp: Language, originals: Sequence[str], tokenized: bool, encoding: str | None
) -> list[str | list[str] | Doc]:
    """Read the lines of a file, a table's column, the Docs of a DocBin, or the texts in JSON."""
    if is_docbin(path):
        return [doc for _, doc in read_docs(path, nlp.vocab)]
    texts: list[Any]
    if is_table(path):
        texts = _column(path, _cells(path, encoding), originals)
    elif is_json(path):
        texts = _json_texts(path, encoding)
    else:
        texts = list(read_lines(path, encoding))
        if all("\t" in line.strip() for line in texts if line.strip()):
            texts = _column(path, [line.split("\t") for line in texts if line.strip()], originals)
        elif _is_numbered(texts) and not _is_numbered(originals):
            texts = [_LIST_NUMBER.sub("", line, count=1) for line in texts if line.strip()]
    while len(texts) > len(originals) and not str(texts[-1] or "").strip():
        texts.pop()
    return [text.split() if tokenized and isinstance(text, str) else text for text in texts]


def _is_numbered(lines: Sequence[str]) -> bool:
    """Tell whether the lines count up from 0 or 1, as a list does."""
    starts = [_LIST_NUMBER.match(line) for line in lines if line.strip()]
    numbers = [int(start[1]) if start else None for start in starts]
    counts = [list(range(first, first + len(numbers))) for first in (0, 1)]
    return len(numbers) > 1 and numbers in counts


def _json_texts(path: Path, encoding: str | None) -> list[Any]:
    texts = []
    for place, row in paragraphs_of(read_values(path, list(read_exact_lines(path, encoding)))[0]):
        keys = [key for key in _TEXT_KEYS if isinstance(row, dict) and key in row]
        texts.append(text := row[keys[0]] if keys else row)
        if not isinstance(text, str | list) or not all(isinstance(token, str) for token in text):
            raise AlignError(
                f"{place}: found {quote(text)}. Give a string, a list of tokens, or an object "
                "with one of those as `text`."
            )
    return texts


def _cells(path: Path, encoding: str | None) -> list[list[str]]:
    rows = list(rows_of_table(path, encoding))
    if bad := next((row for row in rows if any(map(has_bad_bytes, row.cells))), None):
        raise AlignError(f"{path}, line {bad.number}: {BAD_BYTES}")
    return [row.cells for row in rows]


def _column(path: Path, table: Sequence[Sequence[str]], originals: Sequence[str]) -> list[str]:
    """Return the column of paraphrases: not ids, labels, or the original texts."""
    above = enumerate(table[: max(len(table) - len(originals), 1)], 1)
    first = max((i for i, row in above if find_column(row, *_COLUMNS) is not None), default=0)
    whole = [list(map(str.strip, cells)) for cells in zip_longest(*table, fillvalue="")]
    names = [cells[first - 1] if first else "" for cells in whole]
    columns = {i: cells[first:] for i, cells in enumerate(whole) if any(cells[first:])}
    chosen = text_columns(names, columns)
    # An id such as "s1" has no space, where a paraphrase has.
    chosen = [i for i in chosen if " " in "".join(columns[i])] or chosen
    letters = "".join("".join(originals).split())
    chosen = [i for i in chosen if "".join("".join(columns[i]).split()) != letters] or chosen
    named = 0 if len(chosen) == 1 else find_column([names[i] for i in chosen], *_COLUMNS)
    if columns and named is None:
        raise AlignError(
            f"{path}: cannot tell which column of {quote(table[first])} holds the paraphrase. Head "
            "it `paraphrase`, or give a .txt file with one paraphrase on each line."
        )
    return [] if named is None else columns[chosen[named]]
