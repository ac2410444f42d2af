"""A user's terms, and where a text mentions them, in any case and inflection."""

import json
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, chain, compress, count
from typing import Any

import regex

from ...errors import AlignError, quote
from .. import CONTENT
from ..scripts import UNSPACED
from ..sentence import Mention
from ..spelling import WORDS_CACHED, normalise, normalise_with_accents
from .lookup import look_up_word
from .tables import load_tables

MOST_PIECES = 30  # words and marks of a term
_TABLES = 2  # the version whose lemmas decide what a stored glossary matches
# Terms are matched piece by piece, so that tokenisers, hyphens and "U.S." make no difference.
_PIECE = regex.compile(rf"{UNSPACED}|\d+(?:[.,]\d+)*|(?:(?!{UNSPACED})[\pL\pM])+|[^\s.-]")
_WORD = regex.compile(r"(?:\pL\.){2,}|\d+(?:[.,]\d+)+|\w+|\S")
_INITIALS = regex.compile(r"(?<=\b\pL)\.(?=\pL\b)")
_ENDING = regex.compile(r"(?:(?<=..)(?:ies|ied|y)|(?<=...)(?:ing|ed|es|e|(?<![su])s))$")


@dataclass(frozen=True)
class Glossary:
    """Terms that mean the same.

    Each row holds the terms of one concept. `origin` is the file that they were read from.
    """

    rows: Sequence[Sequence[str]] = ()
    origin: str | None = None

    @classmethod
    def of(cls, rows: object) -> "Glossary":
        """Check the rows that a config gives."""
        if not isinstance(rows, list | tuple):
            raise AlignError(f"glossary is {quote(rows)}. Use a file's path, or a list of lists.")
        return cls(
            [checked_row(row, f"glossary, row {number}") for number, row in enumerate(rows, 1)]
        )

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(json.dumps(self.rows).encode())


def checked_row(cells: object, place: str) -> list[str]:
    """Return a row's terms, or raise an error that names its `place`."""
    if not isinstance(cells, list | tuple) or not all(isinstance(cell, str) for cell in cells):
        raise AlignError(f"{place}: is {quote(cells)}. Make each row a list of strings.")
    terms = [" ".join(cell.split()) for cell in cells if cell.strip()]
    if len(terms) < 2:
        raise AlignError(
            f"{place}: has {f'only the term {quote(terms[0])}' if terms else 'no term'}. Give each "
            "concept two terms or more, each in a cell of its own."
        )
    for term in terms:
        if not 0 < len(_PIECE.findall(normalise(term))) <= MOST_PIECES:
            raise AlignError(
                f"{place}: {quote(term)} is no term. Use 1 to {MOST_PIECES} words, and keep "
                "definitions out of the glossary."
            )
    return terms


def _pieces(form: str) -> tuple[str, ...]:
    """Cut a normalised word or term. A mark on its own is a piece, which no term runs across."""
    if form == "-":
        return ()
    return tuple(_PIECE.findall(_INITIALS.sub("", form) if "." in form else form) or [form])


def _uninflected(piece: str) -> str:
    """Return a key that an English word shares with its inflections, and not its derivations."""
    tables = load_tables(_TABLES)
    if piece not in tables.ids and piece.endswith("s") and piece[:-1] in tables.ids:
        piece = piece[:-1]
    if piece not in tables.ids and len(piece) > 3:
        return _ENDING.sub("", piece)
    # Twice, since "buildings" leads to "building", and that to "build"
    return look_up_word(look_up_word(piece, tables).lemma, tables).lemma


@lru_cache(maxsize=WORDS_CACHED)
def _english_keys(form: str) -> tuple[str, ...]:
    return tuple(map(_uninflected, _pieces(form)))


class TermFinder:
    """A tree of terms by their keys. Finding takes no longer with more terms."""

    def __init__(self, rows: Sequence[Sequence[str]], is_english: bool) -> None:
        self.is_english = is_english
        self.spell = normalise if is_english else normalise_with_accents
        self._keys: Callable[[str], tuple[str, ...]] = _english_keys if is_english else _pieces
        # From a key to the next node. Under None, a node has the terms that end there.
        self._root: dict[str | None, Any] = {}
        self._first_keys: list[tuple[str, ...]] = [()] * len(rows)  # of each row's terms
        for row, terms in enumerate(rows):
            for term in terms:
                words = self.spell(term).split()
                keys = tuple(chain.from_iterable(map(self._keys, words)))
                acronym = "".join(_pieces(words[0])) if term.isupper() and len(keys) == 1 else ""
                plural = self._keys(f"{acronym}s") if acronym and is_english else keys  # "RCTs"
                for path in {keys, plural}:
                    node = reduce(lambda node, key: node.setdefault(key, {}), path, self._root)
                    node.setdefault(None, []).append((row, acronym))
                    self._first_keys[row] += path[:1]

    def mentions(
        self, texts: Sequence[str], forms: Sequence[str], like: Sequence[Mention] | None = None
    ) -> Iterator[Mention]:
        """Yield every run of words that holds a term, or at least those `like` another text's.

        Runs may overlap. A concept is a row, and the rest of a word such as "Tylenol-based".
        """
        by_word = list(map(self._keys, forms))
        keys, bounds = (*chain.from_iterable(by_word), ""), [0, *accumulate(map(len, by_word))]
        wanted: Container[str | None] = self._root
        if like is not None:
            wanted = {key for mention in like for key in self._first_keys[mention.concept[0]]}
        for start in compress(count(), map(wanted.__contains__, keys)):
            node, end = self._root[keys[start]], start + 1
            while node:
                for row, acronym in node.get(None, ()):
                    first, after = bisect_right(bounds, start) - 1, bisect_left(bounds, end)
                    if not acronym or self._is_acronym(acronym, texts[first], forms[first]):
                        rest = keys[bounds[first] : start], keys[end : bounds[after]]
                        yield Mention(first, after, (row, rest))
                node, end = node.get(keys[end]), end + 1

    def reworded(self, text: str, wordings: dict[Hashable, str], learn: bool) -> str:
        """Put each term in its concept's wording. With `learn`, a new concept takes this text's."""
        words = list(_WORD.finditer(text))
        texts = [word[0] for word in words]
        mentions = self.mentions(texts, list(map(self.spell, texts)))
        parts: list[str] = []
        done = 0
        for first, last, concept in sorted(mentions, key=lambda m: (m.start, -m.end)):
            start, end = words[first].start(), words[last - 1].end()
            if learn:
                wordings.setdefault(concept, text[start:end])
            if start >= done and concept in wordings:
                parts += text[done:start], wordings[concept]
                done = end
        return "".join([*parts, text[done:]])

    def _is_acronym(self, acronym: str, text: str, form: str) -> bool:
        """Tell "AIDS" from "aid", and "WHO" from "who". `acronym` is the term in lower case."""
        if not {acronym, f"{acronym}s"}.intersection(_pieces(form)):
            return False
        if not self.is_english or acronym.upper() in text.replace(".", ""):
            return len(acronym) > 1 or not self.is_english or text not in ("A", "I")
        return look_up_word(form, load_tables(_TABLES)).kind == CONTENT
