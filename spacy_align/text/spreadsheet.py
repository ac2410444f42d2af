"""Cells that a spreadsheet shows as text, and that can be read back."""

import re
from collections.abc import Sequence

from ..errors import printable

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_ESCAPE = re.compile(r"\\(\\|x[0-9a-f]{2}|u[0-9a-f]{4})")
_GAP = re.compile(r"\s|(\\[nrt]|\\x(?:0[bc]|1[c-f]|85)|\\u202[89])")


def text_cell(text: str, separator: str = "\t") -> str:
    """Write a cell on one line. An apostrophe keeps it from being taken for a formula."""
    text = printable(text)
    if text.lstrip(" '")[:1] in tuple("=+-@") and not _NUMBER.fullmatch(text):
        text = "'" + text
    # Spreadsheets in many countries also cut a CSV file at semicolons.
    needs_quotes = '"' in text or separator in text or (separator == "," and ";" in text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def tokens_cell(tokens: Sequence[str]) -> str:
    """Join tokens with spaces. White space within a token is spelt as a Unicode escape."""
    doubled = (token.replace("\\", "\\\\") for token in tokens)
    return " ".join(re.sub(r"\s", lambda m: f"\\u{ord(m[0]):04x}", token) for token in doubled)


def unguarded(cell: str) -> str:
    """Remove the apostrophe that `text_cell` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip(" '")[:1] in tuple("=+-@") else cell


def tokens_from_cell(cell: str) -> list[str]:
    """Undo `tokens_cell` and then `text_cell`, for a cell that has been unquoted."""
    return [
        _ESCAPE.sub(lambda m: m[1] if m[1] == "\\" else chr(int(m[1][1:], 16)), t)
        for t in unguarded(cell).split()
    ]


def text_from_cell(cell: str, tokens: Sequence[str]) -> str:
    """Undo `text_cell`. The tokens tell an escape from a text's own backslash."""
    cell, parts, offset = unguarded(cell), [], 0
    for token in (*tokens, None):
        shown = printable(token or "")
        # A lone backslash is not the start of an escaped line break.
        while (gap := _GAP.match(cell, offset)) and not (
            len(shown) >= len(gap[0]) and cell.startswith(shown, offset)
        ):
            parts.append(gap[0].encode().decode("unicode_escape") if gap[1] else gap[0])
            offset = gap.end()
        if not cell.startswith(shown, offset):
            return cell  # it has been edited
        parts.append(token or cell[offset:])
        offset += len(shown)
    return "".join(parts)
