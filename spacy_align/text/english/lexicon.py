"""Compare every word of one row with every word of another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cpdist

from ..padding import flagged, pad
from .ppdb import Paraphrases
from .tables import LATEST_TABLES, Relation, Tables, load_tables
from .vectors import PipelineVectors
from .words import Words

SIMILAR = 0.5  # lower similarities are noise, and count as 0
HIGHLY_SIMILAR = 0.9
# The ratings behind the regression reward words that are only related, such as "cat" and "dog".
# Pairs outside the paraphrase lexicon lose this much, a value set by cross-validation.
UNLISTED_PENALTY = 0.2
SHORTEST_WORD = 3  # for spelling errors, prefixes and suffixes
LONGEST_WORD = 60  # for measures whose cost is quadratic in a word's length
WORDNET_PARAPHRASE = int(Relation.SYNONYM | Relation.DERIVATION)
_LOOSE = int(Relation.HYPERNYM | Relation.SIMILAR | Relation.DERIVED_SYNONYM | Relation.RELATED)
# The least cosines of a loose WordNet relation and of a shared start, set on training data
_LOOSE_COSINE, _COGNATE_COSINE = 0.42, 0.55


def both(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Flag the cells (pairs, n, m) where flags of shape (pairs, n) and (pairs, m) both hold."""
    return source[:, :, None] & target[:, None, :]


def equal(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the cells whose two values are the same and not 0."""
    return (source[:, :, None] == target[:, None, :]) & (source != 0)[:, :, None]


def cosine(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the cosines of (pairs, n, d) and (pairs, m, d) vectors, of shape (pairs, n, m)."""
    norms = [np.sqrt(np.maximum(np.einsum("pwd,pwd->pw", v, v), 1)) for v in (source, target)]
    return (source @ target.swapaxes(1, 2)) / (norms[0][:, :, None] * norms[1][:, None, :])


@dataclass(frozen=True)
class Lexicon:
    """The resources behind word similarity. WordNet stands in where there is no PPDB."""

    ppdb: Paraphrases | None = None
    resources: bool = True  # False leaves out the vectors and the paraphrases
    version: int = LATEST_TABLES
    pipeline_vectors: bool = False  # in place of those of the tables
    vectors: PipelineVectors | None = None  # once the model is in a pipeline

    @property
    def tables(self) -> Tables:
        return load_tables(self.version)

    @property
    def name(self) -> str:
        if not self.resources:
            return "none"
        name = "wordnet" if self.ppdb is None else "ppdb"
        return f"{name}+vectors" if self.pipeline_vectors else name

    def compare(self, source: Words, target: Words) -> "Comparison":
        return Comparison(self, source, target)


class Comparison:
    """The relations between the words of two sides.

    Each property has shape (pairs, n, m), is computed on first use, and is 0 in padding.
    """

    def __init__(self, lexicon: Lexicon, source: Words, target: Words) -> None:
        self.lexicon, self.source, self.target = lexicon, source, target

    def _equal(self, field: str) -> np.ndarray:
        return equal(self.source[field], self.target[field])

    @cached_property
    def identical(self) -> np.ndarray:
        """Equal but for case, accents, full stops, hyphens and commas."""
        return self._equal("form")

    @cached_property
    def same_lemma(self) -> np.ndarray:
        crossed = equal(self.source["form"], self.target["lemma"])
        crossed |= equal(self.source["lemma"], self.target["form"])
        return self.identical | self._equal("lemma") | crossed

    @cached_property
    def same_stem(self) -> np.ndarray:
        return self.same_lemma | self._equal("stem")

    @cached_property
    def same_number(self) -> np.ndarray:
        same = self.source["number"][:, :, None] == self.target["number"][:, None, :]
        return same & both(self.source.is_number, self.target.is_number)

    @cached_property
    def different_numbers(self) -> np.ndarray:
        return both(self.source.is_number, self.target.is_number) & ~self.same_number

    @cached_property
    def abbreviation(self) -> np.ndarray:
        return self._equal("abbreviation")

    @cached_property
    def siblings(self) -> np.ndarray:
        """The lemmas' first senses have the same hypernym, like "Monday" and "Tuesday"."""
        return equal(*(s.tables.hypernym[s["lemma_id"]] for s in (self.source, self.target)))

    @cached_property
    def cosine(self) -> np.ndarray:
        return cosine(self.source.vectors, self.target.vectors)

    @cached_property
    def relations(self) -> np.ndarray:
        """WordNet's `Relation` flags between the lemmas."""
        return self.source.tables.wordnet.look_up(self.source["lemma_id"], self.target["lemma_id"])

    @cached_property
    def antonyms(self) -> np.ndarray:
        return self.relations & int(Relation.ANTONYM) != 0

    @cached_property
    def paraphrase(self) -> np.ndarray:
        """The forms or the lemmas are a pair in the paraphrase lexicon."""
        ppdb, source, target = self.lexicon.ppdb, self.source, self.target
        if not self.lexicon.resources:
            return np.zeros_like(self.identical)
        if ppdb is None:
            return self.relations & WORDNET_PARAPHRASE != 0

        def ids(rows: Any, mask: np.ndarray) -> np.ndarray:
            return pad(([ppdb.ids.get(word, 0) for word in row] for row in rows), mask)

        forms = ppdb.table.look_up(ids(source.forms, source.mask), ids(target.forms, target.mask))
        lemmas = ids(source.lemmas, source.mask), ids(target.lemmas, target.mask)
        return forms | ppdb.table.look_up(*lemmas)

    @cached_property
    def listed(self) -> np.ndarray:
        """The pair is in the papers' lexicon: PPDB, or else a stand-in of about its breadth.

        Beside synonyms, PPDB holds loosely related words, short forms and spelling variants.
        """
        if self.lexicon.ppdb is not None or not self.lexicon.resources:
            return self.paraphrase
        loose = (self.relations & _LOOSE != 0) & (self.cosine > _LOOSE_COSINE)
        cognate = self._equal("start") & (self.cosine > _COGNATE_COSINE) & ~self.siblings
        opposed = self.antonyms | self.different_numbers
        variant = self.abbreviation | self.same_number | self.misspelt
        return (self.paraphrase | (loose | cognate) & ~opposed | variant) & ~self.identical

    def measure(self, cells: np.ndarray, scorer: Callable[..., float]) -> np.ndarray:
        """Return a RapidFuzz scorer's value in the given cells.

        0 elsewhere and for overlong words.
        """

        short = both(self.source["length"] <= LONGEST_WORD, self.target["length"] <= LONGEST_WORD)
        pair, i, j = flagged(cells & short)
        values = np.zeros(cells.shape, np.float32)
        if len(pair):
            first, second = self.source.strings[pair, i], self.target.strings[pair, j]
            values[pair, i, j] = cpdist(first.tolist(), second.tolist(), scorer=scorer)
        return values

    @cached_property
    def long_enough(self) -> np.ndarray:
        return both(self.source["length"] >= SHORTEST_WORD, self.target["length"] >= SHORTEST_WORD)

    @cached_property
    def misspelt(self) -> np.ndarray:
        """One edit apart, a swap of neighbours included, with exactly one correctly spelt."""

        source, target = self.source, self.target
        cells = source.spelled[:, :, None] != target.spelled[:, None, :]
        cells &= self.long_enough & both(source["is_alpha"], target["is_alpha"])
        cells &= abs(source["length"][:, :, None] - target["length"][:, None, :]) <= 1
        return self.measure(cells, OSA.distance) == 1

    @cached_property
    def similarity(self) -> np.ndarray:
        """The paper's `sim`: 1 for an exact match, else the ridge regression's value from 0.5."""
        exact = self.same_stem | self.misspelt
        if not self.lexicon.resources:
            return exact.astype(np.float32)
        name = "wordnet" if self.lexicon.ppdb is None else "ppdb"
        ridge = self.source.tables.word_similarity[name]
        listed = np.float32(ridge["paraphrase"] + UNLISTED_PENALTY) * self.listed
        value = ridge["cosine"] * self.cosine + listed + (ridge["bias"] - UNLISTED_PENALTY)
        # In steps of 1/1024 sums are exact, so that padding a batch cannot change a result.
        value = np.rint(np.minimum(value, 1) * 1024) / 1024
        return np.maximum(value * ((value >= SIMILAR) & ~self.different_numbers), exact)

    def _affix(self, field: str, scorer: Callable[..., float]) -> np.ndarray:
        lengths = self.source["length"][:, :, None], self.target["length"][:, None, :]
        shared = self.measure(self._equal(field) & self.long_enough, scorer)
        longer = np.maximum(np.maximum(*lengths), 1).astype(np.float32)
        return (shared == np.minimum(*lengths)) * shared / longer

    @cached_property
    def prefix(self) -> np.ndarray:
        """The share of one word that the other covers, where the other is its prefix."""

        return self._affix("start", Prefix.similarity)

    @cached_property
    def suffix(self) -> np.ndarray:

        return self._affix("end", Postfix.similarity)

    @cached_property
    def _parts(self) -> list["Comparison"]:
        sides = permutations((self.source, self.target))
        return [self.lexicon.compare(words.parts[0], other) for words, other in sides]

    def by_parts(self, measure: Callable[["Comparison"], np.ndarray]) -> tuple[np.ndarray, ...]:
        """Return a measure's best value between the parts of a hyphenated word and a whole word.

        The first array is for hyphenated source words, the second for hyphenated target words.
        """
        by_side = []
        for side, (words, other) in enumerate(permutations((self.source, self.target))):
            parts, owners = words.parts
            best = np.zeros((*words.mask.shape, other.mask.shape[1]), np.float32)
            if parts.mask.any():
                values = measure(self._parts[side])[parts.mask].astype(np.float32)
                np.maximum.at(best, (np.nonzero(parts.mask)[0], owners[parts.mask]), values)
            by_side.append(best)
        return by_side[0], by_side[1].swapaxes(1, 2)

    @cached_property
    def hyphen_part(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the target word is a part of the source word, and where it is the reverse."""
        in_source, in_target = self.by_parts(lambda parts: parts.identical)
        return in_source > 0, in_target > 0
