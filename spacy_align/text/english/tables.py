"""The bundled tables by version, each loaded on first use. `scripts/build_tables.py` makes them."""

import json
from dataclasses import dataclass
from enum import IntFlag
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..padding import flagged
from .countries import Countries
from .senses import Senses

DATA = Path(__file__).parents[2] / "data"

# The file of each table in each version. Weights only mean something on the tables that they were
# trained with, so a released file is never changed: a new version names a new one.
_FIRST = {
    **{name: DATA / f"{name}.npz" for name in ("words", "vectors", "wordnet")},
    **{name: DATA / f"{name}.json" for name in ("countries", "word_similarity")},
}
VERSIONS = {
    1: _FIRST,
    2: _FIRST | {name: DATA / f"{name}.npz" for name in ("annotations", "senses")},
}
LATEST_TABLES = max(VERSIONS)

# The 16 values that a vector's component takes: the least-squares quantiser of a normal
# distribution, in whole numbers so that float32 dot products are exact in any order of summation.
LEVELS = np.array([-109, -83, -65, -50, -38, -26, -16, -5, 5, 16, 26, 38, 50, 65, 83, 109])
_UNPACK = np.stack([np.repeat(LEVELS, 16), np.tile(LEVELS, 16)], axis=1).astype(np.float32)


_FILTER_SIZE = 1 << 22


class Relation(IntFlag):
    """How WordNet relates two lemmas, in either direction."""

    SYNONYM = 1
    MAIN_SYNONYM = 2  # in one of the first two senses of both
    DERIVATION = 4
    HYPERNYM = 8
    SIMILAR = 16
    ANTONYM = 32
    DERIVED_SYNONYM = 64  # a synonym of a derivation
    RELATED = 128  # part, member, attribute, cause or entailment


@dataclass(frozen=True)
class PairTable:
    """A value for some unordered pairs of word ids. Id 0 stands for every unknown word."""

    keys: np.ndarray  # sorted; see `key`
    values: np.ndarray

    @staticmethod
    def key(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)

    @cached_property
    def _filter(self) -> np.ndarray:
        """A hash table of flags, which rules out most pairs without a search."""
        flags = np.zeros(_FILTER_SIZE, bool)
        flags[self._slot(self.keys >> 32, self.keys & 0xFFFFFFFF)] = True
        return flags

    @staticmethod
    def _slot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scrambled = (ids.astype(np.uint32) * np.uint32(2654435761) >> 10 for ids in (first, second))
        return np.bitwise_xor(*scrambled)

    def look_up(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Look up ids of shape (pairs, n) and (pairs, m), for values of shape (pairs, n, m)."""
        known = (source > 0)[:, :, None] & (target > 0)[:, None, :]
        known &= self._filter.take(self._slot(source[:, :, None], target[:, None, :]))
        values = np.zeros(known.shape, self.values.dtype)
        if len(self.keys):
            pair, i, j = flagged(known)
            keys = self.key(source[pair, i], target[pair, j])
            index = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
            values[pair, i, j] = self.values[index] * (self.keys[index] == keys)
        return values


@cache
def _read(path: Path) -> Any:
    """Read a table's file once, so that the versions that have it in common share it."""
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with np.load(path) as arrays:
        return dict(arrays)


@cache
def _read_words(path: Path) -> tuple[list[str], dict[str, int], frozenset[str]]:
    words = _read(path)["words"].tobytes().decode().split("\n")
    openers = frozenset(word.partition(" ")[0] for word in words if " " in word)
    return words, dict(zip(words, range(len(words)), strict=True)), openers


class Tables:
    """All arrays are indexed by word id. Words with a vector have the lowest ids."""

    def __init__(self, version: int) -> None:
        self.files = files = VERSIONS[version]
        # The openers are the first words of the entries of several words.
        self.words, self.ids, self.phrase_openers = _read_words(files["words"])
        words, wordnet = _read(files["words"]), _read(files["wordnet"])
        self.frequency = words["frequency"]  # ten times log10 of the count per billion words
        self.spelled = words["spelled"]
        self.packed_vectors = _read(files["vectors"])["vectors"]  # two components a byte
        first = np.repeat(np.arange(len(self.words)), wordnet["counts"])
        self.wordnet = PairTable(PairTable.key(first, wordnet["second"]), wordnet["relations"])
        self.hypernym = wordnet["hypernym"]  # shared by words whose first senses are siblings
        self.category = wordnet["category"]  # the first sense's lexicographer file plus one, or 0

    @cached_property
    def countries(self) -> Countries:
        return Countries(_read(self.files["countries"]))

    @cached_property
    def word_similarity(self) -> dict[str, dict[str, float]]:
        """The regression's weights, for each paraphrase lexicon."""
        return _read(self.files["word_similarity"])

    @cached_property
    def annotations(self) -> tuple[list[list[str]], np.ndarray, np.ndarray]:
        """The triples of part of speech, tag and entity label; each word's; and its lemma's id."""
        arrays = _read(self.files["annotations"])
        return arrays["names"].tolist(), arrays["codes"], arrays["lemmas"]

    @cached_property
    def senses(self) -> Senses:
        return Senses(**_read(self.files["senses"]))

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """Return the vectors of an array of word ids, in one more dimension. Zero for id 0."""
        unpacked = _UNPACK.take(self.packed_vectors[rows], axis=0)
        vectors = unpacked.reshape(*rows.shape, 2 * self.packed_vectors.shape[1])
        vectors[rows == 0] = 0
        return vectors


_loaded = cache(Tables)


def load_tables(version: int = LATEST_TABLES) -> Tables:
    """Return the tables of a version, which are loaded once."""
    return _loaded(version)


def is_spelt_right(word: str) -> bool:
    """Tell whether a normalised word is in the dictionary."""
    tables = load_tables()
    return bool(tables.spelled[tables.ids.get(word, 0)])
