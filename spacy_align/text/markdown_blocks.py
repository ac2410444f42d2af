"""Markdown's blocks, through markdown-it-py, and their places in the text."""

import re
from itertools import pairwise
from typing import Any

_LINE_END = re.compile(r"\r\n?|\n")
_DEEPEST = 100  # the parser drops what is nested deeper
_BAR = re.compile(r"(?<!\\)\|")


def parse_markdown(text: str, with_code: bool = True) -> list[Any]:
    """Return the tokens. Without `with_code`, code and HTML blocks are read as paragraphs."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    if not with_code:
        parser.disable(["code", "fence", "html_block", "lheading", "reference", "inline"])
    return parser.parse(text)


def line_starts(text: str) -> list[int]:
    """Return the offset of each line that a token's `map` can name, and the end."""
    return [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]


def table_cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return the characters of each cell in one row of a table."""
    bars = [match.start() for match in _BAR.finditer(text, start, end)]
    cells = [(a + 1, b) for a, b in pairwise([start - 1, *bars, end])]
    is_blank = [not text[a:b].strip() for a, b in cells]
    return cells[is_blank[0] : len(cells) - is_blank[-1]]
