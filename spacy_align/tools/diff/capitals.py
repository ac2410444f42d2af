"""Passages that one version has in capitals, such as a disclaimer."""

import re
from collections.abc import Iterator, Sequence

import regex

from ...text.english.tables import is_spelt_right
from ...text.shared_runs import Ranges, equal_runs, links_in
from .outline import Clause

_WORD = re.compile(r"[^\W\d_]+")
# A quick test for what `_passages` can find: words in capitals with at most a short word between
_SHOUTING = regex.compile(r"\p{Lu}(?:\PL+(?:\pL{1,3}\PL+)?\p{Lu}+(?!\pL)){3,}")
_LEAST_WORDS = 4  # fewer may be names or short forms
_LABEL = 3  # letters, at most, of an item's label or another short word within a passage


def _passages(words: Sequence[re.Match]) -> Iterator[range]:
    """Yield the runs of words in capitals. The letter of an item, as in "(a)", ends none."""
    flags = "".join(
        "C" if word[0].isupper() else "i" if len(word[0]) <= _LABEL else " " for word in words
    )
    for run in re.finditer(rf"C(?:i?C){{{_LEAST_WORDS - 1},}}", flags):
        yield range(*run.span())


def _shouted(text: str, clause: Clause) -> list[list[str]]:
    return [run.split() for run in _SHOUTING.findall(text, clause.start, clause.end)]


def _words(text: str, clause: Clause) -> list[re.Match]:
    return list(_WORD.finditer(text, clause.start, clause.end))


def recased(texts: Sequence[str], pairs: dict[Clause, Clause]) -> tuple[list[str], list[Ranges]]:
    """Give each such passage the case that the other version has, so that only real edits differ.

    Return the texts, which keep their lengths, and where each passage is in both.
    """
    letters, passages = list(map(list, texts)), []
    for clauses in pairs.items():
        old, new = map(_shouted, texts, clauses)
        if old == new:
            continue
        words = list(map(_words, texts, clauses))
        runs = [(side, run) for side in (0, 1) for run in _passages(words[side])]
        lowered = ([word[0].lower() for word in side_words] for side_words in words)
        links = links_in(equal_runs(*lowered)) if runs else []
        partners = [{i: words[1][j] for i, j in links}, {j: words[0][i] for i, j in links}]
        for side, run in runs:
            both = [(words[side][i], partners[side].get(i)) for i in run]
            differing = [(word, other) for word, other in both if other and word[0] != other[0]]
            if len(differing) < _LEAST_WORDS:
                continue
            for word, other in both:
                plain = other[0] if other else word[0].lower()
                # "mW" in capitals is another unit, and a new word may be a short form.
                is_plain = plain[1:] == plain[1:].lower() if other else is_spelt_right(plain)
                if is_plain and len(plain) == len(word[0]):
                    letters[side][word.start() : word.end()] = plain
            spans = [(run[0].start(), run[-1].end()) for run in zip(*differing, strict=True)]
            passages.append((spans[side], spans[1 - side]))
    return list(map("".join, letters)), passages
