"""The words with which an answer speaks of itself, of its sources or to its reader.

A sentence of these alone says nothing about the world. The list is of what is harmless: where it
lacks a word, a sentence is checked that need not have been.
"""

import re

from .. import CONTENT
from ..spelling import normalise
from .lookup import look_up_word
from .tables import load_tables

_OF_THE_ANSWER = """answer approach aspect background breakdown brief briefly compare comparison con
concise conclusion consider consideration couple detail detailed differ difference different example
explain explanation factor few happen follow following here highlight important include key
instruction keep list main method mind note objective option outline overall overview point
possible pro purpose quick recap relevant response serve several short similarity specification step
summarise summarize summary takeaway thing tip topic tradeoff trade-off use useful various way word
below above"""
_OF_THE_SOURCES = """accord according article available base content context data datum document
documentation excerpt find give information json format mention news passage provide read say source
describe structured text write"""
_TO_THE_READER = """able additional ask assist assistance clarification clarify confusion else feel
further glad great good happy hear help helpful hesitate hope interest just know let like look more
need other please question reach request sure tell thank understand want also"""
_FRAMING = frozenset(f"{_OF_THE_ANSWER} {_OF_THE_SOURCES} {_TO_THE_READER}".split())
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
# The answer's own length, and clitics
_LENGTH = re.compile(r"\b\d+[ -]words?\b(?: or (?:less|fewer))?|'\w+")


def is_framing_word(form: str) -> bool:
    """Tell whether a word is one with which answers speak of themselves."""
    return form in _FRAMING or look_up_word(form, load_tables()).lemma in _FRAMING


def other_words(text: str) -> list[str]:
    """List the content words that are no framing words."""
    forms = _WORD.findall(_LENGTH.sub(" ", normalise(text)))
    content = (form for form in forms if look_up_word(form, load_tables()).kind == CONTENT)
    return [form for form in content if not is_framing_word(form)]
