"""Training pairs made by a known edit: two parallel phrases of a sentence change places.

The corpora hardly ever reorder phrases that share words, so a model trained on them alone links
a repeated word by its position even where its head has moved.
"""

import random
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from ..aligners.cells import Link

Phrase = tuple[list[Token], Token]  # with its head
MadeUpPair = tuple[list[str], list[str], list[Link]]

_LONGEST = 8  # tokens in a phrase
_OPEN = ("VERB", "NOUN", "PROPN", "ADJ")


def _conjunct(head: Token, shares_left: bool) -> list[Token]:
    """Without further conjuncts. A verb's subject may belong to both."""
    rights = [t for t in head.rights if t.dep_ not in ("cc", "conj", "punct")]
    end = max((t.right_edge.i for t in rights), default=head.i)
    return list(head.doc[head.i if shares_left else head.left_edge.i : end + 1])


def _parallel_phrases(doc: Doc) -> Iterator[tuple[Phrase, Phrase]]:
    for token in doc:
        if token.dep_ == "conj" and token.pos_ == token.head.pos_ and token.pos_ in _OPEN:
            shares = token.pos_ == "VERB" and not any("subj" in t.dep_ for t in token.lefts)
            yield (_conjunct(token.head, shares), token.head), (_conjunct(token, shares), token)


def _reordered(doc: Doc, first: Phrase, second: Phrase, chance: random.Random) -> MadeUpPair:
    a, b = ([token.text for token in tokens] for tokens, _ in (first, second))
    mode = chance.random()
    if mode < 0.35 and min(len(a), len(b)) > 1:  # the two then have the same head
        same = [first[1].text if token == second[1] else token.text for token in second[0]]
        b = b if [w.lower() for w in same] == [w.lower() for w in a] else same
    elif mode < 0.8:  # the two then differ only in their heads
        own, other = (first, second) if len(a) > len(b) else (second, first)
        a = [token.text for token in own[0]]
        b = [other[1].text if token == own[1] else token.text for token in own[0]]
    words, start, end = [token.text for token in doc], first[0][0].i, second[0][-1].i + 1
    # Often little is left around the two, so that the rest cannot give the answer away.
    reach = chance.choice([1, 2, 4, len(doc)])
    after = words[end:] if reach > 4 else words[-1:] if end < len(doc) and doc[-1].is_punct else []
    parts = [
        words[max(0, start - reach) : start],
        a,
        words[first[0][-1].i + 1 : second[0][0].i],
        b,
        after,
    ]
    places: list[range] = []
    source: list[str] = []
    for part in parts:
        places.append(range(len(source), len(source) + len(part)))
        source += part
    order = [i for part in (0, 3, 2, 1, 4) for i in places[part]]
    return source, [source[i] for i in order], [(i, j) for j, i in enumerate(order)]


def reordered_pairs(docs: Sequence[Doc], count: int) -> list[MadeUpPair]:
    """Up to `count` examples, from parsed Docs."""
    found = {
        doc[first[0][0].i : second[0][-1].i + 1].text.lower(): (doc, first, second)
        for doc in docs
        for first, second in _parallel_phrases(doc)
        if 2 <= max(len(first[0]), len(second[0])) <= _LONGEST
        and 0 < second[0][0].i - first[0][-1].i - 1 <= 2
        and first[1].lemma != second[1].lemma
    }
    chance = random.Random(0)
    return [
        _reordered(*one, chance)
        for one in chance.sample(list(found.values()), min(count, len(found)))
    ]
