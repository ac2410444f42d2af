"""Users' text for a view: safe in markup, and measured in columns."""

import html

from rich.cells import cell_len
from spacy.tokens import Token

from ..errors import printable

_LONGEST = 32  # characters of a token that a picture shows


def escape(text: str) -> str:
    # The last two are not allowed in XML, and a notebook would take $...$ for a formula.
    safe = html.escape(printable(text)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    return safe.replace("$", "&#36;")


def label(token: Token) -> str:
    text = printable(token.text)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def columns(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def with_line_breaks(text: str) -> str:
    """Printable, except that line breaks and tabs do their job."""
    lines = text.replace("\r\n", "\n").replace("\t", "    ").split("\n")
    return "\n".join(map(printable, lines))
