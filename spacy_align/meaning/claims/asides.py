"""The parts of an answer that claim nothing: markup, reasoning, citations, courtesies, refusals."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...aligners.cells import Range
from ...text.english.framing import other_words
from ...text.english.numbers import number_value

# Bullets, the numbers of items, emphasis, the bars of tables and the targets of links
_MARKUP = re.compile(
    r"(?m)^[ \t>]*(?:[-*+•]|\d+[.)]|#+(?: [\d.]+[.)])?|Step \d+[:.])(?=\s)|^[ \t]*>+"
    r"|\*+|`+|__+|\||\[(?=[^][]*\]\()|\]\([^)\s]*\)"
)
_TAG = "(?:think|thinking|thought|reasoning|scratchpad)"
_REASONING = re.compile(rf"(?si)\A(?:\s*<{_TAG}>)?(?:(?!<{_TAG}>).)*?</{_TAG}>")
_NOUN = r"(?:passage|source|document(?:ation)?|doc|context|excerpt|article|text|data|information)s?"
_NUMBERS = r"\d{1,3}(?:(?:, ?| ?[-–&] ?|,? and )\d{1,3})*(?![\d.,]?\d)"
_PLACE = r"(?:, (?:steps?|pages?|pp?\.|lines?|paragraphs?) [\d-]+)?"
_ORDINAL = r"first|second|third|fourth|fifth"
_SOURCE = (
    rf"(?:the |these |this )?"
    rf"(?:(?:given|provided|above|retrieved|available|structured|{_ORDINAL}) )*"
    rf"{_NOUN}(?: {_NUMBERS})?(?: (?:provided|given|above))?\b"
)
_SAYS = r"(?:state|say|mention|note|explain|suggest|indicate|describe|report|provide|show)s?"
_CITATION = re.compile(
    rf"(?i:\[\^?(?:{_NOUN} ?)?{_NUMBERS}\]"
    rf"|\((?:(?:see|from|in|\w+:) )?{_NOUN} ?{_NUMBERS}{_PLACE}\)"
    rf"|\b(?:according to|based (?:solely )?on|as (?:per|\w+ed in)) {_SOURCE},?"
    rf"|(?m:^|(?<=[,.:] )){_SOURCE} (?:also )?{_SAYS}(?: that)?\b"
    rf"|\b(?:(?:in|from) )?(?:passage|excerpt)s? {_NUMBERS})"
    r"|\([A-Z][^()\d]{1,60}(?:,| et al\.) (?:19|20)\d\d[a-z]?(?:[,;][^()]{1,80})?\)"
)
_BRACKETED = re.compile(r"(?i)[\[(](?:(?:sources?:|see|from) )?([^][()]+)[])]")
_SOURCE_LINE = re.compile(r"(?i)[\W_]*(?:sources?|references?|citations?)\W*?(?::|$)")
_COURTESY = re.compile(
    r"(?i)(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening))"
    r"(?: (?-i:[A-Z])\w*| there)?"
    r"|sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|you(?:'re| are) welcome"
    r"|unfortunately|however|therefore|(?:(?:best|kind) )?(?:regards|wishes)|sincerely|cheers"
    r"|good luck|have a \w+ day|goodbye|(?:i(?:'m| am) )?sorry|i apologi[sz]e|(?:please )?feel free"
    r"|in (?:short|summary|conclusion)|the answer (?:to the question )?is|note|on the other hand"
)
# What follows these is offered or announced, and not asserted.
_OFFER = re.compile(
    r"(?i)\W*(?:(?:here|below)(?:'s| is| are)|(?:many )?thanks(?! to)|thank you|(?:i )?hope"
    r"|(?:please )?(?:let me know|feel free)|if you (?:have|need) (?:any|more|further))\b"
)
_TELL = r"(?:say|state|mention|specify|provide|contain|include|give|cover|address|discuss|answer)"
_REFUSAL = re.compile(
    r"(?i)(?:(?:i(?:'m| am| was)? )?(?:unable|not able) to"
    r"|i (?:cannot|can't|(?:could|do) ?n[o']t)) "
    r"(?:answer|know|find|say|tell|determine|provide|have|help|confirm)\b.*"
    rf"|(?:{_SOURCE} (?:do(?:es)? ?n[o']t|did ?n[o']t|fails? to)|none of {_SOURCE})"
    rf" (?:\w+ly )?{_TELL}.*"
    rf"|(?:there is|{_SOURCE} \w+) (?:no|not enough) (?:\w+ )?(?:information|mention|details?)\b.*"
    rf"|.*\bnot (?:\w+ )?(?:mentioned|stated|specified|provided|given) in {_SOURCE}"
)
# A refusal ends where another clause may start.
_CLAUSE_BREAK = re.compile(
    r"[,;:!]\s+(?:but |and |so )?|\s*[—(]|\s+(?:but|although|though|except|because|yet|while"
    r"|whereas|beyond|other than|apart from|[-–]|and(?= (?:it|they|he|she|there|the \w+ \w+s) ))\s+"
)


class Citation(NamedTuple):
    """A place where an answer cites a source."""

    name: str  # a source's name, its number from 1, or its first author
    start: int
    end: int


def find_markup(text: str) -> Iterator[Range]:
    """Yield the ranges of Markdown's signs."""
    return (markup.span() for markup in _MARKUP.finditer(text))


def reasoning_end(text: str) -> int:
    """Find where a model's thoughts end and its answer starts. The opening tag may be lacking."""
    return reasoning.end() if (reasoning := _REASONING.match(text)) else 0


def blanked(text: str, ranges: Iterable[Range]) -> str:
    """Replace some ranges with spaces, so that all offsets stay."""
    characters = list(text)
    for start, end in ranges:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def is_source_line(sentence: str) -> bool:
    """Tell whether a sentence opens a list of sources."""
    return bool(_SOURCE_LINE.match(sentence))


def is_offer(sentence: str) -> bool:
    """Tell whether a sentence only offers or announces what follows."""
    return bool(_OFFER.match(sentence))


def find_citations(text: str, names: list[str]) -> Iterator[Citation]:
    """Yield what is cited. A mention of the sources that names none has an empty name."""
    for citation in _CITATION.finditer(text):
        wording = re.sub(rf"{_PLACE}\)", ")", citation[0].lower())
        cited = [f"{number_value(word):.0f}" for word in re.findall(_ORDINAL, wording)]
        if wording[0] == "(" and re.search(r"\d{4}", wording):
            cited, wording = re.findall(r"\w+", citation[0])[:1], ""
        for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", wording):
            cited += map(str, range(int(first), int(last or first) + 1))
        yield from (Citation(name, *citation.span()) for name in cited or [""])
    for bracket in _BRACKETED.finditer(text):
        cited = re.split(r"[,;] ?| and ", bracket[1]) if bracket[1] not in names else [bracket[1]]
        if set(cited) <= set(names) and not bracket[1].isdigit():
            yield from (Citation(name, *bracket.span()) for name in cited)


def without_asides(sentence: str, uncited: str) -> tuple[str, bool]:
    """Blank out the clauses that claim nothing, and tell whether one of them declines to answer.

    `uncited` is the sentence with its citations blanked out.
    """
    breaks = [clause_break.span() for clause_break in _CLAUSE_BREAK.finditer(sentence)]
    ranges, start, declines = [], 0, False
    for end, following in [*breaks, (len(sentence),) * 2]:
        clause, rest = (" ".join(s[start:end].split()).strip(" .!:") for s in (sentence, uncited))
        is_refusal = bool(_REFUSAL.fullmatch(clause))
        is_empty_offer = is_offer(rest) and not other_words(rest)
        if is_refusal or is_empty_offer or _COURTESY.fullmatch(rest):
            ranges.append((start, following))
        start, declines = following, declines or is_refusal
    return blanked(uncited, ranges), declines
