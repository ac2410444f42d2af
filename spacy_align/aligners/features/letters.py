"""What the characters of two words and their places say, in any language."""

import unicodedata
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel, Postfix, Prefix

from ...registry import features
from ...text.english.lexicon import both, equal
from ...text.padding import pad
from ...text.spelling import WORDS_CACHED, normalise
from .grid import Features, Grid
from .neighbours import best_other
from .side import Side
from .surface import sequence_length
from .word_meaning import spell_one_word

# Words in the names of marks. A trained model knows each by its position, so add only at the end.
_MARKS = """STOP DANDA QUESTION EXCLAMATION COMMA COLON QUOTATION APOSTROPHE CORNER PARENTHESIS
BRACKET HYPHEN""".split()  # noqa: SIM905
_LIKE = {"DANDA": "STOP", "CORNER": "QUOTATION"}  # English has neither
_LETTERS, _HYPHENATED, _DIGITS, _SYMBOL, _FIRST_MARK = range(1, 6)
_ALIKE_BY_CHANCE = 0.4  # the share of letters that two unrelated words often have in common


@lru_cache(maxsize=WORDS_CACHED)
def _shape(form: str) -> int:
    if any(map(str.isdecimal, form)):
        return _DIGITS
    if any(map(str.isalpha, form)):
        return _HYPHENATED if "-" in form else _LETTERS
    name = unicodedata.name(form[0], "")
    mark = next((mark for mark in _MARKS if mark in name), None)
    return _SYMBOL if mark is None else _FIRST_MARK + _MARKS.index(_LIKE.get(mark, mark))


@lru_cache(maxsize=WORDS_CACHED)
def _digits(form: str) -> int:
    """Return a hash of a word's digits, in whatever script and grouping; 0 without any."""
    return hash("".join(str(int(c)) for c in form if c.isdecimal()))


def _unaccented(form: str) -> int:
    """Hash a word without its accents. From Devanagari on, a script's marks are letters."""
    return hash(normalise(form) if form < "\u0900" else form)


def _describe(side: Side) -> Features:
    position = np.arange(side.mask.shape[1], dtype=np.float32)
    identical = equal(side.words["form"], side.words["form"])
    return {
        "shape": pad((map(_shape, s.forms) for s in side.sentences), side.mask, np.uint8),
        "is_repeated": identical.sum(axis=2) > 1,
        "is_first": np.broadcast_to(position == 0, side.mask.shape),
        "is_last": position == side.lengths[:, None] - 1,
        "position": (position + 0.5) / np.maximum(side.lengths[:, None], 1).astype(np.float32),
    }


@features.register("spacy_align.Letters.v1")
def letters(grid: Grid) -> Features:
    """Compare two words by their characters alone."""

    words, sides = grid.words, (grid.source, grid.target)
    plain, digits = (
        [pad((map(key, s.forms) for s in side.sentences), side.mask, np.int64) for side in sides]
        for key in (_unaccented, _digits)
    )
    same = words.identical | equal(*plain)
    others = grid.mask & ~same & words.long_enough
    lengths = words.source["length"][:, :, None], words.target["length"][:, None, :]
    shorter = np.minimum(*lengths).clip(1).astype(np.float32)
    alike = words.measure(others, Indel.normalized_similarity)
    start, end = (words.measure(others, way.similarity) for way in (Prefix, Postfix))
    in_source, in_target = words.hyphen_part
    return {
        "identical": same,
        "edit_similarity": np.maximum(alike - _ALIKE_BY_CHANCE, 0),
        "shared_start": np.minimum(start, 8) * (start > 1),
        "start_of_shorter": start / shorter * (start > 1),
        "end_of_shorter": end / shorter * (end > 2),
        "prefix": words.prefix * ~same,
        "suffix": words.suffix * ~same,
        "part_of_source": in_source,
        "part_of_target": in_target,
        "joined": spell_one_word(words.prefix, words.suffix),
        "same_digits": equal(*digits),
        "different_digits": both(digits[0] != 0, digits[1] != 0) & ~equal(*digits),
    }


@features.register("spacy_align.Places.v1")
def places(grid: Grid) -> Features:
    """Say where each word stands, and the runs of identical words through it."""
    source, target = map(_describe, sides := (grid.source, grid.target))
    same = grid.words.identical
    run = np.minimum(sequence_length(same, same), 8)
    lengths = [np.log(side.lengths.clip(1, 80), dtype=np.float32)[:, None, None] for side in sides]
    return {
        **{f"source_{name}": values[:, :, None] for name, values in source.items()},
        **{f"target_{name}": values[:, None, :] for name, values in target.items()},
        "same_shape": equal(source["shape"], target["shape"]),
        "run": run,
        "other_run_in_source": best_other(run, 1),
        "other_run_in_target": best_other(run, 2),
        "distance": abs(source["position"][:, :, None] - target["position"][:, None, :]),
        "target_length": lengths[1],
        "length_ratio": lengths[0] - lengths[1],
    }
