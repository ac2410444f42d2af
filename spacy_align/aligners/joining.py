"""Align each run of words as one word, and give its links to all its words."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from ..text import CONTENT, Sentence
from ..text.english.word_runs import JoinedWord, find_runs
from .cells import GLOSSARY
from .prediction import Pair, Predict, Prediction


class Joined:
    """A pair in which some runs of words are joined into one.

    `bounds` has, for each side, the first given word of each word of `pair`, and the end.
    """

    def __init__(self, given: Pair, runs: Sequence[Sequence[JoinedWord]] | None = None) -> None:
        """Join each side's `runs`. By default those are numbers and words in pieces."""
        runs = runs or find_runs(*given)
        self.pair, self.bounds = given, None
        if any(runs):
            source, target = map(_join, given, runs, given[::-1])
            self.pair, self.bounds = Pair(source[0], target[0]), (source[1], target[1])

    def word(self, side: int, given: int) -> int:
        return given if self.bounds is None else bisect_right(self.bounds[side], given) - 1

    def spread(self, prediction: Prediction) -> Prediction:
        if self.bounds is None:
            return prediction
        (rows, columns), cells, links = self.bounds, prediction.cells, []
        for index, (i, j) in enumerate(cells.places):
            words = range(rows[i], rows[i + 1]), range(columns[j], columns[j + 1])
            is_one_to_one = len(words[0]) == len(words[1]) and cells.origin[index] != GLOSSARY
            both = zip(*words, strict=True) if is_one_to_one else product(*words)
            links += [(index, *link) for link in both]
        which, source, target = np.array(links, np.intp).reshape(-1, 3).T
        sentences = prediction.sentences and [
            ((rows[a], rows[b]), (columns[c], columns[d]))
            for (a, b), (c, d) in prediction.sentences
        ]
        cells = cells[which].at(source, target).merged()
        return prediction._replace(cells=cells, sentences=sentences)


def _join(
    sentence: Sentence, runs: Sequence[JoinedWord], other: Sentence
) -> tuple[Sentence, list[int]]:
    """Join the runs of one text.

    A run stands in the tree like its last word with a head outside it.
    """
    inner = {i for run in runs for i in range(run.start + 1, run.end)}
    bounds, heads = ([i for i in range(len(sentence) + 1) if i not in inner], sentence.heads)
    roots = [sentence.root_of(range(a, b)) if b - a > 1 else a for a, b in pairwise(bounds)]
    words = sentence.select(roots)
    words.head_offsets = [bisect_right(bounds, heads[i]) - 1 - n for n, i in enumerate(roots)]
    for start, end, form, like in runs:
        word = bisect_right(bounds, start) - 1
        words.texts[word] = words.forms[word] = words.lemmas[word] = form
        words.kinds[word], words.spaces[word] = CONTENT, sentence.spaces[end - 1]
        words.starts_sentence[word] = sentence.starts_sentence[start]
        words.starts_block[word] = sentence.starts_block[start]
        words.continues[word] = sentence.continues[start]
        if like is not None:
            for name in ("texts", "lemmas", "pos", "tags", "kinds", "labels"):
                getattr(words, name)[word] = getattr(other, name)[like]
    labels = pairwise(["", *words.labels])
    words.continues = [on and a == b for on, (a, b) in zip(words.continues, labels, strict=True)]
    return words, bounds


def joining(predict: Predict) -> Predict:
    """Wrap a predictor so that a number of several words, or a split word, is aligned as one."""

    def wrapped(pairs: Sequence[Pair]) -> list[Prediction]:
        joined = list(map(Joined, pairs))
        return list(map(Joined.spread, joined, predict([joining.pair for joining in joined])))

    return wrapped
