"""What the tables know of each word, as arrays over a batch of sentences."""

import struct
import threading
import zlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np
import Stemmer

from ..padding import mask_of, pad, spread
from ..spelling import WORDS_CACHED, bare, hyphen_parts
from .abbreviations import ABBREVIATIONS
from .numbers import number_value
from .tables import Tables, load_tables
from .vectors import PipelineVectors

MAX_PARTS = 12  # of one word; beyond that it is a path or an address

# Strings stand as their hashes, which are only ever compared within one process.
_FIELDS = {
    "form": "q",  # without full stops, hyphens and commas
    "lemma": "q",
    "stem": "q",
    "start": "q",  # the first three characters
    "end": "q",  # the last three
    "number": "d",  # NaN for other words
    "form_id": "i",  # in the tables
    "lemma_id": "i",
    "key": "I",  # of the lemma's stem, and the same in every process
    "row": "i",  # of the vector
    "lemma_row": "i",
    "length": "i",
    "initial": "i",
    "abbreviation": "i",  # shared by a word and its short forms, or 0
    "opens_phrase": "?",
    "opens_country": "?",
    "is_alpha": "?",
    "has_digit": "?",
    "is_hyphenated": "?",
}
_ENTRY = np.dtype([(name, "=" + code) for name, code in _FIELDS.items()])
_pack = struct.Struct("=" + "".join(_FIELDS.values())).pack
_stemmer, _stemmer_lock = Stemmer.Stemmer("english", 0), threading.Lock()
_COMMONEST, _MIDDLING = 7.0, 4.0  # Zipf frequencies


def stem(word: str) -> str:
    """Return a word's Snowball stem."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


@lru_cache(maxsize=WORDS_CACHED)
def _entry(word: str, lemma: str, tables: Tables) -> bytes:
    ids, with_vector = tables.ids, len(tables.packed_vectors)
    form, number = bare(word), number_value(word)
    form_id = ids.get(word) or ids.get(form, 0)
    lemma_id = ids.get(lemma, form_id)
    rows = [word_id for word_id in (form_id, lemma_id) if 0 < word_id < with_vector] or [0]
    return _pack(
        *map(hash, (form, bare(lemma), stem(form), word[:3], word[-3:])),
        np.nan if number is None else number,
        *(form_id, lemma_id, zlib.crc32(stem(lemma).encode()), rows[0], rows[-1], len(word)),
        ord(word[:1] or " "),
        ABBREVIATIONS.get(form) or ABBREVIATIONS.get(lemma, 0),
        word in tables.phrase_openers or lemma in tables.phrase_openers,
        form in tables.countries.names,
        word.isalpha(),
        not word.isalpha() and any(map(str.isdigit, word)),
        bool(hyphen_parts(word)),
    )


class Words:
    """Rows of normalised words. `words[field]` has shape (rows, longest), and is 0 in padding."""

    def __init__(
        self,
        forms: Sequence[Sequence[str]],
        lemmas: Sequence[Sequence[str]],
        tables: Tables,
        full: PipelineVectors | None = None,
    ) -> None:
        self.forms, self.lemmas, self.tables, self.full = forms, lemmas, tables, full
        self.mask = mask_of(forms)
        entries = map(_entry, chain(*forms), chain(*lemmas), repeat(tables))
        flat = np.frombuffer(b"".join(entries), np.uint8).reshape(-1, _ENTRY.itemsize)
        self._entries = spread(flat, self.mask).view(_ENTRY)[:, :, 0]
        self._fields: dict[str, np.ndarray] = {}

    @classmethod
    def of(cls, forms: Sequence[Sequence[str]]) -> "Words":
        """Make words that are their own lemmas, in the latest tables."""
        return cls(forms, forms, load_tables())

    def __getitem__(self, field: str) -> np.ndarray:
        if field not in self._fields:
            self._fields[field] = self._entries[field].copy()
        return self._fields[field]

    @cached_property
    def strings(self) -> np.ndarray:
        return pad(self.forms, self.mask, object, "")

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.full(self.strings) if self.full else self.tables.vectors(self["row"])

    @cached_property
    def lemma_vectors(self) -> np.ndarray:
        if self.full:
            return self.full(pad(self.lemmas, self.mask, object, ""))
        return self.tables.vectors(self["lemma_row"])

    @cached_property
    def frequency(self) -> np.ndarray:
        """On the Zipf scale: "the" has 7.6, "postman" 2.6, an unknown word 0."""
        return self.tables.frequency[self["form_id"]] / np.float32(10)

    @cached_property
    def spelled(self) -> np.ndarray:
        return self.tables.spelled[self["form_id"]] | self.tables.spelled[self["lemma_id"]]

    @cached_property
    def is_number(self) -> np.ndarray:
        return ~np.isnan(self["number"]) & self.mask

    @cached_property
    def parts(self) -> tuple["Words", np.ndarray]:
        """The parts of the hyphenated words, and for each the position of its word."""
        parts: list[list[str]] = [[] for _ in self.forms]
        owners: list[list[int]] = [[] for _ in self.forms]
        for row, index in np.argwhere(self["is_hyphenated"]).tolist():
            word_parts = hyphen_parts(self.forms[row][index])[:MAX_PARTS]
            parts[row] += word_parts
            owners[row] += [index] * len(word_parts)
        words = Words(parts, parts, self.tables, self.full)
        return words, pad(owners, words.mask)

    @cached_property
    def phrase_ids(self) -> np.ndarray:
        """The id of the WordNet entry of two or three words that each word is in, or 0."""
        ids, phrases = self.tables.ids.get, np.zeros(self.mask.shape, np.int32)
        for row, index in np.argwhere(self["opens_phrase"][:, :-1] & self.mask[:, 1:]).tolist():
            forms, lemmas = self.forms[row], self.lemmas[row]
            # A verb inflects at the start, and a noun at the end.
            first, two = forms[index], f"{lemmas[index]} {forms[index + 1]}"
            if index + 2 < len(forms) and (phrase := ids(f"{two} {forms[index + 2]}")):
                phrases[row, index : index + 3] = phrase
            elif phrase := (
                ids(two)
                or ids(f"{first} {lemmas[index + 1]}")
                or ids(f"{first} {forms[index + 1]}")
            ):
                phrases[row, index : index + 2] = phrase
        return phrases


def rarity_of(frequency: Any) -> Any:
    """Turn Zipf frequencies into weights: 0 for "the", and 1 for a word of middling rarity."""
    return (_COMMONEST - frequency) / (_COMMONEST - _MIDDLING)
