"""Read WordNet 3.0's database files, and derive the table of related words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

import numpy as np

from spacy_align.text.english.tables import Relation
from spacy_align.text.spelling import normalise

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
POINTERS = {
    **dict.fromkeys(["+", "\\", "<"], Relation.DERIVATION),
    **dict.fromkeys(["@", "@i"], Relation.HYPERNYM),
    **dict.fromkeys(["&", "^", "$"], Relation.SIMILAR),
    "!": Relation.ANTONYM,
    **dict.fromkeys(["#m", "#p", "#s", "=", "*", ">"], Relation.RELATED),
}


@dataclass
class Synset:
    category: int
    words: list[str]
    # Symbol, synset, and the numbers from 1 of the two words; 0 where it links whole synsets.
    pointers: list[tuple[str, str, int, int]]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self.main_senses: dict[str, set[str]] = defaultdict(set)
        self.first_sense: dict[str, str] = {}
        self.usual_senses: dict[str, list[str]] = defaultdict(list)
        most_tagged: dict[str, int] = {}
        for part, letter in PARTS.items():
            for fields in _records(folder / f"data.{part}"):
                self.synsets[letter + fields[0]] = _synset(fields)
            for fields in _records(folder / f"index.{part}"):
                word, count = _word(fields[0]), int(fields[2])
                senses = [letter + offset for offset in fields[-count:]]
                self.main_senses[word].update(senses[:2])
                tagged = int(fields[-count - 1])
                self.usual_senses[word] += senses[: min(max(tagged, 1), 3)]
                if tagged > most_tagged.get(word, -1):
                    most_tagged[word], self.first_sense[word] = tagged, senses[0]

    def hypernyms(self, name: str) -> list[str]:
        return [to for symbol, to, _, _ in self.synsets[name].pointers if symbol in ("@", "@i")]

    def relations(self) -> Iterator[tuple[str, str, Relation]]:
        for name, synset in self.synsets.items():
            for a, b in combinations(synset.words, 2):
                yield a, b, Relation.SYNONYM
                if name in self.main_senses[a] and name in self.main_senses[b]:
                    yield a, b, Relation.MAIN_SYNONYM
            for symbol, to, i, j in synset.pointers:
                relation, others = POINTERS.get(symbol), self.synsets[to].words
                if relation is None:
                    continue
                if i:
                    yield synset.words[i - 1], others[j - 1], relation
                if not i or relation is Relation.DERIVATION:
                    whole = Relation.DERIVED_SYNONYM if i else relation
                    yield from ((a, b, whole) for a, b in product(synset.words, others))


def _records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):  # the licence is indented
            yield line.split(" | ")[0].split()


def _word(entry: str) -> str:
    return normalise(re.sub(r"\(\w+\)$", "", entry).replace("_", " "))


def _synset(fields: list[str]) -> Synset:
    end = 4 + 2 * int(fields[3], 16)
    pointers = []
    for index in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        symbol, offset, part, words = fields[index : index + 4]
        to = part.replace("s", "a") + offset
        pointers.append((symbol, to, int(words[:2], 16), int(words[2:], 16)))
    return Synset(int(fields[1]), [_word(entry) for entry in fields[4:end:2]], pointers)


def relation_table(wordnet: WordNet, ids: dict[str, int], common: int) -> dict[str, np.ndarray]:
    """The arrays of `wordnet.npz`. Rare words keep only their synonyms and derivations."""
    close = Relation.SYNONYM | Relation.MAIN_SYNONYM | Relation.DERIVATION
    pairs: dict[tuple[int, int], int] = defaultdict(int)
    for a, b, relation in wordnet.relations():
        if a != b and a in ids and b in ids:
            rare = any(ids[word] >= common and " " not in word for word in (a, b))
            if relation & close or not rare:
                pairs[min(ids[a], ids[b]), max(ids[a], ids[b])] |= relation
    keys = np.array(sorted(pairs))
    hypernym, category = np.zeros(len(ids), np.uint16), np.zeros(len(ids), np.uint8)
    numbers: dict[str, int] = {}
    for word, index in ids.items():
        if index < common and (sense := wordnet.first_sense.get(word)):
            category[index] = wordnet.synsets[sense].category + 1
            for parent in wordnet.hypernyms(sense)[:1]:
                hypernym[index] = numbers.setdefault(parent, len(numbers) + 1)
    return {
        "counts": np.bincount(keys[:, 0], minlength=len(ids)).astype(np.uint16),
        "second": keys[:, 1].astype(np.int32),
        "relations": np.array([pairs[a, b] for a, b in keys.tolist()], np.uint8),
        "hypernym": hypernym,
        "category": category,
    }
