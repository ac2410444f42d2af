"""The parts of an answer that claim nothing: markup, citations, courtesies and refusals."""

import re
from collections.abc import Iterator

from ..aligners.cells import Range
from ..english.numbers import number_value

# Bullets, the numbers of items, emphasis, the bars of tables and the targets of links
_MARKUP = re.compile(
    r"(?m)^[ \t>]*(?:[-*+•]|\d+[.)]|#+|Step \d+[:.])(?=\s)|^[ \t]*>+"
    r"|\*+|`+|__+|\||\[(?=[^][]*\]\()|\]\([^)\s]*\)"
)
_NOUN = r"(?:passage|source|document|doc|context|excerpt|article|text|data|information)s?"
_NUMBERS = r"\d{1,3}(?:(?:, ?| ?[-–&] ?|,? and )\d{1,3})*(?![\d.,]?\d)"
_ORDINAL = r"first|second|third|fourth|fifth"
_SOURCE = (
    rf"(?:the |these |this )?"
    rf"(?:(?:given|provided|above|retrieved|available|structured|{_ORDINAL}) )*"
    rf"{_NOUN}(?: {_NUMBERS})?(?: (?:provided|given|above))?\b"
)
_SAYS = r"(?:state|say|mention|note|explain|suggest|indicate|describe|report|provide|show)s?"
_CITATION = re.compile(
    rf"(?i:\[\^?(?:{_NOUN} ?)?{_NUMBERS}\]|\((?:(?:see|from|in|source:) )?{_NOUN} ?{_NUMBERS}\)"
    rf"|\b(?:according to|based (?:solely )?on|as (?:per|\w+ed in)) {_SOURCE},?"
    rf"|(?:^|(?<=[,.:] )){_SOURCE} (?:also )?{_SAYS}(?: that)?\b"
    rf"|\b(?:(?:in|from) )?(?:passage|excerpt)s? {_NUMBERS})"
    r"|\([A-Z][^()\d]{1,60}(?:,| et al\.) (?:19|20)\d\d[a-z]?(?:[,;][^()]{1,80})?\)"
)
_SOURCE_LINE = re.compile(r"(?i)[\W_]*(?:sources?|references?|citations?)\W*?:")
_COURTESY = re.compile(
    r"(?i)(?:(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening))(?: \w+){0,2}"
    r"|sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|(?:good|great) question"
    r"|(?:many )?thanks\b.*|thank you\b.*|you(?:'re| are) welcome|unfortunately|however|therefore"
    r"|(?:(?:best|kind) )?(?:regards|wishes)|sincerely|cheers|good luck|have a \w+ day|goodbye"
    r"|(?:i )?hope (?:this|that|it)\b.*|(?:please )?(?:let me know|feel free|just ask)\b.*"
    r"|if you (?:have|need) (?:any|more|further)\b\D*"
    r"|(?:i(?:'d| would| am|'m)(?: be)? )?(?:happy|glad) to help.*"
    r"|(?:i(?:'m| am) )?sorry|i apologi[sz]e\b.*|in (?:short|summary|conclusion)"
    r"|the answer (?:to the question )?is|(?:i can|i will) help\b.*|note"
    r"|(?:here|below)(?:'s| is| are)\b\D*(?:\d+ words\D*)?)"
)
_REFUSAL = re.compile(
    r"(?i)(?:(?:i(?:'m| am| was)? )?(?:unable|not able) to"
    r"|i (?:cannot|can't|(?:could|do) ?n[o']t)) "
    r"(?:answer|know|find|say|tell|determine|provide|have|help|confirm)\b.*"
    rf"|(?:none of )?{_SOURCE} (?:do(?:es)? ?n[o']t|did ?n[o']t|fails? to|gives? no|ha(?:s|ve) no"
    rf"|contains? no)\b.*|there is (?:no|not enough) (?:\w+ )?(?:information|mention)\b.*"
    rf"|.*\bnot (?:\w+ )?(?:mentioned|stated|specified|provided|given) in {_SOURCE}"
)
_CLAUSE_BREAK = re.compile(r"[,;:!]\s+(?:but |and |so )?|\s+but\s+")


def find_markup(text: str) -> Iterator[Range]:
    return (found.span() for found in _MARKUP.finditer(text))


def blanked(text: str, ranges: list[Range]) -> str:
    """Replace some ranges with spaces, so that all offsets stay."""
    characters = list(text)
    for start, end in ranges:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def is_source_line(sentence: str) -> bool:
    return bool(_SOURCE_LINE.match(sentence))


def _cited(citation: str) -> list[str]:
    """List the numbers or the first author that a citation names."""
    if citation[0] == "(" and re.search(r"\d{4}", citation):
        return re.findall(r"\w+", citation)[:1]
    numbers = [f"{number_value(word):.0f}" for word in re.findall(_ORDINAL, citation.lower())]
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", citation):
        numbers += map(str, range(int(first), int(last or first) + 1))
    return numbers


def without_asides(sentence: str, names: list[str]) -> tuple[str, list[str]]:
    """Blank out what claims nothing. Also return what is cited, which may be one of `names`."""
    sentence = sentence.replace("’", "'")
    indent = len(sentence) - len(sentence.lstrip())
    citations = list(_CITATION.finditer(sentence[indent:]))
    ranges = [(indent + found.start(), indent + found.end()) for found in citations]
    cited = [name for found in citations for name in _cited(found[0])]
    for found in re.finditer(r"[\[(]([^][()]+)[])]", sentence):
        if found[1] in names and not found[1].isdigit():
            ranges.append(found.span())
            cited.append(found[1])
    plain, start = blanked(sentence, ranges), 0
    for end, following in [
        *(m.span() for m in _CLAUSE_BREAK.finditer(sentence)),
        (len(sentence),) * 2,
    ]:
        clauses = (" ".join(text[start:end].split()).strip(" .!:") for text in (sentence, plain))
        if any(_COURTESY.fullmatch(clause) or _REFUSAL.fullmatch(clause) for clause in clauses):
            ranges.append((start, following))
        start = following
    return blanked(sentence, ranges), list(dict.fromkeys(cited))
