"""A record, such as a tool's JSON, as lines of `path: value`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..english.tables import is_spelt_right
from ..errors import NotText, quote

_DEEPEST = 100
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z\d]+|\d+")
_DENIALS = ("no", "none", "false")

TRUE, FALSE, UNKNOWN = "true", "false", "unknown"


class Field(NamedTuple):
    path: str  # such as hours.Monday or reviews[0].text
    start: int  # of its line in the record's text
    value_start: int
    end: int
    state: str  # TRUE, FALSE or UNKNOWN for a flag; empty for any other value


def _leaves(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > _DEEPEST:
        raise NotText(f"The record is nested over {_DEEPEST} deep at {quote(path)}. Flatten it.")
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key), depth + 1)
    elif isinstance(value, list | tuple):
        for at, inner in enumerate(value):
            yield from _leaves(inner, f"{path}[{at}]", depth + 1)
    else:
        yield path, value


def record_text(record: Any) -> tuple[str, list[Field]]:
    """Write one line for each value, with `false` and `null` as JSON has them."""
    lines, fields, start = [], [], 0
    for path, value in _leaves(record, "", 0):
        is_flag = value is None or isinstance(value, bool)
        text = json.dumps(value) if is_flag else str(value).strip()
        state = UNKNOWN if value is None else TRUE if value is True else ""
        state = FALSE if text.lower() in _DENIALS else state
        lines.append(f"{path}: {text}")
        fields.append(Field(path, start, start + len(path) + 2, start + len(lines[-1]), state))
        start += len(lines[-1]) + 2
    return "\n\n".join(lines), fields


def key_words(path: str) -> list[list[str]]:
    """Return the words of a path's last two keys. "WiFi" and "takeOut" stay whole."""
    found = []
    for key in re.sub(r"\[\d+\]", "", path).split(".")[-2:]:
        words = _KEY_WORD.findall(key)
        is_one_word = key.isalpha() and max(map(len, words), default=0) <= 2
        words = [key] if is_one_word else [w if w.isupper() else w.lower() for w in words]
        if len(words) > 1 and is_spelt_right(joined := "".join(words[-2:])):
            words[-2:] = [joined]
        found.append(words)
    return found


def field_wording(field: Field) -> str:
    """Say a flag as a short sentence, and any other field as the label before its value."""
    *outer, inner = map(" ".join, key_words(field.path))
    label = "".join(f"{key}: " for key in outer if key)
    if field.state == UNKNOWN:
        return f"{label}{inner} is unknown."
    if field.state:
        return f"{label}It has {'no ' * (field.state == FALSE)}{inner}."
    return f"{' '.join(dict.fromkeys(' '.join([*outer, inner]).split()))}:"
