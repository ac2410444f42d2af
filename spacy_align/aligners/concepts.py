"""Link the mentions of one concept: terms of one row of a glossary, or entities with one id.

Each mention is aligned as one word that both texts spell alike, so this works with every model.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ..text import Sentence
from ..text.english.glossary import TermFinder
from ..text.english.word_runs import JoinedWord
from ..text.sentence import Mention
from .cells import ACRONYM, GLOSSARY, SURE, Cells, Link
from .joining import Joined
from .prediction import Pair, Predict, Prediction

ByWord = dict[int, Mention]


def shared_mentions(pair: Pair, finder: TermFinder | None) -> tuple[list[Mention], list[Mention]]:
    """Find, in order, the mentions of the concepts that both texts have, in several wordings."""
    sides = [list(text.entities) for text in pair]
    if finder:  # the longer text is searched only for what the shorter has
        terms = None
        for side in (0, 1) if len(pair.source) < len(pair.target) else (1, 0):
            terms = list(finder.mentions(pair[side].texts, pair[side].forms, terms))
            sides[side] += terms
    shared = {mention.concept for mention in sides[0]} & {mention.concept for mention in sides[1]}
    wordings = {
        (concept, *text.lemmas[start:end])
        for text, mentions in zip(pair, sides, strict=True)
        for start, end, concept in mentions
        if concept in shared
    }
    if len(wordings) == len(shared):
        return [], []
    reworded = {concept for concept, n in Counter(w[0] for w in wordings).items() if n > 1}
    kept = (_longest(mentions, shared) for mentions in sides)
    source, target = ([mention for mention in side if mention.concept in reworded] for side in kept)
    return source, target


def _longest(mentions: Sequence[Mention], concepts: set[Hashable]) -> list[Mention]:
    """Keep the mentions of these concepts, and the longest where they overlap."""
    taken: set[int] = set()
    kept = []
    for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
        words = range(mention.start, mention.end)
        if mention.concept in concepts and taken.isdisjoint(words):
            taken.update(words)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


def _wording(text: Sentence, mention: Mention) -> str:
    return " ".join(text.forms[mention.start : mention.end])


class JoinedConcepts(Joined):
    """A pair in which every mention of a shared concept has that concept's shortest wording."""

    def __init__(self, given: Pair, finder: TermFinder | None) -> None:
        self.given, self.mentions = given, shared_mentions(given, finder)
        wordings = defaultdict(list)
        for text, mentions in zip(given, self.mentions, strict=True):
            for mention in mentions:
                size = mention.end - mention.start
                wordings[mention.concept].append((size, _wording(text, mention)))
        forms = {concept: min(choices)[1] for concept, choices in wordings.items()}
        runs = [[JoinedWord(a, b, forms[c], None) for a, b, c in side] for side in self.mentions]
        super().__init__(given, runs)

    def spread(self, prediction: Prediction) -> Prediction:
        if self.bounds is None:
            return prediction
        return super().spread(prediction._replace(cells=self._with_concepts_linked(prediction)))

    def _with_concepts_linked(self, prediction: Prediction) -> Cells:
        """Add the links between mentions that the model has missed, and name their origin."""
        source, target = (
            {self.word(side, mention.start): mention for mention in mentions}
            for side, mentions in enumerate(self.mentions)
        )
        cells = prediction.cells
        between = ((i, j) for i, j in cells.links(SURE) if i in source and j in target)
        links = [(i, j) for i, j in between if source[i].concept == target[j].concept]
        missed = _missed_links(source, target, links, prediction)
        cells = cells.replaced_by(Cells.certain(missed, (), GLOSSARY))
        reworded = {
            (i, j)
            for i, j in links
            if _wording(self.given.source, source[i]) != _wording(self.given.target, target[j])
        }
        cells.origin[[place in reworded for place in cells.places]] = GLOSSARY
        return cells


def _missed_links(
    source: ByWord, target: ByWord, links: list[Link], prediction: Prediction
) -> Iterator[Link]:
    """Pair the unlinked mentions of each concept in order, within sentences that correspond."""
    free_source = source.keys() - {i for i, _ in links}
    free_target = target.keys() - {j for _, j in links}
    whole = (0, max(source, default=0) + 1), (0, max(target, default=0) + 1)
    for rows, columns in [whole] if prediction.sentences is None else prediction.sentences:
        waiting = defaultdict(list)
        for j in sorted(free_target.intersection(range(*columns)), reverse=True):
            waiting[target[j].concept].append(j)
        for i in sorted(free_source.intersection(range(*rows))):
            if waiting[source[i].concept]:
                j = waiting[source[i].concept].pop()
                free_source.remove(i)
                free_target.remove(j)
                yield i, j


def linking_concepts(predict: Predict, finder: TermFinder | None) -> Predict:
    """Wrap a predictor so that the mentions of one concept are aligned as one word."""

    def wrapped(pairs: Sequence[Pair]) -> list[Prediction]:
        if finder is None and not any(pair.source.entities for pair in pairs):
            return predict(pairs)
        joined = [JoinedConcepts(pair, finder) for pair in pairs]
        predictions = predict([concepts.pair for concepts in joined])
        return list(map(JoinedConcepts.spread, joined, predictions))

    return wrapped


def linked_mentions(pair: Pair, cells: Cells) -> tuple[list[Mention], list[Mention]]:
    """Recover from stored links the mentions that were linked as two wordings of one concept.

    An acronym and its long form are two such. All words of a mention have the same partners. Its
    concept here is one of the wordings.
    """
    partners: tuple[dict, dict] = defaultdict(list), defaultdict(list)
    for i, j in cells[np.isin(cells.origin, (GLOSSARY, ACRONYM))].links(SURE):
        partners[0][i].append(j)
        partners[1][j].append(i)
    sides: tuple[list[Mention], list[Mention]] = [], []
    for side, mentions in enumerate(sides):
        for word, others in sorted(partners[side].items()):
            follows = mentions and mentions[-1].end == word and partners[side][word - 1] == others
            start = mentions.pop().start if follows else word
            wording = " ".join(pair[side].forms[start : word + 1])
            other = " ".join(pair[1 - side].forms[word] for word in others)
            mentions.append(Mention(start, word + 1, min(wording, other)))
    return sides
