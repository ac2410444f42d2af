"""Find the source and the target among a table's columns, or a JSON object's keys."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from ...errors import AlignError, quote

_USUAL = [
    *[(f"{stem}1", f"{stem}2") for stem in ("sentence", "sent", "text", "question", "s")],
    *[(f"{stem}a", f"{stem}b") for stem in ("sentence", "text")],
    *[("src", other) for other in ("tgt", "trg")],
    *[("original", other) for other in ("paraphrase", "simplified", "simplification", "revised")],
    *[("reference", other) for other in ("candidate", "hypothesis", "prediction")],
    ("premise", "hypothesis"),
    ("complex", "simple"),
    ("old", "new"),
    ("before", "after"),
    ("1string", "2string"),  # MSRP
]
_USUAL = [(f"source{end}", f"target{end}") for end in ("", "text", "sentence")] + _USUAL
_NO_TEXT = ("id", "idx", "index", "label", "score")
NUMBER = re.compile(r"\s*[-+]?[\d.,]{0,48}\d\s*")


def simplify(name: str) -> str:
    """Reduce a column's name, so that `Sentence 1` and `sentence_1` are the same."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name[:200]).casefold()) or name


def usual_columns(names: Sequence[str]) -> list[tuple[int, int]]:
    """Return each pair of columns that has usual names."""
    simple = [simplify(name) for name in names]
    return [(simple.index(a), simple.index(b)) for a, b in _USUAL if a in simple and b in simple]


def find_column(names: Sequence[str], *wanted: str) -> int | None:
    """Return the position of the first of the wanted names that is there."""
    for candidates, key in ((list(names), str), ([simplify(name) for name in names], simplify)):
        for name in wanted:
            if key(name) in candidates:
                return candidates.index(key(name))
    return None


def field_of(fields: Mapping[str, Any], *wanted: str) -> Any:
    """Return the value under the first of the wanted names that is there, or None."""
    column = find_column(list(fields), *wanted)
    return None if column is None else list(fields.values())[column]


def named_column(names: Sequence[str], wanted: str, place: str) -> int:
    """Find a column given by name, or by number from 1."""
    numbers = {str(index + 1): index for index in range(len(names))}
    column = numbers.get(wanted) if (named := find_column(names, wanted)) is None else named
    if column is None:
        raise AlignError(
            f"{place}: has no column {quote(wanted)}. Give one of {', '.join(map(quote, names))} "
            f"or a number from 1 to {len(names)}."
        )
    return column


def choose_key(
    names: Sequence[str], usual: Sequence[str], given: str | None, what: str, flag: str
) -> str:
    """Return the key that was given, or else the only one with a usual name."""
    keys = [name for name in names if simplify(name) in map(simplify, usual)]
    if given is not None:
        keys = [] if (column := find_column(names, given)) is None else [names[column]]
    if not keys:
        raise AlignError(f"has no {what} among {quote(list(names))}. Name the key with {flag}.")
    if len(keys) > 1:
        rivals = " or ".join(map(quote, keys))
        raise AlignError(f"the {what} could be in {rivals}. Choose with {flag}.")
    return keys[0]


def text_columns(names: Sequence[str], columns: Mapping[int, Sequence[Any]]) -> list[int]:
    """Leave out numbers, and single words beside sentences, which are labels."""
    lengths = {}  # in words, of each column's values
    for column, values in columns.items():
        below = values[len(values) > 2 :]  # the first may be a header
        are_numbers = all(isinstance(v, int | float) or NUMBER.fullmatch(str(v)) for v in below)
        if not (below and are_numbers) and simplify(names[column]) not in _NO_TEXT:
            lengths[column] = [len(str(value)[:200].split()) for value in below]
    has_sentences = any(len(counts) > 1 and median(counts) > 2 for counts in lengths.values())
    labels = {column for column, counts in lengths.items() if len(counts) > 1 and max(counts) == 1}
    return [column for column in lengths if not (has_sentences and column in labels)]


def choose_columns(
    names: Sequence[str],
    columns: Mapping[int, Sequence[Any]],
    source: str | None,
    target: str | None,
    place: str,
    shown: Sequence[str] = (),
) -> tuple[int, int]:
    """Choose the columns of the source and of the target.

    `columns` has some values of each column that is in use. An error calls them `shown`.
    """
    usual = usual_columns(names)
    if "source_tokens" in names:  # our own results keep the input's other columns
        usual = usual[:1]
    given: list[Any] = [named_column(names, n, place) if n else None for n in (source, target)]
    wanted = [column for column in given if column is not None]
    usual = [both for both in usual if set(wanted) <= set(both)] or usual
    texts = text_columns(names, columns)
    # An id may stand beside the two texts, and two columns of numbers are compared as they are.
    others = [column for column in columns if simplify(names[column]) != "id"]
    likely = usual[0] if len(usual) == 1 else others if len(others) == 2 != len(texts) + 1 else ()
    chosen = [likely[side] if likely and i is None else i for side, i in enumerate(given)]
    if chosen[0] == chosen[1] and likely and len(wanted) == 1:
        chosen = list(likely[::-1])
    if None in chosen:
        rivals = " or ".join(f"{quote(names[a])} and {quote(names[b])}" for a, b in usual)
        cause = ", as there is only one text column" if len(texts) == 1 else ""
        raise AlignError(
            f"{place}: cannot tell which of the columns {', '.join(map(quote, shown or names))} "
            f"hold the two texts{f': {rivals}' if len(usual) > 1 else cause}. Choose with "
            "--source-column and --target-column, by name or by number from 1."
        )
    for column in chosen:
        if names.count(names[column]) > 1 and not (source or target or "").isdecimal():
            raise AlignError(
                f"{place}: two columns are called {quote(names[column])}. Choose by number with "
                "--source-column and --target-column."
            )
    return chosen[0], chosen[1]
