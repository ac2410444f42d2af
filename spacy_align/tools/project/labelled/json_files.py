"""The rows of a JSON file, and what holds them: lines, a list, or a list within an object."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ....errors import AlignError
from ....files.result_lines import json_text
from ....files.suffixes import JSON_LINES_SUFFIXES, JSON_SUFFIXES, suffix_of

Json = tuple[str, Any]  # a value with its place

_VALUE = re.compile(r"\S")
_JSON_START = re.compile(r'\[*\{"|\[+"[^"]*.*",\{"')
_PYTHON_TUPLES = re.compile(r"\s*(\w+\s*=\s*)?(?=\[\s*\()")  # TRAIN_DATA = [("text", {...})]


class Container(NamedTuple):
    """What holds the rows of a JSON file."""

    is_list: bool = False
    wrapper: dict[str, Any] | None = None  # the object that has the list as its `annotations`

    def write(self, rows: Sequence[Any], suffix: str) -> bytes:
        """Write the rows as they were held, unless the output's suffix asks otherwise."""
        lines = [json_text(row) for row in rows]
        is_list = self.is_list or (suffix == ".json" and len(rows) != 1)
        if suffix in JSON_LINES_SUFFIXES or not is_list:
            return "".join(line + "\n" for line in lines).encode()
        if self.wrapper is not None:
            return (json_text({**self.wrapper, "annotations": rows}) + "\n").encode()
        return ("[" + ",\n".join(lines) + "]\n").encode()


def is_json(path: Path, lines: Sequence[str] = ()) -> bool:
    """Tell JSON or Python tuples from CoNLL, by the suffix or the first lines."""
    start = "".join("".join(line[:10_000] for line in lines[:9]).split())
    has_suffix = suffix_of(path) in JSON_SUFFIXES
    return has_suffix or bool(_JSON_START.match(start) or _PYTHON_TUPLES.match(start))


def is_training_tuple(value: Any) -> bool:
    """Tell whether a value is spaCy's `(text, {"entities": ...})`."""
    return isinstance(value, list) and list(map(type, value)) == [str, dict]


def read_values(path: Path, lines: Sequence[str]) -> tuple[list[Json], Container]:
    """Read JSON Lines, one list, or one object."""
    values = list(_values(path, "".join(lines)))
    whole: Any = values[0][1] if len(values) == 1 else None
    wrapper = None
    if isinstance(whole, dict) and isinstance(whole.get("annotations"), list):
        rows = list(filter(None, whole["annotations"]))  # null is a text that was passed over
        if rows and all(map(is_training_tuple, rows)):
            wrapper, whole = dict(whole), rows
    if not isinstance(whole, list) or is_training_tuple(whole):
        return values, Container()
    items = [(f"{path}, item {number}", row) for number, row in enumerate(whole, 1)]
    return items, Container(True, wrapper)


def _values(path: Path, text: str) -> Iterator[Json]:
    decoder, offset, line = json.JSONDecoder(), 0, 1
    if start := _PYTHON_TUPLES.match(text):
        try:
            text = json.dumps(ast.literal_eval(text[start.end() :]))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
            raise AlignError(
                f"{path}: is no plain Python list ({error}). Write the list with json.dump."
            ) from None
    while value_start := _VALUE.search(text, offset):
        begin = value_start.start()
        line += _breaks(text, offset, begin)
        try:
            value, offset = decoder.raw_decode(text, begin)
        except (ValueError, RecursionError) as error:
            raise AlignError(
                f"{path}, line {line + _breaks(text, begin, getattr(error, 'pos', 0))}: "
                f"not valid JSON ({getattr(error, 'msg', error)}). Write one object on each line."
            ) from None
        yield f"{path}, line {line}", value
        line += _breaks(text, begin, offset)


def _breaks(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) or text.count("\r", start, end)
