"""Read the paraphrases that labels are carried onto."""

import re
from collections.abc import Sequence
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
            texts = _column(path, [line.split("\t") for line in texts], originals)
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
    for row in rows:
        if row.error or any(map(has_bad_bytes, row.cells)):
            problem = f"is not valid CSV ({row.error}). Mend it." if row.error else BAD_BYTES
            raise AlignError(f"{path}, line {row.number}: {problem}")
    return [row.cells for row in rows]


def _column(path: Path, table: Sequence[Sequence[str]], originals: Sequence[str]) -> list[str]:
    """Return the column of paraphrases: not ids, labels, or the original texts."""
    rows = [[cell.strip() for cell in row] for row in table if "".join(row).strip()]
    width = max(map(len, rows), default=1)
    rows = [row + [""] * (width - len(row)) for row in rows]
    above = rows[: max(len(rows) - len(originals), 1)]
    headers = [i for i, row in enumerate(above) if find_column(row, *_COLUMNS) is not None]
    names = rows[headers[-1]] if headers else [str(i + 1) for i in range(width)]
    rows = rows[headers[-1] + 1 :] if headers else rows
    columns = {i: [row[i] for row in rows] for i in range(width)}
    chosen = text_columns(names, {i: cells for i, cells in columns.items() if any(cells)})
    # An id such as "s1" has no space, where a paraphrase has.
    chosen = [i for i in chosen if " " in "".join(columns[i])] or chosen
    letters = "".join("".join(originals).split())
    chosen = [i for i in chosen if "".join("".join(columns[i]).split()) != letters] or chosen
    if (
        len(chosen) > 1
        and (named := find_column([names[i] for i in chosen], *_COLUMNS)) is not None
    ):
        chosen = [chosen[named]]
    if rows and len(chosen) != 1:
        raise AlignError(
            f"{path}: cannot tell which column of {quote(rows[0])} holds the paraphrase. Head it "
            "`paraphrase`, or give a .txt file with one paraphrase on each line."
        )
    return columns[chosen[0]] if rows else []
