"""The word list with its frequencies and spelling, and the compact vectors."""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Collection
from importlib.resources import files
from typing import Any

import numpy as np
import spacy
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_align.text.english.tables import LEVELS
from spacy_align.text.spelling import normalise

VECTOR_COUNT = 60_000
# The frequencies come from Reddit comments, so dictionary words are favoured over slang and typos.
DICTIONARY_BONUS = 0.7
COMMON_ENOUGH_TO_BE_RIGHT = 4.0  # Zipf scale; the index lacks function words such as "whereas"
LEVELS_PER_DEVIATION = 40


def spacy_table(name: str) -> Any:
    packed = files("spacy_lookups_data") / "data" / f"en_{name}.json.gz"
    return json.loads(gzip.decompress(packed.read_bytes()))


def _zipf() -> dict[str, float]:
    probability: dict[str, float] = defaultdict(float)
    for word, log_probability in spacy_table("lexeme_prob").items():
        probability[normalise(word)] += math.exp(log_probability)
    return {word: max(0.0, math.log10(p) + 9) for word, p in probability.items()}


def _dictionary() -> set[str]:
    words = {word for index in spacy_table("lemma_index").values() for word in index}
    words.update(spacy_table("lemma_lookup"), STOP_WORDS)
    words.update(word for forms in spacy_table("lemma_exc").values() for word in forms)
    return {normalise(word) for word in words if "_" not in word}


def word_tables(entries: Collection[str]) -> tuple[list[str], dict[str, np.ndarray], np.ndarray]:
    """The words by id, the arrays of `words.npz`, and the packed vectors.

    `entries` are WordNet's. Those of two or three words get an id if each word has a vector.
    """
    zipf, dictionary = _zipf(), _dictionary()
    vocab = spacy.load("en_core_web_lg").vocab
    known = [w for w in dictionary.union(zipf) if w and " " not in w and vocab.has_vector(w)]
    known.sort(key=lambda w: (-zipf.get(w, 0) - DICTIONARY_BONUS * (w in dictionary), w))
    common = known[: VECTOR_COUNT - 1]
    has_vector = set(common)
    phrases = {e for e in entries if 1 <= e.count(" ") <= 2 and has_vector.issuperset(e.split())}
    words = ["", *common, *sorted(dictionary - has_vector - phrases - {""}), *sorted(phrases)]
    arrays = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "frequency": np.array([round(10 * zipf.get(w, 0)) if w else 0 for w in words], np.uint8),
        "spelled": np.array(
            [
                bool(w) and (w in dictionary or zipf.get(w, 0) >= COMMON_ENOUGH_TO_BE_RIGHT)
                for w in words
            ]
        ),
    }
    return words, arrays, _pack(np.array([vocab.get_vector(w) for w in common]))


def _pack(vectors: np.ndarray) -> np.ndarray:
    """Four bits a component, after a first row for the unknown word.

    The vectors are centred and then rotated, which changes no cosine but spreads the few
    large components over all, so that one quantiser suits every column.
    """
    vectors = vectors.astype(np.float64) - vectors.mean(axis=0)
    width = vectors.shape[1]
    rotation, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))
    vectors = vectors @ rotation
    vectors *= LEVELS_PER_DEVIATION / np.sqrt((vectors**2).mean(axis=1, keepdims=True))
    codes = np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, vectors).astype(np.uint8)
    return np.vstack([np.zeros(width // 2, np.uint8), codes[:, ::2] << 4 | codes[:, 1::2]])
