"""The links and the edits as coloured text. Without colour, nothing is lost."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import IO, Any

from rich.cells import chop_cells
from rich.console import Console
from rich.text import Text

from ..results.alignment import Alignment
from .diff import runs
from .text import columns, excerpts, label, verdict, with_line_breaks

# Blue against yellow, which all common kinds of colour blindness tell apart
_STYLES = {"linked": "bright_blue", "lone": "yellow", "faint": "dim", "keep": ""}
_STYLES |= {
    "old": "yellow strike",
    "new": "bright_blue underline",
    "move": "magenta",
    "gone": "dim",
}
_BRACKETS = {"old": ("[-", "-]"), "new": ("{+", "+}")}
_MARGIN = 8


def uses_colour(stream: IO[str]) -> bool:
    console = Console(file=stream)
    return console.color_system is not None and not console.no_color


@cache
def _console(colour: bool) -> Console:
    system: Any = "standard" if colour else None
    return Console(color_system=system, no_color=False, force_jupyter=False, soft_wrap=True)


def _as_text(lines: list[Text], colour: bool) -> str:
    for line in lines:
        line.rstrip()
    with _console(colour).capture() as printed:
        _console(colour).print(Text("\n").join(lines), end="")
    return printed.get()


def _wrapped(pieces: Iterable[tuple[str, str]], width: int) -> list[Text]:
    """Pieces of text, each with its role, as lines."""
    text = Text.assemble(*((piece, _STYLES[role]) for piece, role in pieces))
    return list(text.wrap(_console(False), max(width, 8)))


def _labelled(name: str, line: Text) -> Text:
    return Text.assemble((name.ljust(_MARGIN), _STYLES["faint"]), line)


def _stacked(
    stacks: Sequence[Sequence[tuple[str, str]]], names: Sequence[str], width: int
) -> list[Text]:
    """Cells side by side, each of one text for every name, continued in further blocks."""
    lines: list[Text] = []
    used = width
    for stack in stacks:
        for texts in zip_longest(*(chop_cells(text, width) for text, _ in stack), fillvalue=""):
            size = max(map(columns, texts))
            if used + size > width or not lines:
                lines, used = [*lines, *(_labelled(name, Text()) for name in names), Text()], 0
            for line, text, (_, role) in zip(lines[-len(names) - 1 :], texts, stack, strict=False):
                line.append(text, _STYLES[role]).append(" " * (size + 2 - columns(text)))
            used += size + 2
    return lines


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
            stacks.append([(f"[{label(token)}]", "lone"), ("", "keep"), ("", "keep")])
    lines = _stacked(stacks, ("source", "linked", ""), width)
    lone = {token.i for token in result.unaligned_target}
    target = [
        (f"[{label(t)}] ", "lone") if t.i in lone else (f"{label(t)} ", "linked")
        for t in result.target
        if not t.is_space
    ]
    lines += (
        _labelled("target" * (not at), line) for at, line in enumerate(_wrapped(target, width))
    )
    return _as_text([*lines, *_verdict(result, width + _MARGIN)], colour)


def diff_text(result: Alignment, width: int, colour: bool) -> str:
    pieces = []
    for run in runs(result.edits):
        before, after = ("", "") if colour else _BRACKETS.get(run.role, ("", ""))
        pieces.append((before + with_line_breaks(run.text) + after, run.role))
    text = _as_text(_wrapped(pieces, width), colour).rstrip()
    return "\n".join([text, _as_text([Text(), *_verdict(result, width)], colour)])


def _verdict(result: Alignment, width: int) -> list[Text]:
    if result.similarity is None:
        return []
    lines = _wrapped([(f"similarity {result.similarity:.2f}, {verdict(result)}", "faint")], width)
    for difference in result.differences:
        old, new = excerpts(difference)
        pieces = [(old, "lone"), (" → " * bool(old and new), "faint"), (new, "linked")]
        lines += _wrapped([(f"  {difference.kind}: ", "keep"), *pieces], width)
    return lines
