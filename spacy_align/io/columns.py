"""Find the source and the target among a table's columns, or a JSON object's keys."""

import re
from collections.abc import Sequence

from ..errors import AlignError, quote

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


def simplify(name: str) -> str:
    """`Sentence 1` and `sentence_1` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def usual_columns(names: Sequence[str]) -> tuple[int, int] | None:
    simple = [simplify(name) for name in names]
    for source, target in _USUAL:
        if source in simple and target in simple:
            return simple.index(source), simple.index(target)
    return None


def find_column(names: Sequence[str], *wanted: str) -> int | None:
    """The position of the first of the wanted names that is there."""
    for candidates, key in ((list(names), str), ([simplify(name) for name in names], simplify)):
        for name in wanted:
            if key(name) in candidates:
                return candidates.index(key(name))
    return None


def named_column(names: Sequence[str], wanted: str, place: str) -> int:
    """A column given by name, or by number from 1."""
    at = find_column(names, wanted)
    if at is None and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        at = int(wanted) - 1
    if at is None:
        raise AlignError(
            f"{place}: has no column {quote(wanted)}. Give one of {', '.join(map(quote, names))} "
            f"or a number from 1 to {len(names)}."
        )
    return at


def choose_columns(
    names: Sequence[str], used: Sequence[int], source: str | None, target: str | None, place: str
) -> tuple[int, int]:
    """`used` lists the columns that hold anything."""
    found = usual_columns(names) or (tuple(used) if len(used) == 2 else (None, None))
    chosen = [
        at if name is None else named_column(names, name, place)
        for name, at in zip((source, target), found, strict=True)
    ]
    if chosen[0] == chosen[1] and None not in found and None in (source, target):
        chosen = list(found[::-1])
    if chosen[0] is None or chosen[1] is None:
        raise AlignError(
            f"{place}: cannot tell which of the columns {', '.join(map(quote, names))} hold the two"
            " texts. Choose with --source-column and --target-column, by name or by number from 1."
        )
    for at in chosen:
        if (
            at is not None
            and names.count(names[at]) > 1
            and not (source or target or "").isdecimal()
        ):
            raise AlignError(
                f"{place}: two columns are called {quote(names[at])}. Choose by number with "
                "--source-column and --target-column."
            )
    return chosen[0], chosen[1]
