"""The sentences of an answer, and which of them claim something."""

import re
from collections.abc import Iterator

from ..english.lookup import look_up_word
from ..english.tables import load_tables
from ..text.layout import block_spans, sentence_spans

# Bullets, the numbers of items, citations and Markdown's emphasis
_MARKUP = re.compile(
    r"(?m)^[ \t>]*(?:[-*+•]|\d+[.)]|#+)(?=\s)|\[(?:\^|[A-Za-z]+ ?)?\d+(?:[,–-] ?\d+)*\]|\*+|`+"
)
_COURTESY = re.compile(
    r"(?i)(?:(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening))(?: \w+){0,2}"
    r"|sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|(?:good|great) question"
    r"|(?:many )?thanks\b[^,]*|thank you\b[^,]*|you(?:'re| are) welcome"
    r"|(?:(?:best|kind) )?(?:regards|wishes)|sincerely|cheers|good luck|have a \w+ day|goodbye"
    r"|(?:i )?hope (?:this|that|it)\b[^,]*|(?:please )?(?:let me know|feel free)\b.*"
    r"|if you (?:have|need)\b.*\b(?:let me know|feel free|just ask)\b.*"
    r"|(?:i(?:'d| would| am|'m)(?: be)? )?(?:happy|glad) to help[^,]*"
    r"|(?:i(?:'m| am) )?sorry|i (?:do not|don't) know[^,]*|in (?:short|summary)"
    r"|(?:here|below)(?:'s| is| are)\b[^,\d]*)"
)
_HEADING = 8  # words, at most


def markup(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in _MARKUP.finditer(text))


def _is_courtesy(words: str) -> bool:
    words = words.replace("’", "'").strip(" .!:,")
    return any(
        all(_COURTESY.fullmatch(part) for part in parts) for parts in ([words], words.split(", "))
    )


def find_claims(text: str) -> Iterator[tuple[int, int, bool]]:
    """The characters of each sentence, and whether there is anything in it to check."""
    blocks = list(block_spans(text))
    plain = _MARKUP.sub(lambda found: " " * len(found[0]), text)
    for number, (first, last) in enumerate(blocks, 1):
        block, words = text[first:last], plain[first:last].split()
        is_title = block.startswith(("#", "**")) or block.endswith(":") or block[0].isalpha()
        is_heading = (
            is_title
            and (number < len(blocks) or block[0] == "#")
            and len(words) <= _HEADING
            and not re.search(r"[.!\d]|: *\w", " ".join(words))
            and not _has_verb(words)
        )
        for start, end in sentence_spans(text, (first, last)):
            said = " ".join(plain[start:end].split())
            is_empty = not any(map(str.isalnum, said)) or said.endswith("?") or _is_courtesy(said)
            yield start, end, not (is_heading or is_empty)


def _has_verb(words: list[str]) -> bool:
    """A line such as "The shop is closed" claims something, even with no full stop."""
    finite = ("VBZ", "VBD", "VBP", "MD")
    return (
        words[-1:] != []
        and not words[-1].endswith(":")
        and any(look_up_word(word, load_tables()).tag in finite for word in words if word.islower())
    )
