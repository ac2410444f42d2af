"""The bundled tables, loaded on first use. `scripts/build_tables.py` makes them."""

import json
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

DATA = Path(__file__).parent.parent / "data"

# Weights only mean something on the tables that they were trained with, so a model records this.
TABLES_VERSION = 1

# The 16 values that a vector's component takes: the least-squares quantiser of a normal
# distribution, in whole numbers so that float32 dot products are exact in any order of summation.
LEVELS = np.array([-109, -83, -65, -50, -38, -26, -16, -5, 5, 16, 26, 38, 50, 65, 83, 109])
_UNPACK = np.stack([np.repeat(LEVELS, 16), np.tile(LEVELS, 16)], axis=1).astype(np.float32)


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

    def look_up(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Ids of shape (pairs, n) and (pairs, m) to values of shape (pairs, n, m)."""
        known = (source > 0)[:, :, None] & (target > 0)[:, None, :]
        found = np.zeros(known.shape, self.values.dtype)
        if len(self.keys):
            keys = self.key(source[:, :, None], target[:, None, :])[known]
            at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
            found[known] = self.values[at] * (self.keys[at] == keys)
        return found


@dataclass(frozen=True)
class Tables:
    """All arrays are indexed by word id. Words with a vector have the lowest ids."""

    ids: dict[str, int]
    phrase_openers: frozenset[str]  # the first words of the entries of several words
    frequency: np.ndarray  # tenths of the Zipf scale: log10 of the count per billion words
    spelled: np.ndarray
    packed_vectors: np.ndarray  # two components a byte
    wordnet: PairTable
    hypernym: np.ndarray  # a number shared by words whose first senses are siblings, or 0
    category: np.ndarray  # WordNet's lexicographer file of the first sense plus one, or 0

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """The vectors of an array of word ids, in one more dimension. Zero for id 0."""
        unpacked = _UNPACK.take(self.packed_vectors[rows], axis=0)
        vectors = unpacked.reshape(*rows.shape, 2 * self.packed_vectors.shape[1])
        vectors[rows == 0] = 0
        return vectors


@cache
def tables() -> Tables:
    with (
        np.load(DATA / "words.npz") as words,
        np.load(DATA / "vectors.npz") as vectors,
        np.load(DATA / "wordnet.npz") as wordnet,
    ):
        names = words["words"].tobytes().decode().split("\n")
        first = np.repeat(np.arange(len(names)), wordnet["counts"])
        return Tables(
            ids=dict(zip(names, range(len(names)), strict=True)),
            phrase_openers=frozenset(name.partition(" ")[0] for name in names if " " in name),
            frequency=words["frequency"],
            spelled=words["spelled"],
            packed_vectors=vectors["vectors"],
            wordnet=PairTable(PairTable.key(first, wordnet["second"]), wordnet["relations"]),
            hypernym=wordnet["hypernym"],
            category=wordnet["category"],
        )


@cache
def json_table(name: str) -> Any:
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
