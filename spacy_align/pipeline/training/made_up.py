"""Training pairs made by a known edit: phrases change places, or values change.

The corpora hardly ever reorder phrases that share words, so a model trained on them alone links
a repeated word by its position even where its head has moved. Nor do their numbers change, so it
links an equal number elsewhere and not the one in the same role.
"""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Token

from ...aligners.cells import Link
from ...text.english.numbers import number_value

Phrase = tuple[list[Token], Token]  # with its head
MadeUpPair = tuple[list[str], list[str], list[Link]]

_LONGEST = 8  # tokens in a phrase
_OPEN = ("VERB", "NOUN", "PROPN", "ADJ")
# The shares of the examples of each kind. They only have to make every kind common.
_SAME_HEAD, _SAME_HEAD_OR_REST = 0.35, 0.8
_NEW_VALUE = _CHANGED_TOO = 0.3
_SAME_CONTEXT = 0.4


def _conjunct(head: Token, shares_left: bool) -> list[Token]:
    """Return a head's phrase without further conjuncts. A verb's subject may belong to both."""
    rights = [t for t in head.rights if t.dep_ not in ("cc", "conj", "punct")]
    end = max((t.right_edge.i for t in rights), default=head.i)
    return list(head.doc[head.i if shares_left else head.left_edge.i : end + 1])


def _parallel_phrases(doc: Doc) -> Iterator[tuple[Phrase, Phrase]]:
    for token in doc:
        if token.dep_ == "conj" and token.pos_ == token.head.pos_ and token.pos_ in _OPEN:
            shares = token.pos_ == "VERB" and not any("subj" in t.dep_ for t in token.lefts)
            yield (_conjunct(token.head, shares), token.head), (_conjunct(token, shares), token)


def _prepositional_phrases(doc: Doc) -> Iterator[tuple[Phrase, Phrase]]:
    """Yield neighbours that both hold a number, as in "from 3 to 5"."""
    phrases = [(list(doc[t.i : t.right_edge.i + 1]), t) for t in doc if t.dep_ == "prep"]
    for first, second in pairwise(phrases):
        before = [t for t in first[0] if t.i < second[1].i]
        if before[-1].i + 1 == second[1].i and _count_values(before) and _count_values(second[0]):
            yield (before, first[1]), second


def _is_value(word: str) -> bool:
    return word[0].isdigit() and number_value(word) is not None


def _count_values(tokens: Iterable[Token]) -> int:
    return sum(_is_value(token.text) for token in tokens)


def _changed(words: list[str], chance: random.Random) -> list[str]:
    """Let numbers take each other's values, and give some of them new ones."""
    places = [i for i, word in enumerate(words) if _is_value(word)]
    places = sorted(chance.sample(places, min(len(places), chance.choice([2, 2, 3]))))
    words, values = list(words), [words[i] for i in places]
    step = chance.choice([1, -1])
    for index, value in zip(places, values[step:] + values[:step], strict=True):
        other = re.sub(r"[1-9]", lambda _: str(chance.randint(1, 9)), words[index])
        words[index] = other if chance.random() < _NEW_VALUE else value
    return words


def _reordered(doc: Doc, first: Phrase, second: Phrase, chance: random.Random) -> MadeUpPair:
    a, b = ([token.text for token in tokens] for tokens, _ in (first, second))
    mode = 1 if first[1].dep_ == "prep" else chance.random()
    if mode < _SAME_HEAD and min(len(a), len(b)) > 1:  # the two then have the same head
        same = [first[1].text if token == second[1] else token.text for token in second[0]]
        b = b if [w.lower() for w in same] == [w.lower() for w in a] else same
    elif mode < _SAME_HEAD_OR_REST:  # the two then differ only in their heads
        longer, other = (first, second) if len(a) > len(b) else (second, first)
        a = [token.text for token in longer[0]]
        b = [other[1].text if token == longer[1] else token.text for token in longer[0]]
    words, start, end = [token.text for token in doc], first[0][0].i, second[0][-1].i + 1
    # Often little is left around the two, so that the rest cannot give the answer away.
    reach = chance.choice([1, 2, 4, len(doc)])
    after = words[end:] if reach > 4 else words[-1:] if end < len(doc) and doc[-1].is_punct else []
    between = words[first[0][-1].i + 1 : second[0][0].i]
    parts = [words[max(0, start - reach) : start], a, between, b, after]
    places: list[range] = []
    source: list[str] = []
    for part in parts:
        places.append(range(len(source), len(source) + len(part)))
        source += part
    order = [i for part in (0, 3, 2, 1, 4) for i in places[part]]
    return source, [source[i] for i in order], [(i, j) for j, i in enumerate(order)]


def _phrase_pairs(
    docs: Sequence[Doc], find: Callable[[Doc], Iterator[tuple[Phrase, Phrase]]]
) -> list[tuple[Doc, Phrase, Phrase]]:
    by_text = {
        doc[first[0][0].i : second[0][-1].i + 1].text.lower(): (doc, first, second)
        for doc in docs
        for first, second in find(doc)
        if 2 <= max(len(first[0]), len(second[0])) <= _LONGEST
        and (first[1].dep_ != "prep") <= second[0][0].i - first[0][-1].i - 1 <= 2
        and first[1].lemma != second[1].lemma
    }
    return list(by_text.values())


def reordered_pairs(docs: Sequence[Doc], count: int) -> list[MadeUpPair]:
    """Make up to `count` examples in which two phrases change places, from parsed Docs."""
    swappable, chance = _phrase_pairs(docs, _parallel_phrases), random.Random(0)
    chosen = chance.sample(swappable, min(count, len(swappable)))
    return [_reordered(*phrase_pair, chance) for phrase_pair in chosen]


def changed_pairs(docs: Sequence[Doc], count: int) -> list[MadeUpPair]:
    """Make up to `count` examples in which a number's role decides its link, whatever its value."""
    chance, pairs = random.Random(0), []
    # Here the numbers move with their phrases, so that position cannot be taken for the role.
    moving = _phrase_pairs(docs, _prepositional_phrases)
    for parallel in _phrase_pairs(docs, _parallel_phrases):
        if all(_count_values(set(tokens) - {head}) for tokens, head in parallel[1:]):
            moving.append(parallel)
    for phrase_pair in chance.sample(moving, min(count // 3, len(moving))):
        source, target, links = _reordered(*phrase_pair, chance)
        if chance.random() < _CHANGED_TOO:
            target = _changed(target, chance)
        pairs.append((source, target, links))
    texts = sorted({tuple(token.text for token in doc) for doc in docs if _count_values(doc) > 1})
    for words in chance.sample(texts, min(count - len(pairs), len(texts))):
        first, second = [i for i, word in enumerate(words) if _is_value(word)][:2]
        reach = chance.choice([2, 3, 5, len(words)])
        source = list(words[max(0, first - reach) : second + 1 + reach])
        # The same words stand around both, and only a further one differs.
        if chance.random() < _SAME_CONTEXT:
            context = [*words[max(0, first - chance.randint(1, 2)) : first + chance.randint(1, 2)]]
            heads = chance.choices([word for word in words if len(word) > 3] or words, k=2)
            again = [words[second] if _is_value(word) else word for word in context]
            source = [heads[0], *context, chance.choice(["and", ",", "but"]), heads[1], *again, "."]
        pairs.append((source, _changed(source, chance), [(i, i) for i in range(len(source))]))
    return pairs
