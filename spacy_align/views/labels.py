"""Users' text for a view: safe in markup, and measured in columns."""

import html
from textwrap import shorten

from markupsafe import Markup
from rich.cells import cell_len
from spacy.tokens import Doc, Span, Token

from ..errors import printable
from ..meaning.judge.judged_pair import Difference
from ..meaning.revisions.visible_tokens import cut_characters
from ..pipeline.results.alignment import Alignment

_LONGEST = 32  # characters of a token that a picture shows


def escape(text: str) -> str:
    """Make a user's text safe in HTML and SVG."""
    # The last two are not allowed in XML, and a notebook would take $...$ for a formula.
    safe = html.escape(printable(text)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    return safe.replace("$", "&#36;")


def label(token: Token) -> str:
    """Return a token as a picture shows it: printable, and not too long."""
    text = printable(token.text)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def columns(text: str) -> int:
    """Return a text's width in a terminal."""
    return len(text) if text.isascii() else cell_len(text)


def with_line_breaks(text: str) -> str:
    """Make a text printable, but let its line breaks and tabs do their job."""
    lines = text.replace("\r\n", "\n").replace("\t", "    ").split("\n")
    return "\n".join(map(printable, lines))


def escape_lines(text: str) -> Markup:
    """Make a user's text safe in HTML, and keep its line breaks."""
    return Markup("\n".join(map(escape, with_line_breaks(text).split("\n"))))


def is_judged(result: Alignment) -> bool:
    """Tell whether a result gets a verdict. Gold links and languages other than English do not."""
    return result.similarity is not None and result.language == "en"


def verdict(result: Alignment) -> str:
    """Say a result's verdict in words."""
    same = result.same_meaning
    return {
        "same": f"the same meaning ({same:.2f})",
        "unsure": "unsure whether the meaning differs",
        "changed": f"the meaning differs ({1 - same:.2f})",
    }[result.verdict]


def findings(result: Alignment) -> list[tuple[str, str, str]]:
    """Name each split, merge and difference, with its old words and its new ones."""

    def starts(*sentences: Span) -> str:
        return " | ".join(_short(sentence, 40) for sentence in sentences)

    rows = [("split", starts(whole), starts(*parts)) for whole, parts in result.splits]
    rows += (("merge", starts(*parts), starts(whole)) for whole, parts in result.merges)
    if is_judged(result):
        for difference in result.differences:
            kind = difference.kind + (" (unsure)" if difference.verdict == "unsure" else "")
            rows.append((kind, *excerpts(difference)))
    return rows


def _short(span: Span, width: int) -> str:
    return printable(shorten(span.text, width, placeholder=" …"))


def excerpts(difference: Difference) -> tuple[str, str]:
    """Return the two sides on one line each.

    Words that changed their role come with their neighbours.
    """
    spans = difference.source, difference.target
    reach = 2 if spans[0].text.casefold() == spans[1].text.casefold() else 0
    source, target = (_short(s.doc[max(s.start - reach, 0) : s.end + reach], 200) for s in spans)
    return source, target


def with_whole_characters(result: Alignment) -> Alignment:
    """Merge the tokens that only together spell a character, such as a flag."""
    source, target = map(_merged, (result.source, result.target))
    is_same = source is result.source and target is result.target
    return result if is_same else Alignment(source, target, result.record)


def _merged(doc: Doc) -> Doc:
    if runs := set(cut_characters(doc).values()):
        doc = doc.copy()
        with doc.retokenize() as retokenizer:
            for start, end in runs:
                retokenizer.merge(doc[start:end])
    return doc
