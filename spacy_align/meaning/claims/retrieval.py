"""Find the few sentences of some sources that hold a claim's words, with no parse.

Words are weighted by their rarity in the language and never by the sources at hand, so that a
further source changes nothing unless it has better evidence.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from ...text.english.glossary import TermFinder
from ...text.english.likeness import TABLES
from ...text.english.lookup import look_up_word
from ...text.english.numbers import number_value
from ...text.english.tables import load_tables
from ...text.english.words import rarity_of, stem
from ...text.sentence import CONTENT, PUNCTUATION
from ...text.spelling import WORDS_CACHED, bare, normalise

_WORD = re.compile(r"(\d\d?):\d\d?(?!\d)|\d+(?:,\d{3}(?!\d))*(?:\.\d+)*|[^\W\d_]+")
_JOINED = re.compile(r"(?:(?<=\b[A-Za-z][a-z])|(?<=\b[a-z]))-(?=[A-Za-z])")  # Wi-Fi, e-mail
_BUDGET = 115  # words of all evidence for a claim, so that it is aligned as one short text
_WIDE_BUDGET = 150  # words of the second premise
_MOST_SENTENCES = 7
_MOST_HOLDERS = 200  # sentences that are looked at for a word, unless it is the claim's rarest
NEARBY = 60  # sentences
_LEAST_SHARE = 0.15  # of a claim's weight, in its first sentence
_LEAST_NEAR = 0.5  # the weight that a nearby sentence must add: one fairly rare word
_FAR_SHARE = 0.15  # the share that any other must add, with two words or more
_CONTEXT = 0.4  # the weight of a word of the claim's context, beside one of its own
CONTENT_WEIGHT = 0.1  # content words weigh more than this, and function words less
_LEAST_CONTENT_WEIGHT, _SMALL_WEIGHT = 0.3, 0.08
_PAIR_WEIGHT = 0.1  # is added for two words in a row, since even common ones then say something
# These break ties: the gain of a sentence next to a chosen one, and the cost of each of its words
_NEXT_GAIN, _WORD_COST = 0.2, 0.004


@lru_cache(maxsize=WORDS_CACHED)
def key_and_weight(word: str) -> tuple[str, float]:
    """Return a key that is equal for the forms of a word, and its rarity. A mark has no key."""
    form, tables = normalise(word), load_tables(TABLES)
    if not form or (annotation := look_up_word(form, tables)).kind == PUNCTUATION:
        return "", 0.0
    if (number := number_value(form)) is not None:
        return repr(float(number)), 1.0
    rarity = rarity_of(float(tables.frequency[tables.ids.get(form, 0)]) / 10)
    is_content = annotation.kind == CONTENT
    weight = min(max(rarity, _LEAST_CONTENT_WEIGHT), 1) if is_content else _SMALL_WEIGHT
    return stem(bare(annotation.lemma)), weight


def search_words(text: str) -> list[str]:
    """Cut a text into the words that it is indexed by. A time counts by its hour: 14:00 is 2."""
    words = _WORD.finditer(_JOINED.sub("", text))
    return [str(int(word[1]) % 12 or 12) if word[1] else word[0] for word in words]


class Index:
    """The words of all sentences, end to end. `sources` has the number of each one's source."""

    def __init__(self, sentences: list[str], sources: list[int], finder: TermFinder | None) -> None:
        self._finder = finder
        self._wordings: dict[Hashable, str] = {}  # the sources' first for each concept
        words = [search_words(self.reworded(sentence, learn=True)) for sentence in sentences]
        self.numbers: dict[str, int] = {"": 0}  # of the keys
        self.words = [""]  # one for each key
        numbers = {}
        for word in dict.fromkeys(chain.from_iterable(words)):
            numbers[word] = self.numbers.setdefault(key_and_weight(word)[0], len(self.words))
            if numbers[word] == len(self.words):
                self.words.append(word)
        self.keys = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), np.intp)
        self.sizes, self.sources = np.array(list(map(len, words)), int), np.array(sources, int)
        self.starts = np.append(0, self.sizes.cumsum())
        self.owners = np.repeat(np.arange(len(words)), self.sizes)
        self._order = self.keys.argsort(kind="stable")
        self._bounds = np.searchsorted(self.keys[self._order], np.arange(len(self.words) + 1))

    def reworded(self, text: str, learn: bool = False) -> str:
        """Return a text with the glossary's terms as the sources first word them."""
        return self._finder.reworded(text, self._wordings, learn) if self._finder else text

    def number(self, word: str) -> int:
        """Return the number of a word's key, or -1 if no source has it."""
        return self.numbers.get(key_and_weight(word)[0]) or -1

    def sentences_near(self, sentences: Sequence[int], reach: int) -> list[int]:
        """List those within `reach` of these, in order and within their sources."""
        near: set[int] = set()
        for index in sentences:
            first, end = np.searchsorted(self.sources, self.sources[index] + np.arange(2)).tolist()
            near.update(range(max(index - reach, first), min(index + reach + 1, end)))
        return sorted(near)

    def keys_near(self, sentences: Sequence[int], reach: int) -> np.ndarray:
        near = self.sentences_near(sentences, reach)
        return np.concatenate([self.keys[self.starts[i] : self.starts[i + 1]] for i in near])

    def holders(self, word: str) -> np.ndarray:
        """Return the sentences that have a word, in any of its forms."""
        return self.owners[self._places(self.number(word))]

    def widened(self, evidence: Sequence[int], claim: str) -> list[int]:
        """Add the sentence before each, and then the nearby ones that share most with a claim."""
        nearby = self.sentences_near(evidence, NEARBY)
        shared = np.zeros(len(nearby))
        for word in dict.fromkeys(search_words(claim)):
            shared += key_and_weight(word)[1] * np.isin(nearby, self.holders(word))
        distance = abs(np.array(nearby)[:, None] - evidence).min(axis=1)
        ranked = [nearby[i] for i in np.lexsort((distance, -shared))]
        chosen = list(evidence)
        for index in [*(i - 1 for i in evidence if i - 1 in nearby), *ranked]:
            if index not in chosen and self.sizes[[*chosen, index]].sum() <= _WIDE_BUDGET:
                chosen.append(index)
        return sorted(chosen)

    def _places(self, key: int) -> np.ndarray:
        return self._order[slice(*self._bounds[key : key + 2]) if key > 0 else slice(0)]

    def _in_a_row(self, first: int, second: int) -> np.ndarray:
        """Return the sentences in which one key follows the other."""
        places = self._places(second)
        return self.owners[places[(self.keys[places - 1] == first) & (places > 0)]]

    def search(
        self, claim: str, context: str, is_allowed: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[list[int], float]:
        """Return the sentences that cover most of a claim, best first, and the share covered."""
        words, context = search_words(self.reworded(claim)), self.reworded(context)
        weights = dict(map(key_and_weight, words))
        places = (self._places(self.numbers.get(key, 0)) for key in weights)
        columns = list(zip(map(self.owners.take, places), weights.values(), strict=True))
        telling = sorted((rows for rows, w in columns if w > CONTENT_WEIGHT and len(rows)), key=len)
        telling[1:] = [holders for holders in telling[1:] if len(holders) <= _MOST_HOLDERS]
        for word in dict.fromkeys(search_words(context)):
            columns.append((self.holders(word), _CONTEXT * key_and_weight(word)[1]))
        numbered = [(self.number(word), key_and_weight(word)[1]) for word in words]
        for (first, x), (second, y) in dict.fromkeys(pairwise(numbered)):
            if first > 0:
                columns.append((self._in_a_row(first, second), _PAIR_WEIGHT + min(x, y) / 2))
        rows = np.unique(np.concatenate([self.owners[:0], *telling]))
        rows = rows[is_allowed(rows)]
        if not len(rows):
            return [], 0.0
        cover = np.zeros((len(rows), len(columns)), np.float32)
        for column, (holders, weight) in zip(cover.T, columns, strict=True):
            if len(holders):  # they are sorted
                column[holders[holders.searchsorted(rows) % len(holders)] == rows] = weight
        return self._cover_greedily(rows, cover, len(weights), sum(weights.values()))

    def _cover_greedily(
        self, rows: np.ndarray, cover: np.ndarray, singles: int, total: float
    ) -> tuple[list[int], float]:
        """Choose sentences one by one, each for what it adds.

        `cover` has a column for each word and pair of words. The claim's own words are first.
        """
        chosen: list[int] = []
        covered = 0.0
        while len(chosen) < _MOST_SENTENCES:
            gains, new = cover.sum(axis=1), cover[:, :singles]
            allowed = new.sum(axis=1) >= min(_LEAST_SHARE * total, _LEAST_CONTENT_WEIGHT)
            if chosen:
                is_same_source = self.sources[rows, None] == self.sources[chosen]
                distance = np.where(is_same_source, abs(rows[:, None] - chosen), np.inf).min(axis=1)
                count = (new > CONTENT_WEIGHT).sum(axis=1)
                is_far = (new.sum(axis=1) >= _FAR_SHARE * total) & (count > 1)
                allowed = is_far | ((distance <= NEARBY) & (count > 0) & (gains >= _LEAST_NEAR))
                allowed &= self.sizes[rows] + self.sizes[chosen].sum() <= _BUDGET
                gains = gains + _NEXT_GAIN / distance.clip(1)
            if not allowed.any():
                break
            best = np.where(allowed, gains - _WORD_COST * self.sizes[rows], -np.inf).argmax()
            chosen.append(int(rows[best]))
            covered += float(new[best].sum())
            cover[:, cover[best] > 0] = 0
        return chosen, covered / total
