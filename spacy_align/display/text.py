"""Users' text for a view: safe in markup, and measured in columns."""

import html
from textwrap import shorten

from markupsafe import Markup
from rich.cells import cell_len
from spacy.tokens import Token

from ..errors import printable
from ..judge.comparison import Difference
from ..results.alignment import Alignment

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


def escape_lines(text: str) -> Markup:
    return Markup("\n".join(map(escape, with_line_breaks(text).split("\n"))))


def is_judged(result: Alignment) -> bool:
    """Gold links, and languages other than English, get no verdict on their meaning."""
    return result.similarity is not None and result.language == "en"


def verdict(result: Alignment) -> str:
    same = result.same_meaning
    return (
        f"the same meaning ({same:.2f})" if same >= 0.5 else f"the meaning differs ({1 - same:.2f})"
    )


def excerpts(difference: Difference) -> tuple[str, str]:
    """The two sides on one line each. Words that changed their role come with their neighbours."""
    spans = difference.source, difference.target
    reach = 2 * (spans[0].text.casefold() == spans[1].text.casefold())
    source, target = (
        printable(
            shorten(s.doc[max(s.start - reach, 0) : s.end + reach].text, 200, placeholder=" …")
        )
        for s in spans
    )
    return source, target
