"""Tell a sentence from a fragment, and put a pronoun's antecedent in its place, with no parse."""

import re
from collections.abc import Iterable
from itertools import takewhile

from .lookup import look_up_word
from .tables import load_tables

_FRAGMENT = 8  # words; with no verb, so few make no sentence by themselves
_FINITE = ("VBZ", "VBD", "VBP", "MD")
_VAGUE = ("this", "that", "these", "those")
_NO_NOUN_PHRASE = ("PRON", "SCONJ", "ADP", "ADV", "PART", "CCONJ")  # as its first word
# The "it" of "it is wise to wait" stands for nothing.
_PRONOUN = re.compile(r"(?i)(?:(he|she|they|it(?!.{0,30} (?:to|that) ))|his|her|its|their)(?= )")
_REPLY = re.compile(
    r"(?i)\W*?(?:(yes|true|[✓✔✅])|no|false|[✗✘❌])(?:,? (?:it|he|she|they) \S+(?: not)?)?\W*"
)


def has_verb(words: Iterable[str]) -> bool:
    """Tell whether any of the words is most likely a finite verb."""
    forms = (word.strip(".,:;").removesuffix("n't") for word in words if word.islower())
    return any(form and look_up_word(form, load_tables()).tag in _FINITE for form in forms)


def is_fragment(text: str) -> bool:
    """Tell whether a text is short and has no verb."""
    return len(words := text.split()) <= _FRAGMENT and not has_verb(words)


def yes_or_no(text: str) -> bool | None:
    """Read a bare reply, such as "Yes" or "No, it does not". Anything else gives None."""
    return bool(reply[1]) if (reply := _REPLY.fullmatch(" ".join(text.split()))) else None


def _subject(sentence: str) -> str:
    """Return the words before a sentence's first verb, without an opening phrase or apposition."""
    words = sentence.split()
    before = list(takewhile(lambda word: not has_verb([word]), words))
    phrases = " ".join(before).split(",")
    subject = (phrases[-1] or phrases[0]).strip()
    return subject if len(before) < len(words) and len(subject.split()) < _FRAGMENT else ""


def with_antecedent(sentence: str, before: str) -> tuple[str, str]:
    """Return what an opening pronoun stands for, and the sentence with that in its place.

    That is taken to be the subject of the sentence `before`. It is empty if there is none.
    """
    pronoun, subject = _PRONOUN.match(sentence), _subject(before)
    if not (pronoun and subject) or subject.lower() in _VAGUE:
        return "", sentence
    if look_up_word(subject.split()[0].lower(), load_tables()).pos in _NO_NOUN_PHRASE:
        return "", sentence
    is_person = pronoun[0].lower() in ("he", "she", "his", "her")
    if is_person and not subject.split()[-1][0].isupper():
        return "", sentence
    return subject, subject + ("'s" if not pronoun[1] else "") + sentence[pronoun.end() :]
