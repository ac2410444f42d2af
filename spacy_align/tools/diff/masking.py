"""The text that is compared: a document's own, with all that is only form blanked out.

It has the document's length, so that both share their offsets.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from ...aligners.cells import Range
from ...files.documents.document import FLOATING, Document, Edit
from ...text.english.lexicon import LONGEST_WORD
from ...text.english.tables import is_spelt_right
from ...text.layout import PARAGRAPH
from .outline import Clause, Outline

_QUOTES = str.maketrans("‘’‚‛“”„‟‐‑\n\u00a0\u202f", "''''" + '""""' + "--   ")
_WORD = re.compile(r"\w+(?:-\w+)*")
_INVISIBLE = regex.compile(
    r"\P{M}\p{M}+|[\u00ad\u200b\u2060\ufeff]+\n?|[\ufb00-\ufb06]|\p{HST=L}\p{HST=V}\p{HST=T}?"
)
_LINE_END = re.compile(r"(?<=[^\W_]) ?-[ \t]*\n[ \t]*(?=[^\W_])")
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*(?![\d%]|[.,]\d)|\b(?:[IVX]+|[A-Z])\b)"
_ASIDE = r"(?:\([a-z]+\))*(?: \([^()]{1,60}\))?"
_REFERENCES = re.compile(
    rf"(?:\b(?i:section|clause|article|paragraph)s?\s+|§+\s*){_NUMBER}{_ASIDE}"
    rf"(?:(?:,\s*|,?\s+(?:and|or|through|to)\s+){_NUMBER}{_ASIDE})*(?P<elsewhere>\s+of\s+the\s+(?!Agreement|Standard|Terms))?"
)
_TITLE_AFTER = re.compile(r"(?:\([a-z]+\))*\s(\([^()]{4,60}\))")
_SYMBOLS = range(0x4E00, 0x9FFF)  # letters that stand for the clauses which references lead to
_NOTED_LETTERS = 8  # before a note's mark, by which the mark is found in a PDF


class Reference(NamedTuple):
    """A cross-reference, with the clause that it leads to."""

    span: Range  # of the number
    target: Clause
    title: Range = (0, 0)  # of the clause's title, if that follows in brackets


def _line_end_edits(text: str, others: Sequence[str]) -> Iterator[Edit]:
    """Close up a word that a line's end has cut. Its hyphen stays if the texts have it so."""
    words = None
    for match in _LINE_END.finditer(text):
        words = words or set(_WORD.findall(" ".join(set(" ".join(others).lower().split()))))
        start = max(match.start() - LONGEST_WORD, 0)
        before = _WORD.findall(text[start : match.start()].lower())[-1]
        after = _WORD.findall(text[match.end() : match.end() + LONGEST_WORD].lower())[0]
        joined, is_kept = before + after, f"{before}-{after}" in words
        if not is_kept and (joined in words or is_spelt_right(joined)) and before[-1].isalpha():
            yield *match.span(), ""
        elif match[0][0] != " " or is_kept:
            yield *match.span(), "-"


def tidied(document: Document, texts: Sequence[str]) -> tuple[Document, list[tuple[int, str]]]:
    """Compose accents, and undo line-end hyphens. `texts` are those of both versions.

    Also return where the text was tidied, and of what.
    """
    edits = dict.fromkeys(_line_end_edits(document.text, texts), "line-end hyphens")
    for match in () if document.text.isascii() else _INVISIBLE.finditer(document.text):
        is_ligature = "\ufb00" <= match[0] <= "\ufb06"
        new = unicodedata.normalize("NFKC" if is_ligature else "NFC", match[0])
        if match[0][0] in "\u00ad\u200b\u2060\ufeff":
            new = "\n" if match[0].endswith("\n") and "\u00ad" not in match[0] else ""
        if new != match[0]:
            edits[match.start(), match.end(), new] = "Unicode forms"
    places, shift = [], 0
    for start, end, new in sorted(edits):
        if new != "-":
            places.append((start + shift, edits[start, end, new]))
        shift += len(new) - (end - start)
    return document.edited(sorted(edits)), places


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def find_references(outline: Outline) -> Iterator[Reference]:
    """Yield each number after "Section" or the like that names one of the document's clauses."""
    document = outline.document
    for match in _REFERENCES.finditer(document.text) if outline.by_number else ():
        is_label = match.start() < document.blocks[document.block_at(match.start())].body
        numbers = re.finditer(rf"\([^()]*\)|({_NUMBER})", match[0])
        for number in () if match["elsewhere"] or is_label else numbers:
            if target := outline.by_number.get(number[1]):
                start, end = (match.start() + offset for offset in number.span())
                aside = _TITLE_AFTER.match(document.text, end)
                known = _words(f"{target.parent} {target.title}")
                is_title = aside and _words(target.title) and _words(aside[1]) <= known
                title = aside.span(1) if aside and is_title else (0, 0)
                yield Reference((start, end), target, title)


def drawn_in_place(word: Document, pdf: Document) -> tuple[list[Range], list[Range]]:
    """Find a Word file's notes, headers and boxes where a PDF draws them, amid its running text.

    Return the ranges of both that match, with the notes' numbers.
    """
    in_word: list[Range] = []
    in_pdf: list[Range] = []
    text = pdf.text.translate(_QUOTES)
    for block in (block for block in word.blocks if block.kind in FLOATING):
        letters = "".join(word.text[block.body : block.end].translate(_QUOTES).split())
        pattern = r"\s*".join(r"(?:#|\d+)" if c == "#" else re.escape(c) for c in letters)
        number = rf"(?:{block.name.split()[-1]}\s*)?" if block.kind == "note" else ""
        # It has lines of its own.
        places = [
            match.span()
            for match in re.finditer(number + pattern, text)
            if pdf.text[: match.start()][-1:] in ("", "\n", PARAGRAPH)
            and pdf.text[match.end() :][:1] in ("", "\n", PARAGRAPH)
        ]
        if places:
            in_word.append((block.start, block.end))
        at_edges = (span for span in places if _is_at_edge(pdf, span))
        in_pdf += at_edges if block.kind == "header" else places[-1:]
    for note in (attachment for attachment in word.attachments if attachment.what == "note"):
        letters = "".join(
            word.text[max(note.offset - 20, 0) : note.offset].translate(_QUOTES).split()
        )
        before = r"\s*".join(map(re.escape, letters[-_NOTED_LETTERS:]))
        if mark := re.search(rf"{before}\s*({note.value.split()[-1]})(?!\d)", text):
            in_pdf.append(mark.span(1))
    if len(pdf.starts) == 1:  # nothing recurs there that would show a page's number to be one
        numbers = re.finditer(r"(?im)^(?:page )?1(?: ?(?:of|/) ?1)?$", pdf.text)
        in_pdf += (number.span() for number in numbers if _is_at_edge(pdf, number.span()))
    return in_word, in_pdf


def _is_at_edge(pdf: Document, span: Range) -> bool:
    """Tell whether some lines are within the first or last two of their page, or are floating."""
    page = pdf.number(span[0])
    start, end = pdf.starts[page - 1], [*pdf.starts, len(pdf.text)][page]
    is_floating = pdf.blocks[pdf.block_at(span[0])].kind in FLOATING
    above, below = pdf.text.count("\n", start, span[0]), pdf.text.count("\n", span[1], end) - 1
    return is_floating or min(above, below) < 2


def masked(document: Document, blank: Iterable[Range], symbols: Iterable[tuple[Range, int]]) -> str:
    """Blank the labels and some ranges, and write each reference as the symbol of its clause."""
    characters = list(document.text.translate(_QUOTES))
    for start, end in (*blank, *((block.start, block.body) for block in document.blocks)):
        characters[start:end] = " " * (end - start)
    for (start, end), number in symbols:
        if characters[start] != " ":
            characters[start:end] = chr(_SYMBOLS[number % len(_SYMBOLS)]).rjust(end - start)
    for block in document.blocks[1:]:
        if characters[block.start - 1].isspace():
            characters[block.start - 1] = PARAGRAPH
        elif block.start < block.body:
            characters[block.start] = PARAGRAPH
    return "".join(characters)
