"""One spelling for the many ways in which a word is typed."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

import numpy as np

WORDS_CACHED = 20_000  # in each cache by word; rarer words hardly recur

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
TREEBANK_ESCAPES = _BRACKETS | {name.lower(): bracket for name, bracket in _BRACKETS.items()}
TREEBANK_ESCAPES |= {"``": '"', "''": '"'}
_PLAIN_MARKS = {"'": "‘’‚‛`´′", '"': "“”„‟«»″", "-": "‐‑‒–−", "--": "—―"}
_TYPOGRAPHY = {ord(mark): plain for plain, marks in _PLAIN_MARKS.items() for mark in marks}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# A mark between digits, or a sign or point before the first, is part of a number's value.
_MUTE_MARKS = re.compile(r"[.,-](?!\d)|(?<=[^\W\d])[.,-]")
_HYPHENS = re.compile(r"[-/\s]+")


@lru_cache(maxsize=WORDS_CACHED)
def normalise(text: str) -> str:
    """Lower case, plain punctuation, and no accents or invisible characters."""
    return _plain(text, "NFKD", ("Mn", "Cf", "Cs"))


@lru_cache(maxsize=WORDS_CACHED)
def normalise_with_accents(text: str) -> str:
    """The same for languages in which an accent makes another word: "schon" and "schön"."""
    return _plain(text, "NFKC", ("Cf", "Cs"))


def _plain(text: str, form: Literal["NFKC", "NFKD"], dropped: tuple[str, ...]) -> str:
    text = TREEBANK_ESCAPES.get(text, text).translate(_TYPOGRAPHY)
    if not text.isascii():
        text = unicodedata.normalize(form, text)
        text = "".join(c for c in text if unicodedata.category(c) not in dropped)
    return " ".join(text.casefold().split())


def bare(word: str) -> str:
    """A normalised word without full stops, hyphens and commas, except those in a number."""
    if word.isalnum():
        return word
    return _MUTE_MARKS.sub("", _THOUSANDS.sub("", word)) or word


def hyphen_parts(word: str) -> list[str]:
    """The parts of a word joined by hyphens, slashes or spaces; none for a plain word."""
    if word.isalnum():
        return []
    parts = [part for part in _HYPHENS.split(word) if part]
    return parts if len(parts) > 1 else []


def code_points(text: str) -> np.ndarray:
    """Return a text as an array of its characters' numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
