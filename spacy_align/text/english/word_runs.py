"""Runs of words that are one word in the other text, or one number."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import compress, count, pairwise, repeat
from operator import add, is_not
from typing import Any, NamedTuple

from text_to_num import text2num

from .. import Sentence
from ..spelling import WORDS_CACHED, hyphen_parts
from .numbers import number_value

_LONGEST = 30  # words in a run
_LETTERS = 60  # of a word that is joined
_SCALES = frozenset({"hundred", "thousand", "million", "billion", "trillion"})
_MUTE = re.compile(r"^(##|▁)|@@$|-")  # the marks of word pieces, and hyphens
_WHOLE_DIGITS = re.compile(r"\d{1,3}( \d{3})+|.*[^\d -].*")
_LONGEST_NUMBER = 12  # words


class JoinedWord(NamedTuple):
    """A run of words that is aligned as one."""

    start: int
    end: int
    form: str
    like: int | None  # the other text's word that it is


@lru_cache(maxsize=WORDS_CACHED)
def _read(form: str) -> tuple[str, float | None]:
    """Return a word's letters, and its value."""
    return _MUTE.sub("", form), number_value(form)


def find_runs(source: Sentence, target: Sentence) -> tuple[list[JoinedWord], list[JoinedWord]]:
    """Find each text's runs of words to join, in order. What both write alike is left as it is."""
    if not (len(source) and len(target)):
        return [], []
    in_source, in_target = (_Text(side.forms) for side in (source, target))
    return in_source.runs(in_target), in_target.runs(in_source)


class _Text:
    def __init__(self, forms: list[str]) -> None:
        self.forms = forms
        self.letters, self.values = zip(*map(_read, forms), strict=True)

    def runs(self, other: "_Text") -> list[JoinedWord]:
        candidates = [*self._same_letters(other), *self._numbers(other), *self._word_pieces()]
        kept: list[JoinedWord] = []
        neighbours = set(pairwise(other.forms)) if candidates else set()
        for run in sorted(candidates, key=lambda run: (run.start, -run.end)):
            is_alike = neighbours.issuperset(pairwise(self.forms[run.start : run.end]))
            if not is_alike and not (kept and kept[-1].end > run.start):
                kept.append(run)
        return kept

    def _same_letters(self, other: "_Text") -> Iterator[JoinedWord]:
        letters = self.letters
        words = {word for word in set(other.letters).difference(letters) if len(word) <= _LETTERS}
        starts = {word[:size] for word in words for size in range(2, len(word) + 1)}
        doubles = map(add, letters, letters[1:])
        for start in compress(count(), map(starts.__contains__, doubles)):
            joined = letters[start]
            for end in range(start + 2, min(len(letters), start + _LONGEST) + 1):
                if (joined := joined + letters[end - 1]) not in starts or not letters[start]:
                    break
                if joined in words and letters[end - 1]:
                    like, run_forms = other.like[joined], self.forms[start:end]
                    # The features see the parts of a hyphenated word, and "1 2" is not 12.
                    is_parts = hyphen_parts(other.forms[like]) == [f for f in run_forms if f != "-"]
                    if not is_parts and _WHOLE_DIGITS.fullmatch(" ".join(run_forms)):
                        yield JoinedWord(start, end, other.forms[like], like)

    @cached_property
    def like(self) -> dict[Any, int]:
        """A word for each spelling and each value."""
        return {key: i for keys in (self.letters, self.values) for i, key in enumerate(keys)}

    def _word_pieces(self) -> Iterator[JoinedWord]:
        if " ##" in " ".join(self.forms):
            starts = [i for i, form in enumerate(self.forms) if not re.match(r"##\w", form)]
            for start, end in pairwise([*starts, len(self.forms)]):
                if 1 < end - start <= _LONGEST:
                    yield JoinedWord(start, end, "".join(self.letters[start:end]), None)

    def _numbers(self, other: "_Text") -> Iterator[JoinedWord]:
        forms, values = self.forms, self.values
        for start in compress(count(), map(is_not, values[:-1], repeat(None))):
            end = start + 1
            while end < min(len(forms), start + _LONGEST_NUMBER) and (
                (values[end] is not None and forms[end][0].isalpha()) or forms[end] in ("and", "oh")
            ):
                end += 1
            for stop in range(end, start + 1, -1):
                if (value := value_of(forms[start:stop])) is not None:
                    like = other.like.get(value)
                    if like is not None:
                        yield JoinedWord(start, stop, other.forms[like], like)
                    # "two million" and "three million" are compared word by word.
                    elif forms[start][0].isalpha() and forms[stop - 1] not in _SCALES:
                        yield JoinedWord(start, stop, f"{value:.0f}", None)
                    break


def value_of(words: Sequence[str]) -> float | None:
    """Return the number that two or more words spell together, or None."""
    first = number_value(words[0]) or 0
    if words[-1] in ("and", "oh"):
        return None
    if not words[0][0].isalpha():
        scale = number_value(words[1]) if len(words) == 2 and words[1] in _SCALES else None
        return scale and round(first * scale, 3)
    with suppress(ValueError):
        return text2num(" ".join(words), "en")
    with suppress(ValueError):  # a year: "nineteen eighty four", "nineteen oh five"
        has_oh = words[1] == "oh"
        rest = text2num(" ".join(words[1 + has_oh :]), "en")
        if 11 <= first <= 20 and (rest < 10 if has_oh else 10 <= rest < 100):
            return 100 * first + rest
    return None
