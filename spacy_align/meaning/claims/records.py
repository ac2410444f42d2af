"""A record, such as a tool's JSON, as fields that each know which item they are about."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ...errors import NotText, quote
from ...text.english.tables import is_spelt_right
from .retrieval import key_and_weight, search_words

_DEEPEST = 100
_LONGEST_NAME = 8  # words of a value that names its object
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z\d]+|\d+")
_DENIALS = ("no", "none", "false")
_CLOCK = re.compile(r"(?i)(?<![\d:T])([01]?\d|2[0-3]):([0-5]?\d)(?![\d:]| ?[ap]\.?m)")
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
_STRING = r'"(?:[^"\\]|\\.)*"'
_JSON_VALUE = re.compile(rf'(?:{_STRING}\s*:\s*)?({_STRING}|[^\s,:"{{}}\[\]]+)(\s*:)?')

TRUE, FALSE, UNKNOWN = "true", "false", "unknown"


class Field(NamedTuple):
    """One value of a record, with its path and what it is about."""

    path: str  # such as hours.Monday or reviews[0].text
    value: str
    state: str  # TRUE, FALSE or UNKNOWN for a flag; empty for any other value
    owner: str  # the name of the item or record that it is in: that one's first short text
    among: str  # the path of the list that holds the owner
    start: int = 0  # of its key in the source's text
    value_start: int = 0
    end: int = 0


def _name_of(item: Any) -> str:
    texts = (v for v in (item.values() if isinstance(item, Mapping) else ()) if isinstance(v, str))
    names = (t for t in texts if re.search(r"[^\W\d]{2}", t) and t.lower() not in _DENIALS)
    return next((name for name in names if len(name.split()) <= _LONGEST_NAME), "")


def _fields(value: Any, path: str, owner: tuple[str, str], depth: int = 0) -> Iterator[Field]:
    if depth > _DEEPEST:
        raise NotText(f"The record is nested over {_DEEPEST} deep at {quote(path)}. Flatten it.")
    if isinstance(value, Mapping):
        are_items = len(value) > 1 and all(isinstance(v, Mapping) for v in value.values())
        for key, inner in value.items():
            named = (str(key), f"{path}[]") if are_items else owner
            yield from _fields(inner, f"{path}.{key}" if path else str(key), named, depth + 1)
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            named = (name, f"{path}[]") if (name := _name_of(inner)) else owner
            yield from _fields(inner, f"{path}[{index}]", named, depth + 1)
    else:
        text = json.dumps(value) if isinstance(value, bool | None) else str(value).strip()
        state = UNKNOWN if value is None else TRUE if value is True else ""
        yield Field(path, text, FALSE if text.lower() in _DENIALS else state, *owner)


def record_text(record: Any) -> tuple[str, list[Field]]:
    """Write one line for each value, with `false` and `null` as JSON has them."""
    lines, fields, start = [], [], 0
    for field in _fields(record, "", (_name_of(record), "")):
        lines.append(f"{field.path}: {field.value}")
        end = start + len(lines[-1])
        fields.append(field._replace(start=start, value_start=end - len(field.value), end=end))
        start = end + 2
    return "\n\n".join(lines), fields


def records_within(text: str) -> Iterator[tuple[int, int, list[Field]]]:
    """Yield the characters of each piece of JSON in a text, and its fields."""
    decoder, end = json.JSONDecoder(), 0
    while opening := _JSON_START.search(text, end):
        start, end = opening.span()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:  # it is read as prose
            end = max(end, getattr(error, "pos", len(text)))
            continue
        values = [value for value in _JSON_VALUE.finditer(text, start, end) if not value[2]]
        fields = _fields(record, "", (_name_of(record), ""))
        with suppress(ValueError):  # a key is there twice
            yield start, end, [_placed(*both) for both in zip(fields, values, strict=True)]


def _placed(field: Field, value: re.Match) -> Field:
    quoted = len(value[1]) > 2 and value[1].startswith('"')
    start, end = value.start(1) + quoted, value.end(1) - quoted
    return field._replace(start=value.start(), value_start=start, end=end)


def key_words(path: str) -> list[list[str]]:
    """Return the words of a path's last two keys. "WiFi" and "takeOut" stay whole."""
    keys = []
    for key in re.sub(r"\[\d+\]", "", path).split(".")[-2:]:
        words = _KEY_WORD.findall(key)
        is_one_word = key.isalpha() and max(map(len, words), default=0) <= 2
        words = [key] if is_one_word else [w if w.isupper() else w.lower() for w in words]
        if len(words) > 1 and is_spelt_right(joined := "".join(words[-2:])):
            words[-2:] = [joined]
        keys.append(words)
    return keys


def field_wording(field: Field) -> str:
    """Say a flag as a short sentence, and any other field as the label before its value."""
    *outer, inner = map(" ".join, key_words(field.path))
    label = "".join(f"{key}: " for key in outer if key)
    if field.state == UNKNOWN:
        return f"{label}{inner} is unknown."
    if field.state:
        return f"{label}It has {'no ' if field.state == FALSE else ''}{inner}."
    return f"{' '.join(dict.fromkeys(' '.join([*outer, inner]).split()))}:"


def _in_both_clocks(time: re.Match) -> str:
    """Write 14:0 as "14:00 (2:00 PM)", since the entailment model cannot convert it."""
    hour, minutes = int(time[1]), f"{int(time[2]):02}"
    if 0 < hour < 12:
        return f"{hour}:{minutes} AM"
    return f"{hour}:{minutes} ({hour % 12 or 12}:{minutes} {'PM' if hour else 'AM'})"


def field_sentence(field: Field, value: str) -> str:
    """Say a field with its owner, for the entailment model. `value` may be one of its sentences."""
    if field.owner:  # it stands for the key of its list
        field = field._replace(path=field.path.rpartition("].")[2])
    *outer, inner = map(" ".join, key_words(field.path))
    owner = field.owner if field.owner not in ("", field.value) else "It"
    if field.state == UNKNOWN:
        return f"It is unknown whether {owner} has {inner}."
    if field.state:
        group = "".join(f" ({key})" for key in outer if key)
        return f"{owner} has {'no ' if field.state == FALSE else ''}{inner}{group}."
    label = field_wording(field).rstrip(":")
    if len(field.value.split()) > _LONGEST_NAME:
        return f"{inner}: {value}"
    value = _CLOCK.sub(_in_both_clocks, value)
    return f"The {label} is {value}." if owner == "It" else f"The {label} of {owner} is {value}."


def _keys(text: str) -> frozenset[str]:
    return frozenset(key_and_weight(word)[0] for word in search_words(text))


class Items:
    """Keeps one item's value from being evidence for a claim about another.

    It has each sentence's item, and that item's list. Whole records are a list too.
    """

    def __init__(self, fields: Sequence[tuple[int, Field | None]]) -> None:
        owners: list[tuple[Hashable, str]] = [("", "")] * len(fields)
        for number, (source, field) in enumerate(fields):
            if field:
                owners[number] = (source, field.among) if field.among else "records", field.owner
        items = {owner: i for i, owner in enumerate(dict.fromkeys(owners))}
        sizes = Counter(among for among, name in items if name)
        lists = {among: i for i, among in enumerate(sizes) if sizes[among] > 1}
        self._items = np.array([items[owner] for owner in owners], int)
        self._lists = np.array([lists.get(among, -1) if name else -1 for among, name in owners])
        self._by_key = defaultdict(list)
        for (among, name), item in items.items():
            if among in lists and (keys := _keys(name)):
                self._by_key[max(keys)].append((keys, lists[among], item))

    def has_rivals(self, sentence: int) -> bool:
        return bool(self._lists[sentence] >= 0)

    def open_to(self, claim: str) -> Callable[[np.ndarray], np.ndarray]:
        """Return a filter of sentences. Of a list whose items a claim names, only those pass."""
        words = _keys(claim)
        candidates = (item for key in words for item in self._by_key.get(key, ()))
        named = [(among, item) for keys, among, item in candidates if keys <= words]
        lists, items = np.array(named, int).reshape(-1, 2).T
        return lambda rows: ~np.isin(self._lists[rows], lists) | np.isin(self._items[rows], items)
