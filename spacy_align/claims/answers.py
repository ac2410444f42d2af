"""Read an answer as Markdown, and cut it into sentences, list items and table cells."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ..aligners.cells import Range
from ..english.lookup import look_up_word
from ..english.tables import load_tables
from ..text.layout import block_spans, sentence_spans
from ..text.markdown import line_starts, parse_markdown, table_cells
from .asides import blanked, find_markup, is_source_line, without_asides

_FRAGMENT = 8  # words; with no verb, so few make no sentence by themselves
_LONGEST = 500  # characters of a claim; a longer sentence is checked in parts
_LONGEST_CONTEXT = 20  # words
_PRONOUNS = ("it", "its", "he", "his", "she", "her", "they", "their")
_FINITE = ("VBZ", "VBD", "VBP", "MD")


@dataclass
class AnswerPart:
    """A sentence, list item or table cell. Together they cover the answer."""

    start: int
    end: int
    claimed: str = ""  # its text with asides blanked out; empty if it claims nothing
    context: str = ""  # the lead-in, the headers, or what a pronoun stands for
    cited: list[str] = field(default_factory=list)


@dataclass
class _Block:
    start: int
    is_heading: bool = False  # or a table's header
    lead_in: int | None = None  # of a list item: an offset in the text that leads to it
    headers: tuple[Range, ...] = ()  # of a table cell
    is_cell: bool = False


def _blocks(text: str) -> Iterator[_Block]:
    lead_ins: list = []
    lines, last_text = line_starts(text), None
    header: list[Range] = []
    for token in parse_markdown(text, with_code=False):
        start = lines[token.map[0]] if token.map else 0
        if token.type.endswith("list_open"):
            lead_ins.append(last_text)
        elif token.type.endswith("list_close"):
            lead_ins.pop()
        elif token.type in ("paragraph_open", "heading_open") and token.map:
            lead_in = lead_ins[-1] if lead_ins else None
            yield _Block(start, token.type == "heading_open", lead_in)
            last_text = lines[token.map[1]] - 1
        elif token.type == "table_open":
            header = []
        elif token.type == "tr_open" and token.map:
            cells = table_cells(text, start, lines[token.map[0] + 1])
            for column, (first, _) in enumerate(cells if header else cells[:1]):
                headers = (cells[0], *header[column : column + 1]) if column else ()
                yield _Block(first if column else start, not header, None, headers, True)
            header = header or cells


def _has_verb(words: list[str]) -> bool:
    forms = (word.strip(".,:;") for word in words if word.islower())
    return any(form and look_up_word(form, load_tables()).tag in _FINITE for form in forms)


def _is_fragment(text: str) -> bool:
    return len(words := text.split()) <= _FRAGMENT and not _has_verb(words)


def _subject(sentence: str) -> str:
    """Return the words before a sentence's first verb."""
    words = sentence.split()
    subject = list(takewhile(lambda word: not _has_verb([word]), words))
    return " ".join(subject) if len(subject) < min(len(words), _FRAGMENT) else ""


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Yield each sentence's characters, and whether it is a line by itself."""
    part = text[start:end]
    for block in block_spans(part):
        spans = list(sentence_spans(part, block))
        for first, last in spans:
            while (
                last - first > _LONGEST
                and (cut := part.rfind(" ", first + 1, first + _LONGEST)) > 0
            ):
                yield start + first, start + cut, False
                first = cut + 1
            yield start + first, start + last, len(spans) == 1


def _is_title(line: str, claimed: str) -> bool:
    """Tell whether a line with no stop, verb or number only heads what follows."""
    is_open = not re.search(r"[.!\d]|: *\w", claimed)
    return is_open and _is_fragment(claimed) and (line.startswith(("#", "**")) or line[0].isalpha())


def read_answer(text: str, names: list[str], question: str | None = None) -> list[AnswerPart]:
    """Cut an answer into its parts. `names` are those of the sources, which it may cite."""
    plain = blanked(text, list(find_markup(text)))
    blocks = [_Block(0), *_blocks(text), _Block(len(text))]
    last = len(text.rstrip())
    parts: list[AnswerPart] = []
    starts: list[int] = []
    wordings: list[str] = []  # of the parts, checked or not
    for block, following in pairwise(blocks):
        for start, end, is_line in _sentences(text, block.start, following.start):
            claimed, cited = without_asides(plain[start:end], names)
            part, words = AnswerPart(start, end, cited=cited), claimed.split()
            is_inner = block.lead_in is None and not block.is_cell and end < last
            is_title = (
                is_line and (is_inner or block.is_heading) and _is_title(text[start:end], claimed)
            )
            has_words = any(map(str.isalnum, claimed)) and not claimed.rstrip().endswith("?")
            is_citation = is_source_line(plain[start:end]) or (cited and not has_words)
            if is_citation and parts and not claimed.rstrip().endswith(":"):
                parts[-1].cited += cited
            if has_words and not (is_citation or is_title or (block.is_cell and block.is_heading)):
                part.claimed = claimed
            if block.headers:
                part.context = " ".join(plain[a:b] for a, b in block.headers)
            elif block.lead_in is not None and _is_fragment(claimed):
                lead_in = bisect_right(starts, block.lead_in) - 1
                part.context = wordings[lead_in]
                part.claimed *= not is_source_line(plain[starts[lead_in] : parts[lead_in].end])
            elif parts and words and words[0].lower() in _PRONOUNS:
                part.context = parts[-1].context or _subject(wordings[-1])
            elif question and _is_fragment(claimed):
                part.context = question
            part.context = " ".join(part.context.split()[-_LONGEST_CONTEXT:])
            parts.append(part)
            starts.append(start)
            wordings.append(claimed)
    return parts
