"""One spelling for the many ways in which a word is typed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np
from rapidfuzz.distance import OSA

WORDS_CACHED = 20_000  # in each cache by word; rarer words hardly recur

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
TREEBANK_ESCAPES = {
    **_BRACKETS,
    **{name.lower(): bracket for name, bracket in _BRACKETS.items()},
    "``": '"',
    "''": '"',
}
_PLAIN_MARKS = {"'": "‘’‚‛`´′", '"': "“”„‟«»″", "-": "‐‑‒–−", "--": "—―"}
_TYPOGRAPHY = {ord(mark): plain for plain, marks in _PLAIN_MARKS.items() for mark in marks}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# A mark between digits, or a sign or point before the first, is part of a number's value.
_MUTE_MARKS = re.compile(r"[.,-](?!\d)|(?<=[^\W\d])[.,-]")
_HYPHENS = re.compile(r"[-/\s]+")
SHORT_WORD = 5  # letters, below which most words are one slip from several others
_TWO_SLIPS = 7  # letters, from which a word is still known after two slips


@lru_cache(maxsize=WORDS_CACHED)
def normalise(text: str) -> str:
    """Lower case, plain punctuation, and no accents or invisible characters."""
    return _plain(text, "NFKD", ("Mn", "Cf", "Cs"))


@lru_cache(maxsize=WORDS_CACHED)
def normalise_with_accents(text: str) -> str:
    """Normalise, but keep the accents, for languages in which "schon" is not "schön"."""
    return _plain(text, "NFKC", ("Cf", "Cs"))


def _plain(text: str, form: Literal["NFKC", "NFKD"], dropped: tuple[str, ...]) -> str:
    text = TREEBANK_ESCAPES.get(text, text).translate(_TYPOGRAPHY)
    if not text.isascii():
        text = unicodedata.normalize(form, text)
        text = "".join(c for c in text if unicodedata.category(c) not in dropped)
    return " ".join(text.casefold().split())


def bare(word: str) -> str:
    """Return a normalised word without full stops, hyphens and commas, except those in a number."""
    if word.isalnum():
        return word
    return _MUTE_MARKS.sub("", _THOUSANDS.sub("", word)) or word


def hyphen_parts(word: str) -> list[str]:
    """Return the parts of a word joined by hyphens, slashes or spaces; none for a plain word."""
    if word.isalnum():
        return []
    parts = [part for part in _HYPHENS.split(word) if part]
    return parts if len(parts) > 1 else []


def initials(words: Iterable[str]) -> str:
    """Return the acronym that some words spell."""
    return "".join(word[0] for word in words)


def are_spelt_alike(a: str, b: str) -> bool:
    """Tell whether two words of three letters or more are one slip apart, or two if long."""
    shorter = min(len(a), len(b))
    most = 2 if shorter >= _TWO_SLIPS else 1
    return shorter >= 3 and OSA.distance(a, b, score_cutoff=most) <= most


def is_one_slip_apart(a: str, b: str) -> bool:
    """Tell whether one letter is added, replaced or exchanged with the next.

    The first letter must stay, since it may be a prefix, as in "atypical".
    """
    return (a + b).isalpha() and a[:1] == b[:1] and OSA.distance(a, b, score_cutoff=1) == 1


def code_points(text: str) -> np.ndarray:
    """Return a text as an array of its characters' numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
