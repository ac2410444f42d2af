"""The links and the edits as coloured text. Without colour, nothing is lost."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, repeat, zip_longest
from typing import IO, Any

from rich.cells import chop_cells
from rich.console import Console
from rich.text import Text

from ..meaning.changes import Versions
from ..pipeline.results.alignment import Alignment
from . import labels
from .labels import columns, findings, is_judged, label, verdict, with_whole_characters
from .marking import MarkedText, Marking, versions_of

# Blue against yellow, which all common kinds of colour blindness tell apart
STYLES = {
    "linked": "bright_blue",
    "lone": "yellow",
    "faint": "dim",
    "keep": "",
    "old": "yellow strike",
    "new": "bright_blue underline",
    "move": "magenta",
    "gone": "dim",
    "alert": "bold",
}
_BRACKETS = {"old": ("[-", "-]"), "new": ("{+", "+}")}
_MARGIN = 8


def uses_colour(stream: IO[str]) -> bool:
    """Tell whether a stream is a terminal that shows colour."""
    console = Console(file=stream)
    return console.color_system is not None and not console.no_color


@cache
def _console(colour: bool) -> Console:
    system: Any = "standard" if colour else None
    return Console(color_system=system, no_color=False, force_jupyter=False, soft_wrap=True)


def as_text(lines: list[Text], colour: bool) -> str:
    """Print styled lines to a string."""

    def printed(line: Text) -> str:
        line.rstrip()
        if not (colour and line.spans):
            return line.plain
        with _console(colour).capture() as captured:
            _console(colour).print(line, end="")
        return captured.get()

    return "\n".join(map(printed, lines))


def wrap(line: Text, width: int) -> list[Text]:
    """Break a line to fit a width."""
    fits = columns(line.plain) <= width
    return [line] if fits else list(line.wrap(_console(False), max(width, 8)))


def wrapped(pieces: Iterable[tuple[str, str]], width: int) -> list[Text]:
    """Wrap pieces of text, each with its role, into lines."""
    lines = [Text()]
    for piece, role in pieces:
        first, *others = piece.split("\n")
        lines[-1].append(first, STYLES[role])
        lines += (Text().append(line, STYLES[role]) for line in others)
    return [row for line in lines for row in wrap(line, width)]


def old_and_new(old: str, new: str) -> list[tuple[str, str]]:
    """Return the two sides of a change as pieces of text with their roles."""
    return [(old, "lone"), (" → " if old and new else "", "faint"), (new, "linked")]


def _labelled(name: str, line: Text) -> Text:
    return Text.assemble((name.ljust(_MARGIN), STYLES["faint"]), line)


def _stacked(stacks: list[list[tuple[str, str]]], names: Sequence[str], width: int) -> list[Text]:
    """Lay cells side by side, each with one text for every name, in blocks that fit the width."""
    lines: list[Text] = []
    used = width
    for stack in stacks:
        for texts in zip_longest(*(chop_cells(text, width) for text, _ in stack), fillvalue=""):
            size = max(map(columns, texts))
            if used + size > width or not lines:
                lines, used = [*lines, *(_labelled(name, Text()) for name in names), Text()], 0
            for line, text, (_, role) in zip(lines[-len(names) - 1 :], texts, stack, strict=False):
                line.append(text, STYLES[role]).append(" " * (size + 2 - columns(text)))
            used += size + 2
    return lines


def links_text(result: Alignment, width: int, colour: bool) -> str:
    """Each source word above its partners, and then the target with unaligned words in brackets."""
    result, width = with_whole_characters(result), max(width - _MARGIN, 8)
    partners = defaultdict(list)
    for (i, j), prob in zip(result.pairs, result.probs, strict=True):
        partners[i].append((label(result.target[j]), prob))
    stacks = []
    for token in result.source:
        if linked := partners.get(token.i):
            words, probs = zip(*linked, strict=True)
            best = f"{max(probs):.2f}", "faint"
            stacks.append([(label(token), "linked"), (" ".join(words), "linked"), best])
        elif not token.is_space:
            stacks.append([(f"[{label(token)}]", "lone"), ("", "keep"), ("", "keep")])
    lines = _stacked(stacks, ("source", "linked", ""), width)
    lone = {token.i for token in result.unaligned_target}
    target = [
        (f"[{label(t)}] ", "lone") if t.i in lone else (f"{label(t)} ", "linked")
        for t in result.target
        if not t.is_space
    ]
    lines += map(_labelled, chain(["target"], repeat("")), wrapped(target, width))
    return as_text([*lines, *_verdict(result, width + _MARGIN)], colour)


def bracketed(run: MarkedText, colour: bool) -> str:
    """Return a run's text, in brackets if there is no colour to mark it."""
    before, after = ("", "") if colour else _BRACKETS.get(run.role, ("", ""))
    return before + labels.with_line_breaks(run.text) + after


def whole_text(versions: Versions, width: int, colour: bool) -> str:
    """Write the new text with all changes marked in it."""
    pieces = ((bracketed(run, colour), run.role) for run in Marking(versions).whole())
    return as_text(wrapped(pieces, width), colour).strip()


def diff_text(result: Alignment, width: int, colour: bool) -> str:
    """Write a result as its marked text and its verdict."""
    text = whole_text(versions_of(result), width, colour)
    return "\n".join([text, as_text([Text(), *_verdict(result, width)], colour)])


def _verdict(result: Alignment, width: int) -> list[Text]:
    if result.similarity is None:
        return []
    result = with_whole_characters(result)
    judged = f", {verdict(result)}" if is_judged(result) else ""
    lines = wrapped([(f"similarity {result.similarity:.2f}{judged}", "faint")], width)
    for kind, old, new in findings(result):
        lines += wrapped([(f"  {kind}: ", "keep"), *old_and_new(old, new)], width)
    return lines
