"""The links and the edits as coloured text. Without colour, nothing is lost."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from ..alignment import Alignment
from .diff import runs
from .text import columns, label, with_line_breaks

# Blue against yellow, which all common kinds of colour blindness tell apart
_CODES = {
    "linked": "94",
    "lone": "33",
    "faint": "2",
    "old": "33;9",
    "new": "94;4",
    "move": "35",
    "gone": "2",
}
_BRACKETS = {"old": ("[-", "-]"), "new": ("{+", "+}")}
_MARGIN = 8

Styled = tuple[str, str]  # text and role


def uses_colour(stream: IO[str]) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (
        stream.isatty() and os.environ.get("TERM") != "dumb"
    )


def _paint(text: str, role: str, colour: bool) -> str:
    return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if colour and role in _CODES and text else text


def _split(text: str, width: int) -> Iterator[str]:
    """Parts of at most `width` columns."""
    part, used = "", 0
    for character in text:
        if used + columns(character) > width and part:
            yield part
            part, used = "", 0
        part, used = part + character, used + columns(character)
    yield part


def _wrap(pieces: Iterable[Styled], width: int, colour: bool) -> list[str]:
    lines, used = [""], 0
    for text, role in pieces:
        for word in re.findall(r"\n| +|[^ \n]+", text):
            for part in [word] if columns(word) <= width else _split(word, width):
                if part == "\n" or used + columns(part) > width:
                    lines[-1:], used = [lines[-1].rstrip(" "), ""], 0
                    if part.isspace():
                        continue
                lines[-1] += _paint(part, role, colour)
                used += columns(part)
    return lines


def _stacks(
    stacks: Sequence[Sequence[Styled]], names: Sequence[str], width: int, colour: bool
) -> Iterator[str]:
    """Cells side by side, each of one text for every name, continued in further blocks."""
    blocks: list[list[list[str]]] = []
    used = width
    for stack in stacks:
        parts = [list(_split(text, width)) for text, _ in stack]
        for at in range(max(map(len, parts))):
            texts = [own[at] if at < len(own) else "" for own in parts]
            size = max(map(columns, texts))
            if used + size > width or not blocks:
                blocks.append([])
                used = 0
            blocks[-1].append(
                [
                    _paint(text, role, colour) + " " * (size - columns(text))
                    for text, (_, role) in zip(texts, stack, strict=True)
                ]
            )
            used += size + 2
    for block in blocks:
        for name, cells in zip(names, zip(*block, strict=True), strict=True):
            yield (_paint(name.ljust(_MARGIN), "faint", colour) + "  ".join(cells)).rstrip(" ")
        yield ""


def links_text(result: Alignment, width: int, colour: bool) -> str:
    """Each source word above its partners, and then the target with unaligned words in brackets."""
    width = max(width - _MARGIN, 8)
    partners = defaultdict(list)
    for (i, j), prob in zip(result.pairs, result.probs, strict=True):
        partners[i].append((label(result.target[j]), prob))
    stacks = []
    for token in result.source:
        if found := partners.get(token.i):
            words, probs = zip(*found, strict=True)
            stacks.append(
                [
                    (label(token), "linked"),
                    (" ".join(words), "linked"),
                    (f"{max(probs):.2f}", "faint"),
                ]
            )
        elif not token.is_space:
            stacks.append([(f"[{label(token)}]", "lone"), ("", ""), ("", "")])
    lines = list(_stacks(stacks, ("source", "linked", ""), width, colour))
    lone = {token.i for token in result.unaligned_target}
    target = [
        (f"[{label(t)}] ", "lone") if t.i in lone else (f"{label(t)} ", "linked")
        for t in result.target
        if not t.is_space
    ]
    for at, line in enumerate(_wrap(target, width, colour)):
        lines.append(
            (_paint(("target" * (not at)).ljust(_MARGIN), "faint", colour) + line).rstrip(" ")
        )
    return "\n".join([*lines, *_verdict(result, width + _MARGIN, colour)])


def diff_text(result: Alignment, width: int, colour: bool) -> str:
    pieces = []
    for run in runs(result.edits):
        before, after = ("", "") if colour else _BRACKETS.get(run.role, ("", ""))
        pieces.append((before + with_line_breaks(run.text) + after, run.role))
    text = "\n".join(_wrap(pieces, max(width, 8), colour)).rstrip()
    return "\n".join([text, "", *_verdict(result, width, colour)])


def _verdict(result: Alignment, width: int, colour: bool) -> list[str]:
    if result.similarity is None:
        return []
    text = (
        f"similarity {result.similarity:.2f}, {'a' if result.is_paraphrase else 'not a'} paraphrase"
    )
    return _wrap([(text, "faint")], max(width, 8), colour)
