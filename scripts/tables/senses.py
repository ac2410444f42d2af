"""Each word's usual senses, and how WordNet orders and opposes senses."""

from collections.abc import Sequence

import numpy as np

from .wordnet import WordNet


def sense_table(words: Sequence[str], common: int, wordnet: WordNet) -> dict[str, np.ndarray]:
    """The arrays of `senses.npz`. Senses are numbered from 1."""
    numbers = {name: index for index, name in enumerate(wordnet.synsets, 1)}
    senses = [
        [numbers[name] for name in wordnet.usual_senses.get(word, ())]
        if index < common or " " in word
        else []
        for index, word in enumerate(words)
    ]
    parents, antonyms = np.zeros(len(numbers) + 1, np.int32), set()
    for name, synset in wordnet.synsets.items():
        opposed = [numbers[to] for symbol, to, _, _ in synset.pointers if symbol == "!"]
        antonyms |= {(numbers[name], other) for other in opposed}
        # An adjective without an antonym of its own hangs on one that has.
        heads = [to for symbol, to, _, _ in synset.pointers if symbol == "&" and not opposed]
        for parent in (wordnet.hypernyms(name) or heads)[:1]:
            parents[numbers[name]] = numbers[parent]
    return {
        "counts": np.array(list(map(len, senses)), np.uint8),
        "senses": np.array([sense for of_word in senses for sense in of_word], np.int32),
        "parents": parents,
        "antonyms": np.array(sorted(antonyms), np.int32),
    }
