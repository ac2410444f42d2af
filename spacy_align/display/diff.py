"""The edits as running text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..results.edits import Edit


class Run(NamedTuple):
    role: str  # keep, old, new, move or gone
    text: str
    note: str = ""
    key: str = ""  # shared by the runs that belong together


def runs(edits: list[Edit]) -> Iterator[Run]:
    """The target's text with what was removed, and with a mark where each move came from."""
    moves = sorted(
        (edit for edit in edits if edit.op == "move"), key=lambda edit: edit.source.start
    )
    numbers = {edit: str(number) for number, edit in enumerate(moves, 1)}
    waiting = moves[::-1]
    for edit in edits:
        while (
            waiting
            and edit.op in ("keep", "delete")
            and waiting[-1].source.start < edit.source.start
        ):
            yield from _gone(numbers[waiting.pop()])
        if edit.op == "move":
            yield Run("move", f"[{numbers[edit]}→", "moved here", f"m{numbers[edit]}")
            inner = (
                list(_plain(edit.changes))
                if edit.changes
                else [Run("keep", edit.target.text_with_ws)]
            )
            inner[-1] = inner[-1]._replace(text=inner[-1].text.removesuffix(" "))
            yield from (
                run._replace(role="move", note="moved here", key=f"m{numbers[edit]}")
                if run.role == "keep"
                else run
                for run in inner
            )
            yield Run("move", "]", "moved here", f"m{numbers[edit]}")
            yield Run("keep", edit.target[-1].whitespace_)
        else:
            yield from _plain([edit])
    for edit in reversed(waiting):
        yield from _gone(numbers[edit])


def _gone(number: str) -> Iterator[Run]:
    yield Run("gone", f"[→{number}]", "moved away", f"m{number}")
    yield Run("keep", " ")


def _plain(edits: Iterable[Edit]) -> Iterator[Run]:
    for edit in edits:
        if edit.op == "keep":
            yield Run("keep", edit.target.text_with_ws)
            continue
        note, key = edit.kind or edit.op, f"e{edit.source.start}-{edit.target.start}"
        if len(edit.source):
            yield Run("old", edit.source.text, note, key)
        if len(edit.target):
            yield Run("new", edit.target.text, note, key)
        yield Run("keep", (edit.target or edit.source)[-1].whitespace_)
