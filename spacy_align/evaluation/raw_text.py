"""Align a corpus's tokens as ordinary text, and map the links back by character offset."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from spacy.tokens import Token

from ..aligners.cells import Link
from ..text.spelling import TREEBANK_ESCAPES

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}]+|'(s|d|ll|re|ve|m)?|n't", re.IGNORECASE)
_CLINGS_RIGHT = frozenset("([{$£€#`")


def detokenise(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """The text as a person would type it, and the offset of each token in it."""
    text, starts = "", []
    glued, in_quotes = True, False
    for token in tokens:
        word = TREEBANK_ESCAPES.get(token, token)
        closes = word == '"' and token != "``" and in_quotes
        if word == '"':
            in_quotes = not closes
        if not (glued or closes or _CLINGS_LEFT.fullmatch(word)):
            text += " "
        starts.append(len(text))
        text += word
        glued = word in _CLINGS_RIGHT or (word == '"' and in_quotes)
    return text, starts


def _overlapping(token: Token, starts: list[int]) -> range:
    return range(
        bisect_right(starts, token.idx) - 1, bisect_right(starts, token.idx + len(token) - 1)
    )


def map_back(
    source: Token, target: Token, source_starts: list[int], target_starts: list[int]
) -> list[Link]:
    """The links between the corpus's tokens that a link between two of spaCy's stands for."""
    rows, columns = _overlapping(source, source_starts), _overlapping(target, target_starts)
    if len(rows) == len(columns):
        return list(zip(rows, columns, strict=True))
    return [(i, j) for i in rows for j in columns]
