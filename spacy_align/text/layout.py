"""Which line breaks of a text are boundaries, and which only wrap it.

A block is a paragraph, a heading, an item of a list, or a line of a text that is made of lines.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

PARAGRAPH = "\u2029"  # Unicode's separator, for formats that know their paragraphs

_PARAGRAPHS = re.compile(rf"\S[^\n{PARAGRAPH}]*(?:\n[^\S\n{PARAGRAPH}]*\S[^\n{PARAGRAPH}]*)*")
_LINE = re.compile(r"\S(?:.*\S)?")
_CLOSERS = r"[\"'”’»)\]}*_]*"
_ENDS_CLAUSE = re.compile(rf"(?:[.!?:;。！？؟۔।]{_CLOSERS}|[;,] (?:and|or))$")
_STOP = re.compile(rf"[.!?:;؟۔।]{_CLOSERS}(?:\s|$)|[。！？]")
_ITEM = re.compile(r"(?:[-*+•–]|\(?(?:\d+(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]|\d+(?:\.\d+)+)\s")
_OPENS = re.compile(r"\\(?:bib)?item\b")
# Markdown's headings, table rows, rules and fences, and LaTeX's structure
_ALONE = re.compile(
    r"#{1,6}\s|\||```|[-=*_~]{3,}$|\\(?:(?:sub)*section|chapter|part|title|begin|end|label"
    r"|documentclass|usepackage|newcommand)\b"
)
_FULL = 0.7  # a wrapped line, with the next word, has at least this share of the longest
_SENTENCE_END = re.compile(rf"(?<!\S)(\S*[.!?؟۔।]){_CLOSERS}\s+(?=\S)|[。！？][」』”]?\s*(?=\S)")
# Words whose full stop ends no sentence
ABBREVIATED = re.compile(
    r"\W*(?:(?:[^\W\d]\.)+|(?:(?i:mrs?|dr|prof|capt|sgt|lt|gov|vs|al|cf)"
    r"|Ms|St|Col|Gen|Sen|Rep|Rev|Nos?|Figs?|Eqs?|Sec|Art)\.)"
)
LONGEST_SMALL_WORD = 4  # letters of a word that a heading leaves in lower case


def block_starts(text: str) -> Iterator[int]:
    """Yield the offset of each block's first character."""
    for paragraph in _PARAGRAPHS.finditer(text):
        matches = list(_LINE.finditer(text, *paragraph.span()))
        yield paragraph.start()
        if len(matches) > 1:
            breaks = _breaks([line[0] for line in matches])
            yield from (line.start() for line in compress(matches[1:], breaks))


def _breaks(lines: Sequence[str]) -> list[bool]:
    """Say for each line break within a paragraph whether it is a boundary."""
    width = max(map(len, lines))
    if not any(map(_STOP.search, lines)) and (len(lines) > 3 or _start_alike(lines)):
        return [True] * (len(lines) - 1)
    flags, wrapping = [], 0
    for line, following in pairwise(lines):
        ends = bool(_ENDS_CLAUSE.search(line[-12:]))
        is_short = len(line) + len(following.split(maxsplit=1)[0]) < _FULL * width
        flags.append(
            bool(_ALONE.match(line) or _ALONE.match(following) or _OPENS.match(following))
            or (bool(_ITEM.match(following)) and (ends or is_short or _is_next(lines, following)))
            or (is_short and following[0].isupper() and line[-1] != "," and not _goes_on(line))
        )
        wrapping += not (flags[-1] or (ends and not following[0].islower()))
    return flags if wrapping else [True] * len(flags)


def _start_alike(lines: Sequence[str]) -> bool:
    return len({re.sub(r"\d", "0", line[:4]) for line in lines}) == 1


def _is_next(lines: Sequence[str], item: str) -> bool:
    """Tell whether the paragraph opens with an item like this one."""
    return bool(_ITEM.match(lines[0])) and (lines[0][0] == item[0] or item[0].isdigit())


def _goes_on(line: str) -> bool:
    """Tell whether a line ends in a small word, as no heading does."""
    last = line.rsplit(maxsplit=1)[-1]
    return len(last) <= LONGEST_SMALL_WORD and last.isalpha() and last.islower()


def block_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the characters of each paragraph, heading or list item."""
    for start, end in pairwise([*block_starts(text), len(text)]):
        yield start, start + len(text[start:end].rstrip())


def all_sentence_spans(text: str) -> list[tuple[int, int]]:
    """List the characters of each sentence of a text."""
    return [span for block in block_spans(text) for span in sentence_spans(text, block)]


def sentence_spans(text: str, block: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Yield the ranges of a block's sentences.

    They are found by marks alone, so that wrapping changes nothing and no tokenizer is needed.
    """
    start, end = block
    has_case = not text[start:end].islower()
    for stop in _SENTENCE_END.finditer(text, start, end):
        is_label = stop.start() == start and not any(map(str.isalpha, stop[0]))
        goes_on = has_case and text[stop.end()].islower()
        if not (is_label or goes_on or ABBREVIATED.fullmatch(stop[1] or "")):
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    yield start, end


def unwrapped(text: str) -> str:
    """Replace the line breaks within blocks by spaces. The text keeps its length."""
    parts: list[str] = []
    last = 0
    for start, end in block_spans(text):
        parts += text[last:start], text[start:end].replace("\n", " ")
        last = end
    return "".join([*parts, text[last:]])
