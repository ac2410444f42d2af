"""Read an answer as Markdown, and cut it into sentences, list items and table cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ...aligners.cells import Range
from ...text.english.framing import other_words
from ...text.english.statements import has_verb, is_fragment, with_antecedent, yes_or_no
from ...text.layout import block_spans, sentence_spans
from ...text.markdown_blocks import line_starts, parse_markdown, table_cells
from . import asides
from .asides import Citation, blanked

_LONGEST = 500  # characters of a claim; a longer sentence is checked in parts
_LONGEST_CONTEXT = 20  # words
_OPENING = 6  # words of an item, among which a sentence has its verb
_REPLY = re.compile(r"(?i)\s*(?:yes|no)[,;:!]\s")
_ASKING = re.compile(r"(?i)\s*(?:what|why|how|who|when|where|which)\b")


@dataclass
class AnswerPart:
    """A sentence, list item or table cell. Together they cover the answer."""

    start: int
    end: int
    claimed: str = ""  # its text with asides blanked out; empty if it claims nothing
    context: str = ""  # the lead-in, the headers, or what a pronoun stands for
    statement: str = ""  # the claim with its context, so that it stands alone
    asserts: bool = True  # unlike a lead-in or an offer, which can only be contradicted
    is_reply: bool = False  # a bare yes or no, whose context holds what it claims
    declines: bool = False
    cited: list[Citation] = field(default_factory=list)


@dataclass
class _Block:
    start: int
    kind: str = "paragraph"  # or heading, cell or unchecked
    lead_in: int | None = None  # of a list item: an offset in the text that leads to it
    headers: tuple[Range, ...] = ()  # of a cell: its row's and its column's


def _blocks(text: str) -> Iterator[_Block]:
    lead_ins: list = []
    lines, last_text = line_starts(text), None
    header: list[Range] = []
    for token in parse_markdown(text, with_code=False):
        start = lines[token.map[0]] if token.map else 0
        if token.type.endswith("list_open"):
            lead_ins.append(last_text)
        elif token.type.endswith("list_close"):
            last_text = lead_ins.pop()
        elif token.type in ("paragraph_open", "heading_open") and token.map:
            lead_in = lead_ins[-1] if lead_ins else None
            yield _Block(start, token.type.removesuffix("_open"), lead_in)
            last_text = lines[token.map[1]] - 1
        elif token.type == "table_open":
            header = []
        elif token.type == "tr_open" and token.map:
            cells = table_cells(text, start, lines[token.map[0] + 1])
            # A row's header is read with each of its cells.
            is_label = len(cells) > 1 and is_fragment(text[slice(*cells[0])])
            yield _Block(start, "unchecked" if is_label or not header else "cell")
            for column, (first, _) in enumerate(cells[1:] if header else (), 1):
                yield _Block(first, "cell", None, (cells[0], *header[column : column + 1]))
            header = header or cells


def _sentences(text: str, uncited: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Yield each sentence with the citations after it, and whether it is a line by itself."""
    for block in block_spans(text[start:end]):
        line = start + block[0], start + block[1]
        starts = [first for first, _ in sentence_spans(uncited, line)]
        for first, following in pairwise([*starts, line[1]]):
            last = first + len(text[first:following].rstrip())
            while (
                last > (most := first + _LONGEST) and (cut := text.rfind(" ", first, most)) > first
            ):
                yield first, cut, False
                first = cut + 1
            yield first, last, len(starts) == 1


def _is_title(claimed: str, is_heading: bool) -> bool:
    """Tell whether a line by itself only names what follows, with no verb or figure."""
    has_figure = re.search(r"(?<![\w.])\d", claimed)
    if has_figure or (not is_heading and re.search(r"[.!]|: *\w", claimed)):
        return False
    if is_heading:
        return bool(_ASKING.match(claimed)) or not has_verb(claimed.split())
    return is_fragment(claimed)


def _make_statement(part: AnswerPart, label: str, before: str, question: str | None) -> None:
    """Word a claim so that it stands alone. `label` is its lead-in or its headers."""
    words = re.sub(r" (?=[.,:;!](?: |$))", "", " ".join(part.claimed.split()))
    reply = yes_or_no(words)
    if reply is not None and (label or question):
        asked = label or " ".join(str(question).split()[1:]).rstrip("?")
        part.context = asked if reply else f"no {asked}"
        part.statement = f"{asked}: {'yes' if reply else 'no'}."
    elif label:
        part.context, part.statement = label, f"{label}: {words}"
    elif question and is_fragment(words) and not words.endswith(":"):
        part.context, part.statement = question, f"{question.rstrip('?')}? {words}"
    else:
        part.context, part.statement = with_antecedent(words, before)
    part.context = " ".join(part.context.split()[-_LONGEST_CONTEXT:])


def _claim_of(plain: str, uncited: str) -> tuple[str, bool]:
    """Blank a sentence's asides and its opening yes or no. Also tell whether it declines."""
    claimed, declines = asides.without_asides(plain, uncited)
    if (reply := _REPLY.match(claimed)) and other_words(claimed[reply.end() :]):
        claimed = blanked(claimed, [reply.span()])
    is_opener = declines and len(claimed.split()) == 1  # "Additionally, no passage says so."
    return " " * len(claimed) if is_opener else claimed, declines


def read_answer(text: str, names: list[str], question: str | None = None) -> list[AnswerPart]:
    """Cut an answer into its parts. `names` are those of the sources, which it may cite."""
    answer_start, last = asides.reasoning_end(text), len(text.rstrip())
    text = blanked(text.replace("’", "'"), [(0, answer_start)])
    citations = sorted(asides.find_citations(text, names), key=lambda citation: citation.start)
    plain = blanked(text, asides.find_markup(text))
    uncited = blanked(plain, (citation[1:] for citation in citations))
    links = [link.span() for link in re.finditer(r"(?<=\])\(http\S*?\)", text)]
    unbroken = blanked(text, [*(c[1:] for c in citations if text[c.start] in "[("), *links])
    parts = [AnswerPart(0, answer_start)] if answer_start else []
    starts, wordings, in_sources, is_first = [0] * len(parts), [""] * len(parts), False, True
    for block, following in pairwise([_Block(0), *_blocks(text), _Block(len(text))]):
        is_paragraph = block.kind == "paragraph" and block.lead_in is None
        for start, end, is_line in _sentences(text, unbroken, block.start, following.start):
            first, stop = (bisect_left(citations, i, key=lambda c: c.start) for i in (start, end))
            part = AnswerPart(start, end, cited=[c for c in citations[first:stop] if c.name])
            claimed, part.declines = _claim_of(plain[start:end], uncited[start:end])
            wording, label = " ".join(words := claimed.split()), ""
            is_source_line = asides.is_source_line(plain[start:end])
            in_sources = is_source_line or (in_sources and is_line and not has_verb(words))
            if is_source_line and parts:
                parts[-1].cited += part.cited
            if block.kind == "cell":
                label = ", ".join(filter(None, (uncited[a:b].strip() for a, b in block.headers)))
            elif block.lead_in is not None:
                lead_in = wordings[bisect_right(starts, block.lead_in) - 1].rstrip(" :")
                label = lead_in if _needs_lead_in(wording, lead_in) else ""
            may_be_title = block.kind == "heading" or (is_line and is_paragraph and end < last)
            is_title = may_be_title and _is_title(wording, block.kind == "heading")
            part.is_reply = yes_or_no(wording) is not None
            has_content = (label or question) if part.is_reply else _is_claim(wording, label)
            if has_content and not (in_sources or is_title or block.kind == "unchecked"):
                part.claimed, before = claimed, parts[-1].statement if parts else ""
                asked = question if is_first or part.is_reply else None
                _make_statement(part, label, before, asked)
                part.asserts = not (wording.endswith(":") or asides.is_offer(wording))
                is_first &= not part.asserts
            parts.append(part)
            starts.append(start)
            wordings.append(wording)
    return parts


def _needs_lead_in(item: str, lead_in: str) -> bool:
    """Tell whether a list's item needs its lead-in, as a title or as the start of its sentence."""
    if not other_words(lead_in):
        return False
    is_sentence = has_verb(item.split()[:_OPENING]) or (item.endswith(".") and item.count(" ") > 2)
    if asides.is_offer(lead_in):
        return is_fragment(item) and not item.endswith(".")
    return is_fragment(lead_in) or not is_sentence


def _is_claim(wording: str, label: str) -> bool:
    """Tell a claim from a question, and from a sentence that only frames the answer."""
    if wording.endswith("?") or not any(map(str.isalnum, wording)):
        return False
    # "It helps" and "They do not differ" may speak of the world.
    is_open = bool(label) or re.search(r"(?i)^(?:it|he|she)\b(?!.* to\b)|\bnot?\b|n't", wording)
    return bool(is_open or other_words(wording))
